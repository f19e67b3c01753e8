/* Which group an item joins, and edits to single items. */
#include "index/index.h"

/* An item gets a new leaf each time its leaf's items have together travelled this much of the
 * leaf's girth. In 3D that is three quarters of a side. */
static const float travel_before_rehoming = 0.25f;

/* But a packed tree is full, and splits all the way up to take an item in. So its leaves are left
 * alone until they have grown this much. */
static const float tolerated_growth = 1.3f;

void aabb_index_free(aabb_index_t *index) {
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        aabb_tree_free(&index->groups[group].tree, index->allocator);
    aabb_buffer_free(index->allocator, &index->scratch);
}

static void forget_members(aabb_group_t *group) { *group = (aabb_group_t){.tree = group->tree}; }

void aabb_index_clear(aabb_index_t *index) {
    for (uint32_t group = 0; group < index->group_count; group++) {
        aabb_tree_clear(&index->groups[group].tree);
        forget_members(&index->groups[group]);
    }
    index->group_count = 0;
}

void aabb_index_set_columns(aabb_index_t *index, const aabb_box_t *boxes, uint32_t *places,
                            uint8_t *group_of) {
    index->boxes = boxes;
    index->group_of = group_of;
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        index->groups[group].tree.places = places;
}

static bool meets(const aabb_group_t *group, uint64_t layers, uint64_t mask) {
    return (group->layers & mask) || (group->masks & layers);
}

bool aabb_groups_meet(const aabb_index_t *index, uint32_t a, uint32_t b) {
    const aabb_group_t *other = &index->groups[b];
    return (a != AABB_STATIC_GROUP || b != AABB_STATIC_GROUP) &&
           meets(&index->groups[a], other->layers, other->masks);
}

aabb_box_t aabb_group_bounds(const aabb_group_t *group) {
    aabb_entry_t root = group->tree.entries[AABB_ROOT];
    for (uint32_t lane = 0; lane < group->tree.waiting_count; lane++)
        aabb_entry_grow(
            &root, aabb_bounds_of_entry(&aabb_node_entries(&group->tree, group->tree.porch)[lane]));
    for (int axis = 0; axis < AABB_AXES && aabb_group_lags(group); axis++) {
        root.min[axis] = aabb_below_lag(group, axis, root.min[axis]);
        root.negated_max[axis] = aabb_below_lag(group, axis, root.negated_max[axis]);
    }
    return aabb_entry_box(&root);
}

/* An item that sees its own kind joins others that do and that it meets: one tree serves them best.
 * An item that does not joins others that do not and that it cannot meet: their tree needs no join.
 */
uint32_t aabb_index_choose_group(const aabb_index_t *index, bool dynamic, uint64_t layers,
                                 uint64_t mask) {
    if (!dynamic) return AABB_STATIC_GROUP;
    const bool sees_own_kind = layers & mask;
    uint32_t vacant = AABB_NO_GROUP;
    for (uint32_t number = AABB_STATIC_GROUP + 1; number < AABB_MAX_GROUPS; number++) {
        const aabb_group_t *group = &index->groups[number];
        if (!group->layers && !group->masks) {
            vacant = AABB_MIN(vacant, number);
            if (number >= index->group_count) break;
        } else if (sees_own_kind == ((group->layers & group->masks) != 0) &&
                   sees_own_kind == meets(group, layers, mask)) {
            return number;
        }
    }
    if (vacant != AABB_NO_GROUP) return vacant;
    /* Out of groups. Items of one kind at least stay together. */
    const uint32_t hash = (uint32_t)((layers ^ mask << 1) * 0x9E3779B97F4A7C15U >> 32);
    return AABB_STATIC_GROUP + 1 + hash % (AABB_MAX_GROUPS - 1);
}

void aabb_index_admit(aabb_index_t *index, uint32_t group, uint64_t layers, uint64_t mask,
                      bool sits_out) {
    index->groups[group].layers_missed |= ~layers;
    index->groups[group].masks_missed |= ~mask;
    index->groups[group].has_sitters |= sits_out;
    index->groups[group].layers |= layers;
    index->groups[group].masks |= mask;
    index->group_count = AABB_MAX(index->group_count, group + 1);
}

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
    if (!group->tree.item_count) forget_members(group);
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
