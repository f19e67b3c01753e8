/* Which group an item joins, and what the groups know of their members. */
#include "index/index.h"

void aabbi_index_free(aabbi_index_t *index) {
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        aabbi_tree_free(&index->groups[group].tree, index->allocator);
    aabbi_buffer_free(index->allocator, &index->scratch);
}

void aabbi_index_clear(aabbi_index_t *index) {
    for (uint32_t group = 0; group < index->group_count; group++) {
        aabbi_tree_clear(&index->groups[group].tree);
        aabbi_group_forget_members(&index->groups[group]);
    }
    index->group_count = 0;
}

void aabbi_index_set_columns(aabbi_index_t *index, const aabb_box_t *boxes, uint32_t *places,
                             uint8_t *group_of) {
    index->boxes = boxes;
    index->group_of = group_of;
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++)
        index->groups[group].tree.places = places;
}

static bool meets(const aabbi_group_t *group, uint64_t layers, uint64_t mask) {
    return (group->layers & mask) || (group->masks & layers);
}

bool aabbi_groups_meet(const aabbi_index_t *index, uint32_t a, uint32_t b) {
    const aabbi_group_t *other = &index->groups[b];
    return (a != AABB_STATIC_GROUP || b != AABB_STATIC_GROUP) &&
           meets(&index->groups[a], other->layers, other->masks);
}

aabb_box_t aabbi_group_bounds(const aabbi_group_t *group) {
    aabbi_entry_t root = group->tree.entries[AABB_ROOT];
    for (uint32_t lane = 0; lane < group->tree.waiting_count; lane++)
        aabbi_entry_grow(&root, aabbi_bounds_of_entry(
                                    &aabbi_node_entries(&group->tree, group->tree.porch)[lane]));
    for (int axis = 0; axis < AABB_AXES && aabbi_group_lags(group); axis++) {
        root.min[axis] = aabbi_below_lag(group, axis, root.min[axis]);
        root.negated_max[axis] = aabbi_below_lag(group, axis, root.negated_max[axis]);
    }
    return aabbi_entry_box(&root);
}

/* An item that sees its own kind joins others that do and that it meets: one tree serves them best.
 * An item that does not joins others that do not and that it cannot meet: their tree needs no join.
 */
uint32_t aabbi_index_choose_group(const aabbi_index_t *index, bool dynamic, uint64_t layers,
                                  uint64_t mask) {
    if (!dynamic) return AABB_STATIC_GROUP;
    const bool sees_own_kind = layers & mask;
    uint32_t vacant = AABB_NO_GROUP;
    for (uint32_t number = AABB_STATIC_GROUP + 1; number < AABB_MAX_GROUPS; number++) {
        const aabbi_group_t *group = &index->groups[number];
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

void aabbi_index_admit(aabbi_index_t *index, uint32_t group, uint64_t layers, uint64_t mask,
                       bool sits_out) {
    index->groups[group].layers_missed |= ~layers;
    index->groups[group].masks_missed |= ~mask;
    index->groups[group].has_sitters |= sits_out;
    index->groups[group].layers |= layers;
    index->groups[group].masks |= mask;
    index->group_count = AABB_MAX(index->group_count, group + 1);
}
