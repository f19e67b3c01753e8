/* The colliders closest to a point. Once the buffer is full, its farthest bounds the search. */
#include "query/best.h"
#include "query/search.h"

typedef struct nearest_search {
    aabbi_search_t search;
    aabbi_best_t best;
    aabb_vec_t point;
    double radius_squared;
} nearest_search_t;

static double distance_squared(const nearest_search_t *nearest, collide_id_t id) {
    return aabbi_distance_squared(&nearest->search.world->colliders.boxes[aabbi_slot_of(id)],
                                  nearest->point);
}

static bool is_closer(const void *context, const void *a, const void *b) {
    collide_id_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    const double to_first = distance_squared(context, first);
    const double to_second = distance_squared(context, second);
    return to_first != to_second ? to_first < to_second
                                 : aabbi_slot_of(first) < aabbi_slot_of(second);
}

static const aabbi_order_t by_distance = {sizeof(collide_id_t), is_closer};

static float keep(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    (void)box;
    nearest_search_t *nearest = context;
    const collide_id_t id = nearest->search.world->colliders.ids[slot];
    if (distance_squared(nearest, id) > nearest->radius_squared ||
        !aabbi_search_accepts(&nearest->search, slot))
        return limit;
    aabbi_best_offer(&nearest->best, by_distance, &id);
    const collide_id_t *farthest = nearest->best.items;
    return aabbi_best_is_full(&nearest->best) ? (float)distance_squared(nearest, *farthest) : limit;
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
    if (!(radius >= 0)) {
        aabbi_report(&world->context, COLLIDE_ERROR_RANGE, __func__,
                     "radius is %g; it must be 0 or more", (double)radius);
        return 0;
    }
    const float limit = (float)AABB_MIN(nearest.radius_squared, (double)FLT_MAX);
    if (capacity)
        aabbi_broadphase_nearest(&nearest.search.world->broadphase, nearest.search.layers,
                                 nearest.point, limit, keep, &nearest);
    return aabbi_best_finish(&nearest.best, by_distance);
}
