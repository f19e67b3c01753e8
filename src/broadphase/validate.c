/* Checks that the trees hold the enabled colliders, and that each group knows its members. */
#include "broadphase/group.h"

typedef struct member_check {
    const aabbi_broadphase_t *broadphase;
    aabbi_verify_fn *verify;
    uint32_t number, change_count;
} member_check_t;

static void check_member(void *data, const aabbi_bvh_item_t *item) {
    member_check_t *check = data;
    const uint32_t slot = item->id;
    const aabb_box_t *box = &item->box;
    aabbi_verify_fn *verify = check->verify;
    const aabbi_colliders_t *colliders = check->broadphase->colliders;
    const aabbi_group_t *group = &check->broadphase->groups[check->number];
    verify(slot < colliders->slot_count, "an item is a slot");
    verify(check->broadphase->group_of[slot] == check->number, "a slot knows its group");
    verify(!(colliders->flags[slot] & COLLIDE_DYNAMIC) == (check->number == AABB_STATIC_GROUP),
           "the statics have a group to themselves");
    const uint64_t layers = colliders->layers[slot], mask = colliders->masks[slot];
    verify(!((layers & ~group->any.layers) | (mask & ~group->any.mask) |
             ~(layers | group->missed.layers) | ~(mask | group->missed.mask)),
           "a group knows its members' filter bits");
    if (colliders->flags[slot] & COLLIDE_SKIP_FIRST_STEP)
        verify(group->has_skipped, "a group knows of its skipped colliders");
    const aabbi_filter_bits_t filter = aabbi_filter_of_slot(colliders, slot);
    verify(!((item->filter.layers ^ filter.layers) | (item->filter.mask ^ filter.mask)),
           "a tree has its items' filter bits");
    const bool has_changed = aabbi_has_changed(colliders, slot);
    check->change_count += has_changed;
    const aabb_box_t reach =
        (has_changed & aabbi_group_has_margin(group)) ? aabbi_add_margin(group, *box) : *box;
    verify(aabb_contains(reach, colliders->boxes[slot]),
           "a box is within the margin of the tree's");
}

void aabbi_broadphase_validate(const aabbi_broadphase_t *broadphase, aabbi_verify_fn *verify) {
    const aabbi_colliders_t *colliders = broadphase->colliders;
    uint32_t item_count = 0, enabled_count = 0;
    for (uint32_t number = 0; number < AABB_MAX_GROUPS; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        member_check_t check = {broadphase, verify, number, 0};
        aabbi_bvh_validate(&group->tree, verify, check_member, &check);
        verify(check.change_count <= aabbi_group_changes(group), "a group counts its changes");
        verify((number < broadphase->group_count) | !group->tree.item_count, "groups are counted");
        item_count += group->tree.item_count;
    }
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        const bool is_enabled =
            (colliders->ids[slot] != COLLIDE_NONE) & !(colliders->flags[slot] & COLLIDE_DISABLED);
        verify(is_enabled == aabbi_broadphase_has(broadphase, slot),
               "only enabled colliders have a group");
        enabled_count += is_enabled;
    }
    verify(item_count == enabled_count, "every enabled collider is in a tree");
}

size_t aabbi_broadphase_count_visits(const aabbi_broadphase_t *broadphase, aabb_box_t box) {
    size_t visits = 0;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        const aabbi_group_t *group = &broadphase->groups[number];
        const aabb_box_t wider = aabbi_group_has_margin(group) ? aabbi_add_margin(group, box) : box;
        visits += aabbi_bvh_count_visits(&group->tree, &wider);
    }
    return visits;
}

uint64_t aabbi_broadphase_last_work(const aabbi_broadphase_t *broadphase) {
    uint64_t work = 0;
    for (uint32_t group = 0; group < broadphase->group_count; group++)
        work += broadphase->groups[group].last_work;
    return work;
}
