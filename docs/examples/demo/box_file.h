/* Reads a text table of boxes, one a row. ../README.md gives the format. */
#ifndef DEMO_BOX_FILE_H
#define DEMO_BOX_FILE_H

#include <aabb/aabb.h>

typedef struct box_file {
    aabb_box_t *boxes; /* To be freed. */
    size_t count;
    uint32_t dimensions;
    char layout[256]; /* Says which columns were read as what, and why. */
    char error[256];  /* Names the line and the cause. */
} box_file_t;

/* `columns` is NULL, or names to use in place of any header. */
bool box_file_read(const char *path, const char *columns, box_file_t *file);
/* `text` has a spare byte after its `size`, and is overwritten. */
bool box_file_parse(char *text, size_t size, const char *columns, box_file_t *file);

#endif
