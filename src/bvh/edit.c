/* Inserting, removing and moving one item, in time proportional to the tree's height. */
#include "bvh/bounds.h"
#include "bvh/kernel.h"

enum { ALL_CHILDREN = (1 << AABB_FANOUT) - 1, SPLIT_COUNT = AABB_FANOUT + 1 };

static void put(aabbi_bvh_t *tree, uint32_t node, uint32_t child, const aabbi_entry_t *entry) {
    const uint32_t at = node * AABB_FANOUT + child;
    tree->entries[at] = *entry;
    tree->nodes[node].used_children |= (uint8_t)(1U << child);
    (tree->nodes[node].height == 1 ? tree->leaf_indices : tree->parents)[aabbi_target(entry)] = at;
}

static aabbi_entry_t entry_for(const aabbi_bvh_t *tree, uint32_t node) {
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
static uint32_t split(aabbi_bvh_t *tree, uint32_t node, const aabbi_entry_t *extra) {
    aabbi_entry_t *own = aabbi_node_entries(tree, node), entries[SPLIT_COUNT];
    for (int child = 0; child < AABB_FANOUT; child++) {
        entries[child] = own[child];
        own[child] = aabbi_empty_entry();
    }
    entries[AABB_FANOUT] = *extra;
    tree->nodes[node].used_children = 0;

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

static void raise_root(aabbi_bvh_t *tree) {
    const uint32_t root = aabbi_tree_take_node(tree, ++tree->height);
    put(tree, root, 0, &tree->entries[AABB_ROOT]);
    tree->entries[AABB_ROOT].tagged_target = AABB_TARGET_TAG + root;
    tree->parents[root] = AABB_ROOT;
}

static void put_in_buffer(aabbi_bvh_t *tree, const aabbi_entry_t *item) {
    if (!tree->insert_buffer) {
        tree->insert_buffer = aabbi_tree_take_node(tree, 1);
        tree->parents[tree->insert_buffer] = AABB_INSERT_BUFFER;
        tree->entries[AABB_INSERT_BUFFER].tagged_target = AABB_TARGET_TAG + tree->insert_buffer;
    }
    put(tree, tree->insert_buffer, tree->buffered_count++, item);
}

static void grow_ancestors(const aabbi_bvh_t *tree, uint32_t leaf, const aabbi_entry_t *item) {
    const aabbi_bounds_t box = aabbi_bounds_of_entry(item);
    uint32_t at = tree->parents[leaf];
    for (uint32_t height = tree->height; height; height--, at = aabbi_above(tree, at)) {
        aabbi_entry_grow(&tree->entries[at], box);
        tree->entries[at].filter_bits |= item->filter_bits;
    }
}

static void insert_at(aabbi_bvh_t *tree, uint32_t leaf, const aabbi_entry_t *item) {
    aabbi_entry_t entry = *item;
    uint32_t node = leaf;
    grow_ancestors(tree, leaf, item);
    while (tree->nodes[node].used_children == ALL_CHILDREN) {
        if (tree->parents[node] == AABB_ROOT) raise_root(tree);
        entry = entry_for(tree, split(tree, node, &entry));
        tree->entries[tree->parents[node]] = entry_for(tree, node);
        node = tree->parents[node] / AABB_FANOUT;
    }
    put(tree, node, aabbi_lowest_bit(~(uint32_t)tree->nodes[node].used_children), &entry);
}

/* Shrinks the entries above entry `at` to fit. */
static void tighten(aabbi_bvh_t *tree, uint32_t at) {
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
static void lower_root(aabbi_bvh_t *tree) {
    for (; tree->height > 1; tree->height--) {
        const uint32_t root = aabbi_target(&tree->entries[AABB_ROOT]);
        const uint32_t child_mask = tree->nodes[root].used_children;
        if (child_mask & (child_mask - 1)) return;
        tree->entries[AABB_ROOT] = aabbi_node_entries(tree, root)[aabbi_lowest_bit(child_mask)];
        tree->parents[aabbi_target(&tree->entries[AABB_ROOT])] = AABB_ROOT;
        aabbi_tree_give_node(tree, root);
    }
}

void aabbi_bvh_flush(aabbi_bvh_t *tree) {
    const uint32_t count = tree->buffered_count;
    if (!count) return;
    aabbi_entry_t items[AABB_FANOUT];
    uint32_t leaves[AABB_FANOUT];
    memcpy(items, aabbi_node_entries(tree, tree->insert_buffer), sizeof items);
    aabbi_tree_give_node(tree, tree->insert_buffer);
    tree->insert_buffer = tree->buffered_count = 0;
    aabbi_bvh_kernel(tree)->choose_leaves(tree, items, count, leaves);
    for (uint32_t i = 0; i < count; i++) insert_at(tree, leaves[i], &items[i]);
}

static void insert(aabbi_bvh_t *tree, const aabbi_entry_t *item) {
    if (++tree->item_count < AABB_MIN_BUFFERED_TREE) {
        uint32_t leaf;
        aabbi_bvh_kernel(tree)->choose_leaves(tree, item, 1, &leaf);
        insert_at(tree, leaf, item);
        return;
    }
    put_in_buffer(tree, item);
    if (tree->buffered_count == AABB_FANOUT) aabbi_bvh_flush(tree);
}

void aabbi_bvh_insert(aabbi_bvh_t *tree, const aabbi_bvh_item_t *item) {
    const aabbi_entry_t entry = aabbi_entry_of_item(item);
    insert(tree, &entry);
}

/* The item's entry, once it is out of the insert buffer. */
static uint32_t entry_in_tree(aabbi_bvh_t *tree, uint32_t id) {
    if (tree->leaf_indices[id] / AABB_FANOUT == tree->insert_buffer ||
        tree->item_count <= AABB_MIN_BUFFERED_TREE)
        aabbi_bvh_flush(tree);
    AABB_ASSERT(aabbi_target(&tree->entries[tree->leaf_indices[id]]) == id);
    return tree->leaf_indices[id];
}

void aabbi_bvh_remove(aabbi_bvh_t *tree, uint32_t id, bool tightens) {
    uint32_t at = entry_in_tree(tree, id);
    if (--tree->item_count == 0) {
        aabbi_bvh_clear(tree);
        return;
    }
    for (;;) {
        const uint32_t node = at / AABB_FANOUT;
        tree->entries[at] = aabbi_empty_entry();
        tree->nodes[node].used_children &= (uint8_t) ~(1U << at % AABB_FANOUT);
        if (tree->nodes[node].used_children) {
            if (tightens) tighten(tree, at);
            break;
        }
        at = tree->parents[node];
        aabbi_tree_give_node(tree, node);
    }
    lower_root(tree);
}

void aabbi_bvh_set_filter(aabbi_bvh_t *tree, uint32_t id, aabbi_filter_bits_t filter) {
    const uint32_t at = entry_in_tree(tree, id);
    tree->entries[at].filter_bits = aabbi_fold_filter(filter.layers, filter.mask);
    tighten(tree, at);
}

/* ---- Moves ---- */

/* An item is reinserted each time its leaf's items have together travelled this much of the leaf's
 * half perimeter. In 3D that is three quarters of a side. */
static const float travel_before_reinsertion = 0.25f;

/* But a built tree is full, and splits all the way up to take an item in. So its leaves are left
 * alone until they have grown this much. */
static const float tolerated_growth = 1.3f;

/* Starts loading the entries of a later item, since callers tend to go in order. */
static void look_ahead(const aabbi_bvh_t *tree, uint32_t id) {
    const size_t at = tree->leaf_indices[id + AABB_BVH_SPARE_ROWS], leaf = at / AABB_FANOUT;
    if (leaf >= tree->node_count) return; /* It is in another tree. */
    AABB_PREFETCH(&tree->entries[at]);
    AABB_PREFETCH(&tree->entries[tree->parents[leaf]]);
    AABB_PREFETCH(&tree->nodes[leaf]);
}

bool aabbi_bvh_enlarge(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box) {
    const aabbi_bounds_t bounds = aabbi_bounds_of_box(box);
    uint32_t at = tree->leaf_indices[id];
    look_ahead(tree, id);
    const aabbi_bounds_t old = aabbi_bounds_load(&tree->entries[at]);
    const lanes_t advance =
        lanes_max(lanes_sub(old.low, bounds.low), lanes_sub(old.high, bounds.high));
    const lanes_t sides = aabbi_entry_sides(&tree->entries[aabbi_above(tree, at)]);
    if (lanes_mask(lanes_less(sides, advance)) & AABB_XYZ) return true;
    aabbi_entry_set_box(&tree->entries[at], bounds);
    /* Most moves stretch a leaf and many its parent, so those two grow with no branch to
     * mispredict. */
    for (int height = 1; height <= 2; height++)
        aabbi_entry_grow(&tree->entries[at = aabbi_above(tree, at)], bounds);
    while (!aabbi_entry_holds(&tree->entries[at = aabbi_above(tree, at)], bounds))
        aabbi_entry_grow(&tree->entries[at], bounds);
    return false;
}

static float distance(const aabbi_entry_t *a, const aabbi_entry_t *b) {
    float sum = 0;
    for (int axis = 0; axis < AABB_AXES; axis++)
        sum += fabsf(aabbi_entry_middle(a, axis) - aabbi_entry_middle(b, axis));
    return sum / 2;
}

bool aabbi_bvh_update(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box,
                      const aabb_box_t *from) {
    const uint32_t at = entry_in_tree(tree, id);
    const aabbi_entry_t before = from ? aabbi_entry(from, id, 0) : tree->entries[at];
    const aabbi_entry_t after = aabbi_entry(box, id, tree->entries[at].filter_bits);
    aabbi_node_t *leaf = &tree->nodes[at / AABB_FANOUT];
    aabbi_entry_t stretched = tree->entries[aabbi_above(tree, at)];
    const float size = aabbi_entry_half_perimeter(&stretched);
    aabbi_entry_grow(&stretched, aabbi_bounds_of_entry(&after));
    tree->entries[at] = after;
    tighten(tree, at);
    leaf->travel += distance(&after, &before);
    const bool has_strayed =
        leaf->travel > travel_before_reinsertion * size &&
        aabbi_entry_half_perimeter(&stretched) > tolerated_growth * leaf->built_size;
    if (has_strayed) leaf->travel = 0;
    return has_strayed;
}

void aabbi_bvh_reinsert(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box) {
    const aabbi_entry_t entry =
        aabbi_entry(box, id, tree->entries[tree->leaf_indices[id]].filter_bits);
    aabbi_bvh_remove(tree, id, true);
    insert(tree, &entry);
}
