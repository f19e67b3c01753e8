/* The first collider that a ray or a box meets, for the calls that want no more. */
#ifndef AABB_QUERY_FIRST_HIT_H
#define AABB_QUERY_FIRST_HIT_H

#include "query/search.h"

typedef struct aabbi_cast {
    const aabbi_search_t *search;
    aabb_box_t box; /* A ray's is a point. */
    aabb_vec_t delta;
    bool is_ray;
    size_t query; /* For the refiner. */
} aabbi_cast_t;

/* Until a result has been named, it has a reference for its id, and the feature that was met in
 * `blocked`. That is AABB_MISS for none. */
AABB_INLINE collide_cast_t aabbi_try_cast(const aabbi_cast_t *cast, uint32_t slot,
                                          const aabb_box_t *box) {
    collide_cast_t found = {.id = aabbi_ref_of_slot(slot)};
    aabbi_prefetch_name(cast->search->world, slot);
    found.blocked = cast->is_ray ? aabbi_cast_ray(box, cast->box.min, cast->delta, &found.hit)
                                 : aabbi_cast_box(&cast->box, cast->delta, box, &found.hit);
    if (found.blocked != AABB_MISS && !aabbi_search_accepts(cast->search, slot))
        found.blocked = AABB_MISS;
    return found;
}

AABB_INLINE collide_cast_t aabbi_try_cast_at_cell(const aabbi_cast_t *cast,
                                                  const aabbi_cell_t *cell) {
    collide_cast_t found = {.id = cell->ref};
    found.blocked =
        cell->tile->is_sloped ? aabbi_cast_at_slope(&cast->box, cast->delta, cast->is_ray,
                                                    &cell->box, &cell->slope, &found.hit)
        : cast->is_ray        ? aabbi_cast_ray(&cell->box, cast->box.min, cast->delta, &found.hit)
                              : aabbi_cast_box(&cast->box, cast->delta, &cell->box, &found.hit);
    if (found.blocked != AABB_MISS && aabbi_ignores_cell(cast->search->ignore, cell))
        found.blocked = AABB_MISS;
    return found;
}

AABB_INLINE bool aabbi_is_sooner(const collide_cast_t *a, const collide_cast_t *b) {
    if (a->hit.fraction != b->hit.fraction) return a->hit.fraction < b->hit.fraction;
    return a->blocked != b->blocked ? a->blocked < b->blocked : a->id < b->id;
}

typedef struct aabbi_first_hit {
    aabbi_cast_t cast;
    collide_cast_t first; /* Starts as zeros. */
} aabbi_first_hit_t;

_Static_assert(AABB_MISS == 0, "zeros are a miss");

/* Their data is an aabbi_first_hit_t. */
aabbi_meet_fn aabbi_keep_first_hit;
aabbi_meet_cell_fn aabbi_keep_first_cell;

/* After the colliders have been searched. */
AABB_INLINE void aabbi_search_cells(aabbi_first_hit_t *hit, uint64_t layers) {
    const aabbi_grids_t *grids = &hit->cast.search->world->grids;
    if (!aabbi_has_cells_on(grids, layers)) return;
    aabbi_grids_cast(grids, layers, &hit->cast.box, hit->cast.delta,
                     hit->first.blocked == AABB_MISS ? 1 : hit->first.hit.fraction,
                     aabbi_keep_first_cell, hit);
}

#endif
