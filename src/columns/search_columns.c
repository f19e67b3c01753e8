/* Finds the overlapping pairs among the sorted boxes, and the boxes in a region. */
#include "columns/entry.h"
#include "math/corners.h"

/* ---- Overlapping pairs ---- */

enum { COLUMNS_PER_TASK = 16 };

typedef struct sweep {
    const aabbi_columns_t *columns;
    const aabbi_join_t *join;
    aabbi_atomic_t has_ended;
} sweep_t;

static void sweep_some(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    sweep_t *sweep = data;
    aabbi_pair_output_t output;
    if (!aabbi_begin_output(&output, sweep->join, &sweep->has_ended)) return;
    const uint32_t first = task * COLUMNS_PER_TASK;
    const uint32_t end = AABB_MIN(first + COLUMNS_PER_TASK, sweep->columns->layout.column_count);
    aabbi_columns_kernel(sweep->columns)->sweep(sweep->columns, first, end, &output);
    aabbi_end_output(&output);
}

bool aabbi_columns_sweep(const aabbi_columns_t *columns, const aabbi_join_t *join) {
    sweep_t sweep = {.columns = columns, .join = join};
    aabbi_workers_run(&columns->context->workers, join->is_serial ? 0 : columns->entry_count,
                      sweep_some, &sweep,
                      (columns->layout.column_count - 1) / COLUMNS_PER_TASK + 1);
    return !aabbi_atomic_load(&sweep.has_ended);
}

/* ---- Regions ---- */

/* The overhead of searching one column of space, in box tests. */
enum { ENTRIES_PER_COLUMN_VISIT = 16 };

/* Quantizes a point, to AABB_STEPS units for each column of space. It must match steps_at() in
 * kernel_entries.h exactly. */
AABB_INLINE void write_steps(const aabbi_layout_t *layout, lanes_t point,
                             uint32_t steps[LANE_COUNT]) {
    const lanes_t exact =
        lanes_mul(lanes_sub(point, lanes_load(layout->origin)), lanes_load(layout->scale));
    lanes_store(steps, lanes_truncate(lanes_min(lanes_max(exact, lanes_load(layout->least)),
                                                lanes_load(layout->most))));
}

/* Clips the region to the boxes' bounds and quantizes it. False if it lies outside the bounds. */
AABB_INLINE bool find_steps(const aabbi_columns_t *columns, const aabb_box_t *region,
                            aabbi_steps_t *steps) {
    const aabbi_layout_t *layout = &columns->layout;
    const aabbi_corners_t given = aabbi_read_corners(region),
                          bounds = aabbi_read_corners(&columns->bounds);
    const aabbi_corners_t within = {lanes_max(given.min, bounds.min),
                                    lanes_min(given.max, bounds.max)};
    if (lanes_mask(lanes_less(within.max, within.min))) return false;
    uint32_t lows[LANE_COUNT], highs[LANE_COUNT], earliest[LANE_COUNT];
    write_steps(layout, within.min, lows);
    write_steps(layout, within.max, highs);
    write_steps(layout, aabbi_grow_corners(within, lanes_load(&columns->largest)).min, earliest);
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        steps->first[axis] = lows[layout->axes[axis]];
        steps->last[axis] =
            highs[layout->axes[axis]] - steps->first[axis] / AABB_STEPS * AABB_STEPS;
    }
    steps->look_back = steps->first[0] - earliest[layout->axes[0]];
    return true;
}

AABB_INLINE uint32_t cost_of(const aabbi_columns_t *columns, const aabbi_steps_t *steps) {
    const uint64_t counts[AABB_AXES] = {steps->last[0] / AABB_STEPS + 1,
                                        steps->last[1] / AABB_STEPS + 1,
                                        steps->last[2] / AABB_STEPS + 1};
    if (AABB_MAX(AABB_MAX(counts[0], counts[1]), counts[2]) > AABB_MAX_SEARCHED_SPAN)
        return columns->entry_count;
    const uint64_t length = steps->last[0] - steps->first[0] % AABB_STEPS + steps->look_back + 1ULL;
    const uint64_t entries = length * columns->entry_count >>
                             (aabbi_lowest_bit(columns->layout.column_count) + AABB_STEP_BITS);
    const uint64_t cost = counts[1] * counts[2] * (counts[0] * ENTRIES_PER_COLUMN_VISIT + entries);
    return (uint32_t)AABB_MIN(cost, columns->entry_count);
}

uint32_t aabbi_columns_cost(const aabbi_columns_t *columns, const aabb_box_t *region) {
    aabbi_steps_t steps;
    return find_steps(columns, region, &steps) ? cost_of(columns, &steps) : 0;
}

/* Visits every box once. A box has an entry in each column that it touches, so this takes only its
 * first: the one with no AABB_CONTINUES flag. */
static bool visit_all(const aabbi_columns_t *columns, aabbi_visit_fn *visit, void *data) {
    uint32_t ids[AABB_VISIT_BATCH], count = 0;
    for (uint32_t entry = 0; entry < columns->entry_count; entry++) {
        count += (ids[count] = columns->owners[entry].id) < AABB_CONTINUES;
        if (count == AABB_VISIT_BATCH && !visit(data, ids, count)) return false;
        count %= AABB_VISIT_BATCH;
    }
    return !count || visit(data, ids, count);
}

bool aabbi_columns_visit(const aabbi_columns_t *columns, const aabb_box_t *region,
                         aabbi_visit_fn *visit, void *data) {
    aabbi_steps_t steps;
    if (!find_steps(columns, region, &steps)) return true;
    const bool is_wide = (steps.last[0] | steps.last[1] | steps.last[2]) >= 2 * AABB_STEPS;
    if (is_wide && cost_of(columns, &steps) == columns->entry_count)
        return visit_all(columns, visit, data);
    return aabbi_columns_kernel(columns)->visit_region(columns, &steps, visit, data);
}
