/* Adding colliders. Each call first does all that can fail, so that a failure has no visible
 * effect. Growing the collider arrays is the last such stage, since it moves memory that the user's
 * view points into. */
#include <stdio.h>

#include "world/world.h"

AABB_INLINE bool is_well_formed(const collide_collider_t *collider) {
    return !((collider->flags & ~(uint32_t)AABB_KNOWN_FLAGS) |
             (collider->only_faces & ~(uint32_t)AABB_ALL_FACES) | collider->reserved[0]);
}

/* The optional per-collider arrays that storing this collider needs, as AABB_COLUMN() bits. */
AABB_INLINE uint32_t columns_for(const collide_collider_t *collider) {
    return (collider->group ? AABB_COLUMN(groups) : 0) |
           (collider->only_faces ? AABB_COLUMN(only_faces) : 0);
}

/* Reports why a collider is invalid. `prefix` goes before the field's name in the message, such as
 * "collider->". */
static AABB_COLD collide_status_t refuse_collider(const collide_world_t *world,
                                                  const char *function, const char *prefix,
                                                  const collide_collider_t *collider) {
    const aabbi_context_t *context = &world->context;
    const uint32_t unknown_flags = collider->flags & ~(uint32_t)AABB_KNOWN_FLAGS;
    if (unknown_flags) return aabbi_refuse_flags(context, function, prefix, "flags", unknown_flags);
    const uint32_t unknown_faces = collider->only_faces & ~(uint32_t)AABB_ALL_FACES;
    if (unknown_faces)
        return aabbi_refuse_flags(context, function, prefix, "only_faces", unknown_faces);
    if (!is_well_formed(collider))
        return AABB_FAIL(context, COLLIDE_ERROR_ARGUMENT, function,
                         "%sreserved is not zero; initialise the struct with {0}", prefix);
    char name[sizeof(aabbi_element_name_t) + sizeof "box"];
    (void)snprintf(name, sizeof name, "%sbox", prefix);
    return aabbi_refuse_box(context, function, name, &world->form, &collider->box);
}

/* Catches a 2D game that forgot to set `options.dimensions`: refuses a box with z from 0 to 0,
 * unless an earlier box has shown that the world is 3D. Sets `shows_3d` once one does. */
static collide_status_t check_depths(const collide_world_t *world, const char *function,
                                     const collide_collider_t *colliders, size_t count,
                                     bool *shows_3d) {
    for (size_t i = 0; i < count && !*shows_3d; i++) {
        *shows_3d = aabbi_is_plainly_3d(&colliders[i].box);
        if (!aabbi_lacks_z(&colliders[i].box)) continue;
        const aabbi_element_name_t name = aabbi_name_element("colliders", i, ".");
        return AABB_FAIL(&world->context, COLLIDE_ERROR_ARGUMENT, function,
                         "%sbox has z from 0 to 0, and so no depth; " AABB_ADVICE_ON_DIMENSIONS,
                         count > 1 ? name.text : "the ");
    }
    return COLLIDE_OK;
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

/* Writes a new collider's fields to its slot. Call aabbi_mark_dirty() on the slot first. */
AABB_INLINE void store(aabbi_colliders_t *colliders, uint32_t slot,
                       const collide_collider_t *collider, aabbi_corners_t corners) {
    aabbi_write_box(&colliders->boxes[slot], corners);
    colliders->layers[slot] = collider->layers;
    colliders->masks[slot] = collider->mask;
    colliders->users[slot] = collider->user;
    colliders->flags[slot] = collider->flags;
    aabbi_restart_path(colliders, slot);
    if (collider->group) aabbi_set_collision_group(colliders, slot, collider->group);
    if (collider->only_faces) colliders->only_faces[slot] = collider->only_faces;
    if (collider->flags & COLLIDE_SWEPT) aabbi_note_swept(colliders, slot);
}

collide_status_t collide_world_add(collide_world_t *world, const collide_collider_t *collider,
                                   collide_id_t *id) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (!collider) return aabbi_fail_null(&world->context, __func__, "collider");
    aabbi_corners_t corners;
    if (!aabbi_read_box(&world->form, &collider->box, &corners) || !is_well_formed(collider))
        return refuse_collider(world, __func__, "collider->", collider);
    if (check_room(world, __func__, 1)) return COLLIDE_ERROR_LIMIT;
    bool shows_3d = !world->may_be_2d;
    if (!shows_3d && check_depths(world, __func__, collider, 1, &shows_3d))
        return COLLIDE_ERROR_ARGUMENT;

    if ((columns_for(collider) &&
         !aabbi_reserve_columns(&world->colliders, columns_for(collider))) ||
        !aabbi_world_reserve_slots(world, aabbi_capacity_for(&world->colliders, 1)))
        return aabbi_fail_memory(&world->context, __func__);
    const uint32_t slot = aabbi_take_slot(&world->colliders);
    (void)aabbi_mark_dirty(&world->colliders, slot);
    store(&world->colliders, slot, collider, corners);
    aabbi_broadphase_refile(&world->broadphase, slot);
    world->may_be_2d = !shows_3d;
    if (id) *id = world->colliders.ids[slot];
    return COLLIDE_OK;
}

/* ---- Many at once ---- */

/* A level's array is read twice, and is too large to stay in the cache. */
AABB_INLINE void prefetch_ahead(const collide_collider_t *collider) {
    enum { AHEAD = 32 * sizeof *collider };
    AABB_PREFETCH_PAST(collider, AHEAD);
    AABB_PREFETCH_PAST(collider, AHEAD + AABB_CACHE_LINE);
}

/* Adds colliders that have been validated. False if out of memory. The caller releases the scratch
 * memory that this takes from the arena. */
static bool add_checked(collide_world_t *world, const collide_collider_t *colliders, uint32_t count,
                        collide_id_t *ids) {
    const uint32_t capacity = aabbi_capacity_for(&world->colliders, count);
    const bool is_load = count > world->colliders.count;
    uint32_t *slots = (is_load ? aabbi_take_scratch_once : aabbi_take_scratch)(
        &world->context.arena, "slots to be taken", (uint64_t)count * sizeof *slots);
    if (!slots || !aabbi_world_reserve_slots(world, capacity)) return false;
    aabbi_take_slots(&world->colliders, count, slots);
    for (uint32_t i = 0; i < count; i++) {
        prefetch_ahead(&colliders[i]);
        store(&world->colliders, slots[i], &colliders[i],
              aabbi_corners_in_array(&world->form, &colliders[i].box));
        if (ids) ids[i] = world->colliders.ids[slots[i]];
    }
    aabbi_broadphase_add_many(&world->broadphase, slots, count);
    return true;
}

collide_status_t collide_world_add_many(collide_world_t *world, const collide_collider_t *colliders,
                                        size_t count, collide_id_t *ids) {
    if (!aabbi_check_world(world, __func__) ||
        !aabbi_check_array(&world->context, __func__, "colliders", colliders, count))
        return COLLIDE_ERROR_ARGUMENT;
    if (check_room(world, __func__, count)) return COLLIDE_ERROR_LIMIT;
    uint32_t columns = 0;
    for (size_t i = 0; i < count; i++) {
        prefetch_ahead(&colliders[i]);
        columns |= columns_for(&colliders[i]);
        if (aabbi_are_valid(aabbi_corners_in_array(&world->form, &colliders[i].box)) &&
            is_well_formed(&colliders[i]))
            continue;
        const aabbi_element_name_t name = aabbi_name_element("colliders", i, ".");
        return refuse_collider(world, __func__, name.text, &colliders[i]);
    }
    bool shows_3d = !world->may_be_2d;
    if (check_depths(world, __func__, colliders, count, &shows_3d)) return COLLIDE_ERROR_ARGUMENT;

    const aabbi_scope_t scope = aabbi_open_scope(&world->context.arena);
    const bool is_added = !count || (aabbi_reserve_columns(&world->colliders, columns) &&
                                     add_checked(world, colliders, (uint32_t)count, ids));
    aabbi_close_scope(&world->context.arena, scope);
    if (!is_added) return aabbi_fail_memory(&world->context, __func__);
    world->may_be_2d = !shows_3d;
    return COLLIDE_OK;
}
