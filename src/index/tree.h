/* An R-tree with eight entries a node and all leaves at one depth.
 *
 * Every entry always holds the boxes below it, so a tree can be searched between any two edits.
 * Only its tightness lags: tree_edit.c mends that item by item, tree_pack.c wholesale.
 *
 * Node n owns entries 8n to 8n + 7. Node 0 holds the root's entry, and is its own parent, so a
 * climb can run past the top unchecked. An entry's height is 0 for an item, and otherwise that of
 * its node: 1 for a leaf.
 *
 * Finding a new item's leaf is a chain of cache misses, and eight chains take little longer than
 * one. So in a large tree new items wait in the porch: a leaf outside it, which searches look in
 * too. */
#ifndef AABB_INDEX_TREE_H
#define AABB_INDEX_TREE_H

#include "base/workers.h"
#include "index/entry.h"

enum {
    AABB_ROOT = 0,
    AABB_PORCH = 1, /* The entry that points at the porch. Its box means nothing. */
    AABB_MIN_PORCH_ITEMS = 4096,
    AABB_MAX_HEIGHT = 16 /* Packed, the largest tree has 10. */
};

typedef struct aabbi_node {
    float travel;       /* How far a leaf's items have moved since one was last given a new leaf. */
    float packed_girth; /* 0 if an edit made it. */
    uint8_t used_lanes;
    uint8_t height; /* 0 in a free node. */
} aabbi_node_t;

typedef struct aabbi_tree {
    aabbi_entry_t *entries;
    uint32_t *parents; /* The entry that points at each node. In a free node, the next one. */
    aabbi_node_t *nodes;
    uint32_t *places;            /* The entry of each item. Shared by all the trees of an index. */
    uint32_t item_count, height; /* The count includes the porch. */
    uint32_t porch, waiting_count;      /* Its node and its items, or 0 and 0. */
    uint32_t node_count, node_capacity; /* Free nodes included. */
    uint32_t first_free, free_count;
    aabbi_buffer_t entry_buffer, parent_buffer, node_buffer;
} aabbi_tree_t;

AABB_INLINE aabbi_entry_t *aabbi_node_entries(const aabbi_tree_t *tree, uint32_t node) {
    return &tree->entries[(size_t)node * AABB_FANOUT];
}

/* The entry above entry `at`. */
AABB_INLINE uint32_t aabbi_above(const aabbi_tree_t *tree, uint32_t at) {
    return tree->parents[at / AABB_FANOUT];
}

/* ---- tree.c ---- */

/* Makes room to insert one more item, and those in the porch. */
bool aabbi_tree_reserve(aabbi_tree_t *tree, aabbi_allocator_t *allocator);
/* Makes room for `item_count` items in all, packed. */
bool aabbi_tree_reserve_items(aabbi_tree_t *tree, aabbi_allocator_t *allocator,
                              uint32_t item_count);
void aabbi_tree_clear(aabbi_tree_t *tree);
void aabbi_tree_free(aabbi_tree_t *tree, aabbi_allocator_t *allocator);
uint32_t aabbi_tree_take_node(aabbi_tree_t *tree, uint32_t height);
void aabbi_tree_give_node(aabbi_tree_t *tree, uint32_t node);

/* A tree cut into tasks: the entries of its top levels, from the root down. The first `trunk_count`
 * are above the cut, and the rest are whole branches. */
enum { AABB_MAX_BRANCHES = 640 };

typedef struct aabbi_branches {
    uint32_t trunk_count, count;
    uint32_t at[AABB_MAX_BRANCHES];
} aabbi_branches_t;

void aabbi_tree_branches(const aabbi_tree_t *tree, uint32_t worker_count,
                         aabbi_branches_t *branches);

/* ---- tree_edit.c ---- */

/* Adds an item to the porch, which has room. After aabbi_tree_reserve, this and the next cannot
 * fail. */
void aabbi_tree_queue(aabbi_tree_t *tree, const aabbi_entry_t *item);
/* Puts an item that is already counted in a leaf. */
void aabbi_tree_insert(aabbi_tree_t *tree, uint32_t leaf, const aabbi_entry_t *item);
/* The item is not in the porch, and leaves one in the tree if any are. */
void aabbi_tree_remove(aabbi_tree_t *tree, uint32_t item, bool tightens);
/* Shrinks the entries above entry `at` to fit. */
void aabbi_tree_tighten(aabbi_tree_t *tree, uint32_t at);

/* ---- tree_pack.c ---- */

/* Fits every entry higher than `fitted_height` to those below it. */
void aabbi_tree_refit(aabbi_tree_t *tree, uint32_t fitted_height, const aabbi_workers_t *workers);

/* How many entries of scratch space a pack of `item_count` items needs. */
AABB_INLINE uint64_t aabbi_pack_room(uint32_t item_count) {
    return (uint64_t)item_count + AABB_FANOUT;
}

/* Copies the items to `items`, which has the pack's room. */
void aabbi_tree_gather(const aabbi_tree_t *tree, aabbi_entry_t *items);
/* Replaces the tree with a full one of `items`, and overwrites those. One that `is_long_lived`
 * takes longer to pack, and less time to search from the top. */
void aabbi_tree_pack(aabbi_tree_t *tree, aabbi_entry_t *items, uint32_t count, bool is_long_lived,
                     const aabbi_workers_t *workers);

#endif
