/* The inner loops, compiled once for each instruction set. A call does a whole batch, and all
 * kernels give the same bits. */
#ifndef AABB_BVH_KERNEL_H
#define AABB_BVH_KERNEL_H

#include "bvh/tree.h"
#include "simd/dispatch.h"

enum {
    /* Long enough to hide cache misses behind each other, short enough to stay in the first-level
     * cache. */
    AABB_BATCH = 256,
    AABB_BATCH_SLACK = 256 /* Kernels finish the 32 nodes that they are on. */
};

/* Hints for a join. */
enum {
    AABB_IGNORES_FILTERS = 1 << 0, /* No pair would be culled by its layers. */
    AABB_COLD_NODES = 1 << 1       /* The nodes are not likely to be cached. */
};

_Static_assert(AABB_BATCH + AABB_BATCH_SLACK <= AABB_MAX_PAIR_BATCH,
               "a batch has room for its slack");

/* One side of a batch of pairs. */
typedef struct aabbi_side {
    const aabbi_entry_t *entries;
    const uint32_t *at;
    uint32_t height;
} aabbi_side_t;

typedef struct aabbi_region {
    aabbi_entry_t entry;
    aabbi_visit_fn *visit;
    void *context;
} aabbi_region_t;

typedef struct aabbi_bvh_kernel {
    /* Tests each probe against the entries under its target, and lists the (probe, entry) pairs
     * that overlap and may see each other. Stops at a full batch, and returns how many it took. */
    uint32_t (*open)(aabbi_side_t probes, aabbi_side_t targets, uint32_t count, uint32_t hints,
                     aabbi_pair_batch_t *found);
    /* Likewise lists the pairs among the entries under each target. */
    uint32_t (*pair_up)(aabbi_side_t targets, uint32_t count, uint32_t hints,
                        aabbi_pair_batch_t *found);

    /* Gives the items in each leaf among these nodes their boxes, and the leaf their bounds. It
     * reads up to 8 bytes past a box. */
    void (*fit_leaves)(const aabbi_bvh_t *tree, const aabb_box_t *boxes, uint32_t first,
                       uint32_t end);

    /* For each item, the leaf that it fits best. */
    void (*choose_leaves)(const aabbi_bvh_t *tree, const aabbi_entry_t *items, uint32_t count,
                          uint32_t *leaves);

    /* Returns false if a visit did. */
    bool (*walk_region)(const aabbi_bvh_t *tree, const aabbi_region_t *region);
    /* Low keys tend to come first. Returns the last limit. */
    float (*walk_path)(const aabbi_bvh_t *tree, const aabbi_ordered_search_t *path, float limit);
} aabbi_bvh_kernel_t;

const aabbi_bvh_kernel_t *aabbi_bvh_kernel(const aabbi_bvh_t *tree);

#define AABB_DECLARE_BVH_KERNEL(name, is_usable)                                                   \
    extern const aabbi_bvh_kernel_t aabbi_bvh_kernel_##name;
AABB_KERNELS(AABB_DECLARE_BVH_KERNEL)

#endif
