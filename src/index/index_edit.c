/* Edits to single items: adding, removing and moving them. */
#include "index/index.h"

/* An item gets a new leaf each time its leaf's items have together travelled this much of the
 * leaf's girth. In 3D that is three quarters of a side. */
static const float travel_before_rehoming = 0.25f;

/* But a packed tree is full, and splits all the way up to take an item in. So its leaves are left
 * alone until they have grown this much. */
static const float tolerated_growth = 1.3f;

void aabb_index_flush(const aabb_index_t *index, aabb_tree_t *tree) {
    const uint32_t count = tree->waiting_count;
    if (!count) return;
    aabb_entry_t items[AABB_FANOUT];
    uint32_t leaves[AABB_FANOUT];
    memcpy(items, aabb_node_entries(tree, tree->porch), sizeof items);
    aabb_tree_give_node(tree, tree->porch);
    tree->porch = tree->waiting_count = 0;
    index->kernel->choose_leaves(tree, items, count, leaves);
    for (uint32_t i = 0; i < count; i++) aabb_tree_insert(tree, leaves[i], &items[i]);
}

static void insert(const aabb_index_t *index, aabb_group_t *group, const aabb_entry_t *item) {
    aabb_tree_t *tree = &group->tree;
    group->insertions++;
    if (++tree->item_count < AABB_MIN_PORCH_ITEMS) {
        uint32_t leaf;
        index->kernel->choose_leaves(tree, item, 1, &leaf);
        aabb_tree_insert(tree, leaf, item);
        return;
    }
    aabb_tree_queue(tree, item);
    if (tree->waiting_count == AABB_FANOUT) aabb_index_flush(index, tree);
}

/* Takes the item out of the porch, if it is there, so that it has a place in the tree. */
static aabb_tree_t *tree_of(aabb_index_t *index, uint32_t item) {
    aabb_tree_t *tree = &index->groups[index->group_of[item]].tree;
    if (tree->places[item] / AABB_FANOUT == tree->porch || tree->item_count <= AABB_MIN_PORCH_ITEMS)
        aabb_index_flush(index, tree);
    return tree;
}

void aabb_index_insert(aabb_index_t *index, uint32_t group, const aabb_entry_t *item) {
    insert(index, &index->groups[group], item);
    index->groups[group].other_changes++;
    index->group_of[aabb_target(item)] = (uint8_t)group;
}

void aabb_index_remove(aabb_index_t *index, uint32_t item) {
    aabb_group_t *group = &index->groups[index->group_of[item]];
    /* A busy tree is about to be refitted anyway. */
    aabb_tree_remove(tree_of(index, item), item, !group->may_drift);
    index->group_of[item] = AABB_NO_GROUP;
    if (!group->tree.item_count) aabb_group_forget_members(group);
}

void aabb_index_widen_sight(aabb_index_t *index, uint32_t item, uint32_t sight) {
    aabb_group_t *group = &index->groups[index->group_of[item]];
    group->tree.entries[group->tree.places[item]].sight |= sight;
    aabb_tree_tighten(&group->tree, group->tree.places[item]);
}

/* Gives an item whose entry has its new box the leaf that suits it now. */
static bool rehome(aabb_index_t *index, uint32_t item) {
    const uint32_t number = index->group_of[item];
    if (!aabb_index_reserve(index, number)) return false;
    aabb_group_t *group = &index->groups[number];
    const aabb_entry_t entry = group->tree.entries[group->tree.places[item]];
    aabb_tree_remove(tree_of(index, item), item, true);
    insert(index, group, &entry);
    return true;
}

static float distance(const aabb_entry_t *a, const aabb_entry_t *b) {
    float sum = 0;
    for (int axis = 0; axis < AABB_AXES; axis++)
        sum += fabsf(aabb_entry_middle(a, axis) - aabb_entry_middle(b, axis));
    return sum / 2;
}

void aabb_index_settle(aabb_index_t *index, uint32_t item, const aabb_box_t *from) {
    aabb_tree_t *tree = tree_of(index, item);
    const uint32_t at = tree->places[item];
    const aabb_entry_t before = from ? aabb_entry(from, item, 0) : tree->entries[at];
    const aabb_entry_t after = aabb_entry(&index->boxes[item], item, tree->entries[at].sight);
    aabb_node_t *leaf = &tree->nodes[at / AABB_FANOUT];
    aabb_entry_t stretched = tree->entries[aabb_above(tree, at)];
    const float girth = aabb_entry_girth(&stretched);
    aabb_entry_grow(&stretched, aabb_bounds_of_entry(&after));
    tree->entries[at] = after;
    leaf->travel += distance(&after, &before);
    if (leaf->travel > travel_before_rehoming * girth &&
        aabb_entry_girth(&stretched) > tolerated_growth * leaf->packed_girth) {
        leaf->travel = 0;
        if (rehome(index, item)) return;
    }
    aabb_tree_tighten(tree, tree->places[item]);
}

static bool try_drift(aabb_group_t *group, lanes_t shift) {
    if (!group->may_drift || lanes_mask(lanes_less(lanes_load(group->longest_drift), shift)))
        return false;
    /* FLT_MIN, since a host that flushes denormals finds no distance between close faces. */
    const lanes_t least = lanes_set(FLT_MIN, FLT_MIN, FLT_MIN, 0);
    lanes_store(group->lag, lanes_max(lanes_max(lanes_load(group->lag), shift), least));
    return true;
}

static void look_ahead(const aabb_tree_t *tree, uint32_t item) {
    const size_t at = tree->places[item + AABB_LOOKAHEAD], leaf = at / AABB_FANOUT;
    if (leaf >= tree->node_count) return; /* It is in another tree. */
    AABB_PREFETCH(&tree->entries[at]);
    AABB_PREFETCH(&tree->entries[tree->parents[leaf]]);
    AABB_PREFETCH(&tree->nodes[leaf]);
}

bool aabb_index_move_first(aabb_index_t *index, uint32_t item, lanes_t low, lanes_t high,
                           lanes_t shift, bool may_drift) {
    aabb_group_t *group = &index->groups[index->group_of[item]];
    const aabb_tree_t *tree = &group->tree;
    group->moves++;
    if (may_drift && try_drift(group, shift)) return true;

    const aabb_bounds_t bounds = {low, high};
    look_ahead(tree, item);
    aabb_entry_set_box(&tree->entries[tree->places[item]], bounds);
    /* Growing to hold a jump would make searches all along the way visit this leaf. */
    const lanes_t sides = aabb_entry_sides(&tree->entries[aabb_above(tree, tree->places[item])]);
    if (lanes_mask(lanes_less(sides, shift)) & AABB_XYZ && rehome(index, item)) return false;

    /* Most moves stretch a leaf and many its parent, so those two grow with no branch to
     * mispredict. */
    uint32_t at = tree->places[item];
    for (int height = 1; height <= 2; height++)
        aabb_entry_grow(&tree->entries[at = aabb_above(tree, at)], bounds);
    while (!aabb_entry_holds(&tree->entries[at = aabb_above(tree, at)], bounds))
        aabb_entry_grow(&tree->entries[at], bounds);
    return false;
}
