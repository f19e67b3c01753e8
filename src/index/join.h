/* Finding the pairs of items that overlap, within a tree or between two. */
#ifndef AABB_INDEX_JOIN_H
#define AABB_INDEX_JOIN_H

#include "index/kernel.h"

/* Gets a batch of pairs of items that overlap and whose folded sights meet, and may overwrite it.
 * Returns false to end the join. */
typedef bool aabbi_found_fn(void *context, aabbi_frontier_t *pairs);

/* Drops the pairs that still overlap when either is moved by `depth` on any axis, unless one of
 * them has a `spared` bit in its byte of `marks`. */
typedef struct aabbi_sieve {
    float depth[4];
    const uint8_t *marks;
    uint8_t spared;
} aabbi_sieve_t;

/* One worker's part in a join. */
typedef struct aabbi_join {
    const aabbi_kernel_t *kernel;
    aabbi_frontier_t *frontiers; /* aabbi_join_depth() of them. */
    aabbi_found_fn *found;
    void *context;
    const aabbi_sieve_t *sieve; /* May be NULL. */
    bool all_meet;              /* No pair would be culled by its layers. */
    uint64_t work;              /* Counts the nodes visited. */
    bool ended;
    bool is_cold; /* The join's own. */
} aabbi_join_t;

/* Enough frontiers for any join of trees up to these heights. */
AABB_INLINE uint32_t aabbi_join_depth(uint32_t a, uint32_t b) { return a + b + 1; }

/* One of the tasks, one for each of the tree's branches, that together find the pairs of an item of
 * `tree` and an item of `other`, in that order. If the two are one tree, each pair is found once.
 */
void aabbi_join_task(aabbi_join_t *join, const aabbi_tree_t *tree, const aabbi_branches_t *branches,
                     uint32_t task, const aabbi_tree_t *other);

/* The pairs of one of up to AABB_BATCH loose items and an item of `tree`, in that order. */
void aabbi_join_probes(aabbi_join_t *join, const aabbi_entry_t *probes, uint32_t count,
                       const aabbi_tree_t *tree);

#endif
