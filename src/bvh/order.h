/* Ordering boxes so that those in a row lie close together, and so make good nodes. */
#ifndef AABB_BVH_ORDER_H
#define AABB_BVH_ORDER_H

#include "bvh/node.h"

/* ---- str_order.c ---- */

typedef struct aabbi_point {
    float at[AABB_AXES]; /* Twice its box's centre. */
    uint32_t id;
} aabbi_point_t;

_Static_assert(sizeof(aabbi_point_t) == 4 * sizeof(float), "a point is loaded as four lanes");

/* Gets a run of ordered points, while they are still in the cache, and its place in the order. That
 * is a multiple of the node size. */
typedef void aabbi_ordered_fn(void *data, const aabbi_point_t *points, uint32_t first,
                              uint32_t count);

typedef struct aabbi_str_order {
    aabbi_point_t *sides[2]; /* The points, and room for as many. Both are overwritten. */
    const aabb_box_t *boxes; /* By id. */
    uint32_t node_size;
    aabbi_ordered_fn *ordered;
    void *data;
} aabbi_str_order_t;

void aabbi_str_order(const aabbi_str_order_t *order, uint32_t count,
                     const aabbi_workers_t *workers);

/* ---- kd_order.c ---- */

typedef struct aabbi_keyed_id {
    float key; /* Scratch space. */
    uint32_t id;
} aabbi_keyed_id_t;

typedef struct aabbi_kd_run {
    aabbi_keyed_id_t *items, *scratch;
    const aabb_box_t *boxes; /* By id. The float past each can be read. */
    uint32_t count, node_size;
} aabbi_kd_run_t;

/* Also orders the nodes that they will make, and so on up to the root. */
void aabbi_kd_order(aabbi_kd_run_t run);
void aabbi_kd_order_in_parallel(aabbi_kd_run_t run, const aabbi_workers_t *workers);

#endif
