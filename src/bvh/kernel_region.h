/* The SIMD tree walk that finds the items which overlap one box, or each of many boxes.
 *
 * The nodes of a level are tested a batch at a time. No branch depends on a single overlap test,
 * and the CPU can wait for a batch's cache misses in parallel. */
#ifndef AABB_BVH_KERNEL_REGION_H
#define AABB_BVH_KERNEL_REGION_H

#include "bvh/kernel_node.h"

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */

enum { LEVEL_BATCH = 64 };

LANES_FN void prefetch_level(const aabbi_bvh_t *tree, const uint32_t *nodes, size_t count,
                             uint32_t height) {
    /* Only the two lowest levels of a large tree are likely to be out of the cache. */
    if (height > 2 || tree->node_count <= AABB_CACHED_NODES) return;
    for (size_t i = 0; i < count; i++) {
        const aabbi_node_t *node = aabbi_node(tree, nodes[i]);
        aabbi_prefetch_faces(node, tree->is_2d);
        AABB_PREFETCH(node->children);
    }
}

/* ---- One box ---- */

typedef struct region {
    const aabbi_bvh_t *tree;
    const aabb_box_t *box;
    uint64_t layers;
    aabbi_visit_fn *visit;
    void *data;
} region_t;

/* Tests `nodes` in turn and lists their children that overlap the region, stopping once there are
 * LEVEL_BATCH or more. Returns how many of `nodes` it tested. */
LANES_FN size_t open_nodes(const region_t *region, const uint32_t *nodes, size_t count,
                           int axis_count, uint32_t *children, size_t *child_count) {
    const probe_t probe = probe_of_box(region->box);
    const aabbi_node_table_t table = region->tree->node_table;
    const uint64_t layers = region->layers;
    size_t next = 0, found = 0;
    for (; next < count && found < LEVEL_BATCH; next++) {
        const aabbi_node_t *node = aabbi_table_node(table, nodes[next]);
        found += list_children(children + found, node,
                               entries_in_region(node, &probe, layers, axis_count));
    }
    *child_count = found;
    return next;
}

static LANES_TARGET bool visit_level(const region_t *region, const uint32_t *nodes, size_t count,
                                     uint32_t height) {
    uint32_t children[LEVEL_BATCH + AABB_FANOUT];
    for (size_t done = 0, found; done < count;) {
        done += region->tree->is_2d
                    ? open_nodes(region, nodes + done, count - done, 2, children, &found)
                    : open_nodes(region, nodes + done, count - done, AABB_AXES, children, &found);
        if (height > 1) prefetch_level(region->tree, children, found, height - 1);
        if (found && !(height > 1 ? visit_level(region, children, found, height - 1)
                                  : region->visit(region->data, children, (uint32_t)found)))
            return false;
    }
    return true;
}

/* Descends level by level, keeping the nodes that overlap the box. It stops at the leaves, or
 * earlier if the next level's nodes do not fit one batch. finish_overlap() resumes there. */
LANES_FN void descend(aabbi_bvh_search_t *search, int axis_count) {
    _Static_assert(sizeof search->levels[0] == sizeof(uint32_t[LEVEL_BATCH + AABB_FANOUT]),
                   "a level is a batch");
    const region_t region = {search->tree, search->box, search->layers, NULL, NULL};
    uint32_t height = search->tree->height;
    size_t count = 1, found;
    search->levels[height % 2][0] = aabbi_child_at(search->tree, AABB_ROOT);
    for (; height > 1; height--, count = found) {
        if (open_nodes(&region, search->levels[height % 2], count, axis_count,
                       search->levels[1 - height % 2], &found) < count)
            break;
        prefetch_level(search->tree, search->levels[1 - height % 2], found, height - 1);
    }
    search->height = height;
    search->count = (uint32_t)count;
}

static LANES_TARGET void begin_overlap(aabbi_bvh_search_t *search) {
    search->tree->is_2d ? descend(search, 2) : descend(search, AABB_AXES);
}

static LANES_TARGET bool finish_overlap(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit,
                                        void *data) {
    return visit_level(&(region_t){search->tree, search->box, search->layers, visit, data},
                       search->levels[search->height % 2], search->count, search->height);
}

/* ---- Many boxes ---- */

typedef struct probing {
    const aabbi_bvh_t *tree;
    const aabb_box_t *boxes;
    const uint32_t *ids;
    aabbi_pair_output_t *output;
} probing_t;

/* A batch of pairs still to be searched: the index of a query box, and a node that it may overlap.
 * Below the leaves, `nodes` holds the ids of overlapping items. */
typedef struct frontier {
    uint32_t probes[LEVEL_BATCH + AABB_FANOUT], nodes[LEVEL_BATCH + AABB_FANOUT];
    size_t count;
} frontier_t;

/* From pair `next` of `from` on, tests each pair's box against its node and puts the overlapping
 * children in `to`, until that holds a batch. Returns the index of the first untested pair. */
LANES_FN size_t open_pairs(const probing_t *probing, const frontier_t *from, size_t next,
                           int axis_count, frontier_t *to) {
    const aabbi_node_table_t table = probing->tree->node_table;
    const aabbi_filter_bits_t *filter = probing->output->join->filter;
    size_t found = 0;
    for (; next < from->count && found < LEVEL_BATCH; next++) {
        const aabbi_node_t *node = aabbi_table_node(table, from->nodes[next]);
        const probe_t probe = probe_of_box(&probing->boxes[from->probes[next]]);
        uint32_t mask = entries_overlapping(node, &probe, axis_count);
        if (filter)
            mask &= entries_with(node->layers, filter->mask) |
                    entries_with(node->masks, filter->layers);
        FOR_VECTORS(entry, 0)
        lanes_store(to->probes + found + entry, lanes_splat_bits(from->probes[next]));
        found += list_values(to->nodes + found, node->children, mask);
    }
    to->count = found;
    return next;
}

LANES_FN bool output_items(const probing_t *probing, const frontier_t *items) {
    aabbi_pair_output_t *output = probing->output;
    if (!aabbi_make_room(output, (uint32_t)items->count)) return false;
    uint32_t *probes = output->batch.sides[output->join->swaps_sides] + output->batch.count;
    uint32_t *others = output->batch.sides[!output->join->swaps_sides] + output->batch.count;
    for (size_t i = 0; i < items->count; i++) {
        probes[i] = probing->ids[items->probes[i]];
        others[i] = items->nodes[i];
    }
    output->batch.count += (uint32_t)items->count;
    return true;
}

static LANES_TARGET bool probe_level(const probing_t *probing, const frontier_t *from,
                                     uint32_t height) {
    frontier_t below;
    prefetch_level(probing->tree, from->nodes, from->count, height);
    for (size_t next = 0; next < from->count;) {
        next = probing->tree->is_2d ? open_pairs(probing, from, next, 2, &below)
                                    : open_pairs(probing, from, next, AABB_AXES, &below);
        if (!(height > 1 ? probe_level(probing, &below, height - 1)
                         : output_items(probing, &below)))
            return false;
    }
    return true;
}

static LANES_TARGET void probe_tree(const aabbi_bvh_t *tree, const aabb_box_t *boxes,
                                    const uint32_t *ids, uint32_t count,
                                    aabbi_pair_output_t *output) {
    _Static_assert((int)AABB_PROBES_AT_ONCE <= (int)LEVEL_BATCH, "the probes fit a frontier");
    frontier_t top;
    top.count = count;
    for (uint32_t i = 0; i < count; i++) {
        top.probes[i] = i;
        top.nodes[i] = aabbi_child_at(tree, AABB_ROOT);
    }
    (void)probe_level(&(probing_t){tree, boxes, ids, output}, &top, tree->height);
}

/* NOLINTEND(clang-analyzer-core.*) */

#endif
