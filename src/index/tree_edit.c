/* Inserting and removing one item, in time proportional to the tree's height. */
#include "index/bounds.h"
#include "index/tree.h"

enum { ALL_LANES = (1 << AABB_FANOUT) - 1, SPLIT_COUNT = AABB_FANOUT + 1 };

static void put(aabbi_tree_t *tree, uint32_t node, uint32_t lane, const aabbi_entry_t *entry) {
    const uint32_t at = node * AABB_FANOUT + lane;
    tree->entries[at] = *entry;
    tree->nodes[node].used_lanes |= (uint8_t)(1U << lane);
    (tree->nodes[node].height == 1 ? tree->places : tree->parents)[aabbi_target(entry)] = at;
}

static aabbi_entry_t entry_for(const aabbi_tree_t *tree, uint32_t node) {
    aabbi_entry_t entry;
    aabbi_bounds_store(&entry, aabbi_bounds_of_node(aabbi_node_entries(tree, node), node));
    return entry;
}

static int widest_axis(const aabbi_entry_t entries[SPLIT_COUNT]) {
    lanes_t low = lanes_splat(INFINITY), high = lanes_splat(-INFINITY);
    for (int i = 0; i < SPLIT_COUNT; i++) {
        const aabbi_bounds_t box = aabbi_bounds_load(&entries[i]);
        low = lanes_min(low, lanes_sub(box.low, box.high));
        high = lanes_max(high, lanes_sub(box.low, box.high));
    }
    float spreads[LANE_COUNT];
    lanes_store(spreads, lanes_sub(high, low));
    const int axis = spreads[AABB_Y] > spreads[AABB_X] ? AABB_Y : AABB_X;
    return spreads[AABB_Z] > spreads[axis] ? AABB_Z : axis;
}

/* Shares a full node's entries and one more with a new node, which it returns. */
static uint32_t split(aabbi_tree_t *tree, uint32_t node, const aabbi_entry_t *extra) {
    aabbi_entry_t *own = aabbi_node_entries(tree, node), entries[SPLIT_COUNT];
    for (int lane = 0; lane < AABB_FANOUT; lane++) {
        entries[lane] = own[lane];
        own[lane] = aabbi_empty_entry();
    }
    entries[AABB_FANOUT] = *extra;
    tree->nodes[node].used_lanes = 0;

    const int axis = widest_axis(entries);
    float middles[SPLIT_COUNT];
    for (int i = 0; i < SPLIT_COUNT; i++) middles[i] = aabbi_entry_middle(&entries[i], axis);

    const uint32_t halves[2] = {node, aabbi_tree_take_node(tree, tree->nodes[node].height)};
    const uint32_t kept = (SPLIT_COUNT + 1) / 2;
    uint32_t ranks[SPLIT_COUNT] = {0};
    AABB_UNROLL
    for (int i = 1; i < SPLIT_COUNT; i++) {
        AABB_UNROLL
        for (int j = 0; j < i; j++) {
            const uint32_t is_before = middles[i] < middles[j];
            ranks[j] += is_before;
            ranks[i] += 1 - is_before;
        }
    }
    for (int i = 0; i < SPLIT_COUNT; i++)
        put(tree, halves[ranks[i] / kept], ranks[i] % kept, &entries[i]);
    return halves[1];
}

static void raise_root(aabbi_tree_t *tree) {
    const uint32_t root = aabbi_tree_take_node(tree, ++tree->height);
    put(tree, root, 0, &tree->entries[AABB_ROOT]);
    tree->entries[AABB_ROOT].tagged_target = AABB_TARGET_TAG + root;
    tree->parents[root] = AABB_ROOT;
}

void aabbi_tree_queue(aabbi_tree_t *tree, const aabbi_entry_t *item) {
    if (!tree->porch) {
        tree->porch = aabbi_tree_take_node(tree, 1);
        tree->parents[tree->porch] = AABB_PORCH;
        tree->entries[AABB_PORCH].tagged_target = AABB_TARGET_TAG + tree->porch;
    }
    put(tree, tree->porch, tree->waiting_count++, item);
}

static void grow_ancestors(const aabbi_tree_t *tree, uint32_t leaf, const aabbi_entry_t *item) {
    const aabbi_bounds_t box = aabbi_bounds_of_entry(item);
    uint32_t at = tree->parents[leaf];
    for (uint32_t height = tree->height; height; height--, at = aabbi_above(tree, at)) {
        aabbi_entry_grow(&tree->entries[at], box);
        tree->entries[at].sight |= item->sight;
    }
}

void aabbi_tree_insert(aabbi_tree_t *tree, uint32_t leaf, const aabbi_entry_t *item) {
    aabbi_entry_t entry = *item;
    uint32_t node = leaf;
    grow_ancestors(tree, leaf, item);
    while (tree->nodes[node].used_lanes == ALL_LANES) {
        if (tree->parents[node] == AABB_ROOT) raise_root(tree);
        entry = entry_for(tree, split(tree, node, &entry));
        tree->entries[tree->parents[node]] = entry_for(tree, node);
        node = tree->parents[node] / AABB_FANOUT;
    }
    put(tree, node, aabbi_lowest_bit(~(uint32_t)tree->nodes[node].used_lanes), &entry);
}

void aabbi_tree_tighten(aabbi_tree_t *tree, uint32_t at) {
    while (at != AABB_ROOT) {
        const uint32_t node = at / AABB_FANOUT;
        const aabbi_bounds_t tight = aabbi_bounds_of_node(aabbi_node_entries(tree, node), node);
        at = tree->parents[node];
        const aabbi_bounds_t old = aabbi_bounds_load(&tree->entries[at]);
        const lanes_t same =
            lanes_and(lanes_equal(tight.low, old.low), lanes_equal(tight.high, old.high));
        if (lanes_mask(same) == (1U << LANE_COUNT) - 1) return;
        aabbi_bounds_store(&tree->entries[at], tight);
    }
}

/* Drops roots that have only one child. */
static void lower_root(aabbi_tree_t *tree) {
    for (; tree->height > 1; tree->height--) {
        const uint32_t root = aabbi_target(&tree->entries[AABB_ROOT]);
        const uint32_t lanes = tree->nodes[root].used_lanes;
        if (lanes & (lanes - 1)) return;
        tree->entries[AABB_ROOT] = aabbi_node_entries(tree, root)[aabbi_lowest_bit(lanes)];
        tree->parents[aabbi_target(&tree->entries[AABB_ROOT])] = AABB_ROOT;
        aabbi_tree_give_node(tree, root);
    }
}

void aabbi_tree_remove(aabbi_tree_t *tree, uint32_t item, bool tightens) {
    if (--tree->item_count == 0) {
        aabbi_tree_clear(tree);
        return;
    }
    for (uint32_t at = tree->places[item];;) {
        const uint32_t node = at / AABB_FANOUT;
        tree->entries[at] = aabbi_empty_entry();
        tree->nodes[node].used_lanes &= (uint8_t) ~(1U << at % AABB_FANOUT);
        if (tree->nodes[node].used_lanes) {
            if (tightens) aabbi_tree_tighten(tree, at);
            break;
        }
        at = tree->parents[node];
        aabbi_tree_give_node(tree, node);
    }
    lower_root(tree);
}
