/* Works out from a table's column names where a box's numbers are. */
#ifndef DEMO_COLUMNS_H
#define DEMO_COLUMNS_H

#include <aabb/aabb.h>

#include "fields.h"

/* How the two numbers of an axis give its interval. */
typedef enum form { MIN_MAX, TWO_ENDS, MIN_SIZE, CENTER_SIZE, CENTER_HALF } form_t;

typedef struct layout {
    uint32_t dimensions;
    size_t column_count;  /* With those that are skipped. */
    size_t columns[2][3]; /* Of the first and the second number of each axis. */
    form_t forms[3];
} layout_t;

/* False unless the names give each of x and y, and z if they start to, in exactly one way. */
bool place_columns(const fields_t *names, layout_t *layout);

size_t count_known_names(const fields_t *names);

/* Whether the field is this lower-case name, but for its case, punctuation and unit. */
bool has_name(span_t field, const char *name);

/* A name for the first or the second number of an axis, as --columns would take it. */
const char *column_name(const layout_t *layout, int number, uint32_t axis);

aabb_box_t box_from_columns(const layout_t *layout, const float first[3], const float second[3]);

#endif
