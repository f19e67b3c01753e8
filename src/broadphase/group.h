/* What the files of the broad phase share about a group. */
#ifndef AABB_BROADPHASE_GROUP_H
#define AABB_BROADPHASE_GROUP_H

#include "broadphase/broadphase.h"

/* Updating and probing one collider costs about as much as refitting and joining this many. */
enum { AABB_BUSY_RATIO = 8 };

/* Less than the gap between floats at AABB_LIMIT, so no deferred move takes a box out of range. */
#define AABB_MAX_MARGIN 1e10f

/* Margins are rounded differences. Times this, they are above the true ones. */
#define AABB_MARGIN_PADDING 1.001f

AABB_INLINE uint32_t aabbi_group_changes(const aabbi_group_t *group) {
    return group->moves + group->other_changes;
}

AABB_INLINE bool aabbi_group_is_busy(const aabbi_group_t *group) {
    return aabbi_group_changes(group) > group->tree.item_count / AABB_BUSY_RATIO;
}

AABB_INLINE bool aabbi_group_has_margin(const aabbi_group_t *group) {
    return lanes_mask(lanes_less(lanes_splat(0), lanes_load(group->margin)));
}

/* Grows a box by the margin, and by more than any rounding. */
AABB_INLINE aabb_box_t aabbi_add_margin(const aabbi_group_t *group, aabb_box_t box) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        float *min = aabbi_at(&box.min, axis), *max = aabbi_at(&box.max, axis);
        const float margin = group->margin[axis] * AABB_MARGIN_PADDING + 2 * FLT_MIN;
        *min -= margin + fabsf(*min) * 0x1p-22f;
        *max += margin + fabsf(*max) * 0x1p-22f;
    }
    return box;
}

/* A skipped collider must be found by queries. With no mask, a crowd of them costs no join. */
AABB_INLINE aabbi_filter_bits_t aabbi_filter_in_tree(uint32_t flags, uint64_t layers,
                                                     uint64_t mask) {
    return (aabbi_filter_bits_t){layers, flags & COLLIDE_SKIP_FIRST_STEP ? 0 : mask};
}

AABB_INLINE aabbi_filter_bits_t aabbi_filter_of_slot(const aabbi_colliders_t *colliders,
                                                     uint32_t slot) {
    return aabbi_filter_in_tree(colliders->flags[slot], colliders->layers[slot],
                                colliders->masks[slot]);
}

AABB_INLINE aabbi_bvh_item_t aabbi_item_of_slot(const aabbi_colliders_t *colliders, uint32_t slot) {
    return (aabbi_bvh_item_t){colliders->boxes[slot], slot, aabbi_filter_of_slot(colliders, slot)};
}

/* For pairs of a probe and what it found, where all the members of a set are probes. Drops a probe
 * that has found itself, and one of two that have found each other. */
AABB_INLINE void aabbi_keep_each_pair_once(aabbi_pair_batch_t *batch,
                                           const aabbi_bit_page_t *probes) {
    uint32_t kept = 0;
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        const uint32_t probe = batch->sides[0][i], other = batch->sides[1][i];
        batch->sides[0][kept] = probe;
        batch->sides[1][kept] = other;
        kept += (uint32_t)(probe < other) | (uint32_t)!aabbi_bits_has(probes, other);
    }
    batch->count = kept;
}

/* Whether some bit is in every mask of the one, and among the layers of each of the other. */
AABB_INLINE bool aabbi_sees_all(const aabbi_group_t *own, const aabbi_group_t *other) {
    return ~own->missed.mask & ~other->missed.layers;
}

/* As a join takes them. The groups meet. */
AABB_INLINE uint64_t aabbi_layers_between(const aabbi_group_t *a, const aabbi_group_t *b) {
    if (!a->has_skipped && !b->has_skipped && (aabbi_sees_all(a, b) || aabbi_sees_all(b, a)))
        return 0;
    return (a->any.layers & b->any.mask) | (a->any.mask & b->any.layers);
}

/* ---- groups.c ---- */

uint32_t aabbi_choose_group(const aabbi_broadphase_t *broadphase, uint32_t flags,
                            aabbi_filter_bits_t filter);
/* Notes that a group is to hold `count` colliders of one kind. */
void aabbi_admit(aabbi_broadphase_t *broadphase, uint32_t group, uint32_t flags,
                 aabbi_filter_bits_t filter, uint32_t count);
/* For a group that has become empty. */
void aabbi_reset_group(aabbi_group_t *group);
/* Whether any collider of one could see, or be seen by, any of the other. */
bool aabbi_groups_meet(const aabbi_broadphase_t *broadphase, uint32_t a, uint32_t b);

/* ---- edit.c ---- */

/* Gives the tree a collider's box, and reinserts it if it has strayed. */
void aabbi_update_slot(aabbi_broadphase_t *broadphase, uint32_t slot);

/* ---- pair_cache.c ---- */

/* A step's join of two groups, or of one with itself. */
typedef struct aabbi_group_join {
    uint32_t groups[2]; /* The smaller first. */
    aabbi_join_t join;  /* Its cull has how far two of their colliders can have come closer. */
    bool may_cache;     /* Then it has a cull. */
} aabbi_group_join_t;

/* Does what aabbi_bvh_join() would, from a cache if that is quicker. Sets the join's work to what a
 * step costs on average. */
bool aabbi_join_groups(aabbi_broadphase_t *broadphase, aabbi_group_join_t *request);

/* ---- rebuild.c ---- */

/* After this, one insertion into the group cannot fail. */
bool aabbi_reserve_in_group(aabbi_broadphase_t *broadphase, aabbi_group_t *group);
/* Builds a tree that has room, of its members and some new ones. */
void aabbi_build_group(const aabbi_broadphase_t *broadphase, aabbi_group_t *group,
                       const uint32_t *new_slots, uint32_t new_count, void *scratch);
/* Gives the tree every box, and rebuilds it if its leaves have grown. False if there was no memory
 * for that, which leaves it loose. */
bool aabbi_refit_group(const aabbi_broadphase_t *broadphase, aabbi_group_t *group);

#endif
