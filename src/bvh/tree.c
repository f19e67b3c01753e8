/* A tree's storage. */
#include "bvh/kernel.h"

enum {
    /* Edits leave nodes about 60% full. With room for that from the start, a step that gives a few
     * items new leaves has no need to allocate. */
    ITEMS_PER_RESERVED_NODE = 4,
    /* Node 0, and the part-filled nodes of a tree too small for that to cover them. */
    SPARE_NODES = 4,
    /* Enough tasks to even out, none so small that it starves the kernels of batches. */
    WANTED_BRANCHES = 64,
    MIN_BRANCH_HEIGHT = 3
};

#define ADDRESS(name, is_usable) &aabbi_bvh_kernel_##name,

const aabbi_bvh_kernel_t *aabbi_bvh_kernel(const aabbi_bvh_t *tree) {
    static const aabbi_bvh_kernel_t *const kernels[] = {AABB_KERNELS(ADDRESS)};
    return kernels[tree->context->kernel];
}

static bool grow(aabbi_bvh_t *tree, uint32_t needed) {
    if (needed <= tree->node_capacity) return true;
    aabbi_allocator_t *allocator = &tree->context->allocator;
    const uint64_t capacity = (uint64_t)needed + needed / 8;
    const bool is_new = !tree->node_capacity;
    const bool grown =
        capacity * AABB_FANOUT <= UINT32_MAX &&
        aabbi_buffer_resize(allocator, &tree->entry_buffer,
                            capacity * AABB_FANOUT * sizeof *tree->entries) &&
        aabbi_buffer_resize(allocator, &tree->parent_buffer, capacity * sizeof *tree->parents) &&
        aabbi_buffer_resize(allocator, &tree->node_buffer, capacity * sizeof *tree->nodes);
    tree->entries = tree->entry_buffer.data;
    tree->parents = tree->parent_buffer.data;
    tree->nodes = tree->node_buffer.data;
    if (!grown) return false;
    tree->node_capacity = (uint32_t)capacity;
    if (is_new) aabbi_bvh_clear(tree);
    return true;
}

bool aabbi_tree_reserve_items(aabbi_bvh_t *tree, uint32_t item_count) {
    return grow(tree, item_count / ITEMS_PER_RESERVED_NODE + SPARE_NODES);
}

bool aabbi_bvh_reserve(aabbi_bvh_t *tree) {
    /* An insertion can split a node on each level, and add a root. One more is the insert buffer.
     */
    const uint32_t needed = (tree->buffered_count + 1) * (tree->height + 2);
    return aabbi_tree_reserve_items(tree, tree->item_count) &&
           grow(tree, tree->node_count - tree->free_count + needed);
}

uint32_t aabbi_tree_take_node(aabbi_bvh_t *tree, uint32_t height) {
    uint32_t node = tree->first_free;
    if (tree->free_count) {
        tree->first_free = tree->parents[node];
        tree->free_count--;
    } else {
        AABB_ASSERT(tree->node_count < tree->node_capacity);
        node = tree->node_count++;
    }
    tree->nodes[node] = (aabbi_node_t){.height = (uint8_t)height};
    for (int child = 0; child < AABB_FANOUT; child++)
        aabbi_node_entries(tree, node)[child] = aabbi_empty_entry();
    return node;
}

void aabbi_tree_give_node(aabbi_bvh_t *tree, uint32_t node) {
    tree->nodes[node].height = 0;
    tree->parents[node] = tree->first_free;
    tree->first_free = node;
    tree->free_count++;
}

void aabbi_bvh_clear(aabbi_bvh_t *tree) {
    if (!tree->node_capacity) return;
    tree->item_count = tree->node_count = tree->free_count = 0;
    tree->insert_buffer = tree->buffered_count = 0;
    tree->height = 1;
    const uint32_t top = aabbi_tree_take_node(tree, 0), leaf = aabbi_tree_take_node(tree, 1);
    tree->parents[top] = tree->parents[leaf] = AABB_ROOT;
    tree->entries[AABB_ROOT].tagged_target += leaf;
}

void aabbi_bvh_free(aabbi_bvh_t *tree) {
    aabbi_allocator_t *allocator = &tree->context->allocator;
    aabbi_buffer_free(allocator, &tree->entry_buffer);
    aabbi_buffer_free(allocator, &tree->parent_buffer);
    aabbi_buffer_free(allocator, &tree->node_buffer);
}

void aabbi_tree_branches(const aabbi_bvh_t *tree, uint32_t worker_count,
                         aabbi_branches_t *branches) {
    branches->at[0] = AABB_ROOT;
    branches->trunk_count = 0;
    branches->count = 1;
    for (uint32_t height = tree->height; worker_count > 1 && height > MIN_BRANCH_HEIGHT; height--) {
        const uint32_t end = branches->count, width = end - branches->trunk_count;
        if (width >= WANTED_BRANCHES || end + width * AABB_FANOUT > AABB_MAX_BRANCHES) break;
        while (branches->trunk_count < end) {
            const uint32_t node =
                aabbi_target(&tree->entries[branches->at[branches->trunk_count++]]);
            for (uint32_t child_mask = tree->nodes[node].used_children; child_mask;
                 child_mask &= child_mask - 1)
                branches->at[branches->count++] = node * AABB_FANOUT + aabbi_lowest_bit(child_mask);
        }
    }
}
