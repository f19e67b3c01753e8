/* What every query shares: checking its arguments, and deciding which colliders it accepts. */
#ifndef AABB_QUERY_SEARCH_H
#define AABB_QUERY_SEARCH_H

#include <aabb/query.h>

#include "world/world.h"

typedef struct aabbi_search {
    const collide_world_t *world;
    uint64_t layers;
    const collide_id_t *ignore;
    size_t ignore_count;
    bool knows_layers; /* Then the column of layers, which is seldom cached, need not be read. */
} aabbi_search_t;

/* For a world and a filter that have been checked. */
aabbi_search_t aabbi_search_of(const collide_world_t *world, const collide_filter_t *filter);

/* False, and reported, if the world or the filter is bad. */
bool aabbi_begin_search(aabbi_search_t *search, const collide_world_t *world, const char *function,
                        const collide_filter_t *filter);

/* For a collider that the broad phase has offered. */
AABB_INLINE bool aabbi_search_accepts(const aabbi_search_t *search, uint32_t slot) {
    if (!search->knows_layers && !(search->world->colliders.layers[slot] & search->layers))
        return false;
    for (size_t i = 0; i < search->ignore_count; i++) {
        if (aabbi_slot_of(search->ignore[i]) == slot &&
            search->ignore[i] == search->world->colliders.ids[slot])
            return false;
    }
    return true;
}

/* Completes a cast that has only a slot for its id. */
AABB_INLINE void aabbi_name_cast(const collide_world_t *world, collide_cast_t *cast, bool blocked) {
    const uint32_t slot = aabbi_slot_of(cast->id);
    cast->id = world->colliders.ids[slot];
    cast->user = world->colliders.users[slot];
    cast->layers = world->colliders.layers[slot];
    cast->blocked = blocked;
}

#endif
