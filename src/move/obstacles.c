#include "move/obstacles.h"

typedef struct visitor {
    const aabbi_obstacle_cache_t *cache;
    aabbi_obstacle_fn *visit;
    void *context;
} visitor_t;

aabbi_role_t aabbi_role_of(const collide_mover_t *mover, uint64_t layers) {
    return layers & mover->one_way ? AABB_ONE_WAY
           : layers & mover->solid ? AABB_SOLID
                                   : AABB_CROSSED;
}

aabbi_faces_t aabbi_swept_faces(const aabbi_faces_t *faces, const double delta[AABB_AXES],
                                double margin) {
    aabbi_faces_t swept = *faces;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        swept.at[AABB_LOW][axis] += AABB_MIN(delta[axis], 0) - margin;
        swept.at[AABB_HIGH][axis] += AABB_MAX(delta[axis], 0) + margin;
    }
    return swept;
}

static aabb_vec_t rounded(const double values[AABB_AXES]) {
    return (aabb_vec_t){(float)values[AABB_X], (float)values[AABB_Y], (float)values[AABB_Z]};
}

aabb_box_t aabbi_box_around(const aabbi_faces_t *faces) {
    return aabbi_widen((aabb_box_t){rounded(faces->at[AABB_LOW]), rounded(faces->at[AABB_HIGH])});
}

static aabb_box_t region_of(const aabbi_obstacle_cache_t *cache, const aabbi_faces_t *faces) {
    aabb_box_t box = aabbi_box_around(faces);
    /* A 2D box is met at any z, even one beyond its own. */
    if (cache->is_2d || box.min.z <= -AABB_LIMIT || box.max.z >= AABB_LIMIT) {
        box.min.z = -FLT_MAX;
        box.max.z = FLT_MAX;
    }
    return box;
}

static bool make_obstacle(const aabbi_obstacle_cache_t *cache, uint32_t slot, const aabb_box_t *box,
                          aabbi_obstacle_t *obstacle) {
    const collide_world_t *world = cache->search.world;
    const aabbi_rules_t *rules = &cache->rules;
    if (slot == rules->self || slot == rules->platform ||
        !aabbi_search_accepts(&cache->search, slot) ||
        aabbi_can_ride(world, slot, rules->rider_layers))
        return false;
    *obstacle = (aabbi_obstacle_t){aabbi_obstacle_faces(box, cache->is_2d), slot,
                                   aabbi_role_of(rules->mover, world->colliders.layers[slot])};
    return true;
}

static bool keep_nearby(void *context, uint32_t *slots, uint32_t count) {
    aabbi_obstacle_cache_t *cache = context;
    const aabb_box_t *boxes = cache->search.world->colliders.boxes;
    for (uint32_t i = 0; i < count && cache->nearby_count < AABB_MAX_NEARBY; i++)
        cache->nearby_count +=
            make_obstacle(cache, slots[i], &boxes[slots[i]], &cache->nearby[cache->nearby_count]);
    return cache->nearby_count < AABB_MAX_NEARBY;
}

void aabbi_cache_obstacles(aabbi_obstacle_cache_t *cache, const collide_world_t *world,
                           const aabbi_rules_t *rules, const aabbi_faces_t *reach) {
    const collide_mover_t *mover = rules->mover;
    const collide_filter_t filter = {.mask = mover->solid | mover->one_way | rules->crossed,
                                     .ignore = mover->ignore,
                                     .ignore_count = mover->ignore_count};
    cache->search = aabbi_search_of(world, &filter, &cache->ignore);
    cache->rules = *rules;
    cache->is_2d = aabbi_is_2d(&world->colliders.boxes[rules->self]);
    cache->reach = region_of(cache, reach);
    cache->nearby_count = 0;
    cache->has_nearby = aabbi_broadphase_overlap(
        &cache->search.world->broadphase, cache->search.layers, &cache->reach, keep_nearby, cache);
}

static float offer(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    const visitor_t *visitor = context;
    aabbi_obstacle_t obstacle;
    if (!make_obstacle(visitor->cache, slot, box, &obstacle)) return limit;
    return (float)visitor->visit(visitor->context, &obstacle);
}

static bool are_apart(const aabbi_faces_t *faces, const aabb_box_t *box) {
    const double *low = faces->at[AABB_LOW], *high = faces->at[AABB_HIGH];
    return (low[AABB_X] > box->max.x) | (low[AABB_Y] > box->max.y) | (low[AABB_Z] > box->max.z) |
           (high[AABB_X] < box->min.x) | (high[AABB_Y] < box->min.y) | (high[AABB_Z] < box->min.z);
}

void aabbi_visit_obstacles(const aabbi_obstacle_cache_t *cache, const aabbi_faces_t *faces,
                           const double delta[AABB_AXES], aabbi_obstacle_fn *visit, void *context) {
    const aabbi_faces_t swept = aabbi_swept_faces(faces, delta, 0);
    const aabb_box_t region = region_of(cache, &swept);
    if (cache->has_nearby && aabb_contains(cache->reach, region)) {
        for (uint32_t i = 0; i < cache->nearby_count; i++)
            if (!are_apart(&cache->nearby[i].faces, &region)) visit(context, &cache->nearby[i]);
        return;
    }
    visitor_t visitor = {cache, visit, context};
    aabbi_broadphase_cast(&cache->search.world->broadphase, cache->search.layers,
                          region_of(cache, faces), rounded(delta), offer, &visitor);
}
