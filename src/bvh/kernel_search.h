/* A kernel's part in a search of one tree.
 *
 * Most searches are small, and meet a few nodes on each level. They go breadth first through one
 * queue, with no branch that depends on a box, and with their cache misses overlapping. One that
 * outgrows the queue goes on depth first from where it has got to. */
#ifndef AABB_BVH_KERNEL_SEARCH_H
#define AABB_BVH_KERNEL_SEARCH_H

#include "bvh/kernel_keys.h"
#include "simd/list_bits.h"

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */

/* A cast tests this many leaves at once. With more, it gains by taking the nearest first. */
enum { MAX_UNORDERED_LEAVES = 12 };

enum {
    /* A level is opened this many nodes at a time, the last of them again if there are too few.
     * That costs less than a branch on their number would. */
    NODES_AT_ONCE = LANE_COUNT / 4,
    MAX_QUEUED = AABB_CURSOR_NODES - 4 * AABB_FANOUT
};

typedef struct opened {
    float keys[NODES_AT_ONCE][AABB_FANOUT];
    const aabbi_node_t *nodes[NODES_AT_ONCE];
    uint32_t indices[NODES_AT_ONCE], masks[NODES_AT_ONCE];
} opened_t;

/* Opens the first `width` of `count` nodes, with keys if the search is in order. */
LANES_FN void open_some(const aabbi_bvh_search_t *search, const ordered_probe_t *probe,
                        const uint32_t *nodes, size_t count, size_t width, aabbi_search_kind_t kind,
                        int axis_count, float limit, opened_t *opened) {
    AABB_UNROLL
    for (size_t i = 0; i < width; i++) {
        opened->indices[i] = nodes[i ? AABB_MIN(i, count - 1) : 0];
        const aabbi_node_t *node = opened->nodes[i] = aabbi_node(search->tree, opened->indices[i]);
        opened->masks[i] = kind == AABB_SEARCH_REGION
                               ? entries_overlapping(node, &probe->box, 0, axis_count)
                               : find_keys(node, probe, kind == AABB_SEARCH_CAST, axis_count, limit,
                                           opened->keys[i]);
        if (i) opened->masks[i] &= 0 - (uint32_t)(i < count);
    }
    if (!search->layers) return;
    AABB_UNROLL
    for (size_t i = 0; i < width; i++)
        opened->masks[i] &= entries_on(opened->nodes[i], search->layers);
}

/* ---- Beginning ---- */

/* Queues the children of the nodes from `next` on, up to `width` of them. Returns the new count. */
LANES_FN size_t open_queued(aabbi_bvh_search_t *search, const ordered_probe_t *probe, size_t next,
                            size_t end, size_t count, size_t width, bool is_cast, int axis_count) {
    aabbi_bvh_cursor_t *cursor = &search->cursor;
    opened_t opened;
    open_some(search, probe, cursor->nodes + next, end - next, width,
              is_cast ? AABB_SEARCH_CAST : AABB_SEARCH_REGION, axis_count, 1, &opened);
    AABB_UNROLL
    for (size_t i = 0; i < width; i++) {
        if (is_cast) (void)list_values(cursor->keys + count, opened.keys[i], opened.masks[i]);
        count += list_values(cursor->nodes + count, opened.nodes[i]->children, opened.masks[i]);
    }
    return count;
}

LANES_FN void begin_on_axes(aabbi_bvh_search_t *search, bool is_cast, int axis_count) {
    const ordered_probe_t probe =
        is_cast ? ordered_probe_of(search) : (ordered_probe_t){.box = probe_of_box(&search->box)};
    const aabbi_node_table_t table = search->tree->node_table;
    aabbi_bvh_cursor_t *cursor = &search->cursor;
    /* A root with few children is passed over, since they can all be opened at once. */
    const uint32_t root = cursor->nodes[0], used = aabbi_info(search->tree, root)->used;
    size_t count;
    if (cursor->height > 2 && !(used >> NODES_AT_ONCE)) {
        memset(cursor->keys, 0, (1 + NODES_AT_ONCE) * sizeof *cursor->keys);
        count = 1 + list_values(cursor->nodes + 1, aabbi_table_node(table, root)->children, used);
    } else {
        count = open_queued(search, &probe, 0, 1, 1, 1, is_cast, axis_count);
    }
    size_t next = 1, level_end = count, height = cursor->height - 1;
    for (; height > 1; height--, level_end = count) {
        while (next < level_end && count <= MAX_QUEUED) {
            count = open_queued(search, &probe, next, level_end, count, NODES_AT_ONCE, is_cast,
                                axis_count);
            next = AABB_MIN(next + NODES_AT_ONCE, level_end);
        }
        if (next < level_end) break;
    }
    /* Those of a small tree are cached. */
    const size_t end = search->tree->node_count > AABB_CACHED_NODES
                           ? AABB_MIN(count, next + MAX_UNORDERED_LEAVES)
                           : 0;
    for (size_t first = next; first < end; first += 4) {
        AABB_UNROLL
        for (size_t i = first; i < first + 4; i++) {
            const aabbi_node_t *node = aabbi_table_node(table, cursor->nodes[AABB_MIN(i, end - 1)]);
            aabbi_prefetch_faces(node, axis_count == 2);
            AABB_PREFETCH(node->children);
        }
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
    cursor->keys[0] = 0;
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
    const ordered_probe_t probe = {.box = probe_of_box(&search->box)};
    size_t next = 0, found = 0;
    for (; next < count && found < LEVEL_BATCH; next += NODES_AT_ONCE) {
        opened_t opened;
        open_some(search, &probe, nodes + next, count - next, NODES_AT_ONCE, AABB_SEARCH_REGION,
                  axis_count, 0, &opened);
        AABB_UNROLL
        for (size_t i = 0; i < NODES_AT_ONCE; i++)
            found += list_values(children + found, opened.nodes[i]->children, opened.masks[i]);
    }
    *child_count = (uint32_t)found;
    return (uint32_t)AABB_MIN(next, count);
}

static LANES_TARGET bool visit_level(const visitor_t *visitor, const uint32_t *nodes,
                                     uint32_t count, uint32_t height) {
    const aabbi_bvh_search_t *search = visitor->search;
    uint32_t children[LEVEL_BATCH + NODES_AT_ONCE * AABB_FANOUT], child_count;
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

/* Tests leaves until it has enough candidates, and offers those, lowest key first. Returns how many
 * leaves it took. */
LANES_FN uint32_t meet_leaves(meeting_t meeting, const ordered_probe_t *probe,
                              const uint32_t *leaves, uint32_t leaf_count, size_t width,
                              bool is_cast, int axis_count, float *limit) {
    const aabbi_bvh_t *tree = meeting.search->tree;
    uint32_t entries[MAX_CANDIDATES + NODES_AT_ONCE * AABB_FANOUT];
    float keys[MAX_CANDIDATES + NODES_AT_ONCE * AABB_FANOUT];
    size_t taken = 0, count = 0;
    for (; taken < leaf_count && count < MAX_CANDIDATES; taken += width) {
        opened_t opened;
        open_some(meeting.search, probe, leaves + taken, leaf_count - taken, width,
                  is_cast ? AABB_SEARCH_CAST : AABB_SEARCH_NEAREST, axis_count, *limit, &opened);
        AABB_UNROLL
        for (size_t i = 0; i < width; i++) {
            (void)list_values(keys + count, opened.keys[i], opened.masks[i]);
            count +=
                lanes_list_bits(entries + count, opened.indices[i] * AABB_FANOUT, opened.masks[i]);
        }
    }
    for (size_t offered = 0; offered < count; offered++) {
        /* Keys are at least -FLT_MIN, so with that added their bits are in the same order. */
        uint64_t least = UINT64_MAX;
        for (size_t i = 0; i < count; i++) {
            const uint64_t own = (uint64_t)aabbi_float_bits(fabsf(keys[i] + FLT_MIN)) << 32 | i;
            least = AABB_MIN(own, least);
        }
        const uint32_t best = (uint32_t)least;
        if (keys[best] > *limit) break;
        keys[best] = INFINITY;
        const aabb_box_t box = aabbi_box_at(tree, entries[best]);
        *limit = meeting.meet(meeting.data, aabbi_child_at(tree, entries[best]), &box, *limit);
    }
    return (uint32_t)AABB_MIN(taken, leaf_count);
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

/* Depth first from the cursor's nodes from `first` on, and at each node the lowest key first. */
LANES_FN float meet_depth_first(meeting_t meeting, const ordered_probe_t *probe, uint32_t first,
                                bool is_cast, int axis_count, float limit) {
    const aabbi_bvh_search_t *search = meeting.search;
    const aabbi_bvh_cursor_t *cursor = &search->cursor;
    waiting_node_t stack[AABB_CURSOR_NODES + AABB_MAX_HEIGHT * AABB_FANOUT];
    size_t count = 0;
    for (uint32_t i = first; i < cursor->count; i++)
        push(stack, 0, count++, cursor->keys[i], cursor->nodes[i],
             cursor->height - (i >= cursor->level_end));
    while (count) {
        const waiting_node_t next = stack[--count];
        if (next.key > limit) continue;
        const uint32_t height = next.node_and_height >> HEIGHT_SHIFT;
        const uint32_t index = next.node_and_height & ((1U << HEIGHT_SHIFT) - 1);
        if (height == 1) {
            (void)meet_leaves(meeting, probe, &index, 1, 1, is_cast, axis_count, &limit);
            continue;
        }
        const aabbi_node_t *node = aabbi_node(search->tree, index);
        float keys[AABB_FANOUT];
        uint32_t mask = find_keys(node, probe, is_cast, axis_count, limit, keys);
        if (search->layers) mask &= entries_on(node, search->layers);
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
        next += meet_leaves(meeting, &probe, cursor->nodes + next, cursor->count - next,
                            NODES_AT_ONCE, is_cast, axis_count, &limit);
    if (next == cursor->count) return limit;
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
