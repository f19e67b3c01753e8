/* Finds the sorted boxes that may meet a shape which its bounding box describes badly, such as a
 * view frustum. The range of columns is halved again and again, and a range that the caller rules
 * out is skipped whole. A box is listed only from the column that holds its min corner. */
#include "columns/entry.h"
#include "math/corners.h"

/* The most columns of space for each row of the table. Past it, walking them costs more than
 * testing every box. */
enum { MAX_COLUMNS_PER_ROW = 8 };

/* Columns of space, from `first` to `last` inclusive on each axis of the layout. */
typedef struct column_range {
    int32_t first[AABB_AXES], last[AABB_AXES];
} column_range_t;

typedef struct selection {
    const aabbi_columns_t *columns;
    const aabbi_columns_select_t *request;
    column_range_t all;
} selection_t;

/* It must round as steps_at() in kernel_entries.h does. */
static int32_t column_at(const aabbi_layout_t *layout, int world_axis, float place) {
    const float offset = place - layout->origin[world_axis];
    const float step = offset * layout->scale[world_axis];
    const float clamped =
        AABB_MIN(AABB_MAX(step, layout->least[world_axis]), layout->most[world_axis]);
    return (int32_t)floorf(truncf(clamped) / AABB_STEPS);
}

/* A coordinate that is surely on this side (-1 or 1) of where a column starts. Quantizing rounds
 * twice in floats, and then toward zero. */
static float beside_start(const aabbi_layout_t *layout, int world_axis, int32_t column, int side) {
    const double step = (double)column * AABB_STEPS, origin = layout->origin[world_axis];
    const double offset = (step + side * (2 + fabs(step) * 0x1p-20)) / layout->scale[world_axis];
    return (float)(origin + offset + side * ((fabs(origin) + fabs(offset)) * 0x1p-22 + FLT_MIN));
}

/* Bounds of the min corners of the boxes that begin in the range. */
static aabb_box_t min_corners_in(const selection_t *selection, const column_range_t *range) {
    const aabbi_layout_t *layout = &selection->columns->layout;
    aabb_box_t corners = selection->columns->bounds;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int own = layout->axes[axis];
        if (range->first[axis] > selection->all.first[axis])
            *aabbi_at(&corners.min, own) = beside_start(layout, own, range->first[axis], -1);
        if (range->last[axis] < selection->all.last[axis])
            *aabbi_at(&corners.max, own) = beside_start(layout, own, range->last[axis] + 1, 1);
    }
    return corners;
}

static void list_column(const selection_t *selection, const int32_t column[AABB_AXES]) {
    const aabbi_columns_t *columns = selection->columns;
    uint32_t number = 0, place = 0;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        number += (uint32_t)column[axis] * columns->layout.strides[axis];
        place += (uint32_t)column[axis] * aabbi_place_stride(axis);
    }
    const uint32_t *starts =
        columns->starts + (size_t)(number & (columns->layout.column_count - 1)) * AABB_STEPS;
    for (uint32_t entry = starts[0]; entry < starts[AABB_STEPS];) {
        uint32_t ids[4 * AABB_VISIT_BATCH], count = 0;
        const uint32_t end = AABB_MIN(entry + 4 * AABB_VISIT_BATCH, starts[AABB_STEPS]);
        for (; entry < end; entry++) {
            const aabbi_owner_t owner = columns->owners[entry];
            ids[count] = owner.id;
            count += aabbi_meet_here(owner, (aabbi_owner_t){UINT32_MAX, place});
        }
        if (count) (void)selection->request->visit(selection->request->data, ids, count);
    }
}

static void select_in(const selection_t *selection, column_range_t range) {
    const aabb_box_t corners = min_corners_in(selection, &range);
    if (!selection->request->enters(selection->request->data, &corners)) return;
    int axis = 0;
    for (int other = 1; other < AABB_AXES; other++)
        if (range.last[other] - range.first[other] > range.last[axis] - range.first[axis])
            axis = other;
    if (range.first[axis] == range.last[axis]) {
        list_column(selection, range.first);
        return;
    }
    column_range_t upper = range;
    range.last[axis] = range.first[axis] + (range.last[axis] - range.first[axis]) / 2;
    upper.first[axis] = range.last[axis] + 1;
    select_in(selection, range);
    select_in(selection, upper);
}

bool aabbi_columns_select(const aabbi_columns_t *columns, const aabbi_columns_select_t *request) {
    const aabbi_layout_t *layout = &columns->layout;
    selection_t selection = {.columns = columns, .request = request};
    uint32_t count = 1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int own = layout->axes[axis];
        selection.all.first[axis] = column_at(layout, own, aabbi_on(&columns->bounds.min, own));
        selection.all.last[axis] = column_at(layout, own, aabbi_on(&columns->bounds.max, own));
        const int32_t span = selection.all.last[axis] - selection.all.first[axis] + 1;
        if (span > AABB_MAX_SEARCHED_SPAN) return false;
        count *= (uint32_t)span;
    }
    if (count > MAX_COLUMNS_PER_ROW * (layout->column_count + 1)) return false;
    select_in(&selection, selection.all);
    return true;
}
