/* A step works out what changed, and is a transaction: all that can fail writes to scratch space,
 * and then a commit that cannot fail makes it the result. */
#include "world/step.h"

#include "base/cpu.h"
#include "world/errors.h"

/* Finding the lists that one change touches costs about as much as rewriting this many contacts. */
enum { CONTACTS_PER_CHANGE = 16 };

/* What overlapped under one treatment of denormals may not under the other. */
static void check_float_mode(collide_world_t *world) {
    const bool flushes = aabbi_flushes_denormals();
    if (flushes == world->flushed_denormals) return;
    world->flushed_denormals = flushes;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) aabbi_restate(world, slot);
}

static collide_status_t mend_index(collide_world_t *world) {
    aabbi_index_t *index = &world->index;
    uint32_t quiet_groups = 0;
    for (uint32_t number = 0; number < index->group_count; number++) {
        aabbi_group_t *group = &index->groups[number];
        aabbi_index_flush(index, &group->tree);
        if (!aabbi_group_is_busy(group)) {
            quiet_groups |= (uint32_t)(aabbi_group_changes(group) != 0) << number;
        } else if (!aabbi_index_refresh(index, group, &world->host.workers)) {
            return COLLIDE_ERROR_MEMORY;
        }
    }
    aabbi_bit_cursor_t changed = aabbi_changed_slots(world);
    for (uint32_t slot; quiet_groups && aabbi_bits_next(&changed, &slot);)
        if (quiet_groups >> world->group_of[slot] & 1)
            aabbi_index_settle(
                index, slot, world->marks[slot] & AABB_RESTATED ? NULL : &world->past_boxes[slot]);
    for (; quiet_groups; quiet_groups &= quiet_groups - 1) {
        aabbi_group_t *group = &index->groups[aabbi_lowest_bit(quiet_groups)];
        aabbi_index_flush(index, &group->tree);
        aabbi_group_caught_up(group);
    }
    return COLLIDE_OK;
}

static void choose_lists(aabbi_step_t *step) {
    collide_world_t *world = step->world;
    step->touches_all = (uint64_t)step->change_count * CONTACTS_PER_CHANGE + world->event_count +
                            step->fresh_count >=
                        world->contact_count;
    if (step->touches_all) return;

    aabbi_bit_cursor_t changed = aabbi_changed_slots(world);
    for (uint32_t slot; aabbi_bits_next(&changed, &slot);) aabbi_touch(world, slot);
    aabbi_touch_watchers(step);
    const uint64_t *fresh = world->edges.data;
    for (uint32_t i = 0; i < step->fresh_count; i++) aabbi_touch(world, aabbi_edge_self(fresh[i]));
    /* Contacts that began at the last step no longer do. */
    const collide_event_t *events = world->events.data;
    for (uint32_t i = world->event_count; i && events[i - 1].kind == COLLIDE_BEGAN; i--)
        aabbi_touch(world, aabbi_slot_of(events[i - 1].self));
}

static void forget_scratch(const aabbi_step_t *step) {
    collide_world_t *world = step->world;
    for (uint32_t part = 0; part < step->part_count; part++) {
        aabbi_bits_clear_page(&world->touched[part]);
        world->parts[part] = (aabbi_part_t){.held = world->parts[part].held};
    }
}

static collide_status_t stage(aabbi_step_t *step) {
    const collide_world_t *world = step->world;
    choose_lists(step);
    if (!aabbi_stage_lists(step)) return COLLIDE_ERROR_MEMORY;
    if (world->contact_count - step->old_count + step->staged_count > world->host.max_contacts)
        return COLLIDE_ERROR_LIMIT;
    if (aabbi_staged_lists_fit(step)) return COLLIDE_OK;

    /* Rewriting every list closes the gaps between them. Staging used up the fresh edges. */
    forget_scratch(step);
    const collide_status_t status = aabbi_find_fresh_edges(step);
    if (status) return status;
    step->touches_all = true;
    return aabbi_stage_lists(step) ? COLLIDE_OK : COLLIDE_ERROR_MEMORY;
}

collide_status_t collide_world_step(collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    check_float_mode(world);
    aabbi_step_t step = {.world = world,
                         .part_count = aabbi_page_count(world->slot_count),
                         .change_count = aabbi_change_count(world)};
    if (!step.change_count && !world->event_count) return COLLIDE_OK;

    collide_status_t status = mend_index(world);
    if (!status) status = aabbi_find_fresh_edges(&step);
    if (!status) status = stage(&step);
    if (!status && !aabbi_reserve_events(&step)) status = COLLIDE_ERROR_MEMORY;
    if (!status) aabbi_commit(&step);
    forget_scratch(&step);

    if (status == COLLIDE_ERROR_LIMIT)
        return AABB_FAIL(world, status, __func__,
                         "the lists would hold more than max_contacts (%lu); raise it, or look for "
                         "colliders piled on one spot",
                         (unsigned long)world->host.max_contacts);
    return status ? aabbi_fail_memory(world, __func__) : COLLIDE_OK;
}
