/* Sorted columns: an index of many boxes that is quick to rebuild, and is never edited.
 *
 * Space is cut into equal columns, each a few boxes wide, and a box has an entry in every column
 * that it touches. Positions in a column are quantized to 128 steps on each axis. One counting sort
 * orders the entries by column, and then by the step at which they start on the sweep axis. So the
 * entries that a box may overlap closely follow its own, and are tested sixteen at a time on the
 * other two axes.
 *
 * Columns are numbered modulo the size of a table, so space needs no bounds, and distant clusters
 * of boxes share the table. The layout only affects speed: boxes that do not suit it are left out,
 * for the caller to put in a tree. */
#ifndef AABB_COLUMNS_COLUMNS_H
#define AABB_COLUMNS_COLUMNS_H

#include "math/box_set.h"

typedef struct aabbi_layout {
    /* How space is divided into columns, by world axis. A coordinate x is quantized to (x - origin)
     * * scale, of which 128 units make one column, and is clamped between `least` and `most`. On an
     * axis that needs only one column, the clamp keeps all boxes in it. */
    float origin[4], scale[4], least[4], most[4];
    /* `axes` and `strides` are indexed by layout axis: x, y and z, rotated so that the axis along
     * which boxes are sorted (the sweep axis) comes first. */
    int axes[AABB_AXES];         /* The world's axis for each. */
    uint32_t strides[AABB_AXES]; /* The change in column number per column along each axis. */
    uint32_t column_count;       /* A power of two. */
    float entries_per_box;       /* An estimate, for sizing the sort's arrays. */
    /* A typical length on each world axis: the mean size of a box, or half the spacing of the boxes
     * if that is larger. */
    aabbi_margin_t grain;
} aabbi_layout_t;

/* To initialize, zero the struct and set `context`. */
typedef struct aabbi_columns {
    aabbi_context_t *context;
    /* A hint for choosing the columns' width: they will serve only region searches, and no search
     * for pairs among their own boxes. */
    bool is_only_searched;
    uint32_t box_count; /* If 0, nothing else may be read. */
    aabb_box_t bounds;
    aabbi_margin_t largest; /* The greatest size of a box on each axis. */
    aabbi_margin_t padding; /* The padding that the boxes were sorted with. */
    aabbi_layout_t layout;

    /* The remaining fields are private to src/columns. */
    uint32_t entry_count, tuned_count, sorts_before_tuning;
    /* Entries (one for each box in each column that it touches) are sorted by column, then by
     * quantized start. This has the first entry's index for each such key, and then the entry
     * count. */
    uint32_t *starts;
    uint32_t *faces;
    struct aabbi_owner *owners;
    aabbi_buffer_t buffer;
} aabbi_columns_t;

/* Fewer boxes than this are too few to choose a column size from, and as quick to test one by
 * one. */
enum { AABB_MIN_SORTED_BOXES = 40 };

/* ---- tune.c ---- */

aabbi_layout_t aabbi_tune_layout(aabbi_box_set_t set, bool is_only_searched);

/* ---- sort_entries.c ---- */

/* Rebuilds the columns from `set`, for finding pairs up to `padding` apart. The ids of boxes that
 * do not suit the columns, such as huge ones, go to `left_out`; there are `set.count - box_count`
 * of them. False if out of memory, which empties the columns. */
bool aabbi_columns_sort(aabbi_columns_t *columns, aabbi_box_set_t set, aabbi_margin_t padding,
                        uint32_t *left_out);
void aabbi_columns_free(aabbi_columns_t *columns);

/* ---- search_columns.c ---- */

/* Passes candidate overlapping pairs among the sorted boxes to `join->found`. False if that
 * callback ended the search. */
bool aabbi_columns_sweep(const aabbi_columns_t *columns, const aabbi_join_t *join);

/* Calls `visit`, once each, with the ids of the boxes that touch the region, and maybe of others.
 * False if `visit` ended the search. */
bool aabbi_columns_visit(const aabbi_columns_t *columns, const aabb_box_t *region,
                         aabbi_visit_fn *visit, void *data);
/* Estimates how many boxes aabbi_columns_visit() would test for the region, up to the total. */
uint32_t aabbi_columns_cost(const aabbi_columns_t *columns, const aabb_box_t *region);

/* ---- select_columns.c ---- */

typedef struct aabbi_columns_select {
    /* Whether to look among the boxes whose min corners were within `corners` when sorted. It is
     * asked of ever smaller parts of space. */
    bool (*enters)(void *data, const aabb_box_t *corners);
    /* Gets the ids of the boxes in the part last entered. Its return value is ignored. */
    aabbi_visit_fn *visit;
    void *data;
} aabbi_columns_select_t;

/* Visits each box at most once. False, with none visited, if the boxes are too widely scattered to
 * be searched by parts. */
bool aabbi_columns_select(const aabbi_columns_t *columns, const aabbi_columns_select_t *request);

#endif
