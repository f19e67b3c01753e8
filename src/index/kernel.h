/* The inner loops, compiled once for each instruction set. A call does a whole batch, and all
 * kernels give the same bits. */
#ifndef AABB_INDEX_KERNEL_H
#define AABB_INDEX_KERNEL_H

#include "index/tree.h"

enum {
    /* Long enough to hide cache misses behind each other, short enough to stay in the first-level
     * cache. */
    AABB_BATCH = 256,
    AABB_BATCH_SLACK = 256 /* Kernels finish the 32 nodes that they are on. */
};

/* Hints for a join. */
enum {
    AABB_ALL_MEET = 1 << 0,  /* No pair would be culled by its layers. */
    AABB_COLD_NODES = 1 << 1 /* The nodes are not likely to be cached. */
};

/* Pairs of entries that overlap. */
typedef struct aabbi_frontier {
    uint32_t sides[2][AABB_BATCH + AABB_BATCH_SLACK];
    uint32_t count;
} aabbi_frontier_t;

/* One side of a batch of pairs. */
typedef struct aabbi_side {
    const aabbi_entry_t *entries;
    const uint32_t *at;
    uint32_t height;
} aabbi_side_t;

enum { AABB_PUSH_FOUND = 0, AABB_PUSH_APART = 1, AABB_PUSH_OPEN = 2 };

typedef struct aabbi_push {
    aabb_vec_t hit;
    uint32_t state;
} aabbi_push_t;

/* Gets an item. Returns false to end the walk. */
typedef bool aabbi_visit_fn(void *context, const aabbi_entry_t *item);

typedef struct aabbi_region {
    aabbi_entry_t entry;
    aabbi_visit_fn *visit;
    void *context;
} aabbi_region_t;

/* Gets an item whose key may be within the limit. Returns the limit, which it may lower. */
typedef float aabbi_meet_fn(void *context, const aabbi_entry_t *item, float limit);

/* A box that moves, and then an entry's key is the time at which they touch. Or one that does not,
 * and then it is the square of their distance. */
typedef struct aabbi_ordered_search {
    float min[AABB_AXES], max[AABB_AXES];
    float slowness[AABB_AXES];     /* 1 / |delta| */
    uint32_t goes_back[AABB_AXES]; /* All bits, or none. */
    uint32_t wanted_sight;
    bool is_cast;
    aabbi_meet_fn *meet;
    void *context;
} aabbi_ordered_search_t;

typedef struct aabbi_kernel {
    const char *name;

    /* Tests each probe against the entries under its target, and lists the (probe, entry) pairs
     * that overlap and may see each other. Stops at a full batch, and returns how many it took. */
    uint32_t (*open)(aabbi_side_t probes, aabbi_side_t targets, uint32_t count, uint32_t hints,
                     aabbi_frontier_t *found);
    /* Likewise lists the pairs among the entries under each target. */
    uint32_t (*pair_up)(aabbi_side_t targets, uint32_t count, uint32_t hints,
                        aabbi_frontier_t *found);

    /* Gives the items in each leaf among these nodes their boxes, and the leaf their bounds. It
     * reads up to 8 bytes past a box. */
    void (*fit_leaves)(const aabbi_tree_t *tree, const aabb_box_t *boxes, uint32_t first,
                       uint32_t end);

    /* For each item, the leaf that it fits best. */
    void (*choose_leaves)(const aabbi_tree_t *tree, const aabbi_entry_t *items, uint32_t count,
                          uint32_t *leaves);

    /* aabbi_hit_between() for pairs of items, in all three arrays padded to a multiple of 8. Ties
     * and depths near zero are left open; it returns whether there are any. */
    bool (*hits)(const aabb_box_t *boxes, const uint32_t *selves, const uint32_t *others,
                 uint32_t count, aabbi_push_t *pushes);

    /* Returns false if a visit did. */
    bool (*walk_region)(const aabbi_tree_t *tree, const aabbi_region_t *region);
    /* Low keys tend to come first. Returns the last limit. */
    float (*walk_path)(const aabbi_tree_t *tree, const aabbi_ordered_search_t *path, float limit);
} aabbi_kernel_t;

/* Those that this machine can run, fastest first, and then NULL. */
const aabbi_kernel_t *aabbi_kernel(uint32_t index);

#if defined(AABB_X86)
#define AABB_KERNEL_SSE2 1
#ifndef AABB_NO_AVX2
#define AABB_KERNEL_AVX2 1
#endif
#elif defined(AABB_ARM64)
#define AABB_KERNEL_NEON 1
#elif defined(__wasm_simd128__)
#define AABB_KERNEL_SIMD128 1
#endif

extern const aabbi_kernel_t aabbi_kernel_avx2, aabbi_kernel_sse2, aabbi_kernel_neon,
    aabbi_kernel_simd128, aabbi_kernel_scalar;

#endif
