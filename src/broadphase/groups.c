/* Which group a collider joins, and what the groups know of their members. */
#include "broadphase/group.h"

void aabbi_broadphase_init(aabbi_broadphase_t *broadphase, const aabbi_colliders_t *colliders,
                           bool is_2d) {
    broadphase->colliders = colliders;
    broadphase->context = colliders->context;
    broadphase->path_tree = (aabbi_bvh_t){.context = colliders->context, .is_2d = is_2d};
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        broadphase->groups[group].tree = broadphase->path_tree;
}

bool aabbi_broadphase_reserve_slots(aabbi_broadphase_t *broadphase, uint32_t capacity) {
    aabbi_allocator_t *allocator = &broadphase->context->allocator;
    const size_t old_capacity = broadphase->group_buffer.size;
    if (capacity <= old_capacity) return true;
    if (!aabbi_buffer_extend(allocator, &broadphase->leaf_index_buffer,
                             ((uint64_t)capacity + AABB_BVH_SPARE_ROWS) * sizeof(uint32_t)))
        return false;
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        broadphase->groups[group].tree.leaf_indices = broadphase->leaf_index_buffer.data;
    if (!aabbi_buffer_resize(allocator, &broadphase->group_buffer, capacity)) return false;
    broadphase->group_of = broadphase->group_buffer.data;
    memset(broadphase->group_of + old_capacity, AABB_NO_GROUP, capacity - old_capacity);
    return true;
}

void aabbi_reset_group(aabbi_group_t *group) {
    *group = (aabbi_group_t){.tree = group->tree};
    group->tree.is_transient = false;
}

void aabbi_broadphase_clear(aabbi_broadphase_t *broadphase) {
    if (!broadphase->group_count) return;
    for (uint32_t group = 0; group < broadphase->group_count; group++) {
        aabbi_bvh_clear(&broadphase->groups[group].tree);
        aabbi_reset_group(&broadphase->groups[group]);
    }
    memset(broadphase->group_of, AABB_NO_GROUP, broadphase->colliders->slot_count);
    broadphase->group_count = 0;
}

void aabbi_broadphase_free(aabbi_broadphase_t *broadphase) {
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        aabbi_bvh_free(&broadphase->groups[group].tree);
    aabbi_bvh_free(&broadphase->path_tree);
    for (uint32_t cache = 0; cache < AABB_MAX_PAIR_CACHES; cache++)
        aabbi_buffer_free(&broadphase->context->allocator, &broadphase->caches[cache].buffer);
    aabbi_buffer_free(&broadphase->context->allocator, &broadphase->group_buffer);
    aabbi_buffer_free(&broadphase->context->allocator, &broadphase->leaf_index_buffer);
}

static bool meets(const aabbi_group_t *group, aabbi_filter_bits_t filter) {
    return (group->any.layers & filter.mask) || (group->any.mask & filter.layers);
}

bool aabbi_groups_meet(const aabbi_broadphase_t *broadphase, uint32_t a, uint32_t b) {
    return (a != AABB_STATIC_GROUP || b != AABB_STATIC_GROUP) &&
           meets(&broadphase->groups[a], broadphase->groups[b].any);
}

/* A collider that sees its own kind joins others that do and that it meets: one tree serves them
 * best. One that does not joins others that do not and that it cannot meet: their tree needs no
 * join with itself. */
uint32_t aabbi_choose_group(const aabbi_broadphase_t *broadphase, uint32_t flags,
                            aabbi_filter_bits_t filter) {
    if (flags & COLLIDE_DISABLED) return AABB_NO_GROUP;
    if (!(flags & COLLIDE_DYNAMIC)) return AABB_STATIC_GROUP;
    const bool sees_own_kind = filter.layers & filter.mask;
    uint32_t vacant = AABB_NO_GROUP;
    for (uint32_t number = AABB_STATIC_GROUP + 1; number < AABB_MAX_GROUPS; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        if (!group->any.layers && !group->any.mask) {
            vacant = AABB_MIN(vacant, number);
            if (number >= broadphase->group_count) break;
        } else if (sees_own_kind == meets(group, group->any) &&
                   sees_own_kind == meets(group, filter)) {
            return number;
        }
    }
    if (vacant != AABB_NO_GROUP) return vacant;
    /* Out of groups. Colliders of one kind at least stay together. */
    const uint32_t hash =
        (uint32_t)((filter.layers ^ filter.mask << 1) * 0x9E3779B97F4A7C15U >> 32);
    return AABB_STATIC_GROUP + 1 + hash % (AABB_MAX_GROUPS - 1);
}

void aabbi_admit(aabbi_broadphase_t *broadphase, uint32_t group, uint32_t flags,
                 aabbi_filter_bits_t filter, uint32_t count) {
    AABB_ASSERT(group < AABB_MAX_GROUPS);
    aabbi_group_t *own = &broadphase->groups[group];
    own->any.layers |= filter.layers;
    own->any.mask |= filter.mask;
    own->missed.layers |= ~filter.layers;
    own->missed.mask |= ~filter.mask;
    own->has_skipped |= (flags & COLLIDE_SKIP_FIRST_STEP) != 0;
    /* It only has to reach the count of members, and must not wrap around. */
    own->other_changes = AABB_MIN(own->other_changes + count, AABB_MAX_SLOTS);
    broadphase->group_count = AABB_MAX(broadphase->group_count, group + 1);
}

uint32_t aabbi_broadphase_count(const aabbi_broadphase_t *broadphase, bool dynamic) {
    if (!dynamic) return broadphase->groups[AABB_STATIC_GROUP].tree.item_count;
    uint32_t count = 0;
    for (uint32_t group = AABB_STATIC_GROUP + 1; group < broadphase->group_count; group++)
        count += broadphase->groups[group].tree.item_count;
    return count;
}

bool aabbi_broadphase_bounds(const aabbi_broadphase_t *broadphase, uint32_t group,
                             aabb_box_t *bounds) {
    const aabbi_group_t *own = &broadphase->groups[group];
    if (group == AABB_STATIC_GROUP || !own->tree.item_count) return false;
    *bounds = aabbi_bvh_bounds(&own->tree);
    if (aabbi_group_has_margin(own)) *bounds = aabbi_add_margin(own, *bounds);
    return true;
}

uint32_t aabbi_broadphase_change_count(const aabbi_broadphase_t *broadphase) {
    uint32_t count = broadphase->colliders->dirty_count;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        count += AABB_MIN(aabbi_group_changes(group), group->tree.item_count);
    }
    return count;
}
