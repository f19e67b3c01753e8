/* Helpers private to src/grid: indexing a grid's cells (level 0) and its bricks (masks of the tiles
 * in 8 cells on a side at level 1, 64 at level 2, and so on), and computing a cell's shape. */
#ifndef AABB_GRID_LEVELS_H
#define AABB_GRID_LEVELS_H

#include "grid/grids.h"

/* With at most this many grids, a search tries each one rather than walking the tree of grids. */
enum { AABB_FEW_GRIDS = 2 };

/* The union of the `bit` of every tile on any of `layers`. A search can skip a cube of cells whose
 * mask (its brick) has none of these bits. */
AABB_INLINE uint32_t aabbi_bits_on(const aabbi_grids_t *grids, uint64_t layers) {
    uint32_t bits = 0;
    for (layers &= grids->layers; layers; layers &= layers - 1)
        bits |= grids->bits_by_layer[aabbi_lowest_bit(layers)];
    return bits;
}

AABB_INLINE int32_t aabbi_level_size(const aabbi_grid_t *grid, uint32_t level, int axis) {
    return ((grid->shape.count[axis] - 1) >> AABB_BRICK_SHIFT * level) + 1;
}

AABB_INLINE size_t aabbi_row_start(const aabbi_grid_t *grid, uint32_t level, int32_t y, int32_t z) {
    const int32_t row = y + aabbi_level_size(grid, level, AABB_Y) * z;
    return (size_t)row * (size_t)aabbi_level_size(grid, level, AABB_X);
}

AABB_INLINE const uint8_t *aabbi_cell_row(const aabbi_grid_t *grid, int32_t y, int32_t z) {
    return grid->kinds + aabbi_row_start(grid, 0, y, z);
}

AABB_INLINE uint32_t *aabbi_brick_row(const aabbi_grid_t *grid, uint32_t level, int32_t y,
                                      int32_t z) {
    return grid->bricks + grid->level_starts[level] + aabbi_row_start(grid, level, y, z);
}

/* The range of bricks that covers a range of cells. A brick on `level` is 8^level cells on a
 * side. */
AABB_INLINE aabbi_cell_range_t aabbi_bricks_over(aabbi_cell_range_t cells, uint32_t level) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        cells.low[axis] >>= AABB_BRICK_SHIFT * (int)level;
        cells.high[axis] >>= AABB_BRICK_SHIFT * (int)level;
    }
    return cells;
}

/* The range of cells or smaller bricks, on level - 1, that the brick `at` covers. A brick on
 * `level` is 8^level cells on a side. */
AABB_INLINE aabbi_cell_range_t aabbi_brick_contents(const aabbi_grid_t *grid, uint32_t level,
                                                    const int32_t at[AABB_AXES]) {
    aabbi_cell_range_t range;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        range.low[axis] = at[axis] << AABB_BRICK_SHIFT;
        range.high[axis] = AABB_MIN(range.low[axis] + (1 << AABB_BRICK_SHIFT),
                                    aabbi_level_size(grid, level - 1, axis)) -
                           1;
    }
    return range;
}

AABB_INLINE_AT_ANY_SIZE float aabbi_cell_face(const aabbi_grid_shape_t *shape, int axis, int32_t at,
                                              double part) {
    return (float)(shape->origin[axis] +
                   ((double)(shape->first[axis] + at) + part) * shape->cell_size[axis]) +
           0.0f;
}

/* Where the world's 0 is on an axis, in cells from the grid's first. It errs toward `side`, by
 * enough to cover the rounding of the origin and of a cell's number. */
AABB_INLINE double aabbi_zero_in_cells(const aabbi_grid_t *grid, int axis, int side) {
    const double per_unit = grid->per_unit[axis], origin = grid->shape.origin[axis];
    const double epsilon = (fabs(origin) * 0x1p-49 + 2 * FLT_MIN) * per_unit + 0x1p-16;
    return -origin * per_unit - grid->shape.first[axis] + (side == AABB_LOW ? -epsilon : epsilon);
}

/* Converts a box's face from world units to cells, counted from the grid's first. It errs toward
 * `side`, by enough to cover the rounding of any cell's face that is within +/-`reach`. */
AABB_INLINE double aabbi_in_cells(const aabbi_grid_t *grid, int axis, int side, double face,
                                  double reach) {
    const double epsilon = reach * (side == AABB_LOW ? -0x1p-23 : 0x1p-23);
    return (face + epsilon) * grid->per_unit[axis] + grid->zero[axis][side];
}

/* floor(value), clamped to `low` and `high`. Both must be at least -1, since this floors by adding
 * 1 and truncating. */
AABB_INLINE int32_t aabbi_floor_within(double value, int32_t low, int32_t high) {
    value = AABB_MAX(value, (double)low);
    return (int32_t)(AABB_MIN(value, (double)high) + 1) - 1;
}

aabbi_slope_t aabbi_slope_of(const aabbi_grid_shape_t *shape, const aabbi_tile_t *tile,
                             const int32_t at[AABB_AXES], bool is_2d);

AABB_INLINE void aabbi_make_cell(const aabbi_grids_t *grids, const aabbi_grid_t *grid,
                                 const int32_t at[AABB_AXES], const aabbi_tile_t *tile,
                                 aabbi_cell_t *cell) {
    cell->ref = aabbi_ref_of_cell(grid->id, aabbi_number_at(grid, at));
    cell->tile = tile;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const bool is_endless = axis == AABB_Z && grids->is_2d;
        *aabbi_at(&cell->box.min, axis) =
            is_endless
                ? -AABB_LIMIT
                : aabbi_cell_face(&grid->shape, axis, at[axis], tile->part.at[AABB_LOW][axis]);
        *aabbi_at(&cell->box.max, axis) =
            is_endless
                ? AABB_LIMIT
                : aabbi_cell_face(&grid->shape, axis, at[axis], tile->part.at[AABB_HIGH][axis]);
    }
    if (tile->is_sloped) cell->slope = aabbi_slope_of(&grid->shape, tile, at, grids->is_2d);
}

#endif
