#include "index/walk.h"

/* Any slower, and the time to cross a unit would overflow. */
static const float least_speed = 1e-37f;

bool aabbi_walk_knows_layers(const aabbi_walk_t *walk) {
    uint64_t layers = 0;
    for (uint32_t group = 0; group < walk->index->group_count; group++)
        layers |= walk->index->groups[group].layers;
    return !(layers >> AABB_FOLDED_BITS) || !(layers & ~walk->mask);
}

/* The sight of a collider that sees what the walk wants from a group, or 0 if that is nothing. */
static uint32_t sight_into(const aabbi_walk_t *walk, const aabbi_group_t *group) {
    const uint64_t mask = walk->mask & group->layers;
    return mask && group->tree.item_count ? aabbi_sight(0, mask) : 0;
}

/* ---- Trees that lag ---- */

/* Stands between a kernel and the caller, and offers each item as it is now. */
typedef struct relay {
    const aabb_box_t *boxes, *region;
    aabbi_visit_fn *visit;
    aabbi_meet_fn *meet;
    void *context;
} relay_t;

static bool relay_visit(void *context, const aabbi_entry_t *item) {
    const relay_t *relay = context;
    const aabb_box_t *box = &relay->boxes[aabbi_target(item)];
    const aabbi_entry_t now = aabbi_entry(box, aabbi_target(item), item->sight);
    return !aabbi_boxes_overlap(box, relay->region) || relay->visit(relay->context, &now);
}

static float relay_meet(void *context, const aabbi_entry_t *item, float limit) {
    const relay_t *relay = context;
    const aabbi_entry_t now =
        aabbi_entry(&relay->boxes[aabbi_target(item)], aabbi_target(item), item->sight);
    return relay->meet(relay->context, &now, limit);
}

static bool walk_lagging_region(const aabbi_index_t *index, const aabbi_group_t *group,
                                const aabb_box_t *box, aabbi_region_t region) {
    relay_t relay = {index->boxes, box, region.visit, NULL, region.context};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        region.entry.min[axis] = aabbi_below_lag(group, axis, region.entry.min[axis]);
        region.entry.negated_max[axis] =
            aabbi_below_lag(group, axis, region.entry.negated_max[axis]);
    }
    region.visit = relay_visit;
    region.context = &relay;
    return index->kernel->walk_region(&group->tree, &region);
}

static float walk_lagging_path(const aabbi_index_t *index, const aabbi_group_t *group,
                               aabbi_ordered_search_t path, float limit) {
    relay_t relay = {index->boxes, NULL, NULL, path.meet, path.context};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        path.min[axis] = aabbi_below_lag(group, axis, path.min[axis]);
        path.max[axis] = -aabbi_below_lag(group, axis, -path.max[axis]);
    }
    path.meet = relay_meet;
    path.context = &relay;
    return index->kernel->walk_path(&group->tree, &path, limit);
}

/* ---- Walks ---- */

bool aabbi_walk_region(const aabbi_walk_t *walk, const aabb_box_t *box, aabbi_visit_fn *visit,
                       void *context) {
    const aabbi_index_t *index = walk->index;
    for (const aabbi_group_t *group = index->groups; group < index->groups + index->group_count;
         group++) {
        const aabbi_region_t region = {aabbi_entry(box, 0, sight_into(walk, group)), visit,
                                       context};
        if (!region.entry.sight) continue;
        if (aabbi_group_lags(group) ? !walk_lagging_region(index, group, box, region)
                                    : !index->kernel->walk_region(&group->tree, &region))
            return false;
    }
    return true;
}

static void follow(const aabbi_walk_t *walk, aabbi_ordered_search_t *path, float limit) {
    const aabbi_index_t *index = walk->index;
    for (const aabbi_group_t *group = index->groups; group < index->groups + index->group_count;
         group++) {
        path->wanted_sight = aabbi_sight_wanted(sight_into(walk, group));
        if (!path->wanted_sight) continue;
        limit = aabbi_group_lags(group) ? walk_lagging_path(index, group, *path, limit)
                                        : index->kernel->walk_path(&group->tree, path, limit);
    }
}

void aabbi_walk_cast(const aabbi_walk_t *walk, aabb_box_t box, aabb_vec_t delta,
                     aabbi_meet_fn *meet, void *context) {
    /* A 2D box is met at any z, even one beyond its own. */
    if (AABB_MAX(-box.min.z, box.max.z) + fabsf(delta.z) >= AABB_LIMIT) {
        box.min.z = -4 * AABB_LIMIT;
        box.max.z = 4 * AABB_LIMIT;
        delta.z = 0;
    }
    aabbi_ordered_search_t path = {.is_cast = true, .meet = meet, .context = context};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float speed = fabsf(aabbi_on(&delta, axis));
        const float min = aabbi_on(&box.min, axis), max = aabbi_on(&box.max, axis);
        const bool creeps = speed > 0 && speed < least_speed;
        path.min[axis] = creeps ? aabbi_next_down(min - least_speed) : min;
        path.max[axis] = creeps ? aabbi_next_up(max + least_speed) : max;
        path.slowness[axis] = speed < least_speed ? INFINITY : 1 / speed;
        path.goes_back[axis] = aabbi_on(&delta, axis) < 0 ? UINT32_MAX : 0;
    }
    follow(walk, &path, 1);
}

void aabbi_walk_around(const aabbi_walk_t *walk, aabb_vec_t point, float limit, aabbi_meet_fn *meet,
                       void *context) {
    aabbi_ordered_search_t path = {.min = {point.x, point.y, point.z},
                                   .max = {point.x, point.y, point.z},
                                   .meet = meet,
                                   .context = context};
    follow(walk, &path, limit);
}
