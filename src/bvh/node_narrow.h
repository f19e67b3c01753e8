/* The node operations that kernels are built from, for any instruction set with four lanes. */
#ifndef AABB_BVH_NODE_NARROW_H
#define AABB_BVH_NODE_NARROW_H

#include "bvh/bounds.h"

/* An entry turned inside out: another meets it if all its lanes are less than these, once `keep`
 * has dropped the filter bits that do not matter. */
typedef struct probe {
    lanes_t low, high, keep;
} probe_t;

LANES_FN probe_t probe_of(const aabbi_entry_t *entry) {
    const aabbi_bounds_t own = aabbi_bounds_load(entry);
    const uint32_t sign = 0x80000000U;
    return (probe_t){
        lanes_xor(lanes_xyz(own.high), lanes_set(-0.0f, -0.0f, -0.0f, INFINITY)),
        lanes_xor(lanes_xyz(own.low), lanes_set_bits(sign, sign, sign, AABB_NO_FILTER_BITS)),
        lanes_set_bits(UINT32_MAX, UINT32_MAX, UINT32_MAX, aabbi_wanted_bits(entry->filter_bits))};
}

/* One bit for each of a node's entries, from `first_child` on, that meets the probe. Unless it
 * `filters`, any layer or mask bit will do. */
LANES_FN uint32_t node_meets(const aabbi_entry_t *node, probe_t probe, int first_child,
                             bool filters) {
    lanes_t truths[AABB_FANOUT];
    AABB_UNROLL
    for (int child = 0; child < AABB_FANOUT; child++) {
        const aabbi_bounds_t own = aabbi_bounds_load(&node[child]);
        truths[child] =
            child < first_child
                ? lanes_splat_bits(0)
                : lanes_and(
                      lanes_less(own.low, probe.low),
                      lanes_less(filters ? lanes_and(own.high, probe.keep) : own.high, probe.high));
    }
    return (first_child < 4 ? lanes_all_of_each(truths) : 0) | lanes_all_of_each(truths + 4) << 4;
}

/* Writes `probe` to `probes` and `first` plus a child to `entries`, for each child in `mask`.
 * Returns how many; up to 8 are overwritten. */
LANES_FN uint32_t append_pairs(uint32_t *probes, uint32_t *entries, uint32_t probe, uint32_t first,
                               uint32_t mask) {
    static const uint32_t set_lanes[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t set_count[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    const uint32_t low = mask & 15, high = mask >> 4;
    lanes_store(probes, lanes_splat_bits(probe));
    lanes_store(probes + 4, lanes_splat_bits(probe));
    lanes_store(entries, lanes_add_bits(lanes_load(set_lanes[low]), lanes_splat_bits(first)));
    lanes_store(entries + set_count[low],
                lanes_add_bits(lanes_load(set_lanes[high]), lanes_splat_bits(first + 4)));
    return (uint32_t)set_count[low] + set_count[high];
}

LANES_FN lanes_t refreshed(lanes_t old, lanes_t faces) {
    const lanes_t kept = lanes_at_most(lanes_set(INFINITY, INFINITY, INFINITY, -INFINITY), old);
    return lanes_or(lanes_and(old, kept), lanes_without(faces, kept));
}

/* Gives each entry of a leaf its item's box, unless it is empty, and `above` their bounds. */
LANES_FN void fit_leaf(aabbi_entry_t *leaf, const aabb_box_t *boxes, aabbi_entry_t *above) {
    aabbi_bounds_t all = {lanes_splat(INFINITY), lanes_splat(INFINITY)};
    AABB_UNROLL
    for (int child = 0; child < AABB_FANOUT; child++) {
        const aabb_box_t *box = &boxes[aabbi_target(&leaf[child])];
        const aabbi_bounds_t old = aabbi_bounds_load(&leaf[child]);
        const aabbi_bounds_t entry = {
            refreshed(old.low, lanes_load(&box->min)),
            refreshed(old.high, lanes_xor(lanes_load(&box->max), lanes_splat(-0.0f)))};
        aabbi_bounds_store(&leaf[child], entry);
        all = aabbi_bounds_union(all, entry);
    }
    aabbi_entry_set_box(above, all);
}

LANES_FN lanes_t misfit(lanes_t faces, lanes_t item_faces, float gap_weight) {
    const lanes_t overshoot = lanes_sub(faces, item_faces);
    return lanes_max(overshoot, lanes_mul(overshoot, lanes_splat(-gap_weight)));
}

/* The entry whose faces are closest to the item's. */
LANES_FN uint32_t best_child(const aabbi_entry_t *node, const aabbi_entry_t *item,
                             float gap_weight) {
    const aabbi_bounds_t box = aabbi_bounds_load(item);
    lanes_t costs[2];
    AABB_UNROLL
    for (int half = 0; half < 2; half++) {
        lanes_t rows[4];
        AABB_UNROLL
        for (int row = 0; row < 4; row++) {
            const aabbi_bounds_t own = aabbi_bounds_load(&node[4 * half + row]);
            rows[row] = lanes_add(misfit(own.low, box.low, gap_weight),
                                  misfit(own.high, box.high, gap_weight));
        }
        lanes_transpose(rows);
        costs[half] = lanes_add(lanes_add(rows[AABB_X], rows[AABB_Y]), rows[AABB_Z]);
    }
    const lanes_t lesser = lanes_min(costs[0], costs[1]);
    lanes_t spread[4] = {lesser, lesser, lesser, lesser};
    lanes_transpose(spread);
    const lanes_t least =
        lanes_min(lanes_min(spread[0], spread[1]), lanes_min(spread[2], spread[3]));
    return aabbi_lowest_bit(lanes_mask(lanes_equal(costs[0], least)) |
                            lanes_mask(lanes_equal(costs[1], least)) << 4);
}

/* Column c gets word c of the four at `offset` in each of LANE_COUNT rows. */
LANES_FN void load_columns(const void *const rows[LANE_COUNT], size_t offset, lanes_t columns[4]) {
    AABB_UNROLL
    for (int i = 0; i < 4; i++) columns[i] = lanes_load((const char *)rows[i] + offset);
    lanes_transpose(columns);
}

#endif
