/* A kernel's part in a join. Nothing here branches on whether boxes overlap: survivors are appended
 * through a table, so there is no branch to mispredict. */
#ifndef AABB_BVH_KERNEL_JOIN_H
#define AABB_BVH_KERNEL_JOIN_H

#include "bvh/kernel.h"

/* Finding a node, testing it and appending the survivors are three loops over this many. As one
 * loop they make a chain too long for a CPU to overlap with the next. */
enum { STRIDE = 32 };

LANES_FN void find_nodes(aabbi_side_t targets, uint32_t count, bool is_cold, uint32_t *firsts) {
    for (size_t i = 0; i < count; i++) {
        firsts[i] = aabbi_target(&targets.entries[targets.at[i]]) * AABB_FANOUT;
        if (is_cold) aabbi_prefetch_node(&targets.entries[firsts[i]]);
    }
}

LANES_FN void test_nodes(aabbi_side_t probes, const aabbi_entry_t *entries, const uint32_t *firsts,
                         uint32_t count, bool filters, uint32_t *masks) {
    for (size_t i = 0; i < count; i++)
        masks[i] =
            node_meets(&entries[firsts[i]], probe_of(&probes.entries[probes.at[i]]), 0, filters);
}

static LANES_TARGET uint32_t open_targets(aabbi_side_t probes, aabbi_side_t targets, uint32_t count,
                                          uint32_t hints, aabbi_pair_batch_t *found) {
    uint32_t taken = 0;
    size_t found_count = 0;
    while (taken < count && found_count < AABB_BATCH) {
        const uint32_t stride = AABB_MIN(count - taken, STRIDE);
        uint32_t firsts[STRIDE], masks[STRIDE];
        if (hints & AABB_COLD_NODES) {
            find_nodes(targets, stride, true, firsts);
        } else {
            find_nodes(targets, stride, false, firsts);
        }
        if (hints & AABB_IGNORES_FILTERS) {
            test_nodes(probes, targets.entries, firsts, stride, false, masks);
        } else {
            test_nodes(probes, targets.entries, firsts, stride, true, masks);
        }
        for (size_t i = 0; i < stride; i++)
            found_count +=
                append_pairs(found->sides[0] + found_count, found->sides[1] + found_count,
                             probes.at[i], firsts[i], masks[i]);
        probes.at += stride;
        targets.at += stride;
        taken += stride;
    }
    found->count = (uint32_t)found_count;
    return taken;
}

LANES_FN uint32_t pair_up_nodes(aabbi_side_t targets, uint32_t count, bool filters,
                                aabbi_pair_batch_t *found) {
    enum { NODES_AHEAD = 8 };
    uint32_t taken = 0;
    size_t found_count = 0;
    for (; taken < count && found_count < AABB_BATCH; taken++) {
        const uint32_t first = aabbi_target(&targets.entries[targets.at[taken]]) * AABB_FANOUT;
        const uint32_t ahead = targets.at[AABB_MIN(taken + NODES_AHEAD, count - 1)];
        const aabbi_entry_t *node = &targets.entries[first];
        aabbi_prefetch_node(
            &targets.entries[(size_t)aabbi_target(&targets.entries[ahead]) * AABB_FANOUT]);
        uint32_t masks[AABB_FANOUT - 1];
        AABB_UNROLL
        for (int child = 0; child < AABB_FANOUT - 1; child++)
            masks[child] = node_meets(node, probe_of(&node[child]), child + 1, filters);
        AABB_UNROLL
        for (uint32_t child = 0; child < AABB_FANOUT - 1; child++)
            found_count +=
                append_pairs(found->sides[0] + found_count, found->sides[1] + found_count,
                             first + child, first, masks[child]);
    }
    found->count = (uint32_t)found_count;
    return taken;
}

static LANES_TARGET uint32_t pair_up(aabbi_side_t targets, uint32_t count, uint32_t hints,
                                     aabbi_pair_batch_t *found) {
    return hints & AABB_IGNORES_FILTERS ? pair_up_nodes(targets, count, false, found)
                                        : pair_up_nodes(targets, count, true, found);
}

#endif
