/* Searching the whole index without changing it. A walk only culls: it offers every item that could
 * matter and a few that do not, in no set order, and the caller decides exactly. */
#ifndef AABB_INDEX_WALK_H
#define AABB_INDEX_WALK_H

#include "index/index.h"

typedef struct aabbi_walk {
    const aabbi_index_t *index;
    uint64_t mask; /* The layers that are wanted. */
} aabbi_walk_t;

/* Whether the walks offer only items on the wanted layers. */
bool aabbi_walk_knows_layers(const aabbi_walk_t *walk);

/* The items that overlap the box, as aabb_overlaps() has it. False if a visit ended the walk. */
bool aabbi_walk_region(const aabbi_walk_t *walk, const aabb_box_t *box, aabbi_visit_fn *visit,
                       void *context);
/* The items that the box touches as it moves. The limit is a fraction of the delta. */
void aabbi_walk_cast(const aabbi_walk_t *walk, aabb_box_t box, aabb_vec_t delta,
                     aabbi_meet_fn *meet, void *context);
/* The items around a point. The limit is the square of a distance. */
void aabbi_walk_around(const aabbi_walk_t *walk, aabb_vec_t point, float limit, aabbi_meet_fn *meet,
                       void *context);

#endif
