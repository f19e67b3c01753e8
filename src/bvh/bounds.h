/* An entry's box in two vector registers. */
#ifndef AABB_BVH_BOUNDS_H
#define AABB_BVH_BOUNDS_H

#include "bvh/entry.h"
#include "simd/lanes.h"

/* The min corner and the negated max. The fourth lanes hold the target and filter bits of a loaded
 * entry, and infinity for a box that is to grow entries, which leaves theirs alone. */
typedef struct aabbi_bounds {
    lanes_t low, high;
} aabbi_bounds_t;

AABB_INLINE aabbi_bounds_t aabbi_bounds_of_box(const aabb_box_t *box) {
    return (aabbi_bounds_t){lanes_set(box->min.x, box->min.y, box->min.z, INFINITY),
                            lanes_set(-box->max.x, -box->max.y, -box->max.z, INFINITY)};
}

AABB_INLINE aabbi_bounds_t aabbi_bounds_load(const aabbi_entry_t *entry) {
    return (aabbi_bounds_t){lanes_load(entry), lanes_load((const char *)entry + sizeof(lanes_t))};
}

AABB_INLINE void aabbi_bounds_store(aabbi_entry_t *entry, aabbi_bounds_t bounds) {
    lanes_store(entry, bounds.low);
    lanes_store((char *)entry + sizeof(lanes_t), bounds.high);
}

AABB_INLINE aabbi_bounds_t aabbi_bounds_of_entry(const aabbi_entry_t *entry) {
    const aabbi_bounds_t loaded = aabbi_bounds_load(entry);
    const lanes_t unbounded = lanes_set(0, 0, 0, INFINITY);
    return (aabbi_bounds_t){lanes_or(lanes_xyz(loaded.low), unbounded),
                            lanes_or(lanes_xyz(loaded.high), unbounded)};
}

AABB_INLINE aabbi_bounds_t aabbi_bounds_union(aabbi_bounds_t a, aabbi_bounds_t b) {
    return (aabbi_bounds_t){lanes_min(a.low, b.low), lanes_min(a.high, b.high)};
}

/* The fourth lane means nothing. */
AABB_INLINE lanes_t aabbi_entry_sides(const aabbi_entry_t *entry) {
    const aabbi_bounds_t bounds = aabbi_bounds_load(entry);
    return lanes_sub(lanes_splat(0), lanes_add(bounds.low, bounds.high));
}

AABB_INLINE bool aabbi_entry_holds(const aabbi_entry_t *entry, aabbi_bounds_t box) {
    const aabbi_bounds_t own = aabbi_bounds_load(entry);
    return !lanes_mask(lanes_or(lanes_less(box.low, own.low), lanes_less(box.high, own.high)));
}

AABB_INLINE void aabbi_entry_grow(aabbi_entry_t *entry, aabbi_bounds_t box) {
    aabbi_bounds_store(entry, aabbi_bounds_union(aabbi_bounds_load(entry), box));
}

AABB_INLINE void aabbi_entry_set_box(aabbi_entry_t *entry, aabbi_bounds_t box) {
    lanes_store3(entry->min, box.low);
    lanes_store3(entry->negated_max, box.high);
}

/* The tight bounds of a node's entries, as the entry that points at it. */
AABB_INLINE aabbi_bounds_t aabbi_bounds_of_node(const aabbi_entry_t *entries, uint32_t node) {
    aabbi_bounds_t all = aabbi_bounds_load(&entries[0]);
    lanes_t filter_bits = all.high;
    AABB_UNROLL
    for (int child = 1; child < AABB_FANOUT; child++) {
        const aabbi_bounds_t one = aabbi_bounds_load(&entries[child]);
        all = aabbi_bounds_union(all, one);
        filter_bits = lanes_or(filter_bits, one.high);
    }
    return (aabbi_bounds_t){
        lanes_or(lanes_xyz(all.low), lanes_set_bits(0, 0, 0, AABB_TARGET_TAG + node)),
        lanes_or(lanes_xyz(all.high), lanes_and(filter_bits, lanes_set_bits(0, 0, 0, UINT32_MAX)))};
}

#endif
