/* From overlapping pairs to fresh edges. Pairs that overlapped at the last step are dropped at
 * once, since the lists have them already; so only the few that are new ever need sorting. */
#include "world/step_search.h"

/* Copies the pairs that the past does not vouch for. */
AABB_INLINE uint32_t find_unknown_pairs(const collide_world_t *world, const aabbi_frontier_t *pairs,
                                        bool any_restated, uint64_t *unknown) {
    const uint8_t *marks = world->marks;
    const uint32_t *firsts = pairs->sides[0], *seconds = pairs->sides[1];
    const size_t count = pairs->count;
    const aabb_box_t *pasts[AABB_BATCH + AABB_BATCH_SLACK][2];
    for (size_t i = 0; i < count; i++) {
        aabbi_prefetch_box(pasts[i][0] = aabbi_past_box(world, firsts[i]));
        aabbi_prefetch_box(pasts[i][1] = aabbi_past_box(world, seconds[i]));
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = firsts[i], b = seconds[i];
        const aabb_box_t *first = pasts[i][0], *second = pasts[i][1];
        const lanes_t overlapped =
            lanes_and(lanes_less(lanes_load(&first->min), lanes_load(&second->max)),
                      lanes_less(lanes_load(&second->min), lanes_load(&first->max)));
        const uint32_t restated = any_restated ? (marks[a] | marks[b]) & AABB_RESTATED : 0;
        unknown[kept] = aabbi_edge(a, b);
        kept += ((~lanes_mask(overlapped) & AABB_XYZ) | restated) != 0;
    }
    return (uint32_t)kept;
}

/* False once there are too many. */
static bool add_edges(const aabbi_edge_maker_t *maker, const uint64_t *edges, uint32_t count) {
    const collide_world_t *world = maker->world;
    const uint64_t first = atomic_fetch_add_explicit(maker->count, count, memory_order_relaxed);
    if (first + count <= world->staged.size / sizeof *edges)
        memcpy((uint64_t *)world->staged.data + first, edges, count * sizeof *edges);
    return first + count <= world->host.max_contacts;
}

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */
static uint32_t filtered_edges(const collide_world_t *world, const uint64_t *pairs,
                               uint32_t pair_count, uint64_t *edges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pair_count; i++) {
        const uint32_t a = aabbi_edge_self(pairs[i]), b = (uint32_t)pairs[i];
        if ((world->flags[a] | world->flags[b]) & COLLIDE_SKIP_FIRST_STEP) continue;
        edges[count] = aabbi_edge(a, aabbi_rank(world, b));
        count += aabbi_sees(world, a, b);
        edges[count] = aabbi_edge(b, aabbi_rank(world, a));
        count += aabbi_sees(world, b, a);
    }
    return count;
}

/* The same, where the groups say who sees whom. That spares six cache misses a pair. */
static uint32_t plain_edges(const aabbi_edge_maker_t *maker, const uint64_t *pairs,
                            uint32_t pair_count, uint64_t *edges) {
    const uint32_t sees[2] = {maker->sees[0], maker->sees[1]};
    const uint32_t ranks[2] = {maker->ranks[0], maker->ranks[1]};
    uint32_t count = 0;
    for (uint32_t i = 0; i < pair_count; i++) {
        edges[count] = pairs[i] | ranks[1];
        count += sees[0];
        edges[count] = pairs[i] << 32 | pairs[i] >> 32 | ranks[0];
        count += sees[1];
    }
    return count;
}

/* NOLINTEND(clang-analyzer-core.*) */

bool aabbi_make_edges(void *context, aabbi_frontier_t *pairs) {
    const aabbi_edge_maker_t *maker = context;
    const collide_world_t *world = maker->world;
    uint64_t unknown[AABB_BATCH + AABB_BATCH_SLACK], edges[2 * (AABB_BATCH + AABB_BATCH_SLACK)];
    const uint32_t pair_count = world->restated_count
                                    ? find_unknown_pairs(world, pairs, true, unknown)
                                    : find_unknown_pairs(world, pairs, false, unknown);
    const uint32_t count = maker->is_plain ? plain_edges(maker, unknown, pair_count, edges)
                                           : filtered_edges(world, unknown, pair_count, edges);
    return !count || add_edges(maker, edges, count);
}
