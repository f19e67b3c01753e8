/* The spatial index: a few trees, and the rules for which one an item joins and when each is
 * mended.
 *
 * Items are grouped so that those which cannot meet share a tree that is never joined with itself,
 * or sit in trees that are never joined with each other. Group 0 holds the static items.
 *
 * A round is the time between two steps. In a tree that moves were keeping busy, an item's first
 * move in a round is a drift if it is short: the entry stays as it was, and searches widen by the
 * longest drift so far. A first move longer than its leaf gets a new leaf, and any other only grows
 * the entries above it. The step then refits or repacks a busy tree whole, and settles a quiet
 * one's movers one by one. Any further move settles at once, so an index that is never stepped
 * stays tight too. */
#ifndef AABB_INDEX_INDEX_H
#define AABB_INDEX_INDEX_H

#include "index/bounds.h"
#include "index/kernel.h"

enum { AABB_STATIC_GROUP = 0, AABB_MAX_GROUPS = 16, AABB_NO_GROUP = AABB_MAX_GROUPS };

/* Settling and probing one item costs about as much as refitting and joining this many. */
enum { AABB_BUSY_RATIO = 8 };

/* Each move starts loading the entries of the item this far ahead, since callers tend to go in
 * order. The column of places has at least as many spare rows. */
enum { AABB_LOOKAHEAD = 24 };

/* Less than the gap between floats at AABB_LIMIT, so no drift takes a box out of range. */
#define AABB_MAX_DRIFT 1e10f

/* Drifts are rounded differences. Times this, they are above the true ones. */
#define AABB_DRIFT_PADDING 1.001f

typedef struct aabbi_group {
    _Alignas(AABB_CACHE_LINE) aabbi_tree_t tree;
    uint64_t layers, masks;               /* Of all that joined since it was last empty. */
    uint64_t layers_missed, masks_missed; /* The bits that some of those lack. */
    uint32_t moves, other_changes;        /* This round. */
    uint32_t insertions;                  /* This round, since the last pack. */
    uint32_t count_before;                /* The item count when `insertions` was 0. */
    /* What the tree has cost since it was packed, in nodes visited by joins. */
    uint64_t total_work, last_work, rounds;
    float packed_leaf_girth;
    /* These three have a lane for each axis, and a fourth that is 0. */
    float lag[4];   /* How far a face may be from where its entry has it. Searches widen by it. */
    float drift[4]; /* The largest lag of this round, which outlives the entries catching up. */
    float longest_drift[4]; /* That is allowed. */
    bool may_drift;         /* Moves kept it busy last round. If not, `lag` is 0. */
    bool has_sitters; /* Some item sits this round's step out, and has no mask in its entry. */
} aabbi_group_t;

typedef struct aabbi_index {
    aabbi_group_t groups[AABB_MAX_GROUPS + 1]; /* AABB_NO_GROUP's is always empty. */
    uint32_t group_count;
    const aabbi_kernel_t *kernel;
    const aabb_box_t *boxes; /* For each item. */
    uint8_t *group_of;       /* For each item; AABB_NO_GROUP if it is not in the index. */
    aabbi_allocator_t *allocator;
    aabbi_buffer_t scratch;
} aabbi_index_t;

void aabbi_index_free(aabbi_index_t *index);
void aabbi_index_clear(aabbi_index_t *index); /* The owner resets `group_of`. */
/* The owner keeps one of each for every item, and says so whenever they move. */
void aabbi_index_set_columns(aabbi_index_t *index, const aabb_box_t *boxes, uint32_t *places,
                             uint8_t *group_of);

/* ---- Items ---- */

uint32_t aabbi_index_choose_group(const aabbi_index_t *index, bool dynamic, uint64_t layers,
                                  uint64_t mask);
/* Notes that a group is to hold an item with these layers and mask. */
void aabbi_index_admit(aabbi_index_t *index, uint32_t group, uint64_t layers, uint64_t mask,
                       bool sits_out);
/* After this, one insertion into the group cannot fail. */
bool aabbi_index_reserve(aabbi_index_t *index, uint32_t group);
void aabbi_index_insert(aabbi_index_t *index, uint32_t group, const aabbi_entry_t *item);
void aabbi_index_remove(aabbi_index_t *index, uint32_t item);
/* Counts an item as changed this round, though its entry is not. */
AABB_INLINE void aabbi_index_note_change(aabbi_index_t *index, uint32_t item) {
    index->groups[index->group_of[item]].other_changes++;
}

/* Adds bits to an item's sight. */
void aabbi_index_widen_sight(aabbi_index_t *index, uint32_t item, uint32_t sight);

/* Brings the tree up to date with an item's box, and finds it a better leaf if it has strayed.
 * `from` is where it was last settled, or NULL if that is where its entry is. No move can fail:
 * short of memory, it leaves the tree looser. */
void aabbi_index_settle(aabbi_index_t *index, uint32_t item, const aabb_box_t *from);

/* An item's first move in a round, to `low` and `high` as in aabbi_bounds_t. It shifts faces by up
 * to `shift` on each axis. Returns whether it was a drift. */
bool aabbi_index_move_first(aabbi_index_t *index, uint32_t item, lanes_t low, lanes_t high,
                            lanes_t shift, bool may_drift);

/* ---- Groups ---- */

/* Whether any item of one could see, or be seen by, any of the other. */
bool aabbi_groups_meet(const aabbi_index_t *index, uint32_t a, uint32_t b);

AABB_INLINE void aabbi_group_forget_members(aabbi_group_t *group) {
    *group = (aabbi_group_t){.tree = group->tree};
}

AABB_INLINE uint32_t aabbi_group_changes(const aabbi_group_t *group) {
    return group->moves + group->other_changes;
}

AABB_INLINE bool aabbi_group_lags(const aabbi_group_t *group) {
    return lanes_mask(lanes_less(lanes_splat(0), lanes_load(group->lag)));
}

/* Moves a min face down by the lag on its axis, and by more than any rounding. */
AABB_INLINE float aabbi_below_lag(const aabbi_group_t *group, int axis, float face) {
    return face - (group->lag[axis] * AABB_DRIFT_PADDING + fabsf(face) * 0x1p-22f + 2 * FLT_MIN);
}

/* A box that holds all of its items. It has some. */
aabb_box_t aabbi_group_bounds(const aabbi_group_t *group);

/* Says that every entry has its item's box again. */
void aabbi_group_caught_up(aabbi_group_t *group);

/* So much of it changed this round that handling it whole is cheaper than item by item. */
AABB_INLINE bool aabbi_group_is_busy(const aabbi_group_t *group) {
    return aabbi_group_changes(group) > group->tree.item_count / AABB_BUSY_RATIO;
}

/* Empties the porch, as a refit or a join needs it to be. */
void aabbi_index_flush(const aabbi_index_t *index, aabbi_tree_t *tree);

/* Refits a busy group's tree, or repacks it if that would pay. */
bool aabbi_index_refresh(aabbi_index_t *index, aabbi_group_t *group,
                         const aabbi_workers_t *workers);

/* Returns room for `count` items, to be filled and then given to aabbi_index_pack(). */
aabbi_entry_t *aabbi_index_begin_pack(aabbi_index_t *index, aabbi_group_t *group, uint32_t count);
void aabbi_index_pack(aabbi_index_t *index, aabbi_group_t *group, uint32_t count,
                      const aabbi_workers_t *workers);

void aabbi_index_end_round(aabbi_index_t *index);

#endif
