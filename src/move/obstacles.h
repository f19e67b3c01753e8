/* The colliders that a mover can meet. A move looks at them several times, so the few in reach of a
 * short one are fetched from the broad phase once. A long move, or a crowd, searches it each time.
 */
#ifndef AABB_MOVE_OBSTACLES_H
#define AABB_MOVE_OBSTACLES_H

#include <aabb/move.h>

#include "move/body.h"
#include "query/search.h"

/* Beyond this, a search along the path is cheaper than a look at each. */
enum { AABB_MAX_NEARBY = 48 };

/* Who moves, and what it meets. */
typedef struct aabbi_rules {
    const collide_mover_t *mover;
    uint32_t self;
    uint64_t crossed;      /* Layers. */
    uint32_t platform;     /* A slot to leave out, or AABB_NO_SLOT. */
    uint64_t rider_layers; /* Dynamic colliders on these are left out. */
} aabbi_rules_t;

typedef struct aabbi_obstacle_cache {
    aabbi_search_t search;
    aabbi_rules_t rules;
    bool is_2d;
    bool has_nearby;
    aabb_box_t reach;
    uint32_t nearby_count;
    aabbi_obstacle_t nearby[AABB_MAX_NEARBY];
    aabbi_ignore_list_t ignore;
} aabbi_obstacle_cache_t;

/* Gets an obstacle. Returns the time up to which more are wanted. */
typedef double aabbi_obstacle_fn(void *context, const aabbi_obstacle_t *obstacle);

/* `reach` is a guess at where the mover will look. */
void aabbi_cache_obstacles(aabbi_obstacle_cache_t *cache, const collide_world_t *world,
                           const aabbi_rules_t *rules, const aabbi_faces_t *reach);

/* Offers, in no set order, at least every obstacle that the faces touch as they move. */
void aabbi_visit_obstacles(const aabbi_obstacle_cache_t *cache, const aabbi_faces_t *faces,
                           const double delta[AABB_AXES], aabbi_obstacle_fn *visit, void *context);

aabbi_role_t aabbi_role_of(const collide_mover_t *mover, uint64_t layers);

AABB_INLINE bool aabbi_can_ride(const collide_world_t *world, uint32_t slot,
                                uint64_t rider_layers) {
    return world->colliders.layers[slot] & rider_layers &&
           world->colliders.flags[slot] & COLLIDE_DYNAMIC;
}

/* The bounds of the faces over a move, and `margin` more on every side. */
aabbi_faces_t aabbi_swept_faces(const aabbi_faces_t *faces, const double delta[AABB_AXES],
                                double margin);
/* A box that overlaps all that the faces touch. */
aabb_box_t aabbi_box_around(const aabbi_faces_t *faces);

#endif
