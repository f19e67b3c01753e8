/* Keeping the trees in shape. A rebuild costs time in proportion to the tree, so each reason for
 * one waits for changes in the same proportion: the cost is amortised, and never lands on a quiet
 * step.
 */
#include "broadphase/group.h"

enum {
    /* What building costs for one item, in nodes visited by a join. */
    BUILD_WORK_PER_ITEM = 5,
    /* Edits alone may not rebuild a tree more often than this. */
    MIN_INSERTIONS_PER_BUILD = 64
};

/* Queries cannot report their work. This keeps a tree fit for them when no join needs it to be. */
static const float max_leaf_growth = 4;
/* A joined tree is rebuilt sooner: this much growth makes a join several times dearer. */
static const float max_joined_leaf_growth = 1.75f;

/* The boxes that the tree has yet to learn, or NULL. */
static const aabb_box_t *deferred_boxes(const aabbi_broadphase_t *broadphase,
                                        const aabbi_group_t *group) {
    return aabbi_group_has_margin(group) ? broadphase->colliders->boxes : NULL;
}

/* Says that the tree has every collider's box again. */
static void clear_margin(aabbi_group_t *group) {
    lanes_store(group->step_margin,
                lanes_max(lanes_load(group->step_margin), lanes_load(group->margin)));
    lanes_store(group->margin, lanes_splat(0));
}

static uint32_t build_options(const aabbi_broadphase_t *broadphase, const aabbi_group_t *group) {
    if (group->defers_moves) return 0; /* It will soon be rebuilt. */
    /* Statics are often most of a world, and seldom built twice. */
    const bool is_static = group == &broadphase->groups[AABB_STATIC_GROUP];
    return AABB_BUILD_FOR_SEARCHES | (is_static ? AABB_BUILD_ONCE : 0U);
}

static void note_build(aabbi_group_t *group) {
    clear_margin(group);
    group->insertions = 0;
    group->count_before = group->tree.item_count;
    group->total_work = group->last_work = group->busy_steps = 0;
    group->built_leaf_size = aabbi_bvh_leaf_size(&group->tree);
    /* Widened by half the thinnest branch, a search meets only a few more nodes, even where they
     * are smallest. */
    const aabb_vec_t thinnest = aabbi_bvh_thinnest_branch(&group->tree);
    for (int axis = 0; axis < AABB_AXES; axis++)
        group->max_margin[axis] = AABB_MIN(aabbi_on(&thinnest, axis) / 2, AABB_MAX_MARGIN);
}

static bool rebuild(const aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    if (!aabbi_bvh_rebuild(&group->tree, deferred_boxes(broadphase, group),
                           build_options(broadphase, group)))
        return false;
    note_build(group);
    return true;
}

bool aabbi_reserve_in_group(aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    const bool is_due = group->insertions > group->count_before + MIN_INSERTIONS_PER_BUILD ||
                        aabbi_bvh_is_too_tall(&group->tree);
    return (!is_due || rebuild(broadphase, group)) && aabbi_bvh_reserve(&group->tree);
}

/* ---- Building from nothing ---- */

static aabbi_filter_bits_t filter_of(const void *colliders, uint32_t slot) {
    return aabbi_filter_of_slot(colliders, slot);
}

bool aabbi_broadphase_build(aabbi_broadphase_t *broadphase) {
    const aabbi_colliders_t *colliders = broadphase->colliders;
    AABB_ASSERT(!broadphase->group_count);
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        if (colliders->ids[slot] == COLLIDE_NONE) continue;
        const uint32_t group = aabbi_choose_group(
            broadphase, colliders->flags[slot],
            (aabbi_filter_bits_t){colliders->layers[slot], colliders->masks[slot]});
        if (group != AABB_NO_GROUP) aabbi_admit(broadphase, group, slot);
    }
    aabbi_arena_t *arena = &broadphase->context->arena;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    uint32_t *slots =
        aabbi_take_scratch(arena, "a group's slots", (uint64_t)colliders->count * sizeof *slots);
    bool is_built = slots != NULL;
    for (uint32_t number = 0; is_built && number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        aabbi_bvh_source_t source = {
            .boxes = colliders->boxes, .ids = slots, .filter_of = filter_of, .data = colliders};
        for (uint32_t slot = 0; slot < colliders->slot_count; slot++)
            if (broadphase->group_of[slot] == number) slots[source.count++] = slot;
        if (!source.count) continue;
        is_built = aabbi_bvh_build(&group->tree, &source, build_options(broadphase, group));
        if (is_built) note_build(group);
    }
    aabbi_close_scope(arena, scope);
    return is_built;
}

/* ---- In a step ---- */

/* Joins get dearer as colliders wander. The mean cost of a step, the build's included, is least if
 * the tree is rebuilt as soon as a step costs more than that mean. */
static bool rebuild_would_pay(const aabbi_group_t *group) {
    const uint64_t build_work = (uint64_t)group->tree.item_count * BUILD_WORK_PER_ITEM;
    return group->last_work * group->busy_steps > group->total_work + build_work;
}

/* The last step's work does not show what the moves since have done, and a join over leaves that
 * have suddenly grown can cost many builds. */
static bool leaves_have_grown(const aabbi_group_t *group) {
    const bool is_joined = group->last_work > group->tree.item_count / 2;
    return aabbi_bvh_leaf_size(&group->tree) >
           (is_joined ? max_joined_leaf_growth : max_leaf_growth) * group->built_leaf_size;
}

static bool update_busy_group(const aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    const bool is_new = !group->busy_steps && group->insertions;
    if (is_new || group->insertions > group->tree.item_count / 4 || rebuild_would_pay(group))
        return rebuild(broadphase, group);
    aabbi_bvh_refit(&group->tree, deferred_boxes(broadphase, group));
    clear_margin(group);
    return !leaves_have_grown(group) || rebuild(broadphase, group);
}

bool aabbi_broadphase_update(aabbi_broadphase_t *broadphase) {
    const aabbi_colliders_t *colliders = broadphase->colliders;
    uint32_t quiet_groups = 0;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        aabbi_bvh_flush(&group->tree);
        if (!aabbi_group_is_busy(group)) {
            quiet_groups |= (uint32_t)(aabbi_group_changes(group) != 0) << number;
        } else if (!update_busy_group(broadphase, group)) {
            return false;
        }
    }
    aabbi_bit_cursor_t changed = aabbi_changed_slots(colliders);
    for (uint32_t slot; quiet_groups && aabbi_bits_next(&changed, &slot);)
        if (quiet_groups >> broadphase->group_of[slot] & 1)
            aabbi_update_slot(broadphase, slot,
                              colliders->marks[slot] & AABB_DIRTY ? NULL
                                                                  : &colliders->past_boxes[slot]);
    for (; quiet_groups; quiet_groups &= quiet_groups - 1) {
        aabbi_group_t *group = &broadphase->groups[aabbi_lowest_bit(quiet_groups)];
        aabbi_bvh_flush(&group->tree);
        clear_margin(group);
    }
    return true;
}

void aabbi_broadphase_end_step(aabbi_broadphase_t *broadphase) {
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        if (aabbi_group_is_busy(group)) {
            group->total_work += group->last_work;
            group->busy_steps++;
        }
        group->defers_moves = group->moves > group->tree.item_count / AABB_BUSY_RATIO;
        lanes_store(group->step_margin, lanes_splat(0));
        group->has_skipped = false;
        group->moves = group->other_changes = group->insertions = 0;
        group->count_before = group->tree.item_count;
    }
    if (!broadphase->colliders->dirty_count) return;
    aabbi_bit_cursor_t skipped = aabbi_changed_slots(broadphase->colliders);
    for (uint32_t slot; aabbi_bits_next(&skipped, &slot);) {
        if (!aabbi_broadphase_has(broadphase, slot)) continue;
        aabbi_bvh_set_filter(&broadphase->groups[broadphase->group_of[slot]].tree, slot,
                             aabbi_filter_of_slot(broadphase->colliders, slot));
        aabbi_broadphase_note_change(broadphase, slot);
    }
}
