/* Storing grids, and finding one by its id. */
#include "grid/levels.h"

void aabbi_grids_init(aabbi_grids_t *grids, aabbi_context_t *context, bool is_2d) {
    *grids = (aabbi_grids_t){.is_2d = is_2d, .tree = {.context = context, .is_2d = is_2d}};
}

void aabbi_grids_free(aabbi_grids_t *grids) {
    aabbi_allocator_t *allocator = &grids->tree.context->allocator;
    for (uint32_t place = 0; place < grids->place_count; place++)
        aabbi_buffer_free(allocator, &grids->places[place].buffer);
    aabbi_bvh_free(&grids->tree);
    aabbi_buffer_free(allocator, &grids->tile_buffer);
    aabbi_buffer_free(allocator, &grids->entry_buffer);
    aabbi_buffer_free(allocator, &grids->place_buffer);
    aabbi_buffer_free(allocator, &grids->bounds_buffer);
    aabbi_buffer_free(allocator, &grids->leaf_index_buffer);
}

/* ---- Shapes ---- */

const char *aabbi_shape_fault(const aabbi_grid_shape_t *shape, collide_status_t *status) {
    uint64_t cell_count = 1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        *status = COLLIDE_ERROR_RANGE;
        if (shape->count[axis] < 1) return "count must be at least 1 on each axis";
        if (!(shape->cell_size[axis] > 0 && shape->cell_size[axis] <= AABB_LIMIT))
            return "cell_size must be positive on each axis, and within AABB_LIMIT";
        *status = COLLIDE_ERROR_LIMIT;
        cell_count *= (uint64_t)shape->count[axis];
        if (cell_count > AABB_MAX_CELLS) return "count makes more than 2^30 cells";
    }
    *status = COLLIDE_ERROR_RANGE;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int32_t last = shape->count[axis] - 1;
        if (shape->first[axis] > INT32_MAX - last) return "first + count is beyond an int32_t";
        if (!(fabs(shape->origin[axis]) <= FLT_MAX / 2)) return "origin is NaN or far too large";
        if (!aabbi_in_range(aabbi_cell_face(shape, axis, 0, 0)) ||
            !aabbi_in_range(aabbi_cell_face(shape, axis, last, 1)))
            return "first, count, cell_size and origin put a face beyond AABB_LIMIT (1e18)";
    }
    return NULL;
}

bool aabbi_same_shape(const aabbi_grid_shape_t *a, const aabbi_grid_shape_t *b) {
    bool is_same = true;
    for (int axis = 0; axis < AABB_AXES; axis++)
        is_same &= a->origin[axis] == b->origin[axis] && a->first[axis] == b->first[axis] &&
                   a->count[axis] == b->count[axis] && a->cell_size[axis] == b->cell_size[axis];
    return is_same;
}

/* ---- Ids ---- */

uint32_t aabbi_first_entry_from(const aabbi_grids_t *grids, uint64_t id) {
    uint32_t first = 0;
    for (uint32_t end = grids->entry_count; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        if (grids->entries[middle].id < id) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return first;
}

aabbi_grid_t *aabbi_find_grid(const aabbi_grids_t *grids, uint32_t id) {
    const uint32_t entry = aabbi_first_entry_from(grids, id);
    if (entry == grids->entry_count || grids->entries[entry].id != id) return NULL;
    return aabbi_grid_of_entry(grids, entry);
}

/* ---- Adding and removing ---- */

/* Makes room for one more grid. `entries` gets twice the capacity, because removed grids keep their
 * entries until those are half of all the entries. */
static bool reserve_place(aabbi_grids_t *grids) {
    if (grids->free_count || grids->place_count < grids->capacity) return true;
    aabbi_allocator_t *allocator = &grids->tree.context->allocator;
    const uint64_t capacity = (uint64_t)grids->capacity + grids->capacity / 2 + 2;
    const bool has_grown =
        capacity <= AABB_MAX_SLOTS &&
        aabbi_buffer_extend(allocator, &grids->entry_buffer,
                            2 * capacity * sizeof *grids->entries) &&
        aabbi_buffer_extend(allocator, &grids->place_buffer, capacity * sizeof *grids->places) &&
        aabbi_buffer_extend(allocator, &grids->bounds_buffer,
                            (capacity + 1) * sizeof *grids->bounds) &&
        aabbi_buffer_extend(allocator, &grids->leaf_index_buffer,
                            (capacity + AABB_BVH_SPARE_ROWS) * sizeof(uint32_t));
    grids->entries = grids->entry_buffer.data;
    grids->places = grids->place_buffer.data;
    grids->bounds = grids->bounds_buffer.data;
    grids->tree.leaf_indices = grids->leaf_index_buffer.data;
    if (has_grown) grids->capacity = (uint32_t)capacity;
    return has_grown;
}

/* Rebuilds the tree of grids if a long series of additions and removals has made it too tall. False
 * if out of memory. */
static bool keep_tree_low(aabbi_grids_t *grids) {
    aabbi_bvh_t *tree = &grids->tree;
    if (!aabbi_bvh_is_too_tall(tree)) return true;
    const aabbi_scope_t scope = aabbi_open_scope(&tree->context->arena);
    uint32_t *places = aabbi_take_scratch_once(&tree->context->arena, "the grids' places",
                                               (uint64_t)tree->item_count * sizeof *places);
    if (places) aabbi_bvh_list(tree, places);
    const aabbi_bvh_source_t source = {.set = {grids->bounds, places, tree->item_count}};
    const bool is_built = places && aabbi_bvh_build(tree, &source);
    aabbi_close_scope(&tree->context->arena, scope);
    return is_built;
}

/* Works out all that follows from a grid's origin. Call it whenever that is set. */
static void measure_grid(const aabbi_grids_t *grids, uint32_t place) {
    aabbi_grid_t *grid = &grids->places[place];
    const aabbi_grid_shape_t *shape = &grid->shape;
    grids->bounds[place] = aabbi_range_box(shape, aabbi_range_of_grid(shape), grids->is_2d);
    for (int axis = 0; axis < AABB_AXES; axis++)
        for (int side = 0; side < AABB_SIDES; side++)
            grid->zero[axis][side] = aabbi_zero_in_cells(grid, axis, side);
}

uint32_t aabbi_grids_prepare(aabbi_grids_t *grids, const aabbi_grid_shape_t *shape,
                             const uint8_t *kinds) {
    aabbi_grid_t grid = {.shape = *shape};
    for (int axis = 0; axis < AABB_AXES; axis++) grid.per_unit[axis] = 1.0 / shape->cell_size[axis];
    const uint64_t brick_bytes = (uint64_t)aabbi_lay_out_levels(&grid) * sizeof *grid.bricks;
    const uint64_t size = brick_bytes + aabbi_cell_count(shape) + sizeof(uint64_t);
    if (!aabbi_grids_reserve_tiles(grids) || !reserve_place(grids) || !keep_tree_low(grids) ||
        !aabbi_bvh_reserve(&grids->tree) ||
        !aabbi_buffer_resize(&grids->tree.context->allocator, &grid.buffer, size))
        return AABB_NO_PLACE;
    grid.bricks = grid.buffer.data;
    grid.kinds = (uint8_t *)grid.buffer.data + brick_bytes;
    if (kinds) {
        memset(grid.kinds + aabbi_cell_count(shape), 0, sizeof(uint64_t));
        memcpy(grid.kinds, kinds, (size_t)aabbi_cell_count(shape));
        aabbi_update_bricks(grids, &grid, aabbi_range_of_grid(shape));
    } else {
        memset(grid.buffer.data, 0, (size_t)size);
    }

    uint32_t place = grids->first_free;
    if (grids->free_count) {
        grids->first_free = grids->places[place].id;
        grids->free_count--;
    } else {
        place = grids->place_count++;
    }
    grids->places[place] = grid;
    measure_grid(grids, place);
    aabbi_bvh_insert(&grids->tree, &(aabbi_bvh_item_t){.box = grids->bounds[place], .id = place});
    return place;
}

void aabbi_grids_cancel(aabbi_grids_t *grids, uint32_t place) {
    aabbi_bvh_remove(&grids->tree, place);
    aabbi_buffer_free(&grids->tree.context->allocator, &grids->places[place].buffer);
    grids->places[place] = (aabbi_grid_t){.id = grids->first_free};
    grids->first_free = place;
    grids->free_count++;
}

/* Updates each grid's index into `entries`, for the entries from `first` up to `end`. */
static void link_entries(const aabbi_grids_t *grids, uint32_t first, uint32_t end) {
    for (uint32_t entry = first; entry < end; entry++)
        if (grids->entries[entry].place != AABB_NO_PLACE)
            grids->places[grids->entries[entry].place].entry = entry;
}

aabbi_grid_t *aabbi_grids_add(aabbi_grids_t *grids, uint32_t place, uint32_t id) {
    AABB_ASSERT(id && !aabbi_find_grid(grids, id));
    const uint32_t entry = aabbi_first_entry_from(grids, id);
    if (entry == grids->entry_count || grids->entries[entry].id != id) {
        AABB_ASSERT(grids->entry_count < 2 * grids->capacity);
        memmove(grids->entries + entry + 1, grids->entries + entry,
                (grids->entry_count++ - entry) * sizeof *grids->entries);
        link_entries(grids, entry + 1, grids->entry_count);
    }
    grids->entries[entry] = (aabbi_grid_entry_t){id, place};
    grids->places[place].entry = entry;
    grids->places[place].id = id;
    grids->count++;
    return &grids->places[place];
}

void aabbi_grids_remove(aabbi_grids_t *grids, uint32_t id) {
    aabbi_grid_entry_t *removed = &grids->entries[aabbi_first_entry_from(grids, id)];
    AABB_ASSERT(removed->id == id && removed->place != AABB_NO_PLACE);
    aabbi_grids_cancel(grids, removed->place);
    removed->place = AABB_NO_PLACE;
    if (--grids->count > grids->entry_count / 2) return;
    uint32_t kept = 0;
    for (uint32_t entry = 0; entry < grids->entry_count; entry++)
        if (grids->entries[entry].place != AABB_NO_PLACE)
            grids->entries[kept++] = grids->entries[entry];
    grids->entry_count = kept;
    link_entries(grids, 0, kept);
}

void aabbi_grids_shift(aabbi_grids_t *grids, aabb_vec_t delta) {
    for (uint32_t entry = 0; entry < grids->entry_count; entry++) {
        aabbi_grid_t *grid = aabbi_grid_of_entry(grids, entry);
        if (!grid) continue;
        for (int axis = 0; axis < AABB_AXES; axis++)
            grid->shape.origin[axis] += aabbi_on(&delta, axis);
        measure_grid(grids, grids->entries[entry].place);
    }
    if (grids->count) aabbi_bvh_refit(&grids->tree, grids->bounds);
}
