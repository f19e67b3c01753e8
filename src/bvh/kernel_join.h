/* A kernel's part in a join. Nothing here branches on whether boxes overlap, so there is no branch
 * to mispredict. Finding nodes, testing them and listing the survivors are separate loops: as one
 * they make a chain too long for a CPU to overlap with the next. */
#ifndef AABB_BVH_KERNEL_JOIN_H
#define AABB_BVH_KERNEL_JOIN_H

#include "bvh/kernel_node.h"
#include "simd/list_bits.h"

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */

/* Tests of one probe against one node. */
typedef struct tests {
    aabbi_entry_address_t probes[AABB_STRIDE];
    const aabbi_node_t *nodes[AABB_STRIDE];
    uint32_t masks[AABB_STRIDE];
} tests_t;

LANES_FN lanes_t half_of(aabbi_entry_address_t probe, size_t offset, size_t half) {
    const uint32_t *halves = aabbi_value_of(probe, offset);
    return lanes_splat_bits(halves[half * AABB_FANOUT]);
}

/* The entries that see the probe, or that it sees. */
LANES_FN uint32_t entries_meeting(const aabbi_node_t *node, aabbi_entry_address_t probe,
                                  uint64_t layers) {
    uint32_t strangers = 0;
    FOR_VECTORS(entry, 0) {
        lanes_t shared = lanes_splat(0);
        AABB_UNROLL
        for (size_t half = 0; half < AABB_HALVES; half++) {
            if (!(uint32_t)(layers >> 32 * half)) continue;
            const lanes_t seen = lanes_and(lanes_load(&node->layers[half][entry]),
                                           half_of(probe, offsetof(aabbi_node_t, masks), half));
            const lanes_t seeing = lanes_and(lanes_load(&node->masks[half][entry]),
                                             half_of(probe, offsetof(aabbi_node_t, layers), half));
            shared = lanes_or(shared, lanes_or(seen, seeing));
        }
        strangers |= lanes_mask(lanes_is_zero_bits(shared)) << entry;
    }
    return ~strangers;
}

/* How far the probe reaches into each entry on an axis. Negative if they are apart. */
LANES_FN lanes_t depth_on(const aabbi_node_t *node, const probe_t *probe, int axis,
                          uint32_t entry) {
    return lanes_min(
        lanes_sub(probe->faces[axis][AABB_HIGH], faces_of(node, axis, AABB_LOW, entry)),
        lanes_sub(faces_of(node, axis, AABB_HIGH, entry), probe->faces[axis][AABB_LOW]));
}

typedef struct depths {
    lanes_t on[AABB_AXES];
} depths_t;

LANES_FN depths_t depths_of(const float *values, float sign) {
    depths_t depths;
    FOR_AXES(axis, 0, AABB_AXES) depths.on[axis] = lanes_splat(values ? sign * values[axis] : 0);
    return depths;
}

LANES_FN truths_t are_deeper(const aabbi_node_t *node, const probe_t *probe, const depths_t *depths,
                             uint32_t entry, int axis_count) {
    truths_t all = lanes_less(depths->on[AABB_X], depth_on(node, probe, AABB_X, entry));
    FOR_AXES(axis, 1, axis_count)
    all = truths_and(all, lanes_less(depths->on[axis], depth_on(node, probe, axis, entry)));
    return all;
}

/* The entries from `first` on that overlap the probe, or with `gaps`, that are closer than those.
 */
LANES_FN uint32_t entries_found(const aabbi_node_t *node, aabbi_entry_address_t probe_entry,
                                const depths_t *gaps, uint32_t first, int axis_count) {
    const probe_t probe = probe_of_entry(probe_entry);
    if (!gaps) return entries_overlapping(node, &probe, first, axis_count);
    uint32_t mask = 0;
    FOR_VECTORS(entry, first)
    mask |= lanes_mask(are_deeper(node, &probe, gaps, entry, axis_count)) << entry;
    return mask >> first << first;
}

/* The entries that overlap the probe too deeply to be new, if neither is exempt. */
LANES_FN uint32_t entries_persisting(const aabbi_node_t *node, aabbi_entry_address_t probe_entry,
                                     const depths_t *depths, bool has_exempt, int axis_count) {
    const probe_t probe = probe_of_entry(probe_entry);
    uint32_t mask = 0;
    FOR_VECTORS(entry, 0) {
        truths_t all = are_deeper(node, &probe, depths, entry, axis_count);
        if (has_exempt) {
            const lanes_t ids =
                lanes_or(lanes_load(&node->children[entry]), lanes_splat_bits(*probe_entry));
            all =
                truths_and(all, lanes_is_zero_bits(lanes_and(ids, lanes_splat_bits(AABB_EXEMPT))));
        }
        mask |= lanes_mask(all) << entry;
    }
    return mask;
}

/* Lists the numbers of the tests that have survivors, and returns how many they are. */
LANES_FN size_t list_alive(const tests_t *tests, size_t count, uint32_t *alive) {
    size_t kept = 0;
    for (uint32_t first = 0; first < count; first += LANE_COUNT) {
        const uint32_t dead = lanes_mask(lanes_is_zero_bits(lanes_load(&tests->masks[first])));
        const uint32_t own = ~dead & ((1U << AABB_MIN(count - first, (size_t)LANE_COUNT)) - 1);
        lanes_store(alive + kept, lanes_add_bits(lanes_numbers_in(own), lanes_splat_bits(first)));
        kept += lanes_count_in(own);
    }
    return kept;
}

LANES_FN void cull_tests(tests_t *tests, const uint32_t *alive, size_t count,
                         const aabbi_persistent_cull_t *cull, bool has_exempt, int axis_count) {
    const depths_t depths = depths_of(cull->depth, 1);
    for (size_t k = 0; k < count; k++) {
        const size_t i = alive[k];
        tests->masks[i] &=
            ~entries_persisting(tests->nodes[i], tests->probes[i], &depths, has_exempt, axis_count);
    }
}

/* Takes the tests' masks through the filters and the cull, and lists what is left, until there is
 * no room for more pairs. Returns how many of the tests it finished. */
LANES_FN size_t finish_tests(tests_t *tests, size_t count, const aabbi_pair_test_t *test,
                             int axis_count, aabbi_frontier_t *found) {
    uint32_t alive[AABB_STRIDE + LANE_COUNT];
    size_t alive_count = list_alive(tests, count, alive);
    const uint64_t layers = test->layers;
    for (size_t k = 0; layers && k < alive_count; k++)
        tests->masks[alive[k]] &=
            entries_meeting(tests->nodes[alive[k]], tests->probes[alive[k]], layers);
    if (test->cull) {
        if (test->cull->has_exempt) {
            cull_tests(tests, alive, alive_count, test->cull, true, axis_count);
        } else {
            cull_tests(tests, alive, alive_count, test->cull, false, axis_count);
        }
        alive_count = list_alive(tests, count, alive);
    }
    size_t pair_count = found->pair_count, number = found->test_count, k = 0;
    for (; k < alive_count && pair_count <= AABB_MAX_PAIR_BATCH - AABB_FANOUT; k++, number++) {
        const size_t i = alive[k];
        found->probes[number] = tests->probes[i];
        found->nodes[number] = tests->nodes[i];
        AABB_PREFETCH_TO(1, tests->nodes[i]->children);
        pair_count += lanes_list_bits(found->pairs + pair_count, (uint32_t)number * AABB_FANOUT,
                                      tests->masks[i]);
    }
    found->pair_count = (uint32_t)pair_count;
    found->test_count = (uint32_t)number;
    return k < alive_count ? alive[k] : count;
}

LANES_FN bool is_full(const aabbi_frontier_t *frontier) {
    return frontier->test_count >= AABB_BATCH || frontier->pair_count >= AABB_MAX_PAIR_BATCH / 2;
}

/* ---- Probes against nodes ---- */

LANES_FN void find_nodes(const aabbi_frontier_t *from, size_t first, size_t count,
                         aabbi_node_table_t table, bool opens_probes, tests_t *tests) {
    for (size_t i = 0; i < count; i++) {
        const aabbi_entry_address_t pair[2] = {aabbi_entry_of(from, from->pairs[first + i]),
                                               aabbi_probe_of(from, from->pairs[first + i])};
        tests->nodes[i] = aabbi_table_node(table, *pair[opens_probes]);
        tests->probes[i] = pair[!opens_probes];
    }
}

LANES_FN uint32_t open_on_axes(const aabbi_frontier_t *from, size_t next,
                               const aabbi_pair_test_t *test, int axis_count,
                               aabbi_frontier_t *found) {
    tests_t tests;
    for (found->pair_count = found->test_count = 0; next < from->pair_count && !is_full(found);) {
        const size_t count = AABB_MIN(from->pair_count - next, AABB_STRIDE);
        if (test->opens_probes) {
            find_nodes(from, next, count, test->table, true, &tests);
        } else {
            find_nodes(from, next, count, test->table, false, &tests);
        }
        for (size_t i = 0; test->is_cold && i < count; i++)
            aabbi_prefetch_faces(tests.nodes[i], axis_count == 2);
        if (test->padding) {
            const depths_t gaps = depths_of(test->padding, -1);
            for (size_t i = 0; i < count; i++)
                tests.masks[i] =
                    entries_found(tests.nodes[i], tests.probes[i], &gaps, 0, axis_count);
        } else {
            for (size_t i = 0; i < count; i++)
                tests.masks[i] =
                    entries_found(tests.nodes[i], tests.probes[i], NULL, 0, axis_count);
        }
        next += finish_tests(&tests, count, test, axis_count, found);
    }
    return (uint32_t)next;
}

static LANES_TARGET uint32_t open_pairs(const aabbi_frontier_t *from, uint32_t first,
                                        const aabbi_pair_test_t *test, aabbi_frontier_t *found) {
    return test->is_2d ? open_on_axes(from, first, test, 2, found)
                       : open_on_axes(from, first, test, AABB_AXES, found);
}

/* ---- The entries of a node against each other ---- */

LANES_FN void test_own_entries(const aabbi_node_t *restrict node, const depths_t *gaps,
                               int axis_count, uint32_t *restrict masks) {
    AABB_UNROLL
    for (uint32_t entry = 0; entry < AABB_FANOUT; entry++)
        masks[entry] = entries_found(node, &node->children[entry], gaps, entry + 1, axis_count);
}

LANES_FN uint32_t pair_up_on_axes(const uint32_t *nodes, uint32_t count,
                                  const aabbi_pair_test_t *test, int axis_count,
                                  aabbi_frontier_t *found) {
    enum { NODES_AHEAD = 8, NODE_PAIRS = AABB_FANOUT * (AABB_FANOUT - 1) / 2 };
    const depths_t gaps = depths_of(test->padding, -1);
    tests_t tests;
    uint32_t taken = 0;
    for (found->pair_count = found->test_count = 0; taken < count && !is_full(found);) {
        /* As many nodes as cannot overfill the frontier. */
        const uint32_t room = (AABB_MAX_PAIR_BATCH - AABB_FANOUT - found->pair_count) / NODE_PAIRS;
        const uint32_t end = AABB_MIN(taken + AABB_MIN(room, AABB_STRIDE / AABB_FANOUT), count);
        size_t filled = 0;
        for (; taken < end; taken++, filled += AABB_FANOUT) {
            const aabbi_node_t *ahead =
                aabbi_table_node(test->table, nodes[AABB_MIN(taken + NODES_AHEAD, count - 1)]);
            aabbi_prefetch_faces(ahead, axis_count == 2);
            AABB_PREFETCH(ahead->children);
            const aabbi_node_t *node = aabbi_table_node(test->table, nodes[taken]);
            for (size_t entry = 0; entry < AABB_FANOUT; entry++) {
                tests.nodes[filled + entry] = node;
                tests.probes[filled + entry] = &node->children[entry];
            }
            if (test->padding) {
                test_own_entries(node, &gaps, axis_count, tests.masks + filled);
            } else {
                test_own_entries(node, NULL, axis_count, tests.masks + filled);
            }
        }
        const size_t finished = finish_tests(&tests, filled, test, axis_count, found);
        AABB_ASSERT(finished == filled);
        (void)finished;
    }
    return taken;
}

static LANES_TARGET uint32_t pair_up(const uint32_t *nodes, uint32_t count,
                                     const aabbi_pair_test_t *test, aabbi_frontier_t *found) {
    return test->is_2d ? pair_up_on_axes(nodes, count, test, 2, found)
                       : pair_up_on_axes(nodes, count, test, AABB_AXES, found);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
