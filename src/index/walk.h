/* Searching the whole index without changing it. A walk only culls: it offers every item that could
 * matter and a few that do not, in no set order, and the caller decides exactly. */
#ifndef AABB_INDEX_WALK_H
#define AABB_INDEX_WALK_H

#include "index/index.h"

typedef struct aabb_walk {
    const aabb_index_t *index;
    uint64_t mask; /* The layers that are wanted. */
} aabb_walk_t;

/* Whether the walks offer only items on the wanted layers. */
bool aabb_walk_knows_layers(const aabb_walk_t *walk);

/* The items that overlap the box, as aabb_overlaps() has it. False if a visit ended the walk. */
bool aabb_walk_region(const aabb_walk_t *walk, const aabb_box_t *box, aabb_visit_fn *visit,
                      void *context);
/* The items that the box touches as it moves. The limit is a fraction of the delta. */
void aabb_walk_cast(const aabb_walk_t *walk, aabb_box_t box, aabb_vec_t delta, aabb_meet_fn *meet,
                    void *context);
/* The items around a point. The limit is the square of a distance. */
void aabb_walk_around(const aabb_walk_t *walk, aabb_vec_t point, float limit, aabb_meet_fn *meet,
                      void *context);

#endif
