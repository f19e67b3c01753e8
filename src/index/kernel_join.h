/* A kernel's part in a join. Nothing here branches on whether boxes overlap: survivors are appended
 * through a table, so there is no branch to mispredict. */
#ifndef AABB_INDEX_KERNEL_JOIN_H
#define AABB_INDEX_KERNEL_JOIN_H

#include "index/kernel.h"

static LANES_TARGET uint32_t open_targets(aabb_side_t probes, aabb_side_t targets, uint32_t count,
                                          aabb_frontier_t *found) {
    uint32_t taken = 0, found_count = 0;
    for (; taken < count && found_count < AABB_BATCH; taken++) {
        const uint32_t probe = probes.at[taken];
        const uint32_t first = aabb_target(&targets.entries[targets.at[taken]]) * AABB_FANOUT;
        const uint32_t mask = node_meets(&targets.entries[first], probe_of(&probes.entries[probe]), 0);
        found_count += append_pairs(found->sides[0] + found_count, found->sides[1] + found_count,
                                    probe, first, mask);
    }
    found->count = found_count;
    return taken;
}

static LANES_TARGET uint32_t pair_up(aabb_side_t targets, uint32_t count, aabb_frontier_t *found) {
    uint32_t taken = 0, found_count = 0;
    for (; taken < count && found_count < AABB_BATCH; taken++) {
        const uint32_t first = aabb_target(&targets.entries[targets.at[taken]]) * AABB_FANOUT;
        const aabb_entry_t *node = &targets.entries[first];
        AABB_UNROLL for (int lane = 0; lane < AABB_FANOUT - 1; lane++) {
            const uint32_t mask = node_meets(node, probe_of(&node[lane]), lane + 1);
            found_count += append_pairs(found->sides[0] + found_count, found->sides[1] + found_count,
                                        first + (uint32_t)lane, first, mask);
        }
    }
    found->count = found_count;
    return taken;
}

#endif
