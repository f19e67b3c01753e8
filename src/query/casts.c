/* Rays and sweeps. Until they have been sorted, results have a slot for an id, and the feature that
 * was met in `blocked`. */
#include "query/best.h"
#include "query/search.h"

typedef struct cast_search {
    aabbi_search_t search;
    aabbi_best_t best;
    aabb_box_t box;
    aabb_vec_t delta;
    bool is_ray;
    bool counts_all;
} cast_search_t;

static bool is_sooner(const void *context, const void *a, const void *b) {
    (void)context;
    const collide_cast_t *first = a, *second = b;
    if (first->hit.fraction != second->hit.fraction)
        return first->hit.fraction < second->hit.fraction;
    return first->blocked != second->blocked ? first->blocked < second->blocked
                                             : first->id < second->id;
}

static const aabbi_order_t by_fraction = {sizeof(collide_cast_t), is_sooner};

static float keep(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    cast_search_t *cast = context;
    const collide_world_t *world = cast->search.world;
    AABB_PREFETCH(&world->colliders.ids[slot]);
    AABB_PREFETCH(&world->colliders.users[slot]);
    AABB_PREFETCH(&world->colliders.layers[slot]);
    if (!aabbi_search_accepts(&cast->search, slot)) return limit;

    collide_cast_t found = {.id = slot};
    found.blocked = cast->is_ray ? aabbi_cast_ray(box, cast->box.min, cast->delta, &found.hit)
                                 : aabbi_cast_box(&cast->box, cast->delta, box, &found.hit);
    if (found.blocked == AABB_MISS) return limit;
    aabbi_best_offer(&cast->best, by_fraction, &found);
    const collide_cast_t *last = cast->best.items;
    return cast->counts_all || !aabbi_best_is_full(&cast->best) ? limit : last->hit.fraction;
}

static bool accept_start(cast_search_t *cast, const char *function) {
    const collide_world_t *world = cast->search.world;
    if (!cast->is_ray) return !aabbi_accept_box(world, function, "box", &cast->box);
    if (aabbi_accept_vec(world, function, "origin", &cast->box.min)) return false;
    cast->box.max = cast->box.min;
    return true;
}

static size_t run(cast_search_t *cast, const collide_world_t *world, const char *function,
                  const collide_filter_t *filter, size_t *total) {
    collide_cast_t *hits = cast->best.items;
    cast->counts_all = total != NULL;
    if (aabbi_begin_search(&cast->search, world, function, filter) &&
        aabbi_check_array(&world->context, function, "hits", hits, cast->best.capacity) &&
        accept_start(cast, function) && !aabbi_accept_vec(world, function, "delta", &cast->delta) &&
        (cast->best.capacity || total))
        aabbi_broadphase_cast(&cast->search.world->broadphase, cast->search.layers, cast->box,
                              cast->delta, keep, cast);

    const size_t count = aabbi_best_finish(&cast->best, by_fraction);
    for (size_t i = 0; i < count; i++) aabbi_name_cast(world, &hits[i], false);
    if (total) *total = cast->best.total;
    return count;
}

static cast_search_t sweep_of(aabb_box_t box, aabb_vec_t delta, collide_cast_t *hits,
                              size_t capacity) {
    return (cast_search_t){.best = {hits, capacity, 0, NULL}, .box = box, .delta = delta};
}

static cast_search_t ray_of(aabb_vec_t origin, aabb_vec_t delta, collide_cast_t *hits,
                            size_t capacity) {
    cast_search_t cast = sweep_of((aabb_box_t){origin, origin}, delta, hits, capacity);
    cast.is_ray = true;
    return cast;
}

bool collide_world_raycast(const collide_world_t *world, aabb_vec_t origin, aabb_vec_t delta,
                           const collide_filter_t *filter, collide_cast_t *first) {
    collide_cast_t unwanted;
    cast_search_t cast = ray_of(origin, delta, first ? first : &unwanted, 1);
    return run(&cast, world, __func__, filter, NULL);
}

size_t collide_world_raycast_all(const collide_world_t *world, aabb_vec_t origin, aabb_vec_t delta,
                                 const collide_filter_t *filter, collide_cast_t *hits,
                                 size_t capacity, size_t *total) {
    cast_search_t cast = ray_of(origin, delta, hits, capacity);
    return run(&cast, world, __func__, filter, total);
}

bool collide_world_sweep(const collide_world_t *world, aabb_box_t box, aabb_vec_t delta,
                         const collide_filter_t *filter, collide_cast_t *first) {
    collide_cast_t unwanted;
    cast_search_t cast = sweep_of(box, delta, first ? first : &unwanted, 1);
    return run(&cast, world, __func__, filter, NULL);
}

size_t collide_world_sweep_all(const collide_world_t *world, aabb_box_t box, aabb_vec_t delta,
                               const collide_filter_t *filter, collide_cast_t *hits,
                               size_t capacity, size_t *total) {
    cast_search_t cast = sweep_of(box, delta, hits, capacity);
    return run(&cast, world, __func__, filter, total);
}
