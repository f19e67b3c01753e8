/* Checks that the grids are sorted by id, that the tree holds their bounds, and that each brick
 * (the mask for a cube of cells) has the bit of every tile in it. */
#include "grid/levels.h"

static void check_bricks(const aabbi_grids_t *grids, const aabbi_grid_t *grid,
                         aabbi_verify_fn *verify) {
    for (uint32_t number = 0; number < aabbi_cell_count(&grid->shape); number++) {
        const uint32_t bit = grids->tiles[grid->kinds[number]].bit;
        for (uint32_t level = 1; grid->kinds[number] && level < grid->level_count; level++) {
            const aabbi_cell_range_t at =
                aabbi_bricks_over(aabbi_range_of_cell(grid, number), level);
            verify(aabbi_brick_row(grid, level, at.low[AABB_Y], at.low[AABB_Z])[at.low[AABB_X]] &
                       bit,
                   "a brick knows the kinds in it");
        }
    }
}

typedef struct check {
    const aabbi_grids_t *grids;
    aabbi_verify_fn *verify;
} check_t;

static void check_item(void *data, const aabbi_bvh_item_t *item) {
    const check_t *check = data;
    const aabbi_grid_t *grid = &check->grids->places[item->id];
    for (int axis = 0; axis < (check->grids->is_2d ? 2 : AABB_AXES); axis++)
        check->verify(
            (aabbi_on(&item->box.min, axis) <= aabbi_cell_face(&grid->shape, axis, 0, 0)) &&
                (aabbi_on(&item->box.max, axis) >=
                 aabbi_cell_face(&grid->shape, axis, grid->shape.count[axis] - 1, 1)),
            "the tree has a grid's bounds");
    for (int axis = 0; axis < AABB_AXES; axis++)
        for (int side = 0; side < AABB_SIDES; side++)
            check->verify(grid->zero[axis][side] == aabbi_zero_in_cells(grid, axis, side),
                          "a grid knows where the world's 0 is");
    check_bricks(check->grids, grid, check->verify);
}

void aabbi_grids_validate(const aabbi_grids_t *grids, aabbi_verify_fn *verify) {
    uint32_t count = 0;
    for (uint32_t entry = 0; entry < grids->entry_count; entry++) {
        if (entry)
            verify(grids->entries[entry - 1].id < grids->entries[entry].id, "grids go by id");
        const aabbi_grid_t *grid = aabbi_grid_of_entry(grids, entry);
        if (grid) verify(grid->id <= grids->last_id, "a grid's id has been issued");
        if (grid) verify(grid->entry == entry, "a grid knows its entry");
        count += grid != NULL;
    }
    verify((count == grids->count) & (count == grids->tree.item_count) &
               (count + grids->free_count == grids->place_count),
           "grids are counted");
    aabbi_bvh_validate(&grids->tree, verify, check_item, &(check_t){grids, verify});
}
