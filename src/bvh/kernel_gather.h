/* The SIMD code of aabbi_bvh_gather(), which collects the few items near a moving body, with their
 * boxes. It goes breadth first through a fixed-size queue, and gives up if that fills.
 *
 * A search of a small region mostly waits for each node to name the next. Given an item that is
 * near, it knows the likely nodes at the start, and the CPU tests them side by side. Only the
 * branches off that path are then queued. */
#ifndef AABB_BVH_KERNEL_GATHER_H
#define AABB_BVH_KERNEL_GATHER_H

#include "bvh/kernel_node.h"

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */

/* Sets path[h] to the index of the entry, in a node of height h, that leads to the item. */
LANES_FN void find_path(const aabbi_bvh_t *tree, uint32_t id, uint32_t path[AABB_MAX_HEIGHT + 1]) {
    AABB_ASSERT(tree->height <= AABB_MAX_HEIGHT);
    uint32_t at = path[1] = tree->leaf_indices[id];
    AABB_ASSERT(aabbi_child_at(tree, at) == id);
    for (uint32_t height = 2; height <= tree->height; height++)
        at = path[height] = aabbi_info(tree, at / AABB_FANOUT)->parent;
    AABB_ASSERT(at / AABB_FANOUT == aabbi_child_at(tree, AABB_ROOT));
}

LANES_FN uint32_t gather_on_axes(const aabbi_bvh_t *tree, const aabbi_gather_t *request,
                                 int axis_count) {
    enum { MAX_NODES = 128 };
    const probe_t probe = probe_of_box(request->box);
    const aabbi_node_table_t table = tree->node_table;
    const uint64_t layers = request->layers;
    uint32_t queue[MAX_NODES + AABB_FANOUT], path[AABB_MAX_HEIGHT + 1];
    const bool has_path = request->near_id != AABB_NO_ITEM;
    if (has_path) find_path(tree, request->near_id, path);
    queue[0] = aabbi_child_at(tree, AABB_ROOT);
    size_t next = 0, end = !has_path;
    for (uint32_t height = tree->height; height > 1; height--) {
        for (const size_t level_end = end; next < level_end; next++) {
            const aabbi_node_t *node = aabbi_table_node(table, queue[next]);
            end += list_children(queue + end, node,
                                 entries_in_region(node, &probe, layers, axis_count));
            if (end > MAX_NODES) return AABB_TOO_MANY;
        }
        if (!has_path) continue;
        const aabbi_node_t *node = aabbi_table_node(table, path[height] / AABB_FANOUT);
        const uint32_t others = entries_in_region(node, &probe, layers, axis_count) &
                                ~(1U << path[height] % AABB_FANOUT);
        if (others) end += list_children(queue + end, node, others);
        if (end > MAX_NODES) return AABB_TOO_MANY;
    }
    if (has_path) queue[end++] = path[1] / AABB_FANOUT;
    uint32_t count = 0;
    for (; next < end; next++) {
        const aabbi_node_t *node = aabbi_table_node(table, queue[next]);
        AABB_PREFETCH(node->children);
        if (next + 1 < end)
            aabbi_prefetch_faces(aabbi_table_node(table, queue[next + 1]), axis_count == 2);
        for (uint32_t mask = entries_in_region(node, &probe, layers, axis_count); mask;
             mask &= mask - 1) {
            if (count == request->capacity) return AABB_TOO_MANY;
            const uint32_t entry = aabbi_lowest_bit(mask);
            aabbi_bvh_item_t *item = &request->items[count++];
            item->id = node->children[entry];
            item->box.min.z = -AABB_LIMIT;
            item->box.max.z = AABB_LIMIT;
            FOR_AXES(axis, 0, axis_count) {
                *aabbi_at(&item->box.min, axis) = node->faces[axis][AABB_LOW][entry];
                *aabbi_at(&item->box.max, axis) = node->faces[axis][AABB_HIGH][entry];
            }
            item->filter.layers = request->shared_layers ? request->shared_layers
                                                         : aabbi_node_filter(node, entry).layers;
        }
    }
    return count;
}

/* NOLINTEND(clang-analyzer-core.*) */

static LANES_TARGET uint32_t gather(const aabbi_bvh_t *tree, const aabbi_gather_t *request) {
    return tree->is_2d ? gather_on_axes(tree, request, 2)
                       : gather_on_axes(tree, request, AABB_AXES);
}

#endif
