/* A kernel's part in a query: walking one tree, over a region or along a path. */
#ifndef AABB_BVH_KERNEL_WALK_H
#define AABB_BVH_KERNEL_WALK_H

#include "bvh/kernel.h"

/* ---- Regions ---- */

/* A level's nodes are opened together, so that their cache misses overlap. */
enum { LEVEL_BATCH = 32 };

static LANES_TARGET bool walk_level(const aabbi_entry_t *entries, const aabbi_region_t *region,
                                    const uint32_t *nodes, uint32_t count, uint32_t height) {
    const probe_t probe = probe_of(&region->entry);
    uint32_t children[LEVEL_BATCH + AABB_FANOUT], child_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const aabbi_entry_t *node = &entries[(size_t)nodes[i] * AABB_FANOUT];
        for (uint32_t child_mask = node_meets(node, probe, 0, true); child_mask;
             child_mask &= child_mask - 1) {
            const aabbi_entry_t *entry = &node[aabbi_lowest_bit(child_mask)];
            if (height > 1) {
                children[child_count++] = aabbi_target(entry);
                aabbi_prefetch_node(&entries[(size_t)aabbi_target(entry) * AABB_FANOUT]);
            } else {
                const aabb_box_t box = aabbi_entry_box(entry);
                if (!region->visit(region->context, aabbi_target(entry), &box)) return false;
            }
        }
        if (child_count < LEVEL_BATCH) continue;
        if (!walk_level(entries, region, children, child_count, height - 1)) return false;
        child_count = 0;
    }
    return !child_count || walk_level(entries, region, children, child_count, height - 1);
}

static LANES_TARGET bool walk_region(const aabbi_bvh_t *tree, const aabbi_region_t *region) {
    const uint32_t root = aabbi_target(&tree->entries[AABB_ROOT]);
    return walk_level(tree->entries, region, &root, 1, tree->height) &&
           (!tree->insert_buffer || walk_level(tree->entries, region, &tree->insert_buffer, 1, 1));
}

/* ---- Paths ---- */

/* Lowers a key by more than the few roundings that made it, so that no true hit is culled. */
LANES_FN lanes_t safely_below(lanes_t key) {
    return lanes_sub(lanes_mul(key, lanes_splat(1 - 0x1p-20f)), lanes_splat(FLT_MIN));
}

/* Writes the keys of LANE_COUNT entries, and returns a bit for each that is within the limit. */
LANES_FN uint32_t find_keys(const aabbi_entry_t *entries, const aabbi_ordered_search_t *path,
                            bool is_cast, uint32_t wanted_bits, float limit, float *keys) {
    const void *rows[LANE_COUNT];
    AABB_UNROLL
    for (int i = 0; i < LANE_COUNT; i++) rows[i] = &entries[i];
    lanes_t low[4], high[4], key = lanes_splat(0), end = lanes_splat(limit);
    load_columns(rows, offsetof(aabbi_entry_t, min), low);
    load_columns(rows, offsetof(aabbi_entry_t, negated_max), high);
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const lanes_t ahead = lanes_sub(low[axis], lanes_splat(aabbi_on(&path->box.max, axis)));
        const lanes_t behind = lanes_add(high[axis], lanes_splat(aabbi_on(&path->box.min, axis)));
        if (is_cast) {
            /* Touching with no motion makes a NaN, which min and max pass over. */
            const lanes_t swap =
                lanes_and(lanes_xor(ahead, behind), lanes_splat_bits(path->goes_back[axis]));
            const lanes_t inverse_delta = lanes_splat(path->inverse_delta[axis]);
            const lanes_t exit = lanes_mul(lanes_xor(behind, swap), inverse_delta);
            key = lanes_max(lanes_mul(lanes_xor(ahead, swap), inverse_delta), key);
            end = lanes_min(lanes_xor(exit, lanes_splat(-0.0f)), end);
        } else {
            const lanes_t gap = lanes_max(lanes_max(ahead, behind), lanes_splat(0));
            key = lanes_add(key, lanes_mul(gap, gap));
        }
    }
    key = safely_below(key);
    lanes_store(keys, key);
    const lanes_t is_seen = lanes_less(lanes_and(high[3], lanes_splat_bits(wanted_bits)),
                                       lanes_splat_bits(AABB_NO_FILTER_BITS));
    return lanes_mask(lanes_and(lanes_at_most(key, end), is_seen));
}

typedef struct waypoint {
    float key;
    uint32_t at, height;
} waypoint_t;

/* Depth first, and at each node the closest entry first. */
LANES_FN float walk_in_order(const aabbi_bvh_t *tree, const aabbi_ordered_search_t *path,
                             bool is_cast, float limit) {
    const aabbi_entry_t *entries = tree->entries;
    const uint32_t wanted_bits = aabbi_fold_filter(path->layers, 0);
    waypoint_t stack[(AABB_MAX_HEIGHT + 1) * AABB_FANOUT];
    stack[0] = (waypoint_t){0, AABB_ROOT, tree->height};
    stack[1] = (waypoint_t){0, AABB_INSERT_BUFFER, 1};
    for (size_t count = tree->insert_buffer ? 2 : 1; count;) {
        const waypoint_t next = stack[--count];
        if (next.key > limit) continue;
        if (!next.height) {
            const aabb_box_t box = aabbi_entry_box(&entries[next.at]);
            limit = path->meet(path->data, aabbi_target(&entries[next.at]), &box, limit);
            continue;
        }
        const uint32_t first = aabbi_target(&entries[next.at]) * AABB_FANOUT;
        float keys[AABB_FANOUT];
        uint32_t child_mask = 0;
        AABB_UNROLL
        for (uint32_t child = 0; child < AABB_FANOUT; child += LANE_COUNT)
            child_mask |=
                find_keys(&entries[first + child], path, is_cast, wanted_bits, limit, keys + child)
                << child;
        for (const size_t base = count; child_mask; child_mask &= child_mask - 1) {
            const uint32_t child = aabbi_lowest_bit(child_mask);
            if (next.height > 1)
                aabbi_prefetch_node(
                    aabbi_node_entries(tree, aabbi_target(&entries[first + child])));
            size_t at = count++;
            for (; at > base && stack[at - 1].key < keys[child]; at--) stack[at] = stack[at - 1];
            stack[at] = (waypoint_t){keys[child], first + child, next.height - 1};
        }
    }
    return limit;
}

static LANES_TARGET float walk_path(const aabbi_bvh_t *tree, const aabbi_ordered_search_t *path,
                                    float limit) {
    return path->is_cast ? walk_in_order(tree, path, true, limit)
                         : walk_in_order(tree, path, false, limit);
}

#endif
