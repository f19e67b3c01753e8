/* Finds the cells that a moving box touches. The box overlaps each slice of cells on z for some
 * span of time. That span gives the rows on y, each with a shorter span that gives its cells on x.
 * Each axis is walked in the direction of motion, so early hits tend to come first. A long cast
 * walks the bricks (summaries of 8 cells on a side, then 64, and so on) in the same way, to skip
 * empty space. */
#include "base/bytes.h"
#include "grid/levels.h"
#include "math/aim.h"

/* A cast longer than this many cells uses the grid's coarser levels to skip empty space. */
enum { MAX_PLAIN_LENGTH = 48 };

/* Relative margins that stop rounding from losing a cell: one for times, which are doubles, and one
 * for the cast's limit, which is a float. */
static const double time_epsilon = 0x1p-50, limit_epsilon = 0x1p-20;

typedef struct walk {
    const aabbi_grids_t *grids;
    const aabbi_grid_t *grid;
    uint64_t layers;
    const aabb_box_t *box;
    aabb_vec_t delta;
    aabbi_meet_cell_fn *meet;
    void *data;
    float limit;
    uint32_t bits;
    /* The box's faces, in cells from the grid's first, and its speed, in cells per whole delta. */
    double low[AABB_AXES], high[AABB_AXES], speed[AABB_AXES], inverse_speed[AABB_AXES];
} walk_t;

typedef struct span {
    double first, last;
} span_t;

/* A run of cells, or of bricks (cubes of cells), on one axis, in the direction of the walk. */
typedef struct run {
    int32_t at, end, step;
} run_t;

AABB_INLINE run_t run_during(const walk_t *walk, int axis, span_t span, double per_cell,
                             const aabbi_cell_range_t *range) {
    const double speed = walk->speed[axis];
    const double first = speed * span.first * (1 - time_epsilon);
    const double last = speed * AABB_MIN(span.last, walk->limit * (1 + limit_epsilon) + FLT_MIN) *
                        (1 + time_epsilon);
    const int32_t low = aabbi_floor_within((walk->low[axis] + AABB_MIN(first, last)) * per_cell,
                                           range->low[axis], range->high[axis] + 1);
    const int32_t high = aabbi_floor_within((walk->high[axis] + AABB_MAX(first, last)) * per_cell,
                                            low - 1, range->high[axis]);
    return speed < 0 ? (run_t){high, low - 1, -1} : (run_t){low, high + 1, 1};
}

/* The part of the time `span` in which the box overlaps the cell or brick (cube of cells) `at` on
 * one axis. `side` is the width of that cell or brick, in cells. */
AABB_INLINE span_t span_at(const walk_t *walk, int axis, int32_t at, double side, span_t span) {
    if (walk->speed[axis] == 0) return span;
    const double to_low = (at * side - walk->high[axis]) * walk->inverse_speed[axis];
    const double to_high = ((at + 1) * side - walk->low[axis]) * walk->inverse_speed[axis];
    const double first = AABB_MIN(to_low, to_high) * (1 - time_epsilon);
    const double last = AABB_MAX(to_low, to_high) * (1 + time_epsilon);
    return (span_t){AABB_MAX(first, span.first), AABB_MIN(last, span.last)};
}

AABB_INLINE bool is_too_late(const walk_t *walk, span_t span) {
    return span.first * (1 - limit_epsilon) > (double)walk->limit + FLT_MIN;
}

static void walk_bricks(walk_t *walk, uint32_t level, const aabbi_cell_range_t *range);

static void walk_brick_row(walk_t *walk, uint32_t level, const aabbi_cell_range_t *range, int32_t y,
                           int32_t z, span_t span) {
    const uint32_t *row = aabbi_brick_row(walk->grid, level, y, z);
    const double side = (double)(1 << AABB_BRICK_SHIFT * level);
    for (run_t x = run_during(walk, AABB_X, span, 1 / side, range); x.at != x.end; x.at += x.step) {
        if (!(row[x.at] & walk->bits)) continue;
        if (is_too_late(walk, span_at(walk, AABB_X, x.at, side, span))) return;
        const aabbi_cell_range_t inside =
            aabbi_brick_contents(walk->grid, level, (int32_t[]){x.at, y, z});
        walk_bricks(walk, level - 1, &inside);
    }
}

/* Reports the cells of one row that the box may touch during `span`. It reads eight cells as one
 * word, so empty cells are skipped without a branch for each. */
AABB_INLINE void walk_cell_row(walk_t *walk, const aabbi_cell_range_t *range, int32_t y, int32_t z,
                               span_t span) {
    const uint8_t *row = aabbi_cell_row(walk->grid, y, z);
    run_t x = run_during(walk, AABB_X, span, 1, range);
    for (int32_t left = (x.end - x.at) * x.step; left > 0; left -= 8, x.at += 8 * x.step) {
        const int32_t count = AABB_MIN(left, 8), first = x.step > 0 ? x.at : x.at - count + 1;
        for (uint64_t kinds = aabbi_read_u64(row + first) & UINT64_MAX >> (64 - 8 * count);
             kinds;) {
            const uint32_t i =
                (x.step > 0 ? aabbi_lowest_bit(kinds) : aabbi_bit_width(kinds) - 1) / 8;
            const aabbi_tile_t *tile = &walk->grids->tiles[(uint8_t)(kinds >> 8 * i)];
            const int32_t at[AABB_AXES] = {first + (int32_t)i, y, z};
            kinds &= ~((uint64_t)UINT8_MAX << 8 * i);
            if (!(tile->given.layers & walk->layers)) continue;
            if (is_too_late(walk, span_at(walk, AABB_X, at[AABB_X], 1, span))) return;
            aabbi_cell_t cell;
            aabbi_make_cell(walk->grids, walk->grid, at, tile, &cell);
            walk->limit = walk->meet(walk->data, &cell, walk->limit);
        }
    }
}

AABB_INLINE void walk_layer(walk_t *walk, uint32_t level, const aabbi_cell_range_t *range,
                            int32_t z, span_t layer) {
    const double side = (double)(1 << AABB_BRICK_SHIFT * level);
    for (run_t y = run_during(walk, AABB_Y, layer, 1 / side, range); y.at != y.end;
         y.at += y.step) {
        const span_t row = span_at(walk, AABB_Y, y.at, side, layer);
        if (is_too_late(walk, row)) return;
        level ? walk_brick_row(walk, level, range, y.at, z, row)
              : walk_cell_row(walk, range, y.at, z, row);
    }
}

AABB_INLINE void walk_level(walk_t *walk, uint32_t level, const aabbi_cell_range_t *range) {
    const double side = (double)(1 << AABB_BRICK_SHIFT * level);
    const span_t all = {0, 1};
    for (run_t z = run_during(walk, AABB_Z, all, 1 / side, range); z.at != z.end; z.at += z.step) {
        const span_t layer = span_at(walk, AABB_Z, z.at, side, all);
        if (is_too_late(walk, layer)) return;
        walk_layer(walk, level, range, z.at, layer);
    }
}

static void walk_bricks(walk_t *walk, uint32_t level, const aabbi_cell_range_t *range) {
    level ? walk_level(walk, level, range) : walk_level(walk, 0, range);
}

static float walk_grid(void *data, uint32_t place, const aabb_box_t *bounds, float limit) {
    walk_t *walk = data;
    const aabbi_grid_t *grid = walk->grid = &walk->grids->places[place];
    const aabbi_grid_shape_t *shape = &grid->shape;
    walk->limit = limit;
    walk->low[AABB_Z] = walk->high[AABB_Z] = 0.5;
    walk->speed[AABB_Z] = 0;
    double length = 0;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == AABB_Z && walk->grids->is_2d) break;
        const double min = aabbi_on(&walk->box->min, axis), max = aabbi_on(&walk->box->max, axis);
        const double delta = aabbi_on(&walk->delta, axis);
        const double own = AABB_MAX(-min, max);
        const double farthest =
            AABB_MAX(-aabbi_on(&bounds->min, axis), aabbi_on(&bounds->max, axis));
        const double reach = AABB_MIN(own + fabs(delta), farthest) + own * 0x1p-28;
        walk->low[axis] = aabbi_in_cells(grid, axis, AABB_LOW, min, reach);
        walk->high[axis] = aabbi_in_cells(grid, axis, AABB_HIGH, max, reach);
        walk->speed[axis] = delta * grid->per_unit[axis];
        walk->inverse_speed[axis] = delta == 0 ? 0 : shape->cell_size[axis] / delta;
        length += walk->high[axis] - walk->low[axis] + fabs(walk->speed[axis]);
    }
    /* A 2D box overlaps cells at every z, so its motion along z is ignored. */
    if (aabbi_is_2d(walk->box)) walk->speed[AABB_Z] = 0;
    const uint32_t level = length > (double)MAX_PLAIN_LENGTH ? grid->level_count - 1 : 0;
    if (level) walk->bits = aabbi_bits_on(walk->grids, walk->layers);
    const aabbi_cell_range_t all = aabbi_bricks_over(aabbi_range_of_grid(shape), level);
    if (!level && walk->grids->is_2d) {
        walk_layer(walk, 0, &all, 0, (span_t){0, 1});
    } else {
        walk_bricks(walk, level, &all);
    }
    return walk->limit;
}

void aabbi_grids_cast(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                      aabb_vec_t delta, float limit, aabbi_meet_cell_fn *meet, void *data) {
    if (!aabbi_has_cells_on(grids, layers)) return;
    walk_t walk;
    walk.grids = grids;
    walk.layers = layers;
    walk.box = box;
    walk.delta = delta;
    walk.meet = meet;
    walk.data = data;
    if (grids->entry_count > AABB_FEW_GRIDS) {
        const aabbi_aim_t aim = aabbi_aim_cast(*box, delta);
        (void)aabbi_bvh_meet_in_order(&grids->tree, &aim, 0, limit, walk_grid, &walk);
        return;
    }
    for (uint32_t entry = 0; entry < grids->entry_count; entry++) {
        const uint32_t place = grids->entries[entry].place;
        if (place != AABB_NO_PLACE) limit = walk_grid(&walk, place, &grids->bounds[place], limit);
    }
}
