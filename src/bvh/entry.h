/* An entry is a box, what it stands for, and a digest of its layers and mask, in 32 bytes. Eight
 * entries make a node.
 *
 * It is laid out so that eight lanes treat all of it alike. The max corner is negated, so a union
 * is one min and an overlap test is one comparison. The two integers are tagged to read as normal
 * floats, so no float instruction traps on them, slows down or flushes them. */
#ifndef AABB_BVH_ENTRY_H
#define AABB_BVH_ENTRY_H

#include <math.h>

#include "math/box.h"

enum { AABB_FANOUT = 8 };

typedef struct aabbi_entry {
    float min[AABB_AXES];
    uint32_t tagged_target; /* An item in a leaf, and a node above. */
    float negated_max[AABB_AXES];
    uint32_t filter_bits; /* Folded layers in the low half, the folded mask in the high one. */
} aabbi_entry_t;

_Static_assert(sizeof(aabbi_entry_t) == 32 && offsetof(aabbi_entry_t, negated_max) == 16,
               "kernels load an entry as one vector of eight, or two of four");

#define AABB_TARGET_TAG 0x20000000U /* Also the limit on items, nodes and entries. */

/* With no layer or mask bit. Any such bit makes the filter bits a more negative float than this. */
#define AABB_NO_FILTER_BITS 0xA000A000U

enum { AABB_FOLDED_BITS = 13 }; /* What the tag leaves of each half. */

AABB_INLINE uint32_t aabbi_target(const aabbi_entry_t *entry) {
    return entry->tagged_target - AABB_TARGET_TAG;
}

/* Sets that share a bit still do when folded, so a tree culls safely. */
AABB_INLINE uint32_t aabbi_fold(uint64_t bits) {
    bits |= bits >> 4 * AABB_FOLDED_BITS;
    bits |= bits >> 2 * AABB_FOLDED_BITS;
    bits |= bits >> AABB_FOLDED_BITS;
    return (uint32_t)bits & ((1U << AABB_FOLDED_BITS) - 1);
}

AABB_INLINE uint32_t aabbi_fold_filter(uint64_t layers, uint64_t mask) {
    return AABB_NO_FILTER_BITS | aabbi_fold(layers) | aabbi_fold(mask) << 16;
}

/* The bits of another's filter bits that mean one of the two sees the other. */
AABB_INLINE uint32_t aabbi_wanted_bits(uint32_t filter_bits) {
    return filter_bits << 16 | filter_bits >> 16;
}

AABB_INLINE aabbi_entry_t aabbi_entry(const aabb_box_t *box, uint32_t target,
                                      uint32_t filter_bits) {
    return (aabbi_entry_t){{box->min.x, box->min.y, box->min.z},
                           AABB_TARGET_TAG + target,
                           {-box->max.x, -box->max.y, -box->max.z},
                           filter_bits};
}

AABB_INLINE aabb_box_t aabbi_entry_box(const aabbi_entry_t *entry) {
    return (aabb_box_t){
        {entry->min[AABB_X], entry->min[AABB_Y], entry->min[AABB_Z]},
        {-entry->negated_max[AABB_X], -entry->negated_max[AABB_Y], -entry->negated_max[AABB_Z]}};
}

/* Fills an unused child. It meets nothing, and adds nothing to a union. */
AABB_INLINE aabbi_entry_t aabbi_empty_entry(void) {
    return (aabbi_entry_t){{INFINITY, INFINITY, INFINITY},
                           AABB_TARGET_TAG,
                           {INFINITY, INFINITY, INFINITY},
                           AABB_NO_FILTER_BITS};
}

/* This many boxes fit the second-level cache, and are not worth prefetching. */
enum { AABB_CACHED_BOXES = 1 << 13 };

AABB_INLINE void aabbi_prefetch_node(const aabbi_entry_t *node) {
    AABB_UNROLL
    for (int child = 0; child < AABB_FANOUT; child += 2) AABB_PREFETCH(&node[child]);
}

AABB_INLINE float aabbi_entry_size(const aabbi_entry_t *entry, int axis) {
    return -entry->negated_max[axis] - entry->min[axis];
}

/* Twice the centre. */
AABB_INLINE float aabbi_entry_middle(const aabbi_entry_t *entry, int axis) {
    return entry->min[axis] - entry->negated_max[axis];
}

/* The sum of the sides, leaving out a 2D box's z. */
AABB_INLINE float aabbi_entry_half_perimeter(const aabbi_entry_t *entry) {
    const float depth = aabbi_entry_size(entry, AABB_Z);
    return aabbi_entry_size(entry, AABB_X) + aabbi_entry_size(entry, AABB_Y) +
           (depth < AABB_LIMIT ? depth : 0);
}

#endif
