/* Reads a text file of boxes: six numbers a line for min and max, or four for x, y, width, height.
 */
#ifndef DEMO_BOX_FILE_H
#define DEMO_BOX_FILE_H

#include <aabb/aabb.h>

typedef struct box_file {
    aabb_box_t *boxes; /* To be freed. */
    size_t count;
    uint32_t dimensions;
    char error[256]; /* Names the line and the cause. */
} box_file_t;

bool box_file_read(const char *path, box_file_t *file);
/* `text` has a spare byte after its `size`, and is overwritten. */
bool box_file_parse(char *text, size_t size, box_file_t *file);

#endif
