/* A tree's storage. */
#include "bvh/tree.h"

enum {
    /* Node 0, and a part-filled node on each level of a small tree. */
    SPARE_NODES = 3,
    /* Enough tasks to even out. Fewer are larger, and keep the kernels' batches full. */
    BRANCHES_PER_WORKER = 8,
    MIN_BRANCH_HEIGHT = 2
};

/* Gives a chunk this many nodes. It is the first, or a new one. */
static bool resize_chunk(aabbi_bvh_t *tree, uint32_t number, uint32_t node_count) {
    aabbi_allocator_t *allocator = &tree->context->allocator;
    const uint32_t first = number * AABB_CHUNK_NODES;
    const uint64_t table_size = (number + (uint64_t)1) * sizeof *tree->node_table;
    if (table_size > tree->table_buffer.size &&
        !aabbi_buffer_resize(allocator, &tree->table_buffer, 4 * table_size))
        return false;
    tree->node_table = tree->table_buffer.data;
    aabbi_buffer_t self = {0};
    if (first < tree->node_capacity) self = aabbi_chunk_of(tree, first)->self;
    if (!aabbi_buffer_resize(allocator, &self,
                             sizeof(aabbi_chunk_t) + node_count * sizeof(aabbi_node_t)))
        return false;
    aabbi_chunk_t *chunk = self.data;
    chunk->self = self;
    tree->node_table[number] = (uintptr_t)chunk->nodes - first * sizeof(aabbi_node_t);
    tree->node_capacity = first + node_count;
    return true;
}

static bool grow(aabbi_bvh_t *tree, uint32_t needed) {
    if (needed <= tree->node_capacity) return true;
    if (needed > UINT32_MAX / AABB_FANOUT - AABB_CHUNK_NODES) return false;
    if (tree->node_capacity < AABB_CHUNK_NODES) {
        const bool is_new = !tree->node_capacity;
        if (!resize_chunk(tree, 0, AABB_MIN(needed + needed / 8, AABB_CHUNK_NODES))) return false;
        if (is_new) aabbi_bvh_clear(tree);
    }
    while (tree->node_capacity < needed)
        if (!resize_chunk(tree, tree->node_capacity / AABB_CHUNK_NODES, AABB_CHUNK_NODES))
            return false;
    return true;
}

bool aabbi_bvh_reserve_build(aabbi_bvh_t *tree, uint32_t item_count) {
    /* Edits leave nodes about two thirds full. With room for that from the start, a step that gives
     * a few items new leaves has no need to allocate. */
    const uint32_t items_per_node = tree->leaf_indices ? AABB_FANOUT * 5 / 8 : AABB_FANOUT * 7 / 8;
    return grow(tree, item_count / items_per_node + SPARE_NODES);
}

void aabbi_bvh_trim(aabbi_bvh_t *tree) {
    const uint32_t kept = tree->node_count + tree->node_count / 8 + SPARE_NODES;
    while (tree->node_capacity >= kept + AABB_CHUNK_NODES) {
        tree->node_capacity -= AABB_CHUNK_NODES;
        aabbi_buffer_t self = aabbi_chunk_of(tree, tree->node_capacity)->self;
        aabbi_buffer_free(&tree->context->allocator, &self);
    }
    if (kept < tree->node_capacity && tree->node_capacity <= AABB_CHUNK_NODES)
        (void)resize_chunk(tree, 0, kept);
}

bool aabbi_bvh_reserve(aabbi_bvh_t *tree) {
    /* An insertion can split a node on each level, and add a root. A flush makes a bufferful. */
    const uint32_t count = tree->buffer || aabbi_buffers_insertions(tree) ? AABB_FANOUT + 1 : 1;
    return grow(tree, tree->node_count - tree->free_count + count * (tree->height + 2));
}

uint32_t aabbi_tree_take_node(aabbi_bvh_t *tree, uint32_t height) {
    uint32_t node = tree->first_free;
    if (tree->free_count) {
        tree->first_free = aabbi_info(tree, node)->parent;
        tree->free_count--;
    } else {
        AABB_ASSERT(tree->node_count < tree->node_capacity);
        node = tree->node_count++;
    }
    *aabbi_info(tree, node) = (aabbi_node_info_t){.height = (uint8_t)height};
    return node;
}

void aabbi_tree_give_node(aabbi_bvh_t *tree, uint32_t node) {
    *aabbi_info(tree, node) = (aabbi_node_info_t){.parent = tree->first_free};
    tree->first_free = node;
    tree->free_count++;
}

void aabbi_bvh_clear(aabbi_bvh_t *tree) {
    if (!tree->node_capacity) return;
    tree->item_count = tree->node_count = tree->free_count = tree->buffer = 0;
    tree->height = 1;
    aabbi_node_t *top = aabbi_node(tree, aabbi_tree_take_node(tree, 0));
    aabbi_node_clear(top);
    top->children[AABB_ROOT] = aabbi_tree_take_node(tree, 1);
    aabbi_node_clear(aabbi_node(tree, top->children[AABB_ROOT]));
}

void aabbi_bvh_free(aabbi_bvh_t *tree) {
    aabbi_allocator_t *allocator = &tree->context->allocator;
    for (uint32_t first = 0; first < tree->node_capacity; first += AABB_CHUNK_NODES) {
        aabbi_buffer_t self = aabbi_chunk_of(tree, first)->self;
        aabbi_buffer_free(allocator, &self);
    }
    aabbi_buffer_free(allocator, &tree->table_buffer);
}

void aabbi_tree_branches(const aabbi_bvh_t *tree, uint32_t worker_count,
                         aabbi_branches_t *branches) {
    branches->at[0] = AABB_ROOT;
    branches->trunk_count = 0;
    branches->count = 1;
    for (uint32_t height = tree->height; worker_count > 1 && height > MIN_BRANCH_HEIGHT; height--) {
        const uint32_t end = branches->count, width = end - branches->trunk_count;
        if (width >= worker_count * BRANCHES_PER_WORKER ||
            end + width * AABB_FANOUT > AABB_MAX_BRANCHES)
            break;
        while (branches->trunk_count < end) {
            const uint32_t node = aabbi_child_at(tree, branches->at[branches->trunk_count++]);
            for (uint32_t used = aabbi_info(tree, node)->used; used; used &= used - 1)
                branches->at[branches->count++] = node * AABB_FANOUT + aabbi_lowest_bit(used);
        }
    }
}
