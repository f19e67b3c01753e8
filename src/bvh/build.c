/* Building a full tree from the leaves up, a level at a time. */
#include "bvh/bounds.h"
#include "bvh/tree.h"

static void gather(const aabbi_bvh_t *tree, aabbi_entry_t *items) {
    for (uint32_t node = 1; node < tree->node_count; node++) {
        const aabbi_node_t info = tree->nodes[node];
        if (info.height != 1) continue;
        AABB_UNROLL
        for (uint32_t child = 0; child < AABB_FANOUT; child++) {
            *items = aabbi_node_entries(tree, node)[child];
            items += (uint32_t)info.used_children >> child & 1;
        }
    }
}

typedef struct level {
    aabbi_bvh_t *tree;
    uint32_t first_node;
    aabbi_entry_t *above; /* Gets an entry for each node. */
} level_t;

/* Makes nodes of a run of ordered entries. */
static void adopt(void *context, uint32_t first, uint32_t end) {
    const level_t *level = context;
    const aabbi_bvh_t *tree = level->tree;
    uint32_t *owners = tree->height == 1 ? tree->leaf_indices : tree->parents;
    for (; first < end; first += AABB_FANOUT) {
        const uint32_t node = level->first_node + first / AABB_FANOUT;
        const uint32_t used = AABB_MIN(end - first, AABB_FANOUT);
        aabbi_entry_t *entries = aabbi_node_entries(tree, node);
        for (uint32_t child = 0; owners && child < used; child++)
            owners[aabbi_target(&entries[child])] = node * AABB_FANOUT + child;
        for (uint32_t child = used; child < AABB_FANOUT; child++)
            entries[child] = aabbi_empty_entry();
        aabbi_entry_t *above = &level->above[first / AABB_FANOUT];
        aabbi_bounds_store(above, aabbi_bounds_of_node(entries, node));
        tree->nodes[node] = (aabbi_node_t){0, aabbi_entry_half_perimeter(above),
                                           (uint8_t)((1U << used) - 1), (uint8_t)tree->height};
    }
}

/* Overwrites the items. */
static void build(aabbi_bvh_t *tree, aabbi_entry_t *items, uint32_t count, uint32_t options) {
    const aabbi_workers_t *workers = &tree->context->workers;
    aabbi_bvh_clear(tree);
    if (!count) return;
    tree->item_count = count;
    tree->node_count = 1;
    for (;; tree->height++) {
        /* The entries for the level above wait in the nodes that they will end up in. */
        const uint32_t node_count = (count + AABB_FANOUT - 1) / AABB_FANOUT;
        aabbi_entry_t *entries = aabbi_node_entries(tree, tree->node_count);
        level_t level = {tree, tree->node_count, entries + (size_t)node_count * AABB_FANOUT};
        if (tree->height == 1 || !(options & AABB_BUILD_FOR_SEARCHES)) {
            if (tree->height > 1) memcpy(items, entries, count * sizeof *items);
            aabbi_str_order(items, entries, count, workers, adopt, &level);
        } else {
            if (tree->height == 2) aabbi_kd_order(entries, items, count, workers);
            adopt(&level, 0, count);
        }
        tree->node_count += node_count;
        count = node_count;
        if (count == 1) break;
    }
    items = aabbi_node_entries(tree, tree->node_count);
    tree->entries[AABB_ROOT] = items[0];
    tree->parents[aabbi_target(&items[0])] = AABB_ROOT;
}

/* Makes room in the tree, and hands on room for the items in the arena. */
static aabbi_entry_t *reserve(aabbi_bvh_t *tree, uint32_t count, uint32_t options) {
    if (!aabbi_tree_reserve_items(tree, count)) return NULL;
    return (options & AABB_BUILD_ONCE ? aabbi_take_scratch_once : aabbi_take_scratch)(
        &tree->context->arena, "items to build from",
        ((uint64_t)count + AABB_FANOUT) * sizeof(aabbi_entry_t));
}

bool aabbi_bvh_build(aabbi_bvh_t *tree, const aabbi_bvh_source_t *source, uint32_t options) {
    const aabbi_scope_t scope = aabbi_open_scope(&tree->context->arena);
    aabbi_entry_t *items = reserve(tree, source->count, options);
    if (!items) return false;
    for (uint32_t i = 0; i < source->count; i++) {
        const uint32_t id = source->ids ? source->ids[i] : i;
        const aabbi_filter_bits_t filter =
            source->filter_of ? source->filter_of(source->data, id) : source->filter;
        items[i] =
            aabbi_entry(&source->boxes[id], id, aabbi_fold_filter(filter.layers, filter.mask));
    }
    build(tree, items, source->count, options);
    aabbi_close_scope(&tree->context->arena, scope);
    return true;
}

bool aabbi_bvh_rebuild(aabbi_bvh_t *tree, const aabb_box_t *boxes, uint32_t options) {
    const aabbi_scope_t scope = aabbi_open_scope(&tree->context->arena);
    aabbi_entry_t *items = reserve(tree, tree->item_count, options);
    if (!items) return false;
    if (boxes) aabbi_tree_fit_leaves(tree, boxes);
    gather(tree, items);
    build(tree, items, tree->item_count, options);
    aabbi_close_scope(&tree->context->arena, scope);
    return true;
}
