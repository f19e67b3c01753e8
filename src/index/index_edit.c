/* Edits to single items: adding, removing and moving them. */
#include "index/index.h"

/* An item gets a new leaf each time its leaf's items have together travelled this much of the
 * leaf's girth. In 3D that is three quarters of a side. */
static const float travel_before_rehoming = 0.25f;

/* But a packed tree is full, and splits all the way up to take an item in. So its leaves are left
 * alone until they have grown this much. */
static const float tolerated_growth = 1.3f;

void aabbi_index_flush(const aabbi_index_t *index, aabbi_tree_t *tree) {
    const uint32_t count = tree->waiting_count;
    if (!count) return;
    aabbi_entry_t items[AABB_FANOUT];
    uint32_t leaves[AABB_FANOUT];
    memcpy(items, aabbi_node_entries(tree, tree->porch), sizeof items);
    aabbi_tree_give_node(tree, tree->porch);
    tree->porch = tree->waiting_count = 0;
    index->kernel->choose_leaves(tree, items, count, leaves);
    for (uint32_t i = 0; i < count; i++) aabbi_tree_insert(tree, leaves[i], &items[i]);
}

static void insert(const aabbi_index_t *index, aabbi_group_t *group, const aabbi_entry_t *item) {
    aabbi_tree_t *tree = &group->tree;
    group->insertions++;
    if (++tree->item_count < AABB_MIN_PORCH_ITEMS) {
        uint32_t leaf;
        index->kernel->choose_leaves(tree, item, 1, &leaf);
        aabbi_tree_insert(tree, leaf, item);
        return;
    }
    aabbi_tree_queue(tree, item);
    if (tree->waiting_count == AABB_FANOUT) aabbi_index_flush(index, tree);
}

/* Takes the item out of the porch, if it is there, so that it has a place in the tree. */
static aabbi_tree_t *tree_of(aabbi_index_t *index, uint32_t item) {
    aabbi_tree_t *tree = &index->groups[index->group_of[item]].tree;
    if (tree->places[item] / AABB_FANOUT == tree->porch || tree->item_count <= AABB_MIN_PORCH_ITEMS)
        aabbi_index_flush(index, tree);
    return tree;
}

void aabbi_index_insert(aabbi_index_t *index, uint32_t group, const aabbi_entry_t *item) {
    insert(index, &index->groups[group], item);
    index->groups[group].other_changes++;
    index->group_of[aabbi_target(item)] = (uint8_t)group;
}

void aabbi_index_remove(aabbi_index_t *index, uint32_t item) {
    aabbi_group_t *group = &index->groups[index->group_of[item]];
    /* A busy tree is about to be refitted anyway. */
    aabbi_tree_remove(tree_of(index, item), item, !group->may_drift);
    index->group_of[item] = AABB_NO_GROUP;
    if (!group->tree.item_count) aabbi_group_forget_members(group);
}

void aabbi_index_widen_sight(aabbi_index_t *index, uint32_t item, uint32_t sight) {
    aabbi_group_t *group = &index->groups[index->group_of[item]];
    group->tree.entries[group->tree.places[item]].sight |= sight;
    aabbi_tree_tighten(&group->tree, group->tree.places[item]);
}

/* Gives an item whose entry has its new box the leaf that suits it now. */
static bool rehome(aabbi_index_t *index, uint32_t item) {
    const uint32_t number = index->group_of[item];
    if (!aabbi_index_reserve(index, number)) return false;
    aabbi_group_t *group = &index->groups[number];
    const aabbi_entry_t entry = group->tree.entries[group->tree.places[item]];
    aabbi_tree_remove(tree_of(index, item), item, true);
    insert(index, group, &entry);
    return true;
}

static float distance(const aabbi_entry_t *a, const aabbi_entry_t *b) {
    float sum = 0;
    for (int axis = 0; axis < AABB_AXES; axis++)
        sum += fabsf(aabbi_entry_middle(a, axis) - aabbi_entry_middle(b, axis));
    return sum / 2;
}

void aabbi_index_settle(aabbi_index_t *index, uint32_t item, const aabb_box_t *from) {
    aabbi_tree_t *tree = tree_of(index, item);
    const uint32_t at = tree->places[item];
    const aabbi_entry_t before = from ? aabbi_entry(from, item, 0) : tree->entries[at];
    const aabbi_entry_t after = aabbi_entry(&index->boxes[item], item, tree->entries[at].sight);
    aabbi_node_t *leaf = &tree->nodes[at / AABB_FANOUT];
    aabbi_entry_t stretched = tree->entries[aabbi_above(tree, at)];
    const float girth = aabbi_entry_girth(&stretched);
    aabbi_entry_grow(&stretched, aabbi_bounds_of_entry(&after));
    tree->entries[at] = after;
    leaf->travel += distance(&after, &before);
    if (leaf->travel > travel_before_rehoming * girth &&
        aabbi_entry_girth(&stretched) > tolerated_growth * leaf->packed_girth) {
        leaf->travel = 0;
        if (rehome(index, item)) return;
    }
    aabbi_tree_tighten(tree, tree->places[item]);
}

static bool try_drift(aabbi_group_t *group, lanes_t shift) {
    if (!group->may_drift || lanes_mask(lanes_less(lanes_load(group->longest_drift), shift)))
        return false;
    /* FLT_MIN, since a host that flushes denormals finds no distance between close faces. */
    const lanes_t least = lanes_set(FLT_MIN, FLT_MIN, FLT_MIN, 0);
    lanes_store(group->lag, lanes_max(lanes_max(lanes_load(group->lag), shift), least));
    return true;
}

static void look_ahead(const aabbi_tree_t *tree, uint32_t item) {
    const size_t at = tree->places[item + AABB_LOOKAHEAD], leaf = at / AABB_FANOUT;
    if (leaf >= tree->node_count) return; /* It is in another tree. */
    AABB_PREFETCH(&tree->entries[at]);
    AABB_PREFETCH(&tree->entries[tree->parents[leaf]]);
    AABB_PREFETCH(&tree->nodes[leaf]);
}

bool aabbi_index_move_first(aabbi_index_t *index, uint32_t item, lanes_t low, lanes_t high,
                            lanes_t shift, bool may_drift) {
    aabbi_group_t *group = &index->groups[index->group_of[item]];
    const aabbi_tree_t *tree = &group->tree;
    group->moves++;
    if (may_drift && try_drift(group, shift)) return true;

    const aabbi_bounds_t bounds = {low, high};
    look_ahead(tree, item);
    aabbi_entry_set_box(&tree->entries[tree->places[item]], bounds);
    /* Growing to hold a jump would make searches all along the way visit this leaf. */
    const lanes_t sides = aabbi_entry_sides(&tree->entries[aabbi_above(tree, tree->places[item])]);
    if (lanes_mask(lanes_less(sides, shift)) & AABB_XYZ && rehome(index, item)) return false;

    /* Most moves stretch a leaf and many its parent, so those two grow with no branch to
     * mispredict. */
    uint32_t at = tree->places[item];
    for (int height = 1; height <= 2; height++)
        aabbi_entry_grow(&tree->entries[at = aabbi_above(tree, at)], bounds);
    while (!aabbi_entry_holds(&tree->entries[at = aabbi_above(tree, at)], bounds))
        aabbi_entry_grow(&tree->entries[at], bounds);
    return false;
}
