/* The broad phase: a few trees over the enabled colliders. It chooses the tree that each joins,
 * decides when a tree is rebuilt, finds a step's new pairs, and answers searches.
 *
 * Colliders are grouped so that those which cannot see each other share a tree that is never joined
 * with itself, or are in trees that are never joined with each other. The statics share one.
 *
 * A group is busy if so much of it has changed since the last step that it is handled whole, and
 * otherwise quiet. If moves kept a group busy, a collider's first move after the step is deferred
 * if it is short: the tree stays as it was, and searches widen by a margin, the longest such move.
 * Any other move goes to the tree at once, so one that is never stepped stays tight too. */
#ifndef AABB_BROADPHASE_BROADPHASE_H
#define AABB_BROADPHASE_BROADPHASE_H

#include "bvh/bvh.h"
#include "colliders/colliders.h"
#include "math/input.h"

enum { AABB_STATIC_GROUP = 0, AABB_MAX_GROUPS = 16, AABB_NO_GROUP = AABB_MAX_GROUPS };

/* All of it is the module's own. It is here for the inline functions below. */
typedef struct aabbi_group {
    /* How far a face may be from where the tree has it. This and the next two have a lane for each
     * axis, and a fourth that is 0. */
    _Alignas(AABB_CACHE_LINE) float margin[4];
    float step_margin[4]; /* The largest since the last step, though the tree has caught up. */
    float leaf_sides[4];  /* Of its smaller leaves, at the last busy step. They limit the margin. */
    uint32_t moves, other_changes, insertions; /* Since the last step. */
    uint32_t fast_moves; /* Those that only a wide margin could have deferred. */
    uint32_t long_moves; /* Those that no margin could have. */
    uint32_t wide_steps; /* For how many more steps the margin may be wide. */
    bool defers_moves;   /* If not, `margin` is 0. */
    bool has_skipped;    /* The next step skips some collider, whose mask in the tree is 0. */
    /* Bits that some member has had, and that some member has lacked, since it was empty. */
    aabbi_filter_bits_t any, missed;
    /* What the tree has cost since it was built, in nodes visited by joins. */
    uint64_t total_work, last_work, busy_steps;
    float built_leaf_size;
    aabbi_bvh_t tree;
} aabbi_group_t;

/* What one join of two groups found that later steps can use. See pair_cache.c. */
typedef struct aabbi_pair_cache {
    uint32_t groups[2];
    uint64_t next_step; /* The only step that may trust the rest. */
    uint32_t count;
    uint32_t horizon;       /* How many later steps it was filled for. 0 if it holds nothing. */
    uint32_t wait;          /* How many steps to let pass before trying again. */
    float slack[AABB_AXES]; /* How much closer two colliders may yet come. */
    uint64_t work, found;   /* By the last join. */
    aabbi_buffer_t buffer;
} aabbi_pair_cache_t;

enum { AABB_MAX_PAIR_CACHES = 8 };

typedef struct aabbi_broadphase {
    uint8_t *group_of; /* For each slot; AABB_NO_GROUP if it is in no tree. */
    const aabbi_colliders_t *colliders;
    aabbi_context_t *context;
    uint32_t group_count;
    uint64_t step_count;
    aabbi_pair_cache_t caches[AABB_MAX_PAIR_CACHES];
    aabbi_bvh_t path_tree; /* Built anew by each step that needs it. */
    aabbi_buffer_t group_buffer, leaf_index_buffer;
    aabbi_group_t groups[AABB_MAX_GROUPS + 1]; /* AABB_NO_GROUP's is always empty. */
} aabbi_broadphase_t;

/* ---- groups.c ---- */

/* It starts as all zeros. */
void aabbi_broadphase_init(aabbi_broadphase_t *broadphase, const aabbi_colliders_t *colliders,
                           bool is_2d);
bool aabbi_broadphase_reserve_slots(aabbi_broadphase_t *broadphase, uint32_t capacity);
void aabbi_broadphase_clear(aabbi_broadphase_t *broadphase);
void aabbi_broadphase_free(aabbi_broadphase_t *broadphase);

/* The enabled colliders of one kind. */
uint32_t aabbi_broadphase_count(const aabbi_broadphase_t *broadphase, bool dynamic);
/* A box that holds the dynamic colliders of one group. False if it has none. */
bool aabbi_broadphase_bounds(const aabbi_broadphase_t *broadphase, uint32_t group,
                             aabb_box_t *bounds);
/* At least the number of slots that have changed, and never more than a few for each edit. */
uint32_t aabbi_broadphase_change_count(const aabbi_broadphase_t *broadphase);

AABB_INLINE bool aabbi_broadphase_has(const aabbi_broadphase_t *broadphase, uint32_t slot) {
    return broadphase->group_of[slot] != AABB_NO_GROUP;
}

/* ---- edit.c. Each edit follows the same one to the columns. ---- */

/* Chooses the group for a collider that is to have these properties, and makes room in it. */
bool aabbi_broadphase_prepare(aabbi_broadphase_t *broadphase, uint32_t flags,
                              aabbi_filter_bits_t filter, uint32_t *group);
/* Moves a slot to the group that was last prepared, or to AABB_NO_GROUP. */
void aabbi_broadphase_regroup(aabbi_broadphase_t *broadphase, uint32_t slot, uint32_t group);

/* Counts a slot's first change since the last step, if that leaves the trees as they are. */
AABB_INLINE void aabbi_broadphase_note_change(aabbi_broadphase_t *broadphase, uint32_t slot) {
    if (aabbi_broadphase_has(broadphase, slot))
        broadphase->groups[broadphase->group_of[slot]].other_changes++;
}

/* No move can fail: short of memory, it leaves a tree looser. */

/* For a slot that is in no tree, a group that defers nothing. */
AABB_INLINE aabbi_group_t *aabbi_group_of(aabbi_broadphase_t *broadphase, uint32_t slot) {
    return broadphase->groups + broadphase->group_of[slot];
}

/* A first move that shifts no face by more than this can be deferred, with the next function. */
AABB_INLINE lanes_t aabbi_margin_of(const aabbi_group_t *group) {
    return lanes_load(group->margin);
}
AABB_INLINE void aabbi_defer_move(aabbi_group_t *group) { group->moves++; }

/* Defers a first move by widening the margin, if that is wise. `shift` is as aabbi_shift_between()
 * gives it. */
bool aabbi_broadphase_try_to_defer(aabbi_broadphase_t *broadphase, uint32_t slot, lanes_t shift);
/* Any move that is not deferred. */
void aabbi_broadphase_move(aabbi_broadphase_t *broadphase, uint32_t slot, bool is_first);

/* Many edits that must all be made or none. Each new item waits in a tree under a spare id, which
 * is a slot that has been reserved and is not in use. Until none is left, nothing else may be done.
 */
bool aabbi_broadphase_stage(aabbi_broadphase_t *broadphase, uint32_t spare,
                            const collide_collider_t *collider);
/* Takes the slot out of its tree, and gives it the item that is waiting. */
void aabbi_broadphase_adopt(aabbi_broadphase_t *broadphase, uint32_t slot, uint32_t spare);

/* ---- bulk.c. A group that gets many edits at once is refitted or rebuilt instead. ---- */

typedef struct aabbi_bulk_add {
    const collide_collider_t *colliders; /* They have been checked. */
    const aabbi_box_form_t *form;
    const uint32_t *slots; /* That they will take. */
    uint32_t count;
    /* The rest starts as zeros. */
    uint32_t counts[AABB_MAX_GROUPS + 1], rebuilt_groups;
    uint32_t firsts[AABB_MAX_GROUPS + 1]; /* The position of each group's first collider. */
    uint32_t inserted_end; /* Before this, those of the other groups are in their trees. */
    uint32_t *members;
    void *scratch;
} aabbi_bulk_add_t;

/* Does all that can fail, before the columns are written, and hands on scratch memory. Then the add
 * must be cancelled, as it is on failure, or finished once the columns have the colliders. */
bool aabbi_broadphase_begin_add(aabbi_broadphase_t *broadphase, aabbi_bulk_add_t *add);
void aabbi_broadphase_cancel_add(aabbi_broadphase_t *broadphase, const aabbi_bulk_add_t *add);
void aabbi_broadphase_finish_add(aabbi_broadphase_t *broadphase, const aabbi_bulk_add_t *add);

/* A run of up to `count` moves or removals, between which nothing searches. The rest starts as
 * zeros. */
typedef struct aabbi_bulk_edit {
    size_t count;
    uint32_t counts[AABB_MAX_GROUPS], stale_groups;
} aabbi_bulk_edit_t;

/* In place of aabbi_broadphase_move(), and of a regrouping to AABB_NO_GROUP. */
void aabbi_broadphase_move_in_bulk(aabbi_broadphase_t *broadphase, aabbi_bulk_edit_t *edit,
                                   uint32_t slot, bool is_first);
void aabbi_broadphase_remove_in_bulk(aabbi_broadphase_t *broadphase, aabbi_bulk_edit_t *edit,
                                     uint32_t slot);
void aabbi_broadphase_end_bulk(aabbi_broadphase_t *broadphase, const aabbi_bulk_edit_t *edit);

/* ---- rebuild.c ---- */

/* Fills an empty broad phase with all the enabled colliders, which are dirty. */
bool aabbi_broadphase_build(aabbi_broadphase_t *broadphase);

/* Gives every tree its colliders' boxes. */
void aabbi_broadphase_refit(aabbi_broadphase_t *broadphase);

/* A step's first phase: afterward every tree has its colliders' boxes. False if out of memory. */
bool aabbi_broadphase_update(aabbi_broadphase_t *broadphase);
/* A step's last phase, after aabbi_colliders_end_step(). */
void aabbi_broadphase_end_step(aabbi_broadphase_t *broadphase);

/* ---- new_pairs.c and reverse_contacts.c, for trees that are up to date ---- */

/* Hands on the new pairs, in the arena. More than max_contacts are COLLIDE_ERROR_LIMIT. The search
 * runs twice if there are more than `expected`. */
collide_status_t aabbi_broadphase_find_new_pairs(aabbi_broadphase_t *broadphase, uint64_t expected,
                                                 aabbi_new_pairs_t *pairs);

/* Gets slots of which each of `selves` may have listed the same one of `others`. */
typedef void aabbi_reverse_fn(void *data, const uint32_t *selves, const uint32_t *others,
                              uint32_t count);

/* A changed collider's reverse contacts are those in which others list it. This offers at least the
 * ones that its own list does not lead to. False if out of memory. */
bool aabbi_broadphase_find_reverse_contacts(const aabbi_broadphase_t *broadphase,
                                            aabbi_reverse_fn *found, void *data);

/* ---- paths.c, for trees that are up to date ---- */

/* Offers, once each, at least the pairs of enabled colliders whose paths meet and of which one is
 * swept and one may see the other. `found` runs on the workers. False if out of memory. */
bool aabbi_broadphase_find_paths(aabbi_broadphase_t *broadphase, aabbi_found_fn *found, void *data);

/* ---- search.c ---- */

/* A search offers only colliders on `layers`, in no set order. */

/* Exactly those that overlap the box, as aabb_overlaps() has it. False if a visit ended the search.
 */
bool aabbi_broadphase_overlap(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              const aabb_box_t *box, aabbi_visit_fn *visit, void *data);

/* Exactly those that meet the volume. */
void aabbi_broadphase_select(const aabbi_broadphase_t *broadphase, uint64_t layers,
                             const aabbi_volume_t *volume, aabbi_visit_fn *visit, void *data);

/* Whatever their layers, at least the colliders with some mask that overlap the box and have not
 * changed, in the groups from `first_group` on. */
void aabbi_broadphase_visit_seers(const aabbi_broadphase_t *broadphase, uint32_t first_group,
                                  const aabb_box_t *box, aabbi_visit_fn *visit, void *data);

/* Lists those that overlap the box and perhaps a few more, with their boxes and layers, quickly.
 * Returns how many, or AABB_TOO_MANY. */
uint32_t aabbi_broadphase_gather(const aabbi_broadphase_t *broadphase, uint64_t layers,
                                 const aabb_box_t *box, aabbi_bvh_item_t *items, uint32_t capacity);

/* These two offer, with its present box, every collider that could matter and a few that do not. */

/* Those that the box touches as it moves. The limit is a fraction of the delta. */
void aabbi_broadphase_cast(const aabbi_broadphase_t *broadphase, uint64_t layers, aabb_box_t box,
                           aabb_vec_t delta, aabbi_meet_fn *meet, void *data);

/* The same cast in two halves. Beginning others in between hides its wait for memory. */
enum { AABB_TREES_AT_ONCE = 2 };

/* It is the module's own. */
typedef struct aabbi_broadphase_search {
    const aabbi_broadphase_t *broadphase;
    aabbi_search_kind_t kind;
    aabb_box_t box;
    float inverse_delta[AABB_AXES];
    uint64_t layers;
    uint32_t next_group, begun_count;
    bool has_margin[AABB_TREES_AT_ONCE];
    aabbi_bvh_search_t begun[AABB_TREES_AT_ONCE];
} aabbi_broadphase_search_t;

void aabbi_broadphase_begin_cast(const aabbi_broadphase_t *broadphase, uint64_t layers,
                                 const aabb_box_t *box, aabb_vec_t delta,
                                 aabbi_broadphase_search_t *search);
void aabbi_broadphase_finish_cast(aabbi_broadphase_search_t *search, aabbi_meet_fn *meet,
                                  void *data);

/* Those around a point. The limit is the square of a distance. */
void aabbi_broadphase_nearest(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              aabb_vec_t point, float limit, aabbi_meet_fn *meet, void *data);

/* ---- validate.c, for tests ---- */

void aabbi_broadphase_validate(const aabbi_broadphase_t *broadphase, aabbi_verify_fn *verify);
/* How many nodes a search of the box visits, and the last step's joins did. */
size_t aabbi_broadphase_count_visits(const aabbi_broadphase_t *broadphase, aabb_box_t box);
uint64_t aabbi_broadphase_last_work(const aabbi_broadphase_t *broadphase);

#endif
