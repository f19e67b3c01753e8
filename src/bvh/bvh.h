/* One bounding volume hierarchy: a tree of boxes that can be built, edited, refitted, searched and
 * joined. This header is all that other modules see. It says nothing of how a node is laid out.
 *
 * Every node always holds the boxes below it, so a tree can be searched between any two edits. It
 * only culls: no result of the library depends on its shape. */
#ifndef AABB_BVH_BVH_H
#define AABB_BVH_BVH_H

#include <math.h>

#include "base/context.h"
#include "math/volume.h"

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
enum { AABB_BVH_SPARE_ROWS = 8 };

/* All zeros, and then the first three fields, make an empty tree. */
typedef struct aabbi_bvh {
    aabbi_context_t *context;
    /* Where each item is, by id. The owner provides the rows, and may share them among trees. NULL
     * for a tree that is never edited. */
    uint32_t *leaf_indices;
    bool is_2d; /* All its boxes have the same z, and all that search it overlap that. */
    /* The owner will soon refit or rebuild it, so edits need not keep it in good shape. */
    bool is_transient;
    uint32_t item_count;

    /* The rest is the module's own. */
    uint32_t height;
    uint32_t buffer;                    /* The node that is the insert buffer, or 0. */
    uint32_t node_count, node_capacity; /* Free nodes included. */
    uint32_t first_free, free_count;
    uintptr_t *node_table;
    aabbi_buffer_t table_buffer;
} aabbi_bvh_t;

void aabbi_bvh_clear(aabbi_bvh_t *tree);
void aabbi_bvh_free(aabbi_bvh_t *tree);

/* ---- Single items. No edit takes time in proportion to the tree. ---- */

/* After this, one insertion cannot fail. */
bool aabbi_bvh_reserve(aabbi_bvh_t *tree);
void aabbi_bvh_insert(aabbi_bvh_t *tree, const aabbi_bvh_item_t *item);
/* Gives the last few items their places, which a join needs. Cannot fail. */
void aabbi_bvh_flush(aabbi_bvh_t *tree);
void aabbi_bvh_remove(aabbi_bvh_t *tree, uint32_t id);
void aabbi_bvh_rename(aabbi_bvh_t *tree, uint32_t id, uint32_t new_id);
void aabbi_bvh_set_filter(aabbi_bvh_t *tree, uint32_t id, aabbi_filter_bits_t filter);

/* Gives an item a new box. Returns whether it would now be better off in another leaf. In that
 * case the next call must be one of the two below. */
bool aabbi_bvh_move(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box);
/* After aabbi_bvh_reserve(). */
void aabbi_bvh_reinsert(aabbi_bvh_t *tree, uint32_t id);
void aabbi_bvh_keep_in_leaf(aabbi_bvh_t *tree, uint32_t id);

/* ---- The whole tree ---- */

/* What a build reads. Boxes are valid, and the float past each can be read. */
typedef struct aabbi_bvh_source {
    const aabb_box_t *boxes; /* By id, for the tree's own items too. */
    const uint32_t *new_ids; /* Items to add. NULL for 0 to new_count - 1. */
    uint32_t new_count;
    aabbi_filter_bits_t filter; /* Of every item, unless there is a function. */
    aabbi_filter_bits_t (*filter_of)(const void *data, uint32_t id);
    const void *data;
} aabbi_bvh_source_t;

/* Options for a build. */
enum {
    AABB_BUILD_FOR_SEARCHES = 1 << 0,  /* Takes longer, and makes searches from the top quicker. */
    AABB_BUILD_FOR_INSERTIONS = 1 << 1 /* Leaves a little room in each leaf. */
};

/* Makes room in the tree for a build of `item_count` items, and says how much scratch memory that
 * needs. */
bool aabbi_bvh_reserve_build(aabbi_bvh_t *tree, uint32_t item_count);
uint64_t aabbi_bvh_build_size(uint32_t item_count);
/* Builds the tree anew, of its own items and the new ones. Cannot fail. */
void aabbi_bvh_build(aabbi_bvh_t *tree, const aabbi_bvh_source_t *source, uint32_t options,
                     void *scratch);
/* Gives back most of the room that a build has left unused. */
void aabbi_bvh_trim(aabbi_bvh_t *tree);
/* Gives each item its box from a column like a source's, and fits every node. */
void aabbi_bvh_refit(aabbi_bvh_t *tree, const aabb_box_t *boxes);

/* ---- Measures, for deciding when to rebuild ---- */

/* The tree is not empty. */
aabb_box_t aabbi_bvh_bounds(const aabbi_bvh_t *tree);

typedef struct aabbi_leaf_sample {
    float typical_size; /* A half perimeter. */
    aabb_vec_t least_sides;
} aabbi_leaf_sample_t;

aabbi_leaf_sample_t aabbi_bvh_sample_leaves(const aabbi_bvh_t *tree);
/* Whether edits have made it so tall that it must be rebuilt before more insertions. */
bool aabbi_bvh_is_too_tall(const aabbi_bvh_t *tree);

/* ---- Searches ----
 *
 * A search begins, which takes it down toward the leaves and starts loading them, and is then
 * finished. Other work in between, such as beginning another search, hides the wait for memory. */

enum { AABB_CURSOR_NODES = 96 };

/* How far a search has got. It is the module's own. */
typedef struct aabbi_bvh_cursor {
    _Alignas(AABB_CACHE_LINE) uint32_t nodes[AABB_CURSOR_NODES];
    /* Those from `next` to `level_end` have this height, and the rest are their children. */
    uint32_t next, level_end, count, height;
} aabbi_bvh_cursor_t;

typedef enum aabbi_search_kind {
    AABB_SEARCH_REGION, /* The items that overlap the box, in no set order. */
    AABB_SEARCH_CAST,   /* An item's key is the time at which the box, as it moves, touches it. */
    AABB_SEARCH_NEAREST /* An item's key is the square of its distance from the box. */
} aabbi_search_kind_t;

/* The tree is not empty. */
typedef struct aabbi_bvh_search {
    const aabbi_bvh_t *tree;
    aabbi_search_kind_t kind;
    aabb_box_t box;
    float inverse_delta[AABB_AXES]; /* 0 unless it is a cast. */
    uint64_t layers;                /* Only items on these are offered. 0 offers all. */
    aabbi_bvh_cursor_t cursor;
} aabbi_bvh_search_t;

/* Gives a cast its inverse delta, and widens its box where that needs it. */
AABB_INLINE void aabbi_aim_cast(aabb_box_t *box, aabb_vec_t delta, float inverse_delta[AABB_AXES]) {
    const float least_speed = 1e-37f; /* Any slower, and the time to cross a unit would overflow. */
    /* A 2D box is met at any z, even one beyond its own. */
    if (AABB_MAX(-box->min.z, box->max.z) + fabsf(delta.z) >= AABB_LIMIT) {
        box->min.z = -4 * AABB_LIMIT;
        box->max.z = 4 * AABB_LIMIT;
        delta.z = 0;
    }
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float speed = fabsf(aabbi_on(&delta, axis));
        inverse_delta[axis] = speed < least_speed ? INFINITY : 1 / aabbi_on(&delta, axis);
        if (AABB_UNLIKELY(speed < least_speed && speed > 0)) {
            float *min = aabbi_at(&box->min, axis), *max = aabbi_at(&box->max, axis);
            *min = aabbi_next_down(*min - least_speed);
            *max = aabbi_next_up(*max + least_speed);
        }
    }
}

/* Gets a batch of ids, and may overwrite them. Returns false to end the search. */
typedef bool aabbi_visit_fn(void *data, uint32_t *ids, uint32_t count);
/* Gets an item whose key may be within the limit. Returns the limit, which it may lower. */
typedef float aabbi_meet_fn(void *data, uint32_t id, const aabb_box_t *box, float limit);

void aabbi_bvh_begin_search(aabbi_bvh_search_t *search);
/* For a region. False if a visit ended the search. */
bool aabbi_bvh_visit_all(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit, void *data);
/* For the other kinds. Low keys tend to come first. A cast's limit is at most 1. Returns the last
 * limit. */
float aabbi_bvh_meet_in_order(const aabbi_bvh_search_t *search, float limit, aabbi_meet_fn *meet,
                              void *data);

/* A search of a region that is expected to hold only a few items. */
typedef struct aabbi_gather {
    const aabb_box_t *box;
    uint64_t layers;         /* As a search has them. */
    uint64_t shared_layers;  /* Those of every item, if they all have the same. Otherwise 0. */
    aabbi_bvh_item_t *items; /* Their masks are not written. */
    uint32_t capacity;
} aabbi_gather_t;

#define AABB_TOO_MANY UINT32_MAX

/* Returns how many it found, or AABB_TOO_MANY. The tree is not empty. */
uint32_t aabbi_bvh_gather(const aabbi_bvh_t *tree, const aabbi_gather_t *request);

/* A search of a sphere or of some planes. */
typedef struct aabbi_bvh_select {
    const aabbi_volume_t *volume;
    uint64_t layers; /* As a search has them. */
    /* If `boxes` is not NULL, it has the items' true boxes by id, and their faces are no farther
     * than the margin from the tree's. */
    const aabb_box_t *boxes;
    double margin[AABB_AXES];
    aabbi_visit_fn *visit; /* It cannot end the search. */
    void *data;
} aabbi_bvh_select_t;

/* The tree is not empty. */
void aabbi_bvh_select(const aabbi_bvh_t *tree, const aabbi_bvh_select_t *request);

/* ---- Joins ---- */

enum { AABB_MAX_PAIR_BATCH = 512 };

typedef struct aabbi_pair_batch {
    _Alignas(AABB_CACHE_LINE) uint32_t sides[2][AABB_MAX_PAIR_BATCH];
    uint32_t count;
} aabbi_pair_batch_t;

/* Gets the ids of items that overlap and of which one may see the other, and may overwrite them.
 * Returns false to end the join. */
typedef bool aabbi_found_fn(void *data, aabbi_pair_batch_t *pairs);

/* Drops the pairs that would still overlap if either were moved by `depth` on any axis. */
typedef struct aabbi_persistent_cull {
    float depth[AABB_AXES];
    bool has_exempt; /* Whether any item of either tree is. */
} aabbi_persistent_cull_t;

/* No pair of an exempt item is culled. Only joins may use a tree while any item is exempt. */
void aabbi_bvh_set_exempt(const aabbi_bvh_t *tree, uint32_t id, bool is_exempt);

typedef struct aabbi_join {
    aabbi_found_fn *found; /* Runs on the context's workers, unless the join is serial. */
    void *data;
    const aabbi_persistent_cull_t *cull; /* May be NULL. */
    /* If not NULL, boxes count as overlapping if they are less than this far apart on each axis. It
     * is at least FLT_MIN. */
    const float *padding;
    /* The layers that can make a pair, or 0 if one of any two items sees the other. */
    uint64_t layers;
    bool is_serial;
    uint64_t work; /* Each join adds the nodes that it visits. */
} aabbi_join_t;

/* Both take trees that have been built or flushed since their last insertion, and return false if
 * out of memory. */

/* Finds the pairs of an item of `a`, which should be the smaller, and an item of `b`, in that
 * order. If they are one tree, each pair is found once. */
bool aabbi_bvh_join(const aabbi_bvh_t *a, const aabbi_bvh_t *b, aabbi_join_t *join);
/* Finds the pairs of a probe and an item of the tree, in that order. */
bool aabbi_bvh_probe(const aabbi_bvh_t *tree, const aabbi_bvh_item_t *probes, uint32_t count,
                     aabbi_join_t *join);

/* ---- validate.c, for tests ---- */

/* Checks the structure, and offers every item. */
void aabbi_bvh_validate(const aabbi_bvh_t *tree, aabbi_verify_fn *verify,
                        void (*visit)(void *data, const aabbi_bvh_item_t *item), void *data);
/* How many nodes a search of the box visits. */
size_t aabbi_bvh_count_visits(const aabbi_bvh_t *tree, const aabb_box_t *box);

#endif
