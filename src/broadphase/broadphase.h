/* The broad phase: it indexes the enabled colliders, finds the pairs that begin to overlap in a
 * step, and answers searches.
 *
 * The colliders are divided into partitions by their layers and masks, so that partitions whose
 * layers and masks do not match are never compared. The statics share one partition.
 *
 * A partition that changes little has a tree, which is updated at each edit. A crowd is a partition
 * in which much changes at every step. It has sorted columns, which steps rebuild. Its short moves
 * are deferred: the index stays as it was, and searches widen by the longest such move. After any
 * other edit a collider is exempt until the next step: nothing is assumed of where it was, and it
 * is indexed where it is now.
 *
 * No edit can fail. Short of memory a partition drops its index, and is searched collider by
 * collider until it can build another. */
#ifndef AABB_BROADPHASE_BROADPHASE_H
#define AABB_BROADPHASE_BROADPHASE_H

#include "broadphase/arrivals.h"
#include "colliders/colliders.h"
#include "index/index.h"
#include "math/corners.h"

enum {
    AABB_STATICS,
    /* The partitions for colliders with COLLIDE_SKIP_FIRST_STEP. Searches find these colliders, but
     * a step finds no pairs for them. */
    AABB_SKIPPED_STATICS,
    AABB_SKIPPED_DYNAMICS,
    AABB_FIRST_DYNAMICS,
    AABB_MAX_PARTITIONS = 16,
    AABB_NO_PARTITION = AABB_MAX_PARTITIONS
};

/* The broad phase's `homes` array has a byte for each collider: the number of its partition (the
 * set that it is indexed with). If that has an index, an AABB_IN_ value is added to say which part
 * holds the collider: the tree, the sorted columns, or the hash table of recent arrivals. */
enum {
    AABB_PARTITION_BITS = 0x1F,
    AABB_IN_TREE = 0,
    AABB_IN_COLUMNS = 0x20,
    AABB_IN_ARRIVALS = 0x40
};

typedef enum aabbi_filing {
    AABB_LISTED, /* There are so few colliders that a plain list of them will do. */
    AABB_INDEXED,
    AABB_UNINDEXED /* The index was dropped, for lack of memory or during a bulk edit. */
} aabbi_filing_t;

/* A set of colliders that share an index. The fields are private to the broad phase, and are in
 * this header only for the inline functions below. */
typedef struct aabbi_partition {
    /* How far a collider may move on each axis without the index being updated (0 unless
     * `is_crowd`). `step_move` is the longest such move since the last world step. */
    _Alignas(AABB_CACHE_LINE) aabbi_margin_t max_move;
    aabbi_margin_t step_move;
    /* `drift` plus `step_move` bounds how far a collider's face is from its indexed position. */
    aabbi_margin_t drift;
    /* How many of the partition's colliders have changed since the last world step, and how many of
     * those are exempt (edited by more than a move within `max_move`). Either may be too high. */
    uint32_t change_count, exempt_count;
    uint32_t count;
    aabbi_filing_t filing;
    /* Layer and mask bits that some collider in the partition has had (`any`), and that some
     * collider has lacked (`missed`), since the partition was last empty. */
    aabbi_filter_bits_t any, missed;
    /* The layers that a collider may have and still be indexed by sorting, in `index.columns`. One
     * with any other layer goes in `index.tree`, which can search by layer. */
    uint64_t sorted_layers;

    bool is_crowd;
    bool needs_build, was_built; /* Of the index, in the running world step. */
    /* Whether over an eighth of the colliders changed in the last world step. */
    bool was_busy;
    /* If `is_crowd`: consecutive world steps in which few colliders changed. */
    uint32_t quiet_steps;
    /* If `is_crowd`: the edits since the last world step, except those by aabbi_defer_move(). */
    uint32_t edit_count;
    /* How many colliders have left `index.columns`, and how many have been inserted in
     * `index.tree`, since the index was built. Unless `is_crowd`, each step also resets
     * `insertions`. */
    uint32_t departures, insertions;
    uint32_t bulk_edits, edits_before_retry;
    aabbi_index_t index;
    aabbi_arrivals_t arrivals;
    uint32_t list[AABB_MIN_SORTED_BOXES];
} aabbi_partition_t;

/* The pairs of colliders, one from each of two sets (partitions), that were close to touching.
 * Later world steps recheck these pairs instead of searching again. Only pair_cache.c changes the
 * fields. */
typedef struct aabbi_pair_cache {
    uint8_t partitions[2];
    bool is_valid; /* The pairs are right for the boxes as they were at the last step. */
    bool is_used;  /* The running step has used this cache. */
    uint32_t count, capacity;
    uint32_t planned_steps; /* How many later steps it was filled for. */
    /* Steps to wait before trying to fill the cache again, and the wait after the next failure. */
    uint32_t wait, next_wait;
    /* The cache is filled by a search with every box enlarged by some distance. This is how many
     * pairs the last fill found, divided by that distance. */
    float pairs_per_unit;
    uint32_t passed_over; /* How many candidates the last fill tested, and did not keep. */
    /* How much more the distance between two colliders may change before the cache expires. */
    aabbi_margin_t margin;
    aabbi_buffer_t buffer;
} aabbi_pair_cache_t;

enum { AABB_MAX_PAIR_CACHES = 8 };

typedef struct aabbi_broadphase {
    uint8_t *homes; /* By slot: the collider's partition, plus an AABB_IN_ value. */
    const aabbi_colliders_t *colliders;
    aabbi_context_t *context;
    uint32_t occupied; /* A bit for each partition that has colliders. */
    uint32_t exempt_count, page_count, cache_count;
    size_t bulk_count; /* The size of the bulk edit that is under way, or 0. */
    aabbi_bit_page_t *exempt;
    /* Bit sets of each partition's colliders, at [page of slots * AABB_MAX_PARTITIONS +
     * partition]. */
    aabbi_bit_page_t *members;
    /* By slot: the collider's index in its partition's tree or `arrivals` table. */
    uint32_t *positions;
    aabbi_buffer_t home_buffer, exempt_buffer, member_buffer, position_buffer;
    aabbi_pair_cache_t caches[AABB_MAX_PAIR_CACHES];
    aabbi_partition_t partitions[AABB_MAX_PARTITIONS + 1]; /* AABB_NO_PARTITION's stays empty. */
} aabbi_broadphase_t;

/* ---- partitions.c ---- */

void aabbi_broadphase_init(aabbi_broadphase_t *broadphase, const aabbi_colliders_t *colliders,
                           bool is_2d);
bool aabbi_broadphase_reserve_slots(aabbi_broadphase_t *broadphase, uint32_t capacity);
void aabbi_broadphase_free(aabbi_broadphase_t *broadphase);

/* The number of enabled dynamic colliders, or of enabled static ones. */
uint32_t aabbi_broadphase_count(const aabbi_broadphase_t *broadphase, bool dynamic);
/* An upper bound on the slots changed since the last step, for sizing arrays. It is at most a few
 * times the number of edits. */
uint32_t aabbi_broadphase_change_count(const aabbi_broadphase_t *broadphase);

AABB_INLINE uint32_t aabbi_partition_number(const aabbi_broadphase_t *broadphase, uint32_t slot) {
    return broadphase->homes[slot] & AABB_PARTITION_BITS;
}

AABB_INLINE aabbi_partition_t *aabbi_partition_of(aabbi_broadphase_t *broadphase, uint32_t slot) {
    return AABB_ALIGNED(&broadphase->partitions[aabbi_partition_number(broadphase, slot)]);
}

AABB_INLINE bool aabbi_broadphase_has(const aabbi_broadphase_t *broadphase, uint32_t slot) {
    return broadphase->homes[slot] != AABB_NO_PARTITION;
}

/* ---- follow_edits.c. Call these after making the edit in the colliders' storage. ---- */

/* Takes the collider in `slot` out of its index, and puts it in the one that now suits it, if it is
 * enabled. Call after a collider is added or removed, or its layers, mask or flags change. */
void aabbi_broadphase_refile(aabbi_broadphase_t *broadphase, uint32_t slot);
/* Indexes many colliders that are in no index yet. It is quicker than calling
 * aabbi_broadphase_refile() for each. */
void aabbi_broadphase_add_many(aabbi_broadphase_t *broadphase, const uint32_t *slots,
                               uint32_t count);
/* Makes the next world step find all of the collider's overlaps afresh. Call after an edit that can
 * change what it collides with, but that leaves its layers, mask and flags alone. If one of those
 * changes, call aabbi_broadphase_refile() instead. */
void aabbi_broadphase_make_exempt(aabbi_broadphase_t *broadphase, uint32_t slot);
/* Call after a slot's box has changed. */
void aabbi_broadphase_move(aabbi_broadphase_t *broadphase, uint32_t slot);

/* Call at a collider's first change since the last world step: the count decides when its index is
 * rebuilt. aabbi_broadphase_refile() and aabbi_broadphase_make_exempt() count for themselves. */
AABB_INLINE void aabbi_broadphase_count_change(aabbi_broadphase_t *broadphase, uint32_t slot) {
    aabbi_partition_of(broadphase, slot)->change_count++;
}

/* Records a collider's first move since the last world step, without updating the index. `shift`,
 * how far its faces moved, must be within `max_move`. It is a fast path that replaces both
 * aabbi_broadphase_move() and aabbi_broadphase_count_change(). */
AABB_INLINE void aabbi_defer_move(aabbi_partition_t *partition, lanes_t shift) {
    lanes_store(&partition->step_move, lanes_max(lanes_load(&partition->step_move), shift));
    partition->change_count++;
}

/* These two calls enclose up to `count` edits, with no search among them. An index that gets many
 * of the edits is rebuilt at the end, which is far quicker than updating it for each. */
void aabbi_broadphase_begin_bulk(aabbi_broadphase_t *broadphase, size_t count);
void aabbi_broadphase_end_bulk(aabbi_broadphase_t *broadphase);

/* ---- upkeep.c ---- */

/* False if an index could not be built for lack of memory, so that searches test its colliders one
 * by one. */
bool aabbi_broadphase_is_indexed(const aabbi_broadphase_t *broadphase);

/* Call at the start of a step, after aabbi_colliders_begin_step(). Finish with
 * aabbi_broadphase_cancel_step() or aabbi_broadphase_end_step(). */
void aabbi_broadphase_begin_step(aabbi_broadphase_t *broadphase);
void aabbi_broadphase_cancel_step(aabbi_broadphase_t *broadphase);
/* Call when a world step has succeeded, after aabbi_colliders_end_step(). */
void aabbi_broadphase_end_step(aabbi_broadphase_t *broadphase);

/* ---- new_pairs.c, reverse_contacts.c and paths.c: a step calls these in this order ---- */

/* Finds the overlapping pairs that did not overlap at the last step, or that include a collider
 * edited in more than its box, and stores them in the arena. The search runs twice if there are
 * more than `expected`. Returns COLLIDE_ERROR_LIMIT for more than max_contacts, or for too many new
 * overlaps within collision groups. */
collide_status_t aabbi_broadphase_find_new_pairs(aabbi_broadphase_t *broadphase, uint64_t expected,
                                                 aabbi_new_pairs_t *pairs);

/* Receives pairs of slots: the contact list of `selves[i]` may include `others[i]`. */
typedef void aabbi_reverse_fn(void *data, const uint32_t *selves, const uint32_t *others,
                              uint32_t count);

/* Finds unchanged colliders whose contact lists may include a changed collider. It may omit those
 * that are in the changed collider's own list. False if out of memory. */
bool aabbi_broadphase_find_reverse_contacts(const aabbi_broadphase_t *broadphase,
                                            aabbi_reverse_fn *found, void *data);

/* Calls `found`, on worker threads, with candidates for swept collision. They include, once each,
 * every pair of enabled colliders whose paths touch, where one is swept and one's mask may match
 * the other's layers. False if out of memory. */
bool aabbi_broadphase_find_paths(aabbi_broadphase_t *broadphase, aabbi_found_fn *found, void *data);

/* ---- search_partitions.c, volumes.c and ordered.c. A search reports only colliders on `layers`,
 * in no set order. ---- */

/* Visits exactly the colliders that overlap the box, as aabb_overlaps() defines it. False if
 * `visit` ended the search. */
bool aabbi_broadphase_overlap(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              const aabb_box_t *box, aabbi_visit_fn *visit, void *data);

/* Visits exactly the colliders that meet the volume. Each of those must overlap `box`, which
 * narrows the search. */
void aabbi_broadphase_select(const aabbi_broadphase_t *broadphase, uint64_t layers,
                             const aabb_box_t *box, const aabbi_volume_t *volume,
                             aabbi_visit_fn *visit, void *data);

/* Visits every collider that overlaps the box and has a nonzero mask, on any layer. It may visit
 * some with a zero mask too. */
void aabbi_broadphase_visit_seers(const aabbi_broadphase_t *broadphase, bool with_statics,
                                  const aabb_box_t *box, aabbi_visit_fn *visit, void *data);

/* Writes the slot, box and layers of each collider that overlaps the box to `items`. Returns how
 * many, or AABB_TOO_MANY if they exceed `capacity`. It is quicker if the box is near the collider
 * in `near_slot`, which may be any slot or AABB_NO_SLOT. */
uint32_t aabbi_broadphase_gather(const aabbi_broadphase_t *broadphase, uint64_t layers,
                                 const aabb_box_t *box, uint32_t near_slot, aabbi_bvh_item_t *items,
                                 uint32_t capacity);
/* Prefetches part of what a search next to the collider in `slot` will read, if that is static.
 * `later_slot` is one that a later call will have as its `slot`. Either may be AABB_NO_SLOT. */
AABB_INLINE void aabbi_broadphase_prefetch_near(const aabbi_broadphase_t *broadphase, uint32_t slot,
                                                uint32_t later_slot) {
    if (slot == AABB_NO_SLOT) return;
    AABB_PREFETCH_TO(1, &broadphase->homes[slot]);
    aabbi_bvh_prefetch_leaf(&broadphase->partitions[AABB_STATICS].index.tree, slot,
                            later_slot == AABB_NO_SLOT ? slot : later_slot);
}

/* A box that holds the dynamic colliders on the layers. False if there are none. */
bool aabbi_broadphase_bounds(const aabbi_broadphase_t *broadphase, uint64_t layers,
                             aabb_box_t *bounds);

/* aabbi_broadphase_cast() and aabbi_broadphase_nearest() call `meet` with the current box of every
 * collider within a limit, and of a few outside it. `meet` returns the limit, and may lower it to
 * prune the search. */

/* Calls `meet` for the colliders that the box may touch as it moves by `delta`. `meet` returns the
 * fraction of `delta` that is still to be searched, which starts at 1. */
void aabbi_broadphase_cast(const aabbi_broadphase_t *broadphase, uint64_t layers,
                           const aabb_box_t *box, aabb_vec_t delta, aabbi_meet_fn *meet,
                           void *data);
/* Calls `meet` for the colliders that may be within the squared distance `limit` of the point.
 * `meet` returns the limit, and may lower it. */
void aabbi_broadphase_nearest(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              aabb_vec_t point, float limit, aabbi_meet_fn *meet, void *data);

/* ---- validate.c, for tests ---- */

void aabbi_broadphase_validate(const aabbi_broadphase_t *broadphase, aabbi_verify_fn *verify);
/* How many box tests a search of the region takes, over all the indexes. */
size_t aabbi_broadphase_count_tests(const aabbi_broadphase_t *broadphase, aabb_box_t region);

#endif
