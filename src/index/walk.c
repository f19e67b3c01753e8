#include "index/walk.h"

/* Any slower, and the time to cross a unit would overflow. */
static const float least_speed = 1e-37f;

bool aabb_walk_knows_layers(const aabb_walk_t *walk) {
    uint64_t layers = 0;
    for (uint32_t group = 0; group < walk->index->group_count; group++)
        layers |= walk->index->groups[group].layers;
    return !(layers >> AABB_FOLDED_BITS) || !(layers & ~walk->mask);
}

/* The sight of a collider that sees what the walk wants from a group, or 0 if that is nothing. */
static uint32_t sight_into(const aabb_walk_t *walk, const aabb_group_t *group) {
    const uint64_t mask = walk->mask & group->layers;
    return mask && group->tree.item_count ? aabb_sight(0, mask) : 0;
}

bool aabb_walk_region(const aabb_walk_t *walk, const aabb_box_t *box, aabb_visit_fn *visit,
                      void *context) {
    for (uint32_t number = 0; number < walk->index->group_count; number++) {
        const aabb_group_t *group = &walk->index->groups[number];
        const aabb_region_t region = {aabb_entry(box, 0, sight_into(walk, group)), visit, context};
        if (region.entry.sight && !walk->kernel->walk_region(&group->tree, &region)) return false;
    }
    return true;
}

static void follow(const aabb_walk_t *walk, aabb_path_t *path, float limit) {
    for (uint32_t number = 0; number < walk->index->group_count; number++) {
        const aabb_group_t *group = &walk->index->groups[number];
        path->wanted_sight = aabb_sight_wanted(sight_into(walk, group));
        if (path->wanted_sight) limit = walk->kernel->walk_path(&group->tree, path, limit);
    }
}

void aabb_walk_cast(const aabb_walk_t *walk, aabb_box_t box, aabb_vec_t delta, aabb_meet_fn *meet,
                    void *context) {
    /* A 2D box is met at any z, even one beyond its own. */
    if (AABB_MAX(-box.min.z, box.max.z) + fabsf(delta.z) >= AABB_LIMIT) {
        box.min.z = -FLT_MAX;
        box.max.z = FLT_MAX;
        delta.z = 0;
    }
    aabb_path_t path = {.is_cast = true, .meet = meet, .context = context};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float speed = fabsf(aabb_on(&delta, axis));
        const float min = aabb_on(&box.min, axis), max = aabb_on(&box.max, axis);
        const bool creeps = speed > 0 && speed < least_speed;
        path.min[axis] = creeps ? aabb_next_down(min - least_speed) : min;
        path.max[axis] = creeps ? aabb_next_up(max + least_speed) : max;
        path.slowness[axis] = speed < least_speed ? INFINITY : 1 / speed;
        path.goes_back[axis] = aabb_on(&delta, axis) < 0 ? UINT32_MAX : 0;
    }
    follow(walk, &path, 1);
}

void aabb_walk_around(const aabb_walk_t *walk, aabb_vec_t point, float limit, aabb_meet_fn *meet,
                      void *context) {
    aabb_path_t path = {.min = {point.x, point.y, point.z},
                        .max = {point.x, point.y, point.z},
                        .meet = meet,
                        .context = context};
    follow(walk, &path, limit);
}
