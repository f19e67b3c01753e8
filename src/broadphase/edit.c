/* Edits to single colliders: adding, removing and moving them. */
#include "broadphase/group.h"

static aabbi_group_t *group_of(aabbi_broadphase_t *broadphase, uint32_t slot) {
    AABB_ASSERT(aabbi_broadphase_has(broadphase, slot));
    return &broadphase->groups[broadphase->group_of[slot]];
}

bool aabbi_broadphase_prepare(aabbi_broadphase_t *broadphase, uint32_t flags,
                              aabbi_filter_bits_t filter, uint32_t *group) {
    *group = aabbi_choose_group(broadphase, flags, filter);
    return *group == AABB_NO_GROUP ||
           aabbi_reserve_in_group(broadphase, &broadphase->groups[*group]);
}

void aabbi_broadphase_regroup(aabbi_broadphase_t *broadphase, uint32_t slot, uint32_t group) {
    if (aabbi_broadphase_has(broadphase, slot)) {
        aabbi_group_t *old = group_of(broadphase, slot);
        /* A tree that defers moves is about to be refitted anyway. */
        aabbi_bvh_remove(&old->tree, slot, !old->defers_moves);
        broadphase->group_of[slot] = AABB_NO_GROUP;
        if (!old->tree.item_count) aabbi_reset_group(old);
    }
    if (group == AABB_NO_GROUP) return;
    const aabbi_bvh_item_t item = aabbi_item_of_slot(broadphase->colliders, slot);
    aabbi_admit(broadphase, group, slot);
    aabbi_bvh_insert(&broadphase->groups[group].tree, &item);
    broadphase->groups[group].insertions++;
}

/* False if out of memory. */
static bool reinsert(aabbi_broadphase_t *broadphase, uint32_t slot) {
    aabbi_group_t *group = group_of(broadphase, slot);
    if (!aabbi_reserve_in_group(broadphase, group)) return false;
    aabbi_bvh_reinsert(&group->tree, slot, &broadphase->colliders->boxes[slot]);
    group->insertions++;
    return true;
}

void aabbi_update_slot(aabbi_broadphase_t *broadphase, uint32_t slot, const aabb_box_t *from) {
    if (aabbi_bvh_update(&group_of(broadphase, slot)->tree, slot,
                         &broadphase->colliders->boxes[slot], from))
        (void)reinsert(broadphase, slot);
}

static bool try_to_defer(aabbi_group_t *group, lanes_t shift) {
    if (!group->defers_moves || lanes_mask(lanes_less(lanes_load(group->max_margin), shift)))
        return false;
    /* FLT_MIN, since a host that flushes denormals finds no distance between close faces. */
    const lanes_t least = lanes_set(FLT_MIN, FLT_MIN, FLT_MIN, 0);
    lanes_store(group->margin, lanes_max(lanes_max(lanes_load(group->margin), shift), least));
    return true;
}

bool aabbi_broadphase_move_first(aabbi_broadphase_t *broadphase, uint32_t slot, lanes_t shift,
                                 bool may_defer) {
    aabbi_group_t *group = group_of(broadphase, slot);
    const aabb_box_t *box = &broadphase->colliders->boxes[slot];
    group->moves++;
    if (may_defer && try_to_defer(group, shift)) return true;
    if (aabbi_bvh_enlarge(&group->tree, slot, box) && !reinsert(broadphase, slot))
        (void)aabbi_bvh_update(&group->tree, slot, box, NULL);
    return false;
}

void aabbi_broadphase_move_again(aabbi_broadphase_t *broadphase, uint32_t slot) {
    aabbi_update_slot(broadphase, slot, NULL);
}
