/* SIMD tests of all of a node's entries at once. Each gives a mask with a bit for every entry. */
#ifndef AABB_BVH_KERNEL_NODE_H
#define AABB_BVH_KERNEL_NODE_H

#include "bvh/kernel.h"

/* Loops over a node's entries a vector at a time, from the vector that holds entry `first`. */
#define FOR_VECTORS(entry, first)                                                                  \
    AABB_UNROLL                                                                                    \
    for (uint32_t entry = (first) / LANE_COUNT * LANE_COUNT; (entry) < AABB_FANOUT;                \
         (entry) += LANE_COUNT)

#define FOR_AXES(axis, first, count)                                                               \
    AABB_UNROLL                                                                                    \
    for (int axis = (first); (axis) < (count); (axis)++)

/* A query box, with each face broadcast to all lanes. */
typedef struct probe {
    lanes_t faces[AABB_AXES][AABB_SIDES];
} probe_t;

LANES_FN probe_t probe_of_box(const aabb_box_t *box) {
    probe_t probe;
    FOR_AXES(axis, 0, AABB_AXES) {
        probe.faces[axis][AABB_LOW] = lanes_splat(aabbi_on(&box->min, axis));
        probe.faces[axis][AABB_HIGH] = lanes_splat(aabbi_on(&box->max, axis));
    }
    return probe;
}

LANES_FN lanes_t faces_of(const aabbi_node_t *node, int axis, int side, uint32_t entry) {
    return lanes_load(&node->faces[axis][side][entry]);
}

LANES_FN truths_t overlap_on(const aabbi_node_t *node, const probe_t *probe, int axis,
                             uint32_t entry) {
    return truths_and_soon(
        lanes_less(faces_of(node, axis, AABB_LOW, entry), probe->faces[axis][AABB_HIGH]),
        lanes_less(probe->faces[axis][AABB_LOW], faces_of(node, axis, AABB_HIGH, entry)));
}

LANES_FN uint32_t entries_overlapping(const aabbi_node_t *node, const probe_t *probe,
                                      int axis_count) {
    uint32_t mask = 0;
    FOR_VECTORS(entry, 0) {
        truths_t all = overlap_on(node, probe, AABB_X, entry);
        FOR_AXES(axis, 1, axis_count)
        all = truths_and_soon(all, overlap_on(node, probe, axis, entry));
        mask |= lanes_mask(all) << entry;
    }
    return mask;
}

/* A mask of the entries that share a bit with `bits`. `halves` is a node's layers or its masks. */
LANES_FN uint32_t entries_with(const uint32_t halves[AABB_HALVES][AABB_FANOUT], uint64_t bits) {
    uint32_t without = 0;
    FOR_VECTORS(entry, 0) {
        lanes_t shared = lanes_and(lanes_load(&halves[0][entry]), lanes_splat_bits((uint32_t)bits));
        if (bits >> 32)
            shared = lanes_or(shared, lanes_and(lanes_load(&halves[1][entry]),
                                                lanes_splat_bits((uint32_t)(bits >> 32))));
        without |= lanes_mask(lanes_is_zero_bits(shared)) << entry;
    }
    return ~without;
}

/* A mask of the entries that overlap the query box and, unless `layers` is 0, are on one of
 * `layers`. */
LANES_FN uint32_t entries_in_region(const aabbi_node_t *node, const probe_t *probe, uint64_t layers,
                                    int axis_count) {
    const uint32_t mask = entries_overlapping(node, probe, axis_count);
    return layers ? mask & entries_with(node->layers, layers) : mask;
}

/* Copies the 32-bit value `column[i]`, for each bit i set in `mask`, to the front of `list`, and
 * returns the count. It stores whole vectors, so `list` needs room for AABB_FANOUT 32-bit
 * values. */
LANES_FN size_t list_values(void *list, const void *column, uint32_t mask) {
    size_t count = 0;
    FOR_VECTORS(entry, 0) {
        const uint32_t own = mask >> entry & ((1U << LANE_COUNT) - 1);
        lanes_store((char *)list + count * sizeof(uint32_t),
                    lanes_load_some((const char *)column + entry * sizeof(uint32_t), own));
        count += lanes_count_in(own);
    }
    return count;
}

/* list_values() for a search that mostly goes on with the first child, and at once. That child is
 * stored again as a scalar, which is ready to read sooner than the packed vector. */
LANES_FN size_t list_children(uint32_t *list, const aabbi_node_t *node, uint32_t mask) {
    const size_t count = list_values(list, node->children, mask);
    list[0] = node->children[aabbi_lowest_bit(mask | 1U << (AABB_FANOUT - 1))];
    return count;
}

#endif
