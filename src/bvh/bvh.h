/* One bounding volume hierarchy: a tree of boxes that can be built, edited, refitted, and searched
 * with one box or many. This header is all that other modules see. It says nothing of how a node is
 * laid out.
 *
 * Every node always encloses the boxes below it, so a tree can be searched between any two edits.
 * It only culls: no result of the library depends on its shape. */
#ifndef AABB_BVH_BVH_H
#define AABB_BVH_BVH_H

#include "math/box_set.h"
#include "math/volume.h"

typedef struct aabbi_bvh_item {
    aabb_box_t box;
    uint32_t id; /* Below AABB_MAX_SLOTS. */
    aabbi_filter_bits_t filter;
} aabbi_bvh_item_t;

/* The `leaf_indices` array needs this many elements past the highest id, because a move reads ahead
 * in it to prefetch. */
enum { AABB_BVH_SPARE_ROWS = 8 };

/* To make an empty tree, zero this struct and then set its first three fields. */
typedef struct aabbi_bvh {
    aabbi_context_t *context;
    /* By item id, the leaf entry that holds the item. The tree's owner allocates this array, and
     * may share it among trees. NULL for a tree that is never edited. */
    uint32_t *leaf_indices;
    /* All boxes have the same z range and every search overlaps it, so z need not be tested. */
    bool is_2d;
    uint32_t item_count;

    /* The remaining fields are private to src/bvh. */
    uint32_t height;
    uint32_t node_count, node_capacity; /* Free nodes included. */
    uint32_t first_free, free_count;
    uintptr_t *node_table;
    aabbi_buffer_t table_buffer;
} aabbi_bvh_t;

void aabbi_bvh_clear(aabbi_bvh_t *tree);
void aabbi_bvh_free(aabbi_bvh_t *tree);

/* ---- Single items. No edit takes time in proportion to the tree. ---- */

/* Allocates enough nodes that the next insertion cannot fail. False if out of memory. */
bool aabbi_bvh_reserve(aabbi_bvh_t *tree);
void aabbi_bvh_insert(aabbi_bvh_t *tree, const aabbi_bvh_item_t *item);
void aabbi_bvh_remove(aabbi_bvh_t *tree, uint32_t id);

/* Gives an item a new box. If that would stretch its leaf too far, the item is removed and inserted
 * again, provided that there is memory for it. */
void aabbi_bvh_move(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box);

/* ---- The whole tree ---- */

typedef struct aabbi_bvh_source {
    aabbi_box_set_t set;
    aabbi_filter_bits_t filter;     /* Shared by every item, if `layers` is NULL. */
    const uint64_t *layers, *masks; /* By id, or NULL. */
    bool is_repeated; /* Set if the tree is rebuilt often, so scratch memory is worth keeping. */
} aabbi_bvh_source_t;

/* Replaces the tree's items. False, with nothing changed, if out of memory. */
bool aabbi_bvh_build(aabbi_bvh_t *tree, const aabbi_bvh_source_t *source);
/* Writes the id of each item. */
void aabbi_bvh_list(const aabbi_bvh_t *tree, uint32_t *ids);
/* Gives each item the box `boxes[id]`, and recomputes the bounds of every node. The float past each
 * box must be readable. */
void aabbi_bvh_refit(aabbi_bvh_t *tree, const aabb_box_t *boxes);
/* The bounds of all the items. The tree must not be empty. */
aabb_box_t aabbi_bvh_bounds(const aabbi_bvh_t *tree);
/* Whether edits have made it so tall that it must be rebuilt before more insertions. */
bool aabbi_bvh_is_too_tall(const aabbi_bvh_t *tree);

/* ---- Searches. The tree must not be empty. ----
 *
 * Each reports only items that are on one of `layers`, or all items if `layers` is 0. */

/* A search for the items that overlap a box. It is split into begin and finish so that the caller
 * can do other work while a large tree's leaves are prefetched. The caller sets the first three
 * fields. */
typedef struct aabbi_bvh_search {
    const aabbi_bvh_t *tree;
    const aabb_box_t *box;
    uint64_t layers;
    uint32_t height, count, levels[2][80];
} aabbi_bvh_search_t;

void aabbi_bvh_begin_overlap(aabbi_bvh_search_t *search);
/* Passes the ids of the overlapping items to `visit`, in no set order. False if `visit` ended the
 * search. */
bool aabbi_bvh_finish_overlap(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit, void *data);
/* Begins and finishes an overlap search in one call. */
bool aabbi_bvh_overlap(const aabbi_bvh_t *tree, const aabb_box_t *box, uint64_t layers,
                       aabbi_visit_fn *visit, void *data);

/* Calls `meet` for each item whose key may be within `limit`, roughly lowest first. The key is a
 * cast's time of impact (`limit` is then at most 1), or the squared distance from a point. `meet`
 * may lower the limit, and the final limit is returned. */
float aabbi_bvh_meet_in_order(const aabbi_bvh_t *tree, const aabbi_aim_t *aim, uint64_t layers,
                              float limit, aabbi_meet_fn *meet, void *data);

/* A search of a region that is expected to hold only a few items. */
typedef struct aabbi_gather {
    const aabb_box_t *box;
    uint64_t layers;
    uint64_t shared_layers;  /* The layers of every item if all have the same, or else 0. */
    aabbi_bvh_item_t *items; /* Receives the items found, except for their `filter.mask`. */
    uint32_t capacity;
    /* One of the tree's items that is probably in the region, or AABB_NO_ITEM. It changes only the
     * speed, and the order of the results. */
    uint32_t near_id;
} aabbi_gather_t;

#define AABB_NO_ITEM UINT32_MAX
#define AABB_TOO_MANY UINT32_MAX

/* Returns how many it found, or AABB_TOO_MANY. */
uint32_t aabbi_bvh_gather(const aabbi_bvh_t *tree, const aabbi_gather_t *request);
/* In a large tree, prefetches the leaf that holds the item `id`, and the index of the leaf that
 * holds `later_id`, for a later call. Harmless if the tree lacks either item. */
void aabbi_bvh_prefetch_leaf(const aabbi_bvh_t *tree, uint32_t id, uint32_t later_id);

/* A search for the items that meet a volume: a sphere, or the space within some planes. */
typedef struct aabbi_bvh_select {
    const aabbi_volume_t *volume;
    uint64_t layers;
    /* For a tree whose boxes are out of date: the items' current boxes by id, or else NULL. Each
     * face is within `margin` of the tree's copy. */
    const aabb_box_t *boxes;
    double margin[AABB_AXES];
    aabbi_visit_fn *visit; /* Its return value is ignored: it cannot end the search. */
    void *data;
} aabbi_bvh_select_t;

void aabbi_bvh_select(const aabbi_bvh_t *tree, const aabbi_bvh_select_t *request);

enum { AABB_PROBES_AT_ONCE = 64 };

/* Outputs the pair (ids[i], item) for each item that boxes[i] overlaps. `count` is at most
 * AABB_PROBES_AT_ONCE. The caller has already widened the boxes by `output->join->padding`. */
void aabbi_bvh_probe(const aabbi_bvh_t *tree, const aabb_box_t *boxes, const uint32_t *ids,
                     uint32_t count, aabbi_pair_output_t *output);

/* ---- validate.c, for tests ---- */

/* Checks the tree's structure, and calls `visit` for every item. */
void aabbi_bvh_validate(const aabbi_bvh_t *tree, aabbi_verify_fn *verify,
                        void (*visit)(void *data, const aabbi_bvh_item_t *item), void *data);
/* How many nodes a search of the box visits. */
size_t aabbi_bvh_count_visits(const aabbi_bvh_t *tree, const aabb_box_t *box);

#endif
