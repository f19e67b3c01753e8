/* The colliders in a box or at a point. */
#include "query/lowest.h"
#include "query/search.h"

typedef struct region_search {
    aabbi_search_t search;
    const aabb_box_t *box;
    const aabb_vec_t *point; /* NULL for a box. */
    size_t cell_count;
    bool counts_all;
    aabbi_lowest_t lowest;
    aabbi_ignore_list_t ignore;
} region_search_t;

static bool keep(void *data, uint32_t *slots, uint32_t count) {
    region_search_t *region = data;
    const aabbi_colliders_t *colliders = &region->search.world->colliders;
    uint32_t kept = count;
    if (region->point || region->search.ignore) {
        kept = 0;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = slots[kept] = slots[i];
            kept +=
                (!region->point || aabb_contains_point(colliders->boxes[slot], *region->point)) &&
                aabbi_search_accepts(&region->search, slot);
        }
    }
    aabbi_lowest_offer(&region->lowest, slots, kept);
    return true;
}

/* Cells come in order, and so go straight to the front of the buffer. */
static bool keep_cell(void *data, const aabbi_cell_t *cell) {
    region_search_t *region = data;
    const aabb_vec_t *point = region->point;
    const aabb_box_t box = point ? (aabb_box_t){*point, *point} : *region->box;
    if ((point && !aabb_contains_point(cell->box, *point)) ||
        (cell->tile->is_sloped && !aabbi_slope_meets(&cell->slope, &cell->box, &box)) ||
        aabbi_ignores_cell(region->search.ignore, cell))
        return true;
    if (region->cell_count < region->lowest.capacity)
        region->lowest.ids[region->cell_count] = aabbi_id_of_cell(cell->ref);
    return ++region->cell_count < region->lowest.capacity || region->counts_all;
}

static bool begin(region_search_t *region, const collide_world_t *world, const char *function,
                  const collide_filter_t *filter, collide_id_t *ids, size_t capacity,
                  size_t *total) {
    if (total) *total = 0;
    aabbi_lowest_init(&region->lowest, ids, capacity);
    return aabbi_begin_search(&region->search, world, function, filter, &region->ignore) &&
           aabbi_check_array(&world->context, function, "ids", ids, capacity);
}

static size_t finish(region_search_t *region, const aabb_box_t *box, const aabb_vec_t *point,
                     size_t *total) {
    const collide_world_t *world = region->search.world;
    region->box = box;
    region->point = point;
    region->cell_count = 0;
    region->counts_all = total != NULL;
    if (aabbi_has_cells_on(&world->grids, region->search.layers))
        (void)aabbi_grids_overlap(&world->grids, region->search.layers, box, keep_cell, region);
    aabbi_lowest_t *lowest = &region->lowest;
    const size_t cell_count = AABB_MIN(region->cell_count, lowest->capacity);
    if (cell_count)
        aabbi_lowest_init(lowest, lowest->ids + cell_count, lowest->capacity - cell_count);
    aabbi_broadphase_overlap(&world->broadphase, region->search.layers, box, keep, region);
    if (total) *total = region->cell_count + lowest->total;
    return cell_count + aabbi_lowest_finish(lowest, &world->colliders);
}

size_t collide_world_query_box(const collide_world_t *world, aabb_box_t box,
                               const collide_filter_t *filter, collide_id_t *ids, size_t capacity,
                               size_t *total) {
    region_search_t region;
    if (!begin(&region, world, __func__, filter, ids, capacity, total) ||
        aabbi_accept_box(world, __func__, "box", &box))
        return 0;
    return finish(&region, &box, NULL, total);
}

size_t collide_world_query_point(const collide_world_t *world, aabb_vec_t point,
                                 const collide_filter_t *filter, collide_id_t *ids, size_t capacity,
                                 size_t *total) {
    region_search_t region;
    if (!begin(&region, world, __func__, filter, ids, capacity, total) ||
        aabbi_accept_vec(world, __func__, "point", &point))
        return 0;
    const aabb_box_t around = aabbi_widen((aabb_box_t){point, point});
    return finish(&region, &around, &point, total);
}
