/* Searching all the trees without changing them. Where a tree has deferred moves, the search widens
 * by its margin, and each collider that it finds is offered with its present box. */
#include "broadphase/group.h"

/* Any slower, and the time to cross a unit would overflow. */
static const float least_speed = 1e-37f;

bool aabbi_broadphase_filters_exactly(const aabbi_broadphase_t *broadphase, uint64_t layers) {
    uint64_t in_use = 0;
    for (uint32_t group = 0; group < broadphase->group_count; group++)
        in_use |= broadphase->groups[group].any.layers;
    return aabbi_bvh_filters_exactly(in_use) || !(in_use & ~layers);
}

/* ---- Trees with a margin ---- */

/* Stands between a tree and the caller. */
typedef struct relay {
    const aabb_box_t *boxes, *region;
    aabbi_visit_fn *visit;
    aabbi_meet_fn *meet;
    void *data;
} relay_t;

static bool relay_visit(void *data, uint32_t slot, const aabb_box_t *old_box) {
    (void)old_box;
    const relay_t *relay = data;
    const aabb_box_t *box = &relay->boxes[slot];
    return !aabbi_boxes_overlap(box, relay->region) || relay->visit(relay->data, slot, box);
}

static float relay_meet(void *data, uint32_t slot, const aabb_box_t *old_box, float limit) {
    (void)old_box;
    const relay_t *relay = data;
    return relay->meet(relay->data, slot, &relay->boxes[slot], limit);
}

/* ---- Searches ---- */

bool aabbi_broadphase_overlap(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              const aabb_box_t *box, aabbi_visit_fn *visit, void *data) {
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        const uint64_t wanted = layers & group->any.layers;
        if (!wanted) continue;
        if (aabbi_group_has_margin(group)) {
            relay_t relay = {broadphase->colliders->boxes, box, visit, NULL, data};
            const aabb_box_t wider = aabbi_add_margin(group, *box);
            if (!aabbi_bvh_overlap(&group->tree, &wider, wanted, relay_visit, &relay)) return false;
        } else if (!aabbi_bvh_overlap(&group->tree, box, wanted, visit, data)) {
            return false;
        }
    }
    return true;
}

static void search_in_order(const aabbi_broadphase_t *broadphase, uint64_t layers,
                            aabbi_ordered_search_t *search, float limit) {
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        search->layers = layers & group->any.layers;
        if (!search->layers) continue;
        if (aabbi_group_has_margin(group)) {
            relay_t relay = {broadphase->colliders->boxes, NULL, NULL, search->meet, search->data};
            aabbi_ordered_search_t wider = *search;
            wider.box = aabbi_add_margin(group, search->box);
            wider.meet = relay_meet;
            wider.data = &relay;
            limit = aabbi_bvh_search_in_order(&group->tree, &wider, limit);
        } else {
            limit = aabbi_bvh_search_in_order(&group->tree, search, limit);
        }
    }
}

void aabbi_broadphase_cast(const aabbi_broadphase_t *broadphase, uint64_t layers, aabb_box_t box,
                           aabb_vec_t delta, aabbi_meet_fn *meet, void *data) {
    /* A 2D box is met at any z, even one beyond its own. */
    if (AABB_MAX(-box.min.z, box.max.z) + fabsf(delta.z) >= AABB_LIMIT) {
        box.min.z = -4 * AABB_LIMIT;
        box.max.z = 4 * AABB_LIMIT;
        delta.z = 0;
    }
    aabbi_ordered_search_t search = {.is_cast = true, .meet = meet, .data = data};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float speed = fabsf(aabbi_on(&delta, axis));
        const float min = aabbi_on(&box.min, axis), max = aabbi_on(&box.max, axis);
        const bool is_too_slow = speed > 0 && speed < least_speed;
        *aabbi_at(&search.box.min, axis) = is_too_slow ? aabbi_next_down(min - least_speed) : min;
        *aabbi_at(&search.box.max, axis) = is_too_slow ? aabbi_next_up(max + least_speed) : max;
        search.inverse_delta[axis] = speed < least_speed ? INFINITY : 1 / speed;
        search.goes_back[axis] = aabbi_on(&delta, axis) < 0 ? UINT32_MAX : 0;
    }
    search_in_order(broadphase, layers, &search, 1);
}

void aabbi_broadphase_nearest(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              aabb_vec_t point, float limit, aabbi_meet_fn *meet, void *data) {
    aabbi_ordered_search_t search = {.box = {point, point}, .meet = meet, .data = data};
    search_in_order(broadphase, layers, &search, limit);
}
