/* Building a tree from the leaves up, a level at a time. Only the centres of the boxes are sorted.
 * Each node then gathers its entries while its run of centres is still in the cache. */
#include "bvh/fit.h"
#include "bvh/order.h"
#include "bvh/tree.h"

/* The entries of one level, by number. The leaves' are in the source instead. */
typedef struct entries {
    aabb_box_t *boxes;
    aabbi_filter_bits_t *filters;
} entries_t;

typedef struct level {
    aabbi_bvh_t *tree;
    const aabbi_bvh_source_t *source;
    entries_t below, above; /* What goes into its nodes, and what points at them. */
    uint32_t first_child, first_node, node_size;
} level_t;

/* ---- Making nodes ---- */

AABB_INLINE aabbi_filter_bits_t fill_filters(const level_t *level, aabbi_node_t *node,
                                             uint32_t count) {
    const aabbi_bvh_source_t *source = level->source;
    if (!source->filter_of) {
        for (uint32_t entry = 0; entry < AABB_FANOUT; entry++)
            aabbi_node_set_filter(node, entry, source->filter);
    }
    for (uint32_t entry = 0; source->filter_of && entry < count; entry++) {
        const uint32_t id = node->children[entry];
        aabbi_node_set_filter(node, entry,
                              level->tree->height == 1 ? source->filter_of(source->data, id)
                                                       : level->below.filters[id]);
    }
    for (uint32_t entry = count; entry < AABB_FANOUT; entry++)
        aabbi_node_set_filter(node, entry, (aabbi_filter_bits_t){0, 0});
    return source->filter_of ? aabbi_node_any_filter(node) : source->filter;
}

/* Completes a node whose first `count` children are numbers of entries below. */
static void fill_node(const level_t *level, uint32_t number, uint32_t count) {
    const aabbi_bvh_t *tree = level->tree;
    const uint32_t index = level->first_node + number, used = (1U << count) - 1;
    aabbi_node_t *node = aabbi_node(tree, index);
    for (uint32_t entry = count; entry < AABB_FANOUT; entry++) node->children[entry] = 0;
    const aabb_box_t *boxes = tree->height == 1 ? level->source->boxes : level->below.boxes;
    const aabb_box_t bounds = count == AABB_FANOUT
                                  ? aabbi_gather_boxes(node, AABB_ALL_ENTRIES, boxes, AABB_AXES)
                                  : aabbi_gather_boxes(node, used, boxes, AABB_AXES);
    level->above.boxes[number] = bounds;
    level->above.filters[number] = fill_filters(level, node, count);
    *aabbi_info(tree, index) = (aabbi_node_info_t){.built_size = aabbi_half_perimeter(&bounds),
                                                   .used = (uint16_t)used,
                                                   .height = (uint8_t)tree->height};
    uint32_t *leaf_indices = tree->leaf_indices;
    if (tree->height > 1) {
        for (uint32_t entry = 0; entry < count; entry++)
            aabbi_info(tree, node->children[entry] += level->first_child)->parent =
                index * AABB_FANOUT + entry;
    } else if (leaf_indices) {
        for (uint32_t entry = 0; entry < count; entry++)
            leaf_indices[node->children[entry]] = index * AABB_FANOUT + entry;
    }
}

static void adopt_points(void *data, const aabbi_point_t *points, uint32_t first, uint32_t count) {
    const level_t *level = data;
    const aabb_box_t *boxes = level->tree->height == 1 ? level->source->boxes : level->below.boxes;
    const uint32_t size = level->node_size;
    for (uint32_t i = 0; i < AABB_MIN(2 * size, count); i++)
        aabbi_prefetch_box(&boxes[points[i].id]);
    for (uint32_t done = 0, number = first / size; done < count; done += size, number++) {
        const uint32_t taken = AABB_MIN(size, count - done);
        for (uint32_t i = done + 2 * size; i < AABB_MIN(done + 3 * size, count); i++)
            aabbi_prefetch_box(&boxes[points[i].id]);
        uint32_t *children = aabbi_node(level->tree, level->first_node + number)->children;
        for (uint32_t entry = 0; entry < taken; entry++) children[entry] = points[done + entry].id;
        fill_node(level, number, taken);
    }
}

static void adopt_ids(const level_t *level, const aabbi_keyed_id_t *items, uint32_t count) {
    for (uint32_t done = 0; done < count; done += AABB_FANOUT) {
        const uint32_t taken = AABB_MIN(count - done, AABB_FANOUT), number = done / AABB_FANOUT;
        uint32_t *children = aabbi_node(level->tree, level->first_node + number)->children;
        for (uint32_t entry = 0; entry < taken; entry++) children[entry] = items[done + entry].id;
        fill_node(level, number, taken);
    }
}

/* ---- Ordering a level ---- */

/* The ids wait in the second half of the points, which the ordering will use as scratch space. */
static void list_ids(const aabbi_bvh_t *tree, const aabbi_bvh_source_t *source, uint32_t *ids) {
    for (uint32_t node = 1; node < tree->node_count; node++) {
        const aabbi_node_info_t info = *aabbi_info(tree, node);
        const uint32_t *children = aabbi_node(tree, node)->children;
        for (uint32_t used = info.height == 1 ? info.used : 0; used; used &= used - 1)
            *ids++ = children[aabbi_lowest_bit(used)];
    }
    for (uint32_t i = 0; i < source->new_count; i++)
        ids[i] = source->new_ids ? source->new_ids[i] : i;
}

static void order_by_str(level_t *level, const aabb_box_t *boxes, const uint32_t *ids,
                         uint32_t count, aabbi_point_t *points) {
    enum { BOXES_AHEAD = 32 };
    for (uint32_t i = 0; i < count; i++) {
        if (ids && i + BOXES_AHEAD < count) aabbi_prefetch_box(&boxes[ids[i + BOXES_AHEAD]]);
        const uint32_t id = ids ? ids[i] : i;
        const aabbi_corners_t corners = aabbi_load_corners(&boxes[id]);
        lanes_store(&points[i], lanes_add(lanes_xyz(corners.min), lanes_xyz(corners.max)));
        points[i].id = id;
    }
    const aabbi_str_order_t order = {
        {points, points + count}, boxes, level->node_size, adopt_points, level};
    aabbi_str_order(&order, count, &level->tree->context->workers);
}

/* One k-d order serves all the levels above the leaves. */
static void order_by_kd(const level_t *level, uint32_t count, aabbi_keyed_id_t *items) {
    for (uint32_t i = 0; i < count; i++) items[i].id = i;
    if (level->tree->height == 2)
        aabbi_kd_order_in_parallel(
            (aabbi_kd_run_t){items, items + count, level->below.boxes, count, AABB_FANOUT},
            &level->tree->context->workers);
    adopt_ids(level, items, count);
}

/* ---- The build ---- */

/* One more box than there can be leaves, for reading past the last. */
static uint64_t entry_count_for(uint32_t item_count) { return item_count / AABB_ROOMY_NODE + 2; }

uint64_t aabbi_bvh_build_size(uint32_t item_count) {
    return 2 * ((uint64_t)item_count * sizeof(aabbi_point_t) +
                entry_count_for(item_count) * (sizeof(aabb_box_t) + sizeof(aabbi_filter_bits_t)));
}

void aabbi_bvh_build(aabbi_bvh_t *tree, const aabbi_bvh_source_t *source, uint32_t options,
                     void *scratch) {
    uint32_t count = tree->item_count + source->new_count;
    if (!count) return;
    aabbi_point_t *points = scratch;
    uint32_t *ids = (void *)(points + count);
    const size_t entry_count = (size_t)entry_count_for(count);
    aabbi_filter_bits_t *filters = (void *)(points + 2 * (size_t)count);
    aabb_box_t *boxes = (void *)(filters + 2 * entry_count);
    level_t level = {.tree = tree,
                     .source = source,
                     .below = {boxes, filters},
                     .above = {boxes + entry_count, filters + entry_count},
                     .first_node = 1,
                     .node_size =
                         options & AABB_BUILD_FOR_INSERTIONS ? AABB_ROOMY_NODE : AABB_FANOUT};
    list_ids(tree, source, ids);
    aabbi_bvh_clear(tree);
    tree->item_count = count;
    for (;; tree->height++) {
        const uint32_t node_count = (count + level.node_size - 1) / level.node_size;
        AABB_ASSERT(level.first_node + node_count <= tree->node_capacity);
        if (tree->height == 1) {
            order_by_str(&level, source->boxes, ids, count, points);
        } else if (options & AABB_BUILD_FOR_SEARCHES) {
            order_by_kd(&level, count, scratch);
        } else {
            order_by_str(&level, level.below.boxes, NULL, count, points);
        }
        count = node_count;
        level.above.boxes[count] = aabbi_empty.boxes[0];
        level = (level_t){tree,        source,           level.above,
                          level.below, level.first_node, level.first_node + count,
                          AABB_FANOUT};
        if (count == 1) break;
    }
    tree->node_count = level.first_node;
    aabbi_node_set_entry(
        aabbi_node_at(tree, AABB_ROOT), AABB_ROOT,
        &(aabbi_entry_t){level.below.boxes[0], level.first_child, level.below.filters[0]});
}
