/* Searching all the trees without changing them. Where a tree has deferred moves, the search widens
 * by its margin, and each collider that it finds is offered with its present box. */
#include "broadphase/group.h"

/* As a tree's search takes them: 0 if every member is on one of the layers. */
static uint64_t layers_to_test(const aabbi_group_t *group, uint64_t layers) {
    return layers & ~group->missed.layers ? 0 : layers & group->any.layers;
}

/* ---- Trees with a margin ---- */

/* Stands between a tree and the caller. */
typedef struct relay {
    const aabb_box_t *boxes, *region;
    aabbi_visit_fn *visit;
    aabbi_meet_fn *meet;
    void *data;
} relay_t;

static bool relay_visit(void *data, uint32_t *slots, uint32_t count) {
    const relay_t *relay = data;
    const aabb_box_t *region = relay->region;
    const aabbi_corners_t corners = {lanes_load3(&region->min), lanes_load3(&region->max)};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = slots[kept] = slots[i];
        kept += aabbi_corners_overlap(aabbi_load_corners(&relay->boxes[slot]), corners);
    }
    return !kept || relay->visit(relay->data, slots, kept);
}

static float relay_meet(void *data, uint32_t slot, const aabb_box_t *old_box, float limit) {
    (void)old_box;
    const relay_t *relay = data;
    return relay->meet(relay->data, slot, &relay->boxes[slot], limit);
}

/* ---- Searches ---- */

/* Begins on the next few trees. False if there are none left. */
AABB_INLINE bool begin_trees(aabbi_broadphase_search_t *search) {
    const aabbi_broadphase_t *broadphase = search->broadphase;
    uint32_t number = search->next_group, count = 0;
    for (; number < broadphase->group_count && count < AABB_TREES_AT_ONCE; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        if (!(search->layers & group->any.layers)) continue;
        const bool has_margin = search->has_margin[count] = aabbi_group_has_margin(group);
        aabbi_bvh_search_t *own = &search->begun[count++];
        own->tree = &group->tree;
        own->kind = search->kind;
        own->box = has_margin ? aabbi_add_margin(group, search->box) : search->box;
        memcpy(own->inverse_delta, search->inverse_delta, sizeof own->inverse_delta);
        own->layers = layers_to_test(group, search->layers);
        aabbi_bvh_begin_search(own);
    }
    search->next_group = number;
    search->begun_count = count;
    return count;
}

AABB_INLINE void init_search(aabbi_broadphase_search_t *search,
                             const aabbi_broadphase_t *broadphase, aabbi_search_kind_t kind,
                             uint64_t layers, const aabb_box_t *box) {
    search->broadphase = broadphase;
    search->kind = kind;
    search->box = *box;
    memset(search->inverse_delta, 0, sizeof search->inverse_delta);
    search->layers = layers;
    search->next_group = 0;
}

bool aabbi_broadphase_overlap(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              const aabb_box_t *box, aabbi_visit_fn *visit, void *data) {
    aabbi_broadphase_search_t search;
    init_search(&search, broadphase, AABB_SEARCH_REGION, layers, box);
    relay_t relay = {broadphase->colliders->boxes, box, visit, NULL, data};
    while (begin_trees(&search)) {
        /* The statics come first, and their leaves are the least likely to have arrived. */
        for (uint32_t i = search.begun_count; i--;) {
            if (!(search.has_margin[i] ? aabbi_bvh_visit_all(&search.begun[i], relay_visit, &relay)
                                       : aabbi_bvh_visit_all(&search.begun[i], visit, data)))
                return false;
        }
    }
    return true;
}

void aabbi_broadphase_select(const aabbi_broadphase_t *broadphase, uint64_t layers,
                             const aabbi_volume_t *volume, aabbi_visit_fn *visit, void *data) {
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        if (!(layers & group->any.layers)) continue;
        aabbi_bvh_select_t request = {.volume = volume,
                                      .layers = layers_to_test(group, layers),
                                      .visit = visit,
                                      .data = data};
        if (aabbi_group_has_margin(group)) request.boxes = broadphase->colliders->boxes;
        for (int axis = 0; request.boxes && axis < AABB_AXES; axis++)
            request.margin[axis] = group->margin[axis] * AABB_MARGIN_PADDING + 2 * FLT_MIN;
        aabbi_bvh_select(&group->tree, &request);
    }
}

void aabbi_broadphase_visit_seers(const aabbi_broadphase_t *broadphase, uint32_t first_group,
                                  const aabb_box_t *box, aabbi_visit_fn *visit, void *data) {
    for (uint32_t number = first_group; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        if (!group->any.mask) continue;
        aabbi_bvh_search_t search = {.tree = &group->tree, .kind = AABB_SEARCH_REGION, .box = *box};
        aabbi_bvh_begin_search(&search);
        (void)aabbi_bvh_visit_all(&search, visit, data);
    }
}

uint32_t aabbi_broadphase_gather(const aabbi_broadphase_t *broadphase, uint64_t layers,
                                 const aabb_box_t *box, aabbi_bvh_item_t *items,
                                 uint32_t capacity) {
    uint32_t count = 0;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        if (!(layers & group->any.layers)) continue;
        const bool has_margin = aabbi_group_has_margin(group);
        aabb_box_t wider;
        if (has_margin) wider = aabbi_add_margin(group, *box);
        const aabbi_gather_t request = {
            has_margin ? &wider : box, layers_to_test(group, layers),
            group->any.layers & group->missed.layers ? 0 : group->any.layers, items + count,
            capacity - count};
        const uint32_t found = aabbi_bvh_gather(&group->tree, &request);
        if (found == AABB_TOO_MANY) return found;
        for (uint32_t i = count; has_margin && i < count + found; i++)
            items[i].box = broadphase->colliders->boxes[items[i].id];
        count += found;
    }
    return count;
}

static void meet_in_order(aabbi_broadphase_search_t *search, float limit, aabbi_meet_fn *meet,
                          void *data) {
    relay_t relay = {search->broadphase->colliders->boxes, NULL, NULL, meet, data};
    do {
        for (uint32_t i = 0; i < search->begun_count; i++)
            limit = search->has_margin[i]
                        ? aabbi_bvh_meet_in_order(&search->begun[i], limit, relay_meet, &relay)
                        : aabbi_bvh_meet_in_order(&search->begun[i], limit, meet, data);
    } while (begin_trees(search));
}

void aabbi_broadphase_begin_cast(const aabbi_broadphase_t *broadphase, uint64_t layers,
                                 const aabb_box_t *box, aabb_vec_t delta,
                                 aabbi_broadphase_search_t *search) {
    init_search(search, broadphase, AABB_SEARCH_CAST, layers, box);
    aabbi_aim_cast(&search->box, delta, search->inverse_delta);
    (void)begin_trees(search);
}

void aabbi_broadphase_finish_cast(aabbi_broadphase_search_t *search, aabbi_meet_fn *meet,
                                  void *data) {
    meet_in_order(search, 1, meet, data);
}

void aabbi_broadphase_cast(const aabbi_broadphase_t *broadphase, uint64_t layers, aabb_box_t box,
                           aabb_vec_t delta, aabbi_meet_fn *meet, void *data) {
    aabbi_broadphase_search_t search;
    aabbi_broadphase_begin_cast(broadphase, layers, &box, delta, &search);
    meet_in_order(&search, 1, meet, data);
}

void aabbi_broadphase_nearest(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              aabb_vec_t point, float limit, aabbi_meet_fn *meet, void *data) {
    aabbi_broadphase_search_t search;
    init_search(&search, broadphase, AABB_SEARCH_NEAREST, layers, &(aabb_box_t){point, point});
    (void)begin_trees(&search);
    meet_in_order(&search, limit, meet, data);
}
