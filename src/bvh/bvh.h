/* One bounding volume hierarchy: a tree of boxes that can be built, edited, refitted, searched and
 * joined. This header is all that other modules see. It says nothing of how a node is laid out.
 *
 * Every node always holds the boxes below it, so a tree can be searched between any two edits. It
 * only culls: no result of the library depends on its shape. */
#ifndef AABB_BVH_BVH_H
#define AABB_BVH_BVH_H

#include "base/context.h"
#include "math/box.h"

/* An item is seen by those whose mask shares a bit with its layers. */
typedef struct aabbi_filter_bits {
    uint64_t layers, mask;
} aabbi_filter_bits_t;

typedef struct aabbi_bvh_item {
    aabb_box_t box;
    uint32_t id; /* Below AABB_MAX_SLOTS. */
    aabbi_filter_bits_t filter;
} aabbi_bvh_item_t;

/* The column of leaf indices has this many rows past the highest id, for reading ahead. */
enum { AABB_BVH_SPARE_ROWS = 24 };

/* All zeros, and then the first two fields, make an empty tree. */
typedef struct aabbi_bvh {
    aabbi_context_t *context;
    /* Where each item is, by id. The owner provides the rows, and may share them among trees. NULL
     * for a tree that is never edited. */
    uint32_t *leaf_indices;
    uint32_t item_count;

    /* The rest is the module's own. */
    uint32_t height;
    struct aabbi_entry *entries;
    uint32_t *parents; /* The entry that points at each node. In a free node, the next one. */
    struct aabbi_node *nodes;
    uint32_t insert_buffer, buffered_count; /* Its node and its items, or 0 and 0. */
    uint32_t node_count, node_capacity;     /* Free nodes included. */
    uint32_t first_free, free_count;
    aabbi_buffer_t entry_buffer, parent_buffer, node_buffer;
} aabbi_bvh_t;

void aabbi_bvh_clear(aabbi_bvh_t *tree);
void aabbi_bvh_free(aabbi_bvh_t *tree);

/* ---- Single items ---- */

/* After this, one insertion cannot fail. */
bool aabbi_bvh_reserve(aabbi_bvh_t *tree);
/* In a large tree, new items wait in an insert buffer, which searches look in too. */
void aabbi_bvh_insert(aabbi_bvh_t *tree, const aabbi_bvh_item_t *item);
/* Empties the insert buffer, as a refit or a join needs it to be. */
void aabbi_bvh_flush(aabbi_bvh_t *tree);
/* Unless it `tightens`, the nodes above stay as large as they were. */
void aabbi_bvh_remove(aabbi_bvh_t *tree, uint32_t id, bool tightens);
void aabbi_bvh_set_filter(aabbi_bvh_t *tree, uint32_t id, aabbi_filter_bits_t filter);

/* Three ways to give an item a new box, cheapest first. Each returns whether the item would be
 * better off in another leaf. */

/* Only enlarges the nodes above it. Does nothing if it returns true: growing to hold a jump would
 * slow searches all along the way. */
bool aabbi_bvh_enlarge(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box);
/* Fits the nodes above it. `from` is its box at its last update, or NULL for the tree's. */
bool aabbi_bvh_update(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box,
                      const aabb_box_t *from);
/* Removes and inserts it, after aabbi_bvh_reserve(). */
void aabbi_bvh_reinsert(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box);

/* ---- The whole tree ---- */

/* Items to build from. Their boxes are valid, and the 8 bytes past each can be read. */
typedef struct aabbi_bvh_source {
    const aabb_box_t *boxes; /* By id. */
    const uint32_t *ids;     /* NULL for 0 to count - 1. */
    uint32_t count;
    aabbi_filter_bits_t filter; /* Of every item, unless there is a function. */
    aabbi_filter_bits_t (*filter_of)(const void *data, uint32_t id);
    const void *data;
} aabbi_bvh_source_t;

/* Options for a build. */
enum {
    AABB_BUILD_FOR_SEARCHES = 1 << 0, /* Takes longer, and makes searches from the top quicker. */
    AABB_BUILD_ONCE = 1 << 1          /* Keeps no scratch memory for another. */
};

/* These two replace the tree with a full one. If out of memory, they leave it as it was. */
bool aabbi_bvh_build(aabbi_bvh_t *tree, const aabbi_bvh_source_t *source, uint32_t options);
/* Of its own items. If there are `boxes`, each item first takes its box from there, by id. */
bool aabbi_bvh_rebuild(aabbi_bvh_t *tree, const aabb_box_t *boxes, uint32_t options);
/* Fits every node to what is below it. `boxes` is as for a rebuild. */
void aabbi_bvh_refit(aabbi_bvh_t *tree, const aabb_box_t *boxes);

/* ---- Measures, for deciding when to rebuild ---- */

/* The tree is not empty. */
aabb_box_t aabbi_bvh_bounds(const aabbi_bvh_t *tree);
/* The half perimeter of a typical leaf. */
float aabbi_bvh_leaf_size(const aabbi_bvh_t *tree);
/* Just after a build: on each axis, the shortest side of a node of 64 items. */
aabb_vec_t aabbi_bvh_thinnest_branch(const aabbi_bvh_t *tree);
/* Whether edits have made it so tall that it must be rebuilt before the next insertion. */
bool aabbi_bvh_is_too_tall(const aabbi_bvh_t *tree);

/* ---- Searches. They offer every item that could matter and a few that do not. ---- */

/* Whether searches offer only items on the wanted layers, if the tree's are among these. */
bool aabbi_bvh_filters_exactly(uint64_t layers);

/* Returns false to end the search. */
typedef bool aabbi_visit_fn(void *data, uint32_t id, const aabb_box_t *box);

/* Offers the items on `layers` that overlap the box, in no set order. False if a visit ended it. */
bool aabbi_bvh_overlap(const aabbi_bvh_t *tree, const aabb_box_t *box, uint64_t layers,
                       aabbi_visit_fn *visit, void *data);

/* Gets an item whose key may be within the limit. Returns the limit, which it may lower. */
typedef float aabbi_meet_fn(void *data, uint32_t id, const aabb_box_t *box, float limit);

/* A box that moves, and then an item's key is the time at which they touch. Or one that does not,
 * and then it is the square of their distance. */
typedef struct aabbi_ordered_search {
    aabb_box_t box;
    float inverse_delta[AABB_AXES]; /* 1 / |delta| */
    uint32_t goes_back[AABB_AXES];  /* All bits, or none. */
    bool is_cast;
    uint64_t layers;
    aabbi_meet_fn *meet;
    void *data;
} aabbi_ordered_search_t;

/* Low keys tend to come first. Returns the last limit. */
float aabbi_bvh_search_in_order(const aabbi_bvh_t *tree, const aabbi_ordered_search_t *search,
                                float limit);

/* ---- Joins ---- */

enum { AABB_MAX_PAIR_BATCH = 512 };

typedef struct aabbi_pair_batch {
    uint32_t sides[2][AABB_MAX_PAIR_BATCH];
    uint32_t count;
} aabbi_pair_batch_t;

/* Gets the ids of items that overlap and of which one may see the other, and may overwrite them.
 * Returns false to end the join. */
typedef bool aabbi_found_fn(void *data, aabbi_pair_batch_t *pairs);

/* Drops the pairs that would still overlap if either were moved by `depth` on any axis, unless one
 * of them has an `exempt` bit in its byte of `marks`. */
typedef struct aabbi_persistent_cull {
    float depth[AABB_AXES];
    const uint8_t *marks;
    uint8_t exempt;
} aabbi_persistent_cull_t;

typedef struct aabbi_join {
    aabbi_found_fn *found; /* Runs on the context's workers, unless the join is serial. */
    void *data;
    const aabbi_persistent_cull_t *cull; /* May be NULL. */
    bool ignores_filters;                /* A hint that they would cull no pair. */
    bool is_serial;
    uint64_t work; /* Each join adds the nodes that it visits. */
} aabbi_join_t;

/* Both return false if out of memory. */

/* Finds the pairs of an item of `a`, which should be the smaller, and an item of `b`, in that
 * order. If they are one tree, each pair is found once. */
bool aabbi_bvh_join(const aabbi_bvh_t *a, const aabbi_bvh_t *b, aabbi_join_t *join);
/* Finds the pairs of a probe and an item of the tree, in that order. */
bool aabbi_bvh_probe(const aabbi_bvh_t *tree, const aabbi_bvh_item_t *probes, uint32_t count,
                     aabbi_join_t *join);

/* ---- validate.c, for tests ---- */

/* Checks the structure, and offers every item. */
void aabbi_bvh_validate(const aabbi_bvh_t *tree, aabbi_verify_fn *verify, aabbi_visit_fn *visit,
                        void *data);
/* Whether the tree has the item, with at least these filter bits. */
bool aabbi_bvh_has(const aabbi_bvh_t *tree, uint32_t id, aabbi_filter_bits_t filter);
/* How many nodes a search of the box visits. */
size_t aabbi_bvh_count_visits(const aabbi_bvh_t *tree, const aabb_box_t *box);

#endif
