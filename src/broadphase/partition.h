/* What the files of the broad phase share about a partition: a set of colliders with one index. */
#ifndef AABB_BROADPHASE_PARTITION_H
#define AABB_BROADPHASE_PARTITION_H

#include "broadphase/broadphase.h"
#include "math/aim.h"
#include "sieve/sieve.h"

/* Updating and searching a tree for one collider costs about as much as sorting and sweeping this
 * many. So a partition counts as busy in a step if more than one of its colliders in this many has
 * changed. */
enum { AABB_BUSY_RATIO = 8 };

/* Loops over a bit set of partitions, with `number` set to each partition's number in turn. */
#define AABB_FOR_PARTITIONS(number, set)                                                           \
    for (uint32_t number##_rest = (set), number;                                                   \
         number##_rest && (number = aabbi_lowest_bit(number##_rest), true);                        \
         number##_rest &= number##_rest - 1)

AABB_INLINE bool aabbi_is_busy(const aabbi_partition_t *partition) {
    return partition->change_count > partition->count / AABB_BUSY_RATIO;
}

/* A bit for each non-empty partition in which a world step looks for overlapping pairs. */
AABB_INLINE uint32_t aabbi_joined_partitions(const aabbi_broadphase_t *broadphase) {
    return broadphase->occupied & ~(1U << AABB_SKIPPED_STATICS | 1U << AABB_SKIPPED_DYNAMICS);
}

AABB_INLINE bool aabbi_filters_meet(aabbi_filter_bits_t a, aabbi_filter_bits_t b) {
    return (a.layers & b.mask) || (a.mask & b.layers);
}

/* Whether a collider of partition `a` could collide with one of `b`, judging by layers and masks.
 * Statics never collide with each other. */
AABB_INLINE bool aabbi_partitions_meet(const aabbi_broadphase_t *broadphase, uint32_t a,
                                       uint32_t b) {
    return (a != AABB_STATICS || b != AABB_STATICS) &&
           aabbi_filters_meet(broadphase->partitions[a].any, broadphase->partitions[b].any);
}

/* True if the mask of every collider in `own` is sure to match the layers of every one in `other`:
 * some bit is in all the masks of `own` and in all the layers of `other`. */
AABB_INLINE bool aabbi_sees_all(const aabbi_partition_t *own, const aabbi_partition_t *other) {
    return ~own->missed.mask & ~other->missed.layers;
}

/* How far a collider's face may have moved from the position that the index holds for it. */
AABB_INLINE aabbi_margin_t aabbi_drift_of(const aabbi_partition_t *partition) {
    return aabbi_add_margins(partition->drift, partition->step_move);
}

/* How far a collider in `a` and one in `b` can have moved toward each other since the last world
 * step. It does not hold for those marked exempt, which may have jumped any distance. */
AABB_INLINE aabbi_margin_t aabbi_travel_between(const aabbi_partition_t *a,
                                                const aabbi_partition_t *b) {
    aabbi_margin_t travel = aabbi_add_margins(a->step_move, b->step_move);
    for (int axis = 0; axis < AABB_AXES; axis++)
        travel.on[axis] = travel.on[axis] * AABB_MARGIN_SAFETY + 4 * FLT_MIN;
    return travel;
}

AABB_INLINE aabbi_bit_page_t *aabbi_member_page(const aabbi_broadphase_t *broadphase,
                                                uint32_t number, uint32_t page) {
    return &broadphase->members[(size_t)page * AABB_MAX_PARTITIONS + number];
}

AABB_INLINE bool aabbi_is_exempt(const aabbi_broadphase_t *broadphase, uint32_t slot) {
    return aabbi_bits_has(broadphase->exempt, slot);
}

/* Removes duplicates after each slot in `probes` has searched an index. Drops a slot paired with
 * itself, and keeps one of the two pairs made when two probes find each other. */
AABB_INLINE void aabbi_keep_each_pair_once(aabbi_pair_batch_t *batch,
                                           const aabbi_bit_page_t *probes, int probing_side) {
    uint32_t kept = 0;
    for (uint32_t i = 0, count = batch->count; i < count; i++) {
        const uint32_t probe = batch->sides[probing_side][kept] = batch->sides[probing_side][i];
        const uint32_t other = batch->sides[!probing_side][kept] = batch->sides[!probing_side][i];
        kept += (uint32_t)(probe < other) | (uint32_t)!aabbi_bits_has(probes, other);
    }
    batch->count = kept;
}

/* ---- partitions.c ---- */

uint32_t aabbi_choose_partition(const aabbi_broadphase_t *broadphase, uint32_t slot);
/* Writes to `slots` the colliders of partition `number` that are in `subset` (all, if it is NULL),
 * and returns how many. */
uint32_t aabbi_list_members(const aabbi_broadphase_t *broadphase, uint32_t number,
                            const aabbi_bit_page_t *subset, uint32_t *slots);
/* Returns the colliders of partition `number` that are in `subset` (all, if it is NULL) as a box
 * set, allocated in the arena if need be. `most` is an upper bound on its size. The ids are NULL if
 * out of memory. */
aabbi_box_set_t aabbi_take_members(const aabbi_broadphase_t *broadphase, uint32_t number,
                                   const aabbi_bit_page_t *subset, uint32_t most);

/* ---- follow_edits.c ---- */

/* Moves the colliders that wait in the partition's `arrivals` hash table into its tree. */
void aabbi_settle_arrivals(aabbi_broadphase_t *broadphase, uint32_t number);

/* ---- upkeep.c ---- */

/* The most colliders that a partition keeps in a plain list. With more, it needs an index. */
AABB_INLINE uint32_t aabbi_list_limit(const aabbi_partition_t *partition) {
    enum { MAX_QUIET_LIST = 12 }; /* Beyond this, a one-leaf tree is as quick to search. */
    return partition->is_crowd ? AABB_MIN_SORTED_BOXES - 1 : MAX_QUIET_LIST;
}

void aabbi_drop_index(aabbi_partition_t *partition);
/* Rebuilds a partition's index during a step, so that it can find pairs up to `padding` apart.
 * False if out of memory. */
bool aabbi_build_in_step(aabbi_broadphase_t *broadphase, uint32_t number, aabbi_margin_t padding);

AABB_INLINE bool aabbi_build_if_needed(aabbi_broadphase_t *broadphase, uint32_t number) {
    return !broadphase->partitions[number].needs_build ||
           aabbi_build_in_step(broadphase, number, (aabbi_margin_t){{0}});
}

/* Rebuilds a partition's index between steps: by sorting if `is_crowd` (its colliders change too
 * often for a tree), else as a tree. */
void aabbi_build_now(aabbi_broadphase_t *broadphase, uint32_t number, bool is_crowd);

/* ---- join.c: finding overlapping pairs during a step. The first slot of each pair is from
 * `numbers[0]`, or from `probes`. ---- */

/* Finds the colliders of partition `target` that overlap each of the `probes`. The caller must
 * first rebuild the target's index if it needs that. */
void aabbi_probe_partition(const aabbi_broadphase_t *broadphase, uint32_t target,
                           aabbi_box_set_t probes, const aabbi_join_t *join);
/* Finds the overlapping pairs between two partitions, or within one if the two numbers are equal,
 * in which case it must have `is_crowd` set. False if out of memory. */
bool aabbi_join_partitions(aabbi_broadphase_t *broadphase, const uint32_t numbers[2],
                           const aabbi_join_t *join);
/* Estimates the nanoseconds that aabbi_join_partitions() takes, apart from handling the pairs
 * found. */
float aabbi_join_cost(const aabbi_broadphase_t *broadphase, const uint32_t numbers[2]);
/* Finds the overlapping pairs, between two partitions or within one, that have a collider in
 * `subset`. `counts[i]` is an upper bound on how many colliders of partition `numbers[i]` are in
 * the subset. */
bool aabbi_join_subset(const aabbi_broadphase_t *broadphase, const uint32_t numbers[2],
                       const aabbi_bit_page_t *subset, const uint32_t counts[2],
                       const aabbi_join_t *join);

/* ---- pair_cache.c ---- */

/* Finds the overlapping pairs between two partitions that involve a changed collider. It may omit
 * pairs that overlapped at the last step, unless one of the two has since jumped or been edited (is
 * in `broadphase->exempt`). False if out of memory. */
bool aabbi_join_changes(aabbi_broadphase_t *broadphase, const uint32_t numbers[2],
                        const aabbi_join_t *join);
/* Call when a step ends or is cancelled. A cache stays valid only if the step used it and
 * succeeded. */
void aabbi_expire_pair_caches(aabbi_broadphase_t *broadphase, bool is_committed);

/* The array of first (side 0) or second (side 1) slots of the cached pairs. A first slot has
 * AABB_PAIR_FLAG set if its pair overlapped at the last step. */
AABB_INLINE uint32_t *aabbi_cached_slots(const aabbi_pair_cache_t *cache, int side) {
    return (uint32_t *)cache->buffer.data + (size_t)side * (cache->capacity + AABB_SPARE_PAIRS);
}

/* ---- search_partitions.c ---- */

/* Whether any of the partition's colliders are "loose": held outside its tree, as in its `list`,
 * `index.columns` or `arrivals`. */
AABB_INLINE bool aabbi_has_loose_members(const aabbi_partition_t *partition) {
    return partition->count > partition->index.tree.item_count;
}

/* The layers that a search must test each of the partition's colliders against, or 0 if all are
 * known to match. */
AABB_INLINE uint64_t aabbi_layers_to_test(const aabbi_partition_t *partition, uint64_t layers) {
    return layers & ~partition->missed.layers ? 0 : layers;
}

/* Visits the partition's colliders that are not in its tree and touch the region, and maybe others.
 * Unless `layers` is 0, only colliders on those layers are visited. False if `visit` ended the
 * search. */
bool aabbi_visit_loose(const aabbi_broadphase_t *broadphase, uint32_t number, uint64_t layers,
                       const aabb_box_t *region, aabbi_visit_fn *visit, void *data);

/* The arguments of aabbi_visit_loose(), but for its region. */
typedef struct aabbi_loose_search {
    const aabbi_broadphase_t *broadphase;
    uint32_t number;
    uint64_t layers;
    aabbi_visit_fn *visit;
    void *data;
} aabbi_loose_search_t;

/* These take candidates from the partition's columns, and from its arrivals. They drop those that
 * are out of date or on other layers, and pass the slots of the rest to the `visit` of `data`,
 * which is an aabbi_loose_search_t. */
aabbi_visit_fn aabbi_keep_sorted, aabbi_keep_arrived;

/* A box around all the partition's colliders that are not in its tree. Only for a partition that
 * has an index. */
AABB_INLINE aabbi_corners_t aabbi_loose_corners(const aabbi_partition_t *partition) {
    const aabbi_margin_t drift = aabbi_drift_of(partition);
    const aabbi_corners_t sorted = aabbi_grow_corners(
        aabbi_read_corners(&partition->index.columns.bounds), lanes_load(&drift));
    return partition->arrivals.count
               ? aabbi_corners_union(sorted, aabbi_read_corners(&partition->arrivals.bounds))
               : sorted;
}

/* ---- ordered.c ---- */

/* aabbi_broadphase_cast() for one partition. A `layers` of 0 accepts every collider. Returns the
 * final limit. */
float aabbi_cast_in(const aabbi_broadphase_t *broadphase, uint32_t number, uint64_t layers,
                    const aabbi_aim_t *aim, float limit, aabbi_meet_fn *meet, void *data);

#endif
