/* What the parts of a step that search the index share. */
#ifndef AABB_WORLD_STEP_SEARCH_H
#define AABB_WORLD_STEP_SEARCH_H

#include <stdatomic.h>

#include "index/join.h"
#include "world/step.h"

/* Turns the pairs of a join into fresh edges, in world->staged. */
typedef struct aabbi_edge_maker {
    const collide_world_t *world;
    /* Edges are counted on past the end of their buffer, so that one more try will do. */
    atomic_ullong *count;
    /* If it is plain, then on each side either all see all of the other, or none sees any. */
    bool is_plain, sees[2];
    uint32_t ranks[2];
} aabbi_edge_maker_t;

/* An aabbi_found_fn for an edge maker. False once there are too many edges. */
bool aabbi_make_edges(void *context, aabbi_frontier_t *pairs);

/* Makes the slot's probe against a group, if it needs one. */
typedef bool aabbi_make_probe_fn(const collide_world_t *world, uint32_t slot, uint32_t group,
                                 aabbi_entry_t *probe);

AABB_INLINE void aabbi_probe_group(const collide_world_t *world, aabbi_join_t *join,
                                   aabbi_bit_cursor_t slots, uint32_t group,
                                   aabbi_make_probe_fn *make_probe) {
    enum { PROBE_BATCH = 128 }; /* Small enough for the stack, and enough to keep the kernel fed. */
    const aabbi_tree_t *tree = &world->index.groups[group].tree;
    aabbi_entry_t probes[PROBE_BATCH];
    for (bool more = tree->item_count; more && !join->ended;) {
        uint32_t count = 0, slot;
        while (count < PROBE_BATCH && (more = aabbi_bits_next(&slots, &slot)))
            count += make_probe(world, slot, group, &probes[count]);
        aabbi_join_probes(join, probes, count, tree);
    }
}

#endif
