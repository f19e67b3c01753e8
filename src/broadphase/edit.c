/* Edits to single colliders: adding, removing and moving them. */
#include "broadphase/group.h"

/* Margins, as shares of a leaf's side. A narrow one slows searches little, and any move may ask for
 * it. A wide one is allowed only while more than a few moves need it, so that one fast mover does
 * not slow every search. */
static const float narrow_margin = 1.0f / 3, wide_margin = 2;

enum {
    MEMBERS_PER_FAST_MOVE = 64,
    WIDE_STEPS = 8 /* Fast moves are not counted meanwhile, so the need is then shown anew. */
};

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
        aabbi_bvh_remove(&old->tree, slot);
        broadphase->group_of[slot] = AABB_NO_GROUP;
        if (!old->tree.item_count) aabbi_reset_group(old);
    }
    if (group == AABB_NO_GROUP) return;
    const aabbi_colliders_t *colliders = broadphase->colliders;
    const aabbi_bvh_item_t item = aabbi_item_of_slot(colliders, slot);
    aabbi_admit(broadphase, group, colliders->flags[slot],
                (aabbi_filter_bits_t){colliders->layers[slot], colliders->masks[slot]}, 1);
    broadphase->group_of[slot] = (uint8_t)group;
    aabbi_bvh_insert(&broadphase->groups[group].tree, &item);
    broadphase->groups[group].insertions++;
}

void aabbi_update_slot(aabbi_broadphase_t *broadphase, uint32_t slot) {
    aabbi_group_t *group = group_of(broadphase, slot);
    if (!aabbi_bvh_move(&group->tree, slot, &broadphase->colliders->boxes[slot])) return;
    if (aabbi_reserve_in_group(broadphase, group)) {
        aabbi_bvh_reinsert(&group->tree, slot);
        group->insertions++;
    } else {
        aabbi_bvh_keep_in_leaf(&group->tree, slot);
    }
}

static bool is_within(const aabbi_group_t *group, lanes_t shift, float share) {
    const lanes_t limit = lanes_mul(lanes_load(group->leaf_sides), lanes_splat(share));
    return !lanes_mask(lanes_less(lanes_min(limit, lanes_splat(AABB_MAX_MARGIN)), shift));
}

bool aabbi_broadphase_try_to_defer(aabbi_broadphase_t *broadphase, uint32_t slot, lanes_t shift) {
    aabbi_group_t *group = group_of(broadphase, slot);
    if (!group->defers_moves) return false;
    if (!is_within(group, shift, wide_margin)) {
        group->long_moves++;
        return false;
    }
    if (!group->wide_steps && !is_within(group, shift, narrow_margin)) {
        if (++group->fast_moves <= group->tree.item_count / MEMBERS_PER_FAST_MOVE) return false;
        group->wide_steps = WIDE_STEPS;
    }
    /* FLT_MIN, since a host that flushes denormals finds no distance between close faces. */
    const lanes_t least = lanes_set(FLT_MIN, FLT_MIN, FLT_MIN, 0);
    lanes_store(group->margin, lanes_max(lanes_max(lanes_load(group->margin), shift), least));
    group->moves++;
    return true;
}

void aabbi_broadphase_move(aabbi_broadphase_t *broadphase, uint32_t slot, bool is_first) {
    group_of(broadphase, slot)->moves += is_first;
    aabbi_update_slot(broadphase, slot);
}

bool aabbi_broadphase_stage(aabbi_broadphase_t *broadphase, uint32_t spare,
                            const collide_collider_t *collider) {
    const aabbi_filter_bits_t filter = {collider->layers, collider->mask};
    const uint32_t number = aabbi_choose_group(broadphase, collider->flags, filter);
    aabbi_group_t *group = &broadphase->groups[number];
    if (!aabbi_bvh_reserve(&group->tree)) return false;
    aabbi_admit(broadphase, number, collider->flags, filter, 1);
    broadphase->group_of[spare] = (uint8_t)number;
    aabbi_bvh_insert(
        &group->tree,
        &(aabbi_bvh_item_t){collider->box, spare,
                            aabbi_filter_in_tree(collider->flags, filter.layers, filter.mask)});
    group->insertions++;
    return true;
}

void aabbi_broadphase_adopt(aabbi_broadphase_t *broadphase, uint32_t slot, uint32_t spare) {
    aabbi_broadphase_regroup(broadphase, slot, AABB_NO_GROUP);
    aabbi_bvh_rename(&group_of(broadphase, spare)->tree, spare, slot);
    broadphase->group_of[slot] = broadphase->group_of[spare];
    broadphase->group_of[spare] = AABB_NO_GROUP;
}
