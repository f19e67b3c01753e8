/* Adding and removing colliders, and changing anything about one but its box. Each call does what
 * can fail first, where it shows no effect, and only then edits the columns. */
#include "world/world.h"

void aabbi_world_mark_dirty(collide_world_t *world, uint32_t slot) {
    if (aabbi_mark_dirty(&world->colliders, slot))
        aabbi_broadphase_note_change(&world->broadphase, slot);
}

static collide_status_t check_collider(const collide_world_t *world, const char *function,
                                       const collide_collider_t *collider) {
    if (!collider) return aabbi_fail_null(&world->context, function, "collider");
    const uint32_t unknown_flags = collider->flags & ~(uint32_t)AABB_KNOWN_FLAGS;
    if (unknown_flags)
        return AABB_FAIL(&world->context, COLLIDE_ERROR_ARGUMENT, function,
                         "collider->flags has the unknown bits 0x%lx",
                         (unsigned long)unknown_flags);
    if (collider->reserved[0] | collider->reserved[1] | collider->reserved[2])
        return aabbi_fail_reserved(&world->context, function, "collider");
    if (!world->colliders.vacant_count && world->colliders.slot_count == AABB_MAX_SLOTS)
        return AABB_FAIL(&world->context, COLLIDE_ERROR_LIMIT, function, "all %lu slots are in use",
                         (unsigned long)AABB_MAX_SLOTS);
    return COLLIDE_OK;
}

collide_status_t collide_world_add(collide_world_t *world, const collide_collider_t *collider,
                                   collide_id_t *id) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    const collide_status_t status = check_collider(world, __func__, collider);
    if (status) return status;
    aabb_box_t box = collider->box;
    if (aabbi_accept_box(world, __func__, "collider->box", &box)) return COLLIDE_ERROR_RANGE;

    const aabbi_filter_bits_t filter = {collider->layers, collider->mask};
    uint32_t group;
    if (!aabbi_broadphase_prepare(&world->broadphase, collider->flags, filter, &group) ||
        !aabbi_world_reserve_slots(world, aabbi_capacity_for(&world->colliders, 1)))
        return aabbi_fail_memory(&world->context, __func__);
    const uint32_t slot = aabbi_take_slot(&world->colliders);
    (void)aabbi_mark_dirty(&world->colliders, slot);
    world->colliders.boxes[slot] = box;
    world->colliders.layers[slot] = collider->layers;
    world->colliders.masks[slot] = collider->mask;
    world->colliders.users[slot] = collider->user;
    world->colliders.flags[slot] = collider->flags;
    aabbi_broadphase_regroup(&world->broadphase, slot, group);
    if (id) *id = world->colliders.ids[slot];
    return COLLIDE_OK;
}

collide_status_t collide_world_remove(collide_world_t *world, collide_id_t id) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    (void)aabbi_mark_dirty(&world->colliders, aabbi_slot_of(id));
    aabbi_broadphase_regroup(&world->broadphase, aabbi_slot_of(id), AABB_NO_GROUP);
    aabbi_give_slot(&world->colliders, aabbi_slot_of(id));
    return COLLIDE_OK;
}

void collide_world_clear(collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return;
    aabbi_broadphase_clear(&world->broadphase);
    for (uint32_t slot = 0; world->colliders.count; slot++) {
        if (world->colliders.ids[slot] == COLLIDE_NONE) continue;
        aabbi_world_mark_dirty(world, slot);
        aabbi_give_slot(&world->colliders, slot);
    }
}

size_t collide_world_count(const collide_world_t *world) {
    return aabbi_check_world(world, __func__) ? world->colliders.count : 0;
}

bool collide_world_has(const collide_world_t *world, collide_id_t id) {
    return aabbi_check_world(world, __func__) && aabbi_has_id(&world->colliders, id);
}

collide_status_t collide_world_get(const collide_world_t *world, collide_id_t id,
                                   collide_collider_t *collider) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    if (!collider) return aabbi_fail_null(&world->context, __func__, "collider");
    const uint32_t slot = aabbi_slot_of(id);
    *collider = (collide_collider_t){.box = world->colliders.boxes[slot],
                                     .layers = world->colliders.layers[slot],
                                     .mask = world->colliders.masks[slot],
                                     .user = world->colliders.users[slot],
                                     .flags = world->colliders.flags[slot]};
    return COLLIDE_OK;
}

static collide_status_t regroup(collide_world_t *world, const char *function, uint32_t slot,
                                uint32_t flags, uint64_t layers, uint64_t mask) {
    if (flags == world->colliders.flags[slot] && layers == world->colliders.layers[slot] &&
        mask == world->colliders.masks[slot])
        return COLLIDE_OK;
    uint32_t group;
    if (!aabbi_broadphase_prepare(&world->broadphase, flags, (aabbi_filter_bits_t){layers, mask},
                                  &group))
        return aabbi_fail_memory(&world->context, function);
    (void)aabbi_mark_dirty(&world->colliders, slot);
    world->colliders.flags[slot] = flags;
    world->colliders.layers[slot] = layers;
    world->colliders.masks[slot] = mask;
    aabbi_broadphase_regroup(&world->broadphase, slot, group);
    return COLLIDE_OK;
}

collide_status_t collide_world_set_filter(collide_world_t *world, collide_id_t id, uint64_t layers,
                                          uint64_t mask) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    const uint32_t slot = aabbi_slot_of(id);
    return regroup(world, __func__, slot, world->colliders.flags[slot], layers, mask);
}

static collide_status_t set_flag(collide_world_t *world, const char *function, collide_id_t id,
                                 uint32_t flag, bool on) {
    const collide_status_t status = aabbi_check_id(world, function, id);
    if (status) return status;
    const uint32_t slot = aabbi_slot_of(id);
    const uint32_t flags =
        on ? world->colliders.flags[slot] | flag : world->colliders.flags[slot] & ~flag;
    return regroup(world, function, slot, flags, world->colliders.layers[slot],
                   world->colliders.masks[slot]);
}

collide_status_t collide_world_set_dynamic(collide_world_t *world, collide_id_t id, bool dynamic) {
    return set_flag(world, __func__, id, COLLIDE_DYNAMIC, dynamic);
}

collide_status_t collide_world_set_enabled(collide_world_t *world, collide_id_t id, bool enabled) {
    return set_flag(world, __func__, id, COLLIDE_DISABLED, !enabled);
}

collide_status_t collide_world_set_user(collide_world_t *world, collide_id_t id, uint64_t user) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    const uint32_t slot = aabbi_slot_of(id);
    if (user != world->colliders.users[slot]) aabbi_world_mark_dirty(world, slot);
    world->colliders.users[slot] = user;
    return COLLIDE_OK;
}
