/* Loading a snapshot that has been checked. The world's old contents are kept aside until the new
 * ones are whole. Every slot comes back dirty, so the next step trusts nothing that the bytes say
 * about who overlaps whom. */
#include <aabb/snapshot.h>

#include "snapshot/format.h"

static bool same_bits(aabb_vec_t a, aabb_vec_t b) {
    return aabbi_float_bits(a.x) == aabbi_float_bits(b.x) &&
           aabbi_float_bits(a.y) == aabbi_float_bits(b.y) &&
           aabbi_float_bits(a.z) == aabbi_float_bits(b.z);
}

static void load_slot(aabbi_colliders_t *colliders, uint32_t slot,
                      const aabbi_saved_slot_t *saved) {
    aabbi_set_generation(colliders, slot, saved->generation);
    const collide_id_t past_id =
        saved->past_generation ? aabbi_id_of(slot, saved->past_generation) : COLLIDE_NONE;
    aabbi_set_past_identity(colliders, slot,
                            (aabbi_identity_t){past_id, saved->past_user, saved->past_layers});
    if (saved->state & AABB_SAVED_WAS_DYNAMIC) colliders->marks[slot] = AABB_WAS_DYNAMIC;
    (void)aabbi_mark_dirty(colliders, slot);
    if (!(saved->state & AABB_SAVED_LIVE)) {
        aabbi_give_slot(colliders, slot);
        return;
    }
    colliders->count++;
    if (saved->generation != saved->past_generation) colliders->marks[slot] |= AABB_NEW_ID;
    colliders->ids[slot] = aabbi_id_of(slot, saved->generation);
    colliders->boxes[slot] = saved->box;
    colliders->layers[slot] = saved->layers;
    colliders->masks[slot] = saved->mask;
    colliders->users[slot] = saved->user;
    colliders->flags[slot] = saved->flags;
    colliders->sizes[slot] = saved->size;
    if (!same_bits(saved->size, aabb_size(saved->box)))
        colliders->marks[slot] |= AABB_REMEMBERS_SIZE;
}

static uint32_t list_length(const void *snapshot, uint32_t slot) {
    return aabbi_saved_slot(snapshot, slot).list_length;
}

static aabbi_saved_contact_t contact(const void *snapshot, uint32_t number) {
    return aabbi_saved_contact(snapshot, number);
}

static collide_event_t ended_event(const void *snapshot, uint32_t number) {
    return aabbi_saved_ended(snapshot, number);
}

static bool fill(collide_world_t *world, const aabbi_snapshot_t *snapshot) {
    const uint32_t slot_count = snapshot->header.slot_count;
    if (!aabbi_world_reserve_slots(world, AABB_MAX(slot_count, world->least_capacity)))
        return false;
    for (uint32_t slot = 0; slot < slot_count; slot++) {
        const aabbi_saved_slot_t saved = aabbi_saved_slot(snapshot, slot);
        load_slot(&world->colliders, aabbi_create_slot(&world->colliders), &saved);
    }
    const aabbi_saved_results_t results = {snapshot, list_length, contact, ended_event,
                                           snapshot->header.ended_count};
    return aabbi_contacts_restore(&world->contacts, &results) &&
           aabbi_broadphase_build(&world->broadphase);
}

static bool replace_contents(collide_world_t *world, const aabbi_snapshot_t *snapshot) {
    collide_world_t old = *world;
    aabbi_world_init_contents(world, snapshot->header.dimensions);
    if (fill(world, snapshot)) {
        aabbi_world_free_contents(&old);
        return true;
    }
    aabbi_world_free_contents(world);
    old.context = world->context;
    *world = old;
    return false;
}

collide_status_t collide_world_load(collide_world_t *world, const void *buffer, size_t size) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (!buffer) return aabbi_fail_null(&world->context, __func__, "buffer");
    aabbi_snapshot_t snapshot;
    const collide_status_t status = aabbi_open_snapshot(world, __func__, buffer, size, &snapshot);
    if (status) return status;
    if (snapshot.header.contact_count > world->context.max_contacts)
        return AABB_FAIL(&world->context, COLLIDE_ERROR_LIMIT, __func__,
                         "the snapshot has %lu contacts, more than max_contacts (%lu)",
                         (unsigned long)snapshot.header.contact_count,
                         (unsigned long)world->context.max_contacts);
    return replace_contents(world, &snapshot) ? COLLIDE_OK
                                              : aabbi_fail_memory(&world->context, __func__);
}
