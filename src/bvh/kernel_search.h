/* A kernel's part in a search of one tree.
 *
 * Most searches are small, and meet a few nodes on each level. They go breadth first through one
 * queue, with few branches that depend on a box, and with their cache misses overlapping. One that
 * outgrows the queue, or a long cast, goes on depth first from where it has got to. */
#ifndef AABB_BVH_KERNEL_SEARCH_H
#define AABB_BVH_KERNEL_SEARCH_H

#include "bvh/kernel_keys.h"
#include "simd/list_bits.h"

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */

/* A cast opens this many nodes of a level at once. With more it is long, and gains by taking the
 * nearest first, since a hit there rules out the rest. */
enum { MAX_UNORDERED_LEAVES = 12, MAX_LEAF_PARENTS = 6, MAX_BRANCHES = 3 };

/* ---- Beginning ---- */

LANES_FN void begin_on_axes(aabbi_bvh_search_t *search, bool is_cast, int axis_count) {
    enum { MAX_QUEUED = AABB_CURSOR_NODES - AABB_FANOUT };
    const ordered_probe_t probe =
        is_cast ? ordered_probe_of(search) : (ordered_probe_t){.box = probe_of_box(&search->box)};
    const aabbi_node_table_t table = search->tree->node_table;
    const uint64_t layers = search->layers;
    aabbi_bvh_cursor_t *cursor = &search->cursor;
    size_t next = 0, level_end = 1, count = 1, height = cursor->height;
    do {
        const aabbi_node_t *node = aabbi_table_node(table, cursor->nodes[next++]);
        float keys[AABB_FANOUT];
        const uint32_t mask = is_cast ? find_keys(node, &probe, layers, true, axis_count, 1, keys)
                                      : entries_in_region(node, &probe.box, layers, axis_count);
        count += list_values(cursor->nodes + count, node->children, mask);
        if (next == level_end) {
            height--;
            level_end = count;
            if (is_cast && count - next > (height == 2 ? MAX_LEAF_PARENTS : MAX_BRANCHES)) break;
        }
    } while (height > 1 && next < count && count <= MAX_QUEUED);
    /* Those of a small tree are cached. */
    const size_t end = search->tree->node_count > AABB_CACHED_NODES
                           ? AABB_MIN(count, next + MAX_UNORDERED_LEAVES)
                           : 0;
    for (size_t i = next; i < end; i++) {
        const aabbi_node_t *node = aabbi_table_node(table, cursor->nodes[i]);
        aabbi_prefetch_faces(node, axis_count == 2);
        AABB_PREFETCH(node->children);
    }
    cursor->next = (uint32_t)next;
    cursor->level_end = (uint32_t)level_end;
    cursor->count = (uint32_t)count;
    cursor->height = (uint32_t)height;
}

static LANES_TARGET void begin_search(aabbi_bvh_search_t *search) {
    const aabbi_bvh_t *tree = search->tree;
    aabbi_bvh_cursor_t *cursor = &search->cursor;
    cursor->nodes[0] = aabbi_child_at(tree, AABB_ROOT);
    cursor->next = 0;
    cursor->level_end = cursor->count = 1;
    cursor->height = tree->height;
    /* A search for the nearest has no useful limit until it has found something. */
    if (search->kind == AABB_SEARCH_NEAREST || tree->height == 1) return;
    if (search->kind == AABB_SEARCH_CAST) {
        tree->is_2d ? begin_on_axes(search, true, 2) : begin_on_axes(search, true, AABB_AXES);
    } else {
        tree->is_2d ? begin_on_axes(search, false, 2) : begin_on_axes(search, false, AABB_AXES);
    }
}

/* ---- Regions ---- */

/* A level's nodes are opened together, so that their cache misses overlap. */
enum { LEVEL_BATCH = 48 };

typedef struct visitor {
    const aabbi_bvh_search_t *search;
    aabbi_visit_fn *visit;
    void *data;
} visitor_t;

/* Opens nodes until there is a batch of children. Returns how many it opened. */
LANES_FN uint32_t open_nodes(const aabbi_bvh_search_t *search, const uint32_t *nodes,
                             uint32_t count, int axis_count, uint32_t *children,
                             uint32_t *child_count) {
    const probe_t probe = probe_of_box(&search->box);
    const aabbi_node_table_t table = search->tree->node_table;
    const uint64_t layers = search->layers;
    size_t next = 0, found = 0;
    for (; next < count && found < LEVEL_BATCH; next++) {
        const aabbi_node_t *node = aabbi_table_node(table, nodes[next]);
        found += list_values(children + found, node->children,
                             entries_in_region(node, &probe, layers, axis_count));
    }
    *child_count = (uint32_t)found;
    return (uint32_t)next;
}

static LANES_TARGET bool visit_level(const visitor_t *visitor, const uint32_t *nodes,
                                     uint32_t count, uint32_t height) {
    const aabbi_bvh_search_t *search = visitor->search;
    uint32_t children[LEVEL_BATCH + AABB_FANOUT], child_count;
    for (uint32_t done = 0; done < count;) {
        done +=
            search->tree->is_2d
                ? open_nodes(search, nodes + done, count - done, 2, children, &child_count)
                : open_nodes(search, nodes + done, count - done, AABB_AXES, children, &child_count);
        if (child_count && !(height > 1 ? visit_level(visitor, children, child_count, height - 1)
                                        : visitor->visit(visitor->data, children, child_count)))
            return false;
    }
    return true;
}

static LANES_TARGET bool visit_all(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit,
                                   void *data) {
    const visitor_t visitor = {search, visit, data};
    const aabbi_bvh_cursor_t *cursor = &search->cursor;
    const uint32_t end = cursor->level_end;
    if (search->tree->buffer && !visit_level(&visitor, &search->tree->buffer, 1, 1)) return false;
    return visit_level(&visitor, cursor->nodes + cursor->next, end - cursor->next,
                       cursor->height) &&
           (end == cursor->count ||
            visit_level(&visitor, cursor->nodes + end, cursor->count - end, cursor->height - 1));
}

/* ---- In order ---- */

typedef struct meeting {
    const aabbi_bvh_search_t *search;
    aabbi_meet_fn *meet;
    void *data;
} meeting_t;

enum { MAX_CANDIDATES = 32 };

/* Its place. Keys are at least -FLT_MIN, so with that added their bits are in the same order. */
LANES_FN size_t lowest_key(const float *keys, size_t count) {
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < count; i++) {
        const uint64_t own = (uint64_t)aabbi_float_bits(fabsf(keys[i] + FLT_MIN)) << 32 | i;
        least = AABB_MIN(own, least);
    }
    return (uint32_t)least;
}

/* Tests leaves until it has enough candidates, and offers those, lowest key first. Returns how many
 * leaves it took. */
LANES_FN uint32_t meet_leaves(meeting_t meeting, const ordered_probe_t *probe,
                              const uint32_t *leaves, uint32_t leaf_count, bool is_cast,
                              int axis_count, float *limit) {
    const aabbi_bvh_t *tree = meeting.search->tree;
    uint32_t entries[MAX_CANDIDATES + AABB_FANOUT];
    float keys[MAX_CANDIDATES + AABB_FANOUT];
    size_t taken = 0, count = 0;
    for (; taken < leaf_count && count < MAX_CANDIDATES; taken++) {
        float own[AABB_FANOUT];
        const uint32_t mask = find_keys(aabbi_node(tree, leaves[taken]), probe,
                                        meeting.search->layers, is_cast, axis_count, *limit, own);
        (void)list_values(keys + count, own, mask);
        count += lanes_list_bits(entries + count, leaves[taken] * AABB_FANOUT, mask);
    }
    for (size_t offered = 0; offered < count; offered++) {
        /* Those that are met at the very start tie, and a large box can have many. */
        const size_t best =
            keys[offered] <= 0 ? offered : offered + lowest_key(keys + offered, count - offered);
        if (keys[best] > *limit) break;
        const uint32_t at = entries[best];
        keys[best] = keys[offered];
        entries[best] = entries[offered];
        const aabb_box_t box = aabbi_box_at(tree, at);
        *limit = meeting.meet(meeting.data, aabbi_child_at(tree, at), &box, *limit);
    }
    return (uint32_t)taken;
}

/* A node that is still to be opened, with its height in the bits that no node reaches. */
typedef struct waiting_node {
    float key;
    uint32_t node_and_height;
} waiting_node_t;

enum { HEIGHT_SHIFT = 28 };

_Static_assert(AABB_MAX_HEIGHT < 1 << (32 - HEIGHT_SHIFT) &&
                   AABB_FANOUT >= 1 << (32 - HEIGHT_SHIFT),
               "a height fits above a node");

/* Keeps the stack from `base` on sorted, with the lowest key on top. */
LANES_FN void push(waiting_node_t *stack, size_t base, size_t count, float key, uint32_t node,
                   uint32_t height) {
    size_t at = count;
    for (; at > base && stack[at - 1].key < key; at--) stack[at] = stack[at - 1];
    stack[at] = (waiting_node_t){key, node | height << HEIGHT_SHIFT};
}

/* Tests again the nodes that a cast opened as it began, for the keys of those that it queued. Most
 * casts never need them. */
LANES_FN void find_queued_keys(const aabbi_bvh_search_t *search, const ordered_probe_t *probe,
                               int axis_count, float keys[AABB_CURSOR_NODES]) {
    size_t count = 1;
    for (size_t i = 0; i < search->cursor.next; i++) {
        float own[AABB_FANOUT];
        const uint32_t mask = find_keys(aabbi_node(search->tree, search->cursor.nodes[i]), probe,
                                        search->layers, true, axis_count, 1, own);
        count += list_values(keys + count, own, mask);
    }
    AABB_ASSERT(count == search->cursor.count);
}

/* Depth first from the insert buffer and the cursor's nodes from `first` on, and at each node the
 * lowest key first. */
LANES_FN float meet_depth_first(meeting_t meeting, const ordered_probe_t *probe, uint32_t first,
                                bool is_cast, int axis_count, float limit) {
    const aabbi_bvh_search_t *search = meeting.search;
    const aabbi_bvh_cursor_t *cursor = &search->cursor;
    waiting_node_t stack[1 + AABB_CURSOR_NODES + AABB_MAX_HEIGHT * AABB_FANOUT];
    size_t count = 0;
    if (search->tree->buffer) push(stack, 0, count++, -INFINITY, search->tree->buffer, 1);
    float queued_keys[AABB_CURSOR_NODES];
    queued_keys[0] = 0;
    if (is_cast && first < cursor->count) find_queued_keys(search, probe, axis_count, queued_keys);
    for (uint32_t i = first; i < cursor->count; i++)
        push(stack, 0, count++, queued_keys[i], cursor->nodes[i],
             cursor->height - (i >= cursor->level_end));
    while (count) {
        const waiting_node_t next = stack[--count];
        if (next.key > limit) continue;
        const uint32_t height = next.node_and_height >> HEIGHT_SHIFT;
        const uint32_t index = next.node_and_height & ((1U << HEIGHT_SHIFT) - 1);
        if (height == 1) {
            (void)meet_leaves(meeting, probe, &index, 1, is_cast, axis_count, &limit);
            continue;
        }
        const aabbi_node_t *node = aabbi_node(search->tree, index);
        float keys[AABB_FANOUT];
        uint32_t mask = find_keys(node, probe, search->layers, is_cast, axis_count, limit, keys);
        if (is_cast && height == 2) {
            uint32_t leaves[AABB_FANOUT];
            const uint32_t leaf_count = (uint32_t)list_values(leaves, node->children, mask);
            for (uint32_t done = 0; done < leaf_count;)
                done += meet_leaves(meeting, probe, leaves + done, leaf_count - done, true,
                                    axis_count, &limit);
            continue;
        }
        for (const size_t base = count; mask; mask &= mask - 1) {
            const uint32_t entry = aabbi_lowest_bit(mask), child = node->children[entry];
            if (is_cast) aabbi_prefetch_faces(aabbi_node(search->tree, child), axis_count == 2);
            push(stack, base, count++, keys[entry], child, height - 1);
        }
    }
    return limit;
}

LANES_FN float meet_on_axes(meeting_t meeting, bool is_cast, int axis_count, float limit) {
    const ordered_probe_t probe = ordered_probe_of(meeting.search);
    const aabbi_bvh_cursor_t *cursor = &meeting.search->cursor;
    uint32_t next = cursor->next;
    if (is_cast && cursor->height == 1 && cursor->count - next <= MAX_UNORDERED_LEAVES)
        next += meet_leaves(meeting, &probe, cursor->nodes + next, cursor->count - next, is_cast,
                            axis_count, &limit);
    if (next == cursor->count && !meeting.search->tree->buffer) return limit;
    return meet_depth_first(meeting, &probe, next, is_cast, axis_count, limit);
}

static LANES_TARGET float meet_in_order(const aabbi_bvh_search_t *search, float limit,
                                        aabbi_meet_fn *meet, void *data) {
    const meeting_t meeting = {search, meet, data};
    if (search->kind == AABB_SEARCH_NEAREST) return meet_on_axes(meeting, false, AABB_AXES, limit);
    return search->tree->is_2d ? meet_on_axes(meeting, true, 2, limit)
                               : meet_on_axes(meeting, true, AABB_AXES, limit);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
