/* When a tree is rebuilt. That costs time in proportion to the tree, so it happens only when as
 * much has changed: in a busy step or a bulk edit. Between those, a tree keeps itself in shape. */
#include "broadphase/group.h"

/* What building costs for one item, in nodes visited by a join. */
enum { BUILD_WORK_PER_ITEM = 3 };

/* Queries cannot report their work. This keeps a tree fit for them when no join needs it to be. */
static const float max_leaf_growth = 4;
/* A joined tree is rebuilt sooner: this much growth makes a join several times dearer. */
static const float max_joined_leaf_growth = 1.5f;

/* Says that the tree has every collider's box again. */
static void clear_margin(aabbi_group_t *group) {
    lanes_store(group->step_margin,
                lanes_max(lanes_load(group->step_margin), lanes_load(group->margin)));
    lanes_store(group->margin, lanes_splat(0));
}

/* Returns the typical leaf's size. */
static float measure_leaves(aabbi_group_t *group) {
    const aabbi_leaf_sample_t sample = aabbi_bvh_sample_leaves(&group->tree);
    memcpy(group->leaf_sides, &sample.least_sides, sizeof sample.least_sides);
    return sample.typical_size;
}

/* ---- Building ---- */

static aabbi_filter_bits_t filter_of(const void *colliders, uint32_t slot) {
    return aabbi_filter_of_slot(colliders, slot);
}

static uint32_t build_options(const aabbi_group_t *group) {
    enum { MEMBERS_PER_INSERTION = 64 };
    if (!group->defers_moves) return AABB_BUILD_FOR_SEARCHES;
    /* It will soon be rebuilt, and until then the next steps will be like the last. An insertion is
     * a search from the top. */
    return group->insertions > group->tree.item_count / MEMBERS_PER_INSERTION
               ? AABB_BUILD_FOR_INSERTIONS | AABB_BUILD_FOR_SEARCHES
               : 0;
}

void aabbi_build_group(const aabbi_broadphase_t *broadphase, aabbi_group_t *group,
                       const uint32_t *new_slots, uint32_t new_count, void *scratch) {
    const bool is_uniform = !group->has_skipped && !(group->any.layers & group->missed.layers) &&
                            !(group->any.mask & group->missed.mask);
    const aabbi_bvh_source_t source = {.boxes = broadphase->colliders->boxes,
                                       .new_ids = new_slots,
                                       .new_count = new_count,
                                       .filter = group->any,
                                       .filter_of = is_uniform ? NULL : filter_of,
                                       .data = broadphase->colliders};
    aabbi_bvh_build(&group->tree, &source, build_options(group), scratch);
    clear_margin(group);
    group->insertions = group->long_moves = 0;
    group->total_work = group->last_work = group->busy_steps = 0;
    group->built_leaf_size = measure_leaves(group);
}

static bool rebuild(const aabbi_broadphase_t *broadphase, aabbi_group_t *group,
                    const uint32_t *new_slots, uint32_t new_count) {
    aabbi_arena_t *arena = &broadphase->context->arena;
    const uint32_t count = group->tree.item_count + new_count;
    if (!aabbi_bvh_reserve_build(&group->tree, count)) return false;
    /* Statics are often most of a world, and seldom built twice. */
    const bool is_once = group == &broadphase->groups[AABB_STATIC_GROUP] && !group->defers_moves;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    void *scratch = (is_once ? aabbi_take_scratch_once
                             : aabbi_take_scratch)(arena, "a build", aabbi_bvh_build_size(count));
    if (!scratch) return false;
    aabbi_build_group(broadphase, group, new_slots, new_count, scratch);
    aabbi_close_scope(arena, scope);
    if (is_once) aabbi_bvh_trim(&group->tree);
    return true;
}

bool aabbi_reserve_in_group(aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    /* The step that was to put it in order may never come. */
    group->tree.is_transient &= group->insertions <= group->tree.item_count;
    return (!aabbi_bvh_is_too_tall(&group->tree) || rebuild(broadphase, group, NULL, 0)) &&
           aabbi_bvh_reserve(&group->tree);
}

bool aabbi_broadphase_build(aabbi_broadphase_t *broadphase) {
    const aabbi_colliders_t *colliders = broadphase->colliders;
    AABB_ASSERT(!broadphase->group_count);
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        if (colliders->ids[slot] == COLLIDE_NONE) continue;
        const aabbi_filter_bits_t filter = {colliders->layers[slot], colliders->masks[slot]};
        const uint32_t group = aabbi_choose_group(broadphase, colliders->flags[slot], filter);
        broadphase->group_of[slot] = (uint8_t)group;
        if (group != AABB_NO_GROUP)
            aabbi_admit(broadphase, group, colliders->flags[slot], filter, 1);
    }
    aabbi_arena_t *arena = &broadphase->context->arena;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    uint32_t *slots =
        aabbi_take_scratch(arena, "a group's slots", (uint64_t)colliders->count * sizeof *slots);
    bool is_built = slots != NULL;
    for (uint32_t number = 0; is_built && number < broadphase->group_count; number++) {
        uint32_t count = 0;
        for (uint32_t slot = 0; slot < colliders->slot_count; slot++)
            if (broadphase->group_of[slot] == number) slots[count++] = slot;
        is_built = !count || rebuild(broadphase, &broadphase->groups[number], slots, count);
    }
    aabbi_close_scope(arena, scope);
    return is_built;
}

/* ---- Refitting ---- */

/* Joins get dearer as colliders wander. The mean cost of a step, the build's included, is least if
 * the tree is rebuilt as soon as a step costs more than that mean. */
static bool rebuild_would_pay(const aabbi_group_t *group) {
    const uint64_t build_work = (uint64_t)group->tree.item_count * BUILD_WORK_PER_ITEM;
    return group->last_work * group->busy_steps > group->total_work + build_work;
}

static bool is_joined(const aabbi_group_t *group) {
    return group->last_work > group->tree.item_count / 4;
}

/* Long moves can stretch a few leaves across many others, which a sample of the leaves misses. */
static bool has_scattered(const aabbi_group_t *group) {
    enum { MEMBERS_PER_LONG_MOVE = 16 };
    return is_joined(group) && group->long_moves > group->tree.item_count / MEMBERS_PER_LONG_MOVE;
}

/* The last step's work does not show what the moves since have done, and a join over leaves that
 * have suddenly grown can cost many builds. */
static bool rebuild_if_grown(const aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    const float growth = is_joined(group) ? max_joined_leaf_growth : max_leaf_growth;
    return measure_leaves(group) <= growth * group->built_leaf_size ||
           rebuild(broadphase, group, NULL, 0);
}

bool aabbi_refit_group(const aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    aabbi_bvh_refit(&group->tree, broadphase->colliders->boxes);
    clear_margin(group);
    return rebuild_if_grown(broadphase, group);
}

void aabbi_broadphase_refit(aabbi_broadphase_t *broadphase) {
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        if (group->tree.item_count) aabbi_bvh_refit(&group->tree, broadphase->colliders->boxes);
        clear_margin(group);
    }
}

static bool update_busy_group(const aabbi_broadphase_t *broadphase, aabbi_group_t *group) {
    const bool is_new = !group->busy_steps && group->insertions;
    if (is_new || group->insertions > group->tree.item_count / 4 || has_scattered(group) ||
        rebuild_would_pay(group))
        return rebuild(broadphase, group, NULL, 0);
    /* Removals leave a transient tree loose. */
    const bool is_loose = group->defers_moves && group->other_changes;
    return is_loose || aabbi_group_has_margin(group) ? aabbi_refit_group(broadphase, group)
                                                     : rebuild_if_grown(broadphase, group);
}

bool aabbi_broadphase_update(aabbi_broadphase_t *broadphase) {
    uint32_t quiet_groups = 0; /* That have deferred moves. */
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        if (!aabbi_group_is_busy(group)) {
            quiet_groups |= (uint32_t)aabbi_group_has_margin(group) << number;
        } else if (!update_busy_group(broadphase, group)) {
            return false;
        }
    }
    aabbi_bit_cursor_t changed = aabbi_changed_slots(broadphase->colliders);
    for (uint32_t slot; quiet_groups && aabbi_bits_next(&changed, &slot);)
        if (quiet_groups >> broadphase->group_of[slot] & 1) aabbi_update_slot(broadphase, slot);
    for (; quiet_groups; quiet_groups &= quiet_groups - 1)
        clear_margin(&broadphase->groups[aabbi_lowest_bit(quiet_groups)]);
    for (uint32_t number = 0; number < broadphase->group_count; number++)
        aabbi_bvh_flush(&broadphase->groups[number].tree);
    return true;
}

void aabbi_broadphase_end_step(aabbi_broadphase_t *broadphase) {
    broadphase->step_count++;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        if (aabbi_group_is_busy(group)) {
            group->total_work += group->last_work;
            group->busy_steps++;
        }
        group->defers_moves = group->moves > group->tree.item_count / AABB_BUSY_RATIO;
        group->tree.is_transient = group->defers_moves;
        lanes_store(group->step_margin, lanes_splat(0));
        group->has_skipped = false;
        group->wide_steps -= group->wide_steps != 0;
        group->moves = group->fast_moves = group->long_moves = 0;
        group->other_changes = group->insertions = 0;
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
