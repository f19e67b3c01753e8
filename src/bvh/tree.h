/* The inside of a tree: an R-tree with eight entries a node and all leaves at one depth.
 *
 * Node n owns entries 8n to 8n + 7. Node 0 holds the root's entry, and is its own parent, so a
 * climb can run past the top unchecked. An entry's height is 0 for an item, and otherwise that of
 * its node: 1 for a leaf.
 *
 * Finding a new item's leaf is a chain of cache misses, and eight chains take little longer than
 * one. So in a large tree new items wait in the insert buffer, a leaf outside it. */
#ifndef AABB_BVH_TREE_H
#define AABB_BVH_TREE_H

#include "bvh/bvh.h"
#include "bvh/entry.h"

enum {
    AABB_ROOT = 0,
    AABB_INSERT_BUFFER = 1, /* The entry that points at the insert buffer. Its box means nothing. */
    AABB_MIN_BUFFERED_TREE = 4096, /* A smaller one is in the cache. */
    AABB_MAX_HEIGHT = 16           /* Just built, the largest tree has 10. */
};

typedef struct aabbi_node {
    float travel;     /* How far a leaf's items have moved since one was last reinserted. */
    float built_size; /* Its half perimeter when it was built, or 0 if an edit made it. */
    uint8_t used_children;
    uint8_t height; /* 0 in a free node. */
} aabbi_node_t;

AABB_INLINE aabbi_entry_t *aabbi_node_entries(const aabbi_bvh_t *tree, uint32_t node) {
    return &tree->entries[(size_t)node * AABB_FANOUT];
}

/* The entry above entry `at`. */
AABB_INLINE uint32_t aabbi_above(const aabbi_bvh_t *tree, uint32_t at) {
    return tree->parents[at / AABB_FANOUT];
}

AABB_INLINE aabbi_entry_t aabbi_entry_of_item(const aabbi_bvh_item_t *item) {
    return aabbi_entry(&item->box, item->id,
                       aabbi_fold_filter(item->filter.layers, item->filter.mask));
}

/* ---- tree.c ---- */

/* Makes room to build a tree of `item_count` items. */
bool aabbi_tree_reserve_items(aabbi_bvh_t *tree, uint32_t item_count);
uint32_t aabbi_tree_take_node(aabbi_bvh_t *tree, uint32_t height);
void aabbi_tree_give_node(aabbi_bvh_t *tree, uint32_t node);

/* A tree cut into tasks: the entries of its top levels, from the root down. The first `trunk_count`
 * are above the cut, and the rest are whole branches. */
enum { AABB_MAX_BRANCHES = 640 };

typedef struct aabbi_branches {
    uint32_t trunk_count, count;
    uint32_t at[AABB_MAX_BRANCHES];
} aabbi_branches_t;

void aabbi_tree_branches(const aabbi_bvh_t *tree, uint32_t worker_count,
                         aabbi_branches_t *branches);

/* ---- str_build.c and kd_build.c ---- */

/* Told that entries `first` to `end` - 1 of the output are final, while they are still in cache. */
typedef void aabbi_ordered_fn(void *context, uint32_t first, uint32_t end);

/* Writes `count` entries to `output`, ordered so that each eight in a row lie close together.
 * `input` is overwritten. */
void aabbi_str_order(aabbi_entry_t *input, aabbi_entry_t *output, uint32_t count,
                     const aabbi_workers_t *workers, aabbi_ordered_fn *ordered, void *context);

/* Reorders entries so that each 8 in a row lie close together, and so does each 64, each 512 and so
 * on. `scratch` has room for as many. */
void aabbi_kd_order(aabbi_entry_t *entries, aabbi_entry_t *scratch, uint32_t count,
                    const aabbi_workers_t *workers);

/* ---- refit.c ---- */

/* Gives each item its box from the column, and fits the leaves. */
void aabbi_tree_fit_leaves(const aabbi_bvh_t *tree, const aabb_box_t *boxes);

#endif
