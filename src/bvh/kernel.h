/* The inner loops, compiled once for each instruction set. A call does a whole batch, and all
 * kernels give the same bits. */
#ifndef AABB_BVH_KERNEL_H
#define AABB_BVH_KERNEL_H

#include "bvh/tree.h"
#include "simd/dispatch.h"

enum {
    /* Enough tests to hide cache misses behind each other, and few enough to stay in the
     * first-level cache. Kernels may run over by a stride. */
    AABB_BATCH = 128,
    AABB_STRIDE = 64
};

/* Pairs of a probe and an entry that have passed a test of that probe against the entry's node. */
typedef struct aabbi_frontier {
    /* The test's number times AABB_FANOUT, plus the entry's place in its node. */
    _Alignas(AABB_CACHE_LINE) uint32_t pairs[AABB_MAX_PAIR_BATCH];
    aabbi_entry_address_t probes[AABB_BATCH + AABB_STRIDE];
    const aabbi_node_t *nodes[AABB_BATCH + AABB_STRIDE];
    uint32_t pair_count, test_count;
} aabbi_frontier_t;

AABB_INLINE aabbi_entry_address_t aabbi_probe_of(const aabbi_frontier_t *frontier, size_t pair) {
    return frontier->probes[pair / AABB_FANOUT];
}

AABB_INLINE aabbi_entry_address_t aabbi_entry_of(const aabbi_frontier_t *frontier, size_t pair) {
    return &frontier->nodes[pair / AABB_FANOUT]->children[pair % AABB_FANOUT];
}

/* How a join opens a side, and tests the pairs that that makes. */
typedef struct aabbi_pair_test {
    uint64_t layers;                     /* As a join has them. */
    const aabbi_persistent_cull_t *cull; /* NULL unless both are items. */
    const float *padding;                /* As a join has it. */
    aabbi_node_table_t table;            /* Of the side that is opened. */
    bool opens_probes;                   /* Otherwise the entries. */
    bool is_2d;
    bool is_cold; /* A hint that the nodes are not cached. */
} aabbi_pair_test_t;

typedef struct aabbi_bvh_kernel {
    /* Tests one of each pair, from `first` on, against the node under the other. Stops at a full
     * batch, and returns the pair at which it stopped. */
    uint32_t (*open)(const aabbi_frontier_t *from, uint32_t first, const aabbi_pair_test_t *test,
                     aabbi_frontier_t *found);
    /* Tests each entry of these nodes against the later ones. Returns how many nodes it took. */
    uint32_t (*pair_up)(const uint32_t *nodes, uint32_t count, const aabbi_pair_test_t *test,
                        aabbi_frontier_t *found);

    /* The leaf that a box fits best. */
    uint32_t (*choose_leaf)(const aabbi_bvh_t *tree, const aabb_box_t *box);
    /* A good leaf for each of up to a node's worth of items. It starts loading them too. */
    void (*choose_leaves)(const aabbi_bvh_t *tree, const aabbi_entry_t *items, uint32_t count,
                          uint32_t *leaves);

    /* These four are as in bvh.h. */
    void (*begin_search)(aabbi_bvh_search_t *search);
    bool (*visit_all)(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit, void *data);
    float (*meet_in_order)(const aabbi_bvh_search_t *search, float limit, aabbi_meet_fn *meet,
                           void *data);
    uint32_t (*gather)(const aabbi_bvh_t *tree, const aabbi_gather_t *request);
} aabbi_bvh_kernel_t;

#define AABB_DECLARE_BVH_KERNEL(name, is_usable)                                                   \
    extern const aabbi_bvh_kernel_t aabbi_bvh_kernel_##name;
AABB_KERNELS(AABB_DECLARE_BVH_KERNEL)

#define AABB_BVH_KERNEL_ADDRESS(name, is_usable) &aabbi_bvh_kernel_##name,

AABB_INLINE const aabbi_bvh_kernel_t *aabbi_bvh_kernel(const aabbi_bvh_t *tree) {
    static const aabbi_bvh_kernel_t *const kernels[] = {AABB_KERNELS(AABB_BVH_KERNEL_ADDRESS)};
    return kernels[tree->context->kernel];
}

#endif
