/* Many edits in one call. Building costs about a tenth of an insertion for each item, and refitting
 * about a tenth of a move, so past that share of a group it is quicker to handle the group whole.
 */
#include "broadphase/group.h"

enum { MIN_BULK = 32 }; /* Fewer edits take less time than starting on a build. */

static bool is_bulk(const aabbi_group_t *group, size_t count) {
    return count >= MIN_BULK && count > group->tree.item_count / AABB_BUSY_RATIO;
}

/* ---- Adding ---- */

static bool are_alike(const collide_collider_t *a, const collide_collider_t *b) {
    return !((a->flags ^ b->flags) | (a->layers ^ b->layers) | (a->mask ^ b->mask));
}

static void choose_groups(aabbi_broadphase_t *broadphase, aabbi_bulk_add_t *add) {
    uint8_t *group_of = broadphase->group_of;
    for (uint32_t first = 0, end = 0; first < add->count; first = end) {
        const collide_collider_t kind = add->colliders[first];
        const aabbi_filter_bits_t filter = {kind.layers, kind.mask};
        const uint32_t group = aabbi_choose_group(broadphase, kind.flags, filter);
        for (; end < add->count && are_alike(&add->colliders[end], &kind); end++)
            group_of[add->slots[end]] = (uint8_t)group;
        if (!add->counts[group]) add->firsts[group] = first;
        add->counts[group] += end - first;
        if (group != AABB_NO_GROUP) aabbi_admit(broadphase, group, kind.flags, filter, end - first);
    }
}

static bool reserve_groups(aabbi_broadphase_t *broadphase, aabbi_bulk_add_t *add) {
    uint32_t largest = 0;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        const uint32_t total = group->tree.item_count + add->counts[number];
        if (is_bulk(group, add->counts[number])) {
            add->rebuilt_groups |= 1U << number;
            largest = AABB_MAX(largest, total);
            if (!aabbi_bvh_reserve_build(&group->tree, total)) return false;
        } else if (add->counts[number] && !aabbi_reserve_in_group(broadphase, group)) {
            return false;
        }
    }
    if (!largest) return true;
    /* A level is loaded once, but a steady game must stop allocating. */
    aabbi_arena_t *arena = &broadphase->context->arena;
    void *(*take)(aabbi_arena_t *, const char *, uint64_t) =
        add->rebuilt_groups & 1U << AABB_STATIC_GROUP ? aabbi_take_scratch_once
                                                      : aabbi_take_scratch;
    add->members = take(arena, "a group's new members", (uint64_t)add->count * sizeof(uint32_t));
    add->scratch = add->members ? take(arena, "a build", aabbi_bvh_build_size(largest)) : NULL;
    return add->scratch != NULL;
}

/* The group into whose tree a new collider is inserted, or NULL. */
static aabbi_group_t *inserted_into(aabbi_broadphase_t *broadphase, const aabbi_bulk_add_t *add,
                                    uint32_t i) {
    const uint32_t number = broadphase->group_of[add->slots[i]];
    return (add->rebuilt_groups | 1U << AABB_NO_GROUP) >> number & 1 ? NULL
                                                                     : &broadphase->groups[number];
}

static bool insert_the_rest(aabbi_broadphase_t *broadphase, aabbi_bulk_add_t *add) {
    uint32_t rest = 0;
    for (uint32_t number = 0; number < broadphase->group_count; number++)
        rest += add->rebuilt_groups >> number & 1 ? 0 : add->counts[number];
    for (; rest; add->inserted_end++) {
        aabbi_group_t *group = inserted_into(broadphase, add, add->inserted_end);
        if (!group) continue;
        if (!aabbi_bvh_reserve(&group->tree)) return false;
        const collide_collider_t *collider = &add->colliders[add->inserted_end];
        aabbi_bvh_item_t item = {
            .id = add->slots[add->inserted_end],
            .filter = aabbi_filter_in_tree(collider->flags, collider->layers, collider->mask)};
        aabbi_write_box(&item.box, aabbi_corners_of(add->form, &collider->box));
        aabbi_bvh_insert(&group->tree, &item);
        group->insertions++;
        rest--;
    }
    return true;
}

bool aabbi_broadphase_begin_add(aabbi_broadphase_t *broadphase, aabbi_bulk_add_t *add) {
    choose_groups(broadphase, add);
    if (reserve_groups(broadphase, add) && insert_the_rest(broadphase, add)) return true;
    aabbi_broadphase_cancel_add(broadphase, add);
    return false;
}

void aabbi_broadphase_cancel_add(aabbi_broadphase_t *broadphase, const aabbi_bulk_add_t *add) {
    for (uint32_t i = 0; i < add->count; i++) {
        aabbi_group_t *group = i < add->inserted_end ? inserted_into(broadphase, add, i) : NULL;
        if (group) aabbi_bvh_remove(&group->tree, add->slots[i]);
        broadphase->group_of[add->slots[i]] = AABB_NO_GROUP;
    }
    for (uint32_t number = 0; number < broadphase->group_count; number++)
        if (!broadphase->groups[number].tree.item_count)
            aabbi_reset_group(&broadphase->groups[number]);
}

void aabbi_broadphase_finish_add(aabbi_broadphase_t *broadphase, const aabbi_bulk_add_t *add) {
    for (uint32_t numbers = add->rebuilt_groups; numbers; numbers &= numbers - 1) {
        const uint32_t number = aabbi_lowest_bit(numbers);
        size_t count = 0;
        for (size_t i = add->firsts[number]; count < add->counts[number]; i++) {
            const uint32_t slot = add->members[count] = add->slots[i];
            count += broadphase->group_of[slot] == number;
        }
        aabbi_build_group(broadphase, &broadphase->groups[number], add->members, (uint32_t)count,
                          add->scratch);
        if (number == AABB_STATIC_GROUP) aabbi_bvh_trim(&broadphase->groups[number].tree);
    }
}

/* ---- Moving and removing ---- */

/* Whether the group's tree is now left stale until the end of the run. A long run is given up on
 * early, since the edits that it has had so far show what the rest will be. */
static bool leaves_stale(const aabbi_broadphase_t *broadphase, aabbi_bulk_edit_t *edit,
                         uint32_t number) {
    enum { SAMPLE_RATIO = 64 };
    const aabbi_group_t *group = &broadphase->groups[number];
    const size_t count = ++edit->counts[number];
    if (count >= MIN_BULK && is_bulk(group, AABB_MIN(count * SAMPLE_RATIO, edit->count)))
        edit->stale_groups |= 1U << number;
    return edit->stale_groups >> number & 1;
}

void aabbi_broadphase_move_in_bulk(aabbi_broadphase_t *broadphase, aabbi_bulk_edit_t *edit,
                                   uint32_t slot, bool is_first) {
    const uint32_t number = broadphase->group_of[slot];
    if (edit->stale_groups >> number & 1 || leaves_stale(broadphase, edit, number)) {
        broadphase->groups[number].moves += is_first;
    } else {
        aabbi_broadphase_move(broadphase, slot, is_first);
    }
}

void aabbi_broadphase_remove_in_bulk(aabbi_broadphase_t *broadphase, aabbi_bulk_edit_t *edit,
                                     uint32_t slot) {
    const uint32_t number = broadphase->group_of[slot];
    if (number == AABB_NO_GROUP) return;
    broadphase->groups[number].tree.is_transient |= leaves_stale(broadphase, edit, number);
    aabbi_broadphase_regroup(broadphase, slot, AABB_NO_GROUP);
}

void aabbi_broadphase_end_bulk(aabbi_broadphase_t *broadphase, const aabbi_bulk_edit_t *edit) {
    for (uint32_t numbers = edit->stale_groups; numbers; numbers &= numbers - 1) {
        aabbi_group_t *group = &broadphase->groups[aabbi_lowest_bit(numbers)];
        group->tree.is_transient = group->defers_moves;
        group->long_moves = 0; /* If they have parted any leaf's items, the refit will show it. */
        if (group->tree.item_count) (void)aabbi_refit_group(broadphase, group);
    }
}
