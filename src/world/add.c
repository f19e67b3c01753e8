/* Adding colliders. Each call does what can fail first, where it shows no effect. Last of that is
 * growing the columns, since a view points into them. */
#include <stdio.h>

#include "world/world.h"

AABB_INLINE bool is_well_formed(const collide_collider_t *collider) {
    return !((collider->flags & ~(uint32_t)AABB_KNOWN_FLAGS) | collider->reserved[0] |
             collider->reserved[1]);
}

/* `prefix` names the collider, up to the name of a member. */
static AABB_COLD collide_status_t refuse_collider(const collide_world_t *world,
                                                  const char *function, const char *prefix,
                                                  const collide_collider_t *collider) {
    const aabbi_context_t *context = &world->context;
    const uint32_t unknown_flags = collider->flags & ~(uint32_t)AABB_KNOWN_FLAGS;
    if (unknown_flags)
        return AABB_FAIL(context, COLLIDE_ERROR_ARGUMENT, function,
                         "%sflags has the unknown bits 0x%lx", prefix,
                         (unsigned long)unknown_flags);
    if (!is_well_formed(collider))
        return AABB_FAIL(context, COLLIDE_ERROR_ARGUMENT, function,
                         "%sreserved is not zero; initialise the struct with {0}", prefix);
    char name[sizeof(aabbi_element_name_t) + sizeof "box"];
    (void)snprintf(name, sizeof name, "%sbox", prefix);
    return aabbi_refuse_box(context, function, name, &world->form, &collider->box);
}

AABB_INLINE collide_status_t check_room(const collide_world_t *world, const char *function,
                                        size_t count) {
    const uint32_t room =
        AABB_MAX_SLOTS - world->colliders.slot_count + world->colliders.vacant_count;
    if (count <= room) return COLLIDE_OK;
    return AABB_FAIL(&world->context, COLLIDE_ERROR_LIMIT, function,
                     "only %lu of the world's %lu slots are free", (unsigned long)room,
                     (unsigned long)AABB_MAX_SLOTS);
}

AABB_INLINE aabbi_extras_t with_extras_of(aabbi_extras_t extras,
                                          const collide_collider_t *collider) {
    return (aabbi_extras_t){extras.has_groups || collider->group,
                            extras.has_paths || collider->flags & COLLIDE_SWEPT};
}

AABB_INLINE bool reserve_extras(aabbi_colliders_t *colliders, aabbi_extras_t extras) {
    return !(extras.has_groups || extras.has_paths) || aabbi_reserve_extras(colliders, extras, 0);
}

static AABB_NOINLINE void store_extras(aabbi_colliders_t *colliders, uint32_t slot,
                                       uint32_t group) {
    const bool had_paths = colliders->swept_count;
    aabbi_set_collision_group(colliders, slot, group);
    aabbi_note_swept(colliders, slot);
    if (had_paths) {
        aabbi_restart_path(colliders, slot);
    } else if (colliders->swept_count) {
        aabbi_restart_all_paths(colliders);
    }
}

/* The slot is dirty. */
AABB_INLINE void store(aabbi_colliders_t *colliders, uint32_t slot,
                       const collide_collider_t *collider, aabbi_corners_t corners) {
    aabbi_write_box(&colliders->boxes[slot], corners);
    colliders->layers[slot] = collider->layers;
    colliders->masks[slot] = collider->mask;
    colliders->users[slot] = collider->user;
    colliders->flags[slot] = collider->flags;
    if (collider->group | (collider->flags & COLLIDE_SWEPT) | colliders->swept_count)
        store_extras(colliders, slot, collider->group);
}

collide_status_t collide_world_add(collide_world_t *world, const collide_collider_t *collider,
                                   collide_id_t *id) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (!collider) return aabbi_fail_null(&world->context, __func__, "collider");
    aabbi_corners_t corners;
    if (!aabbi_read_box(&world->form, &collider->box, &corners) || !is_well_formed(collider))
        return refuse_collider(world, __func__, "collider->", collider);
    if (check_room(world, __func__, 1)) return COLLIDE_ERROR_LIMIT;

    const aabbi_filter_bits_t filter = {collider->layers, collider->mask};
    uint32_t group;
    if (!reserve_extras(&world->colliders, with_extras_of((aabbi_extras_t){0}, collider)) ||
        !aabbi_broadphase_prepare(&world->broadphase, collider->flags, filter, &group) ||
        !aabbi_world_reserve_slots(world, aabbi_capacity_for(&world->colliders, 1)))
        return aabbi_fail_memory(&world->context, __func__);
    const uint32_t slot = aabbi_take_slot(&world->colliders);
    (void)aabbi_mark_dirty(&world->colliders, slot);
    store(&world->colliders, slot, collider, corners);
    aabbi_broadphase_regroup(&world->broadphase, slot, group);
    if (id) *id = world->colliders.ids[slot];
    return COLLIDE_OK;
}

/* ---- Many at once ---- */

/* Leaves scratch memory in the arena. */
static bool add_checked(collide_world_t *world, const collide_collider_t *colliders, uint32_t count,
                        collide_id_t *ids) {
    const uint32_t capacity = aabbi_capacity_for(&world->colliders, count);
    const bool is_load = count > world->colliders.count;
    uint32_t *slots = (is_load ? aabbi_take_scratch_once : aabbi_take_scratch)(
        &world->context.arena, "slots to be taken", (uint64_t)count * sizeof *slots);
    if (!slots || !aabbi_broadphase_reserve_slots(&world->broadphase, capacity)) return false;
    aabbi_peek_slots(&world->colliders, count, slots);
    aabbi_bulk_add_t add = {
        .colliders = colliders, .form = &world->form, .slots = slots, .count = count};
    if (!aabbi_broadphase_begin_add(&world->broadphase, &add)) return false;
    if (!aabbi_world_reserve_slots(world, capacity)) {
        aabbi_broadphase_cancel_add(&world->broadphase, &add);
        return false;
    }

    aabbi_take_slots(&world->colliders, count);
    for (uint32_t i = 0; i < count; i++) {
        AABB_ASSERT(world->colliders.marks[slots[i]] & AABB_NEW_ID);
        store(&world->colliders, slots[i], &colliders[i],
              aabbi_corners_in_array(&world->form, &colliders[i].box));
        if (ids) ids[i] = world->colliders.ids[slots[i]];
    }
    aabbi_broadphase_finish_add(&world->broadphase, &add);
    return true;
}

collide_status_t collide_world_add_many(collide_world_t *world, const collide_collider_t *colliders,
                                        size_t count, collide_id_t *ids) {
    if (!aabbi_check_world(world, __func__) ||
        !aabbi_check_array(&world->context, __func__, "colliders", colliders, count))
        return COLLIDE_ERROR_ARGUMENT;
    if (check_room(world, __func__, count)) return COLLIDE_ERROR_LIMIT;
    aabbi_extras_t extras = {0};
    for (size_t i = 0; i < count; i++) {
        extras = with_extras_of(extras, &colliders[i]);
        if (aabbi_are_valid(aabbi_corners_in_array(&world->form, &colliders[i].box)) &&
            is_well_formed(&colliders[i]))
            continue;
        const aabbi_element_name_t name = aabbi_name_element("colliders", i, ".");
        return refuse_collider(world, __func__, name.text, &colliders[i]);
    }

    const aabbi_scope_t scope = aabbi_open_scope(&world->context.arena);
    const bool is_added = !count || (reserve_extras(&world->colliders, extras) &&
                                     add_checked(world, colliders, (uint32_t)count, ids));
    aabbi_close_scope(&world->context.arena, scope);
    return is_added ? COLLIDE_OK : aabbi_fail_memory(&world->context, __func__);
}
