/* Figures of a whole tree, from which its owner decides when to rebuild it. */
#include "bvh/bounds.h"
#include "bvh/tree.h"

enum {
    LEAF_SAMPLES = 16, /* Enough to notice growth by half, and cheap enough for every step. */
    SPARE_HEIGHT = 4   /* How much taller than a built tree edits may make one. */
};

aabb_box_t aabbi_bvh_bounds(const aabbi_bvh_t *tree) {
    aabbi_entry_t root = tree->entries[AABB_ROOT];
    for (uint32_t child = 0; child < tree->buffered_count; child++)
        aabbi_entry_grow(
            &root, aabbi_bounds_of_entry(&aabbi_node_entries(tree, tree->insert_buffer)[child]));
    return aabbi_entry_box(&root);
}

/* The geometric mean of a sample, which a few huge leaves do not sway. */
float aabbi_bvh_leaf_size(const aabbi_bvh_t *tree) {
    uint64_t log_sum = 0;
    uint32_t count = 0;
    for (uint32_t node = 1; node < tree->node_count; node += tree->node_count / LEAF_SAMPLES + 1) {
        if (tree->nodes[node].height != 1) continue;
        log_sum += aabbi_float_bits(
            fabsf(aabbi_entry_half_perimeter(&tree->entries[tree->parents[node]])));
        count++;
    }
    return count ? aabbi_bits_float((uint32_t)(log_sum / count)) : 0;
}

aabb_vec_t aabbi_bvh_thinnest_branch(const aabbi_bvh_t *tree) {
    lanes_t sides = aabbi_entry_sides(&tree->entries[AABB_ROOT]);
    for (uint32_t node = 1 + tree->item_count / AABB_FANOUT; node < tree->node_count; node++) {
        if (tree->nodes[node].height == 2 && tree->nodes[node].used_children == UINT8_MAX)
            sides = lanes_min(aabbi_entry_sides(&tree->entries[tree->parents[node]]), sides);
    }
    aabb_vec_t thinnest;
    lanes_store3(&thinnest, sides);
    return thinnest;
}

bool aabbi_bvh_is_too_tall(const aabbi_bvh_t *tree) {
    const uint32_t built_height = (aabbi_bit_width(tree->item_count + 1) + 2) / 3;
    return tree->height > built_height + SPARE_HEIGHT;
}
