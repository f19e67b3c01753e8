/* Figures of a whole tree, from which its owner decides when to rebuild it. */
#include "bvh/tree.h"

enum {
    LEAF_SAMPLES = 16, /* Enough to notice growth by half, and cheap enough for every step. */
    SPARE_HEIGHT = 3   /* How much taller than a built tree edits may make one. */
};

aabb_box_t aabbi_bvh_bounds(const aabbi_bvh_t *tree) {
    const aabb_box_t bounds = aabbi_box_at(tree, AABB_ROOT);
    return tree->buffer ? aabb_union(bounds, aabbi_box_at(tree, AABB_BUFFER)) : bounds;
}

/* The typical size is the geometric mean, which a few huge leaves do not sway. */
aabbi_leaf_sample_t aabbi_bvh_sample_leaves(const aabbi_bvh_t *tree) {
    aabbi_leaf_sample_t sample = {0, aabb_size(aabbi_bvh_bounds(tree))};
    uint64_t log_sum = 0;
    uint32_t count = 0;
    for (uint32_t node = 1; node < tree->node_count; node += tree->node_count / LEAF_SAMPLES + 1) {
        const aabbi_node_info_t *info = aabbi_info(tree, node);
        if (info->height != 1) continue;
        const aabb_box_t box = aabbi_box_at(tree, info->parent);
        log_sum += aabbi_float_bits(fabsf(aabbi_half_perimeter(&box)));
        count++;
        if (!(info->used >> AABB_FANOUT / 2)) continue; /* It is small because it has few items. */
        for (int axis = 0; axis < AABB_AXES; axis++) {
            float *least = aabbi_at(&sample.least_sides, axis);
            *least = AABB_MIN(aabbi_on(&box.max, axis) - aabbi_on(&box.min, axis), *least);
        }
    }
    if (count) sample.typical_size = aabbi_bits_float((uint32_t)(log_sum / count));
    return sample;
}

bool aabbi_bvh_is_too_tall(const aabbi_bvh_t *tree) {
    const uint32_t built_height = (aabbi_bit_width(tree->item_count + 1) + 3) / 4;
    return tree->height > built_height + SPARE_HEIGHT;
}
