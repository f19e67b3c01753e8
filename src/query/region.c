/* The colliders in a box or at a point. Results are slots until they have been sorted. */
#include "query/best.h"
#include "query/search.h"

typedef struct region_search {
    aabbi_search_t search;
    aabbi_best_t best;
    aabb_vec_t point;
} region_search_t;

AABB_INLINE bool is_lower(const void *context, const void *a, const void *b) {
    (void)context;
    collide_id_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return first < second;
}

static const aabbi_order_t by_slot = {sizeof(collide_id_t), is_lower};

static bool keep(void *context, uint32_t slot, const aabb_box_t *box) {
    region_search_t *region = context;
    (void)box;
    const collide_id_t result = slot;
    AABB_PREFETCH(&region->search.world->colliders.ids[slot]);
    if (aabbi_search_accepts(&region->search, slot))
        aabbi_best_offer(&region->best, by_slot, &result);
    return true;
}

static bool keep_if_at_point(void *context, uint32_t slot, const aabb_box_t *box) {
    const region_search_t *region = context;
    return !aabb_contains_point(*box, region->point) || keep(context, slot, box);
}

static bool begin(region_search_t *region, const collide_world_t *world, const char *function,
                  const collide_filter_t *filter, collide_id_t *ids, size_t capacity) {
    region->best = (aabbi_best_t){.items = ids, .capacity = capacity};
    return aabbi_begin_search(&region->search, world, function, filter) &&
           aabbi_check_array(&world->context, function, "ids", ids, capacity);
}

static size_t finish(const region_search_t *region, size_t *total) {
    collide_id_t *ids = region->best.items;
    const size_t count = aabbi_best_finish(&region->best, by_slot);
    for (size_t i = 0; i < count; i++) ids[i] = region->search.world->colliders.ids[ids[i]];
    if (total) *total = region->best.total;
    return count;
}

size_t collide_world_query_box(const collide_world_t *world, aabb_box_t box,
                               const collide_filter_t *filter, collide_id_t *ids, size_t capacity,
                               size_t *total) {
    region_search_t region;
    if (begin(&region, world, __func__, filter, ids, capacity) &&
        !aabbi_accept_box(world, __func__, "box", &box))
        aabbi_broadphase_overlap(&region.search.world->broadphase, region.search.layers, &box, keep,
                                 &region);
    return finish(&region, total);
}

size_t collide_world_query_point(const collide_world_t *world, aabb_vec_t point,
                                 const collide_filter_t *filter, collide_id_t *ids, size_t capacity,
                                 size_t *total) {
    region_search_t region;
    if (begin(&region, world, __func__, filter, ids, capacity) &&
        !aabbi_accept_vec(world, __func__, "point", &point)) {
        const aabb_box_t around = aabbi_widen((aabb_box_t){point, point});
        region.point = point;
        aabbi_broadphase_overlap(&region.search.world->broadphase, region.search.layers, &around,
                                 keep_if_at_point, &region);
    }
    return finish(&region, total);
}
