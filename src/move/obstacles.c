#include "move/obstacles.h"

typedef struct visitor {
    const aabbi_obstacle_cache_t *cache;
    aabbi_obstacle_fn *visit;
    void *context;
} visitor_t;

static aabb_vec_t rounded(const double values[AABB_AXES]) {
    return (aabb_vec_t){(float)values[AABB_X], (float)values[AABB_Y], (float)values[AABB_Z]};
}

aabb_box_t aabbi_box_around(const aabbi_faces_t *faces, bool is_2d) {
    aabb_box_t box =
        aabbi_widen((aabb_box_t){rounded(faces->at[AABB_LOW]), rounded(faces->at[AABB_HIGH])});
    /* A 2D box is met at any z, even one beyond its own. */
    if (is_2d || box.min.z <= -AABB_LIMIT || box.max.z >= AABB_LIMIT) {
        box.min.z = -FLT_MAX;
        box.max.z = FLT_MAX;
    }
    return box;
}

static uint64_t layers_of(const aabbi_obstacle_cache_t *cache) {
    return cache->rules->solid | cache->rules->one_way | cache->crossed;
}

AABB_INLINE bool make_obstacle(const aabbi_obstacle_cache_t *cache, uint32_t slot,
                               const aabb_box_t *box, uint64_t layers, aabbi_obstacle_t *obstacle) {
    const aabbi_rules_t *rules = cache->rules;
    if (!aabbi_notices(rules, cache->self, slot)) return false;
    *obstacle = (aabbi_obstacle_t){.faces = aabbi_obstacle_faces(box, cache->is_2d),
                                   .ref = aabbi_ref_of_slot(slot),
                                   .layers = layers,
                                   .role = aabbi_role_of(rules, layers)};
    return !rules->admit || rules->admit(rules->data, cache->self, obstacle);
}

void aabbi_cache_obstacles(aabbi_obstacle_cache_t *cache, const aabbi_nearby_t *nearby) {
    cache->reach = aabbi_faces_of(&nearby->region);
    cache->has_nearby = nearby->count != AABB_TOO_MANY;
    uint32_t count = 0;
    for (uint32_t i = 0; cache->has_nearby && i < nearby->count; i++) {
        const aabbi_bvh_item_t *item = &nearby->items[i];
        count +=
            make_obstacle(cache, item->id, &item->box, item->filter.layers, &cache->nearby[count]);
    }
    cache->nearby_count = count;
}

static float offer(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    const visitor_t *visitor = context;
    aabbi_obstacle_t obstacle;
    const uint64_t layers = visitor->cache->rules->world->colliders.layers[slot];
    if (!make_obstacle(visitor->cache, slot, box, layers, &obstacle)) return limit;
    return (float)visitor->visit(visitor->context, &obstacle);
}

void aabbi_search_obstacles(const aabbi_obstacle_cache_t *cache, const aabbi_faces_t *faces,
                            const double delta[AABB_AXES], aabbi_obstacle_fn *visit,
                            void *context) {
    visitor_t visitor = {cache, visit, context};
    aabbi_broadphase_cast(&cache->rules->world->broadphase, layers_of(cache),
                          aabbi_box_around(faces, cache->is_2d), rounded(delta), offer, &visitor);
}
