/* The colliders closest to a point. Once the buffer is full, its farthest bounds the search. */
#include "query/best.h"
#include "query/search.h"

typedef struct nearest_search {
    aabbi_search_t search;
    aabbi_best_t best;
    aabb_vec_t point;
    double radius_squared;
    float limit;
} nearest_search_t;

static double refined(const nearest_search_t *nearest, aabbi_ref_t ref, double squared) {
    return nearest->search.refiner ? aabbi_refine_distance(&nearest->search, ref, squared)
                                   : squared;
}

/* The buffer holds only ids, so a distance is worked out each time that it is needed. */
static double distance_squared(const nearest_search_t *nearest, collide_id_t id) {
    const collide_world_t *world = nearest->search.world;
    aabbi_cell_t cell;
    return refined(
        nearest, aabbi_ref_of_id(id),
        aabbi_is_cell_id(id) && aabbi_find_cell(&world->grids, id, &cell)
            ? aabbi_cell_distance_squared(&cell, nearest->point)
            : aabbi_distance_squared(&world->colliders.boxes[aabbi_slot_of(id)], nearest->point));
}

static bool is_closer(const void *context, const void *a, const void *b) {
    collide_id_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    const double to_first = distance_squared(context, first);
    const double to_second = distance_squared(context, second);
    return to_first != to_second ? to_first < to_second
                                 : aabbi_ref_of_id(first) < aabbi_ref_of_id(second);
}

static const aabbi_order_t by_distance = {sizeof(collide_id_t), is_closer};

static float keep(nearest_search_t *nearest, collide_id_t id, float limit) {
    if (nearest->search.refiner && !(distance_squared(nearest, id) <= nearest->radius_squared))
        return limit;
    aabbi_best_offer(&nearest->best, by_distance, &id);
    const collide_id_t *farthest = nearest->best.items;
    if (aabbi_best_is_full(&nearest->best)) limit = (float)distance_squared(nearest, *farthest);
    return nearest->limit = limit;
}

static float keep_collider(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    nearest_search_t *nearest = context;
    if (aabbi_distance_squared(box, nearest->point) > nearest->radius_squared ||
        !aabbi_search_accepts(&nearest->search, slot))
        return limit;
    return keep(nearest, nearest->search.world->colliders.ids[slot], limit);
}

static float keep_cell(void *context, const aabbi_cell_t *cell, float limit) {
    nearest_search_t *nearest = context;
    if (aabbi_cell_distance_squared(cell, nearest->point) > nearest->radius_squared ||
        aabbi_ignores_cell(nearest->search.ignore, cell))
        return limit;
    return keep(nearest, aabbi_id_of_cell(cell->ref), limit);
}

size_t collide_world_nearest(const collide_world_t *world, aabb_vec_t point, float radius,
                             const collide_filter_t *filter, collide_id_t *ids, size_t capacity) {
    nearest_search_t nearest = {.best = {ids, capacity, 0, &nearest},
                                .point = point,
                                .radius_squared = (double)radius * (double)radius};
    aabbi_ignore_list_t ignore;
    if (!aabbi_begin_search(&nearest.search, world, __func__, filter, &ignore) ||
        !aabbi_check_array(&world->context, __func__, "ids", ids, capacity) ||
        aabbi_accept_vec(world, __func__, "point", &nearest.point))
        return 0;
    if (aabbi_check_radius(world, __func__, radius) || !capacity) return 0;
    const uint64_t layers = nearest.search.layers;
    nearest.limit = (float)AABB_MIN(nearest.radius_squared, (double)FLT_MAX);
    aabbi_broadphase_nearest(&world->broadphase, layers, nearest.point, nearest.limit,
                             keep_collider, &nearest);
    aabbi_grids_nearest(&world->grids, layers, nearest.point, nearest.limit, keep_cell, &nearest);
    return aabbi_best_finish(&nearest.best, by_distance);
}
