/* What the phases of a step share.
 *
 * An edge is one collider seeing another: self << 32 | the other's rank, so edges sort into list
 * order. A fresh edge is one that the past does not vouch for: the two did not overlap at the last
 * step, or one of them has been restated. */
#ifndef AABB_WORLD_STEP_H
#define AABB_WORLD_STEP_H

#include "world/world.h"

typedef struct aabbi_step {
    collide_world_t *world;
    uint32_t part_count;
    uint32_t change_count;
    uint32_t fresh_count;
    uint32_t old_count;     /* Contacts in the touched lists, before. */
    uint32_t staged_count;  /* And after. */
    uint32_t staged_end;    /* With the gaps between parts. */
    uint32_t resized_count; /* Staged contacts that will not fit their old range. */
    uint32_t event_count;
    bool touches_all;
    aabbi_buffer_t events; /* Replaces the world's, if those are too few. */
} aabbi_step_t;

AABB_INLINE uint64_t aabbi_edge(uint32_t self, uint32_t low) { return (uint64_t)self << 32 | low; }
AABB_INLINE uint32_t aabbi_edge_self(uint64_t edge) { return (uint32_t)(edge >> 32); }

/* What to allocate beyond `size`, so that a steady scene soon stops allocating. */
AABB_INLINE uint64_t aabbi_headroom(uint64_t size) {
    /* Small counts swing widely, and cost little to pad. */
    return size / 8 + AABB_MIN(size / 2, 16384) + 1024;
}

/* ---- step_search.c ---- */

/* Leaves the fresh edges in world->edges, part by part. */
collide_status_t aabbi_find_fresh_edges(aabbi_step_t *step);

/* ---- step_watchers.c ---- */

/* Touches every list that held a collider which has changed. */
void aabbi_touch_watchers(aabbi_step_t *step);

/* ---- step_lists.c ---- */

/* Marks a list for rewriting. */
void aabbi_touch(collide_world_t *world, uint32_t slot);

/* Writes the touched lists anew, in world->staged, and where each ends in world->scratch. Each part
 * also notes its events, as edges whose low half indexes a contact: those that began over its fresh
 * edges, indexing the staged contacts, and those that ended at aabbi_ended_edges(), indexing the
 * old. */
bool aabbi_stage_lists(aabbi_step_t *step);

/* They fill the end of the part's staging space. Each is smaller than the contact that ended. */
AABB_INLINE uint64_t *aabbi_ended_edges(const collide_world_t *world, const aabbi_part_t *part) {
    collide_contact_t *staged = world->staged.data;
    void *end = staged + part->staged_first + part->old_count + part->fresh_count;
    return (uint64_t *)end - part->ended_count;
}

/* ---- step_commit.c ---- */

/* Whether the staged lists can be put among the others. If not, all must be rewritten. */
bool aabbi_staged_lists_fit(const aabbi_step_t *step);
bool aabbi_reserve_events(aabbi_step_t *step);
/* Cannot fail. */
void aabbi_commit(aabbi_step_t *step);

#endif
