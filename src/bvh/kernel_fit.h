/* A kernel's part in edits: bringing leaves up to date, and finding the leaf for an item. */
#ifndef AABB_BVH_KERNEL_FIT_H
#define AABB_BVH_KERNEL_FIT_H

#include "bvh/kernel.h"

static LANES_TARGET void fit_leaves(const aabbi_bvh_t *tree, const aabb_box_t *boxes,
                                    uint32_t first, uint32_t end) {
    enum { LEAVES_AHEAD = 8 };
    aabbi_entry_t *entries = tree->entries;
    const aabbi_node_t *nodes = tree->nodes;
    const uint32_t *parents = tree->parents;
    const bool is_cold = tree->item_count > AABB_CACHED_BOXES;
    for (size_t node = first; node < end; node++) {
        if (is_cold && node + LEAVES_AHEAD < end && nodes[node + LEAVES_AHEAD].height == 1) {
            const aabbi_entry_t *ahead = &entries[(node + LEAVES_AHEAD) * AABB_FANOUT];
            AABB_UNROLL
            for (int child = 0; child < AABB_FANOUT; child++)
                aabbi_prefetch_box(&boxes[aabbi_target(&ahead[child])]);
            AABB_PREFETCH(&entries[parents[node + LEAVES_AHEAD]]);
            AABB_PREFETCH_ROWS(nodes, node);
            AABB_UNROLL
            for (size_t child = 0; child < AABB_FANOUT; child += 2)
                AABB_PREFETCH_PAST(&ahead[child], sizeof *ahead * AABB_FANOUT * LEAVES_AHEAD);
        }
        if (nodes[node].height == 1)
            fit_leaf(&entries[node * AABB_FANOUT], boxes, &entries[parents[node]]);
    }
}

static LANES_TARGET void choose_leaves(const aabbi_bvh_t *tree, const aabbi_entry_t *items,
                                       uint32_t count, uint32_t *nodes) {
    /* Pushing a node's face out is far worse than leaving the same gap inside it. Counting the
     * gaps at all stops a large node from attracting everything that it happens to cover. */
    const float gap_weight = 1.0f / 512;
    for (uint32_t i = 0; i < count; i++) nodes[i] = aabbi_target(&tree->entries[AABB_ROOT]);
    for (uint32_t height = tree->height; height > 1; height--) {
        for (uint32_t i = 0; i < count; i++) {
            const aabbi_entry_t *node = aabbi_node_entries(tree, nodes[i]);
            nodes[i] = aabbi_target(&node[best_child(node, &items[i], gap_weight)]);
            aabbi_prefetch_node(aabbi_node_entries(tree, nodes[i]));
            AABB_PREFETCH(&tree->nodes[nodes[i]]);
            AABB_PREFETCH(&tree->parents[nodes[i]]);
        }
    }
}

#endif
