/* Ordering a batch of rays so that those in a row pass close together, and meet the same nodes
 * while those are cached. */
#ifndef AABB_QUERY_RAY_ORDER_H
#define AABB_QUERY_RAY_ORDER_H

#include "math/input.h"

enum { AABB_MAX_ORDERED_RAYS = 4096 };

/* Lists each number below `count` once. The rays need not be valid. */
void aabbi_order_rays(const aabbi_box_form_t *form, const aabb_vec_t *origins,
                      const aabb_vec_t *deltas, uint32_t count, uint16_t *order);

#endif
