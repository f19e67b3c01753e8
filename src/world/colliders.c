/* Adding and removing colliders, and changing anything about one but its box. Each call does what
 * can fail first, where it shows no effect, and only then edits the columns. */
#include "world/errors.h"

void aabbi_restate(collide_world_t *world, uint32_t slot) {
    if (aabbi_begin_change(world, slot) && aabbi_is_indexed(world, slot))
        aabbi_index_note_change(&world->index, slot);
    world->restated_count += !(world->marks[slot] & AABB_RESTATED);
    world->marks[slot] |= AABB_RESTATED;
}

aabbi_entry_t aabbi_entry_of_slot(const collide_world_t *world, uint32_t slot) {
    /* Queries must find one that sits out a step. With no mask, a crowd of them costs no join. */
    const uint64_t mask = world->flags[slot] & COLLIDE_SKIP_FIRST_STEP ? 0 : world->masks[slot];
    return aabbi_entry(&world->boxes[slot], slot, aabbi_sight(world->layers[slot], mask));
}

/* Picks the group for a collider that is to have these properties, and makes room in it. */
static bool reserve_group(collide_world_t *world, uint32_t flags, uint64_t layers, uint64_t mask,
                          uint32_t *group) {
    *group = AABB_NO_GROUP;
    if (flags & COLLIDE_DISABLED) return true;
    *group = aabbi_index_choose_group(&world->index, flags & COLLIDE_DYNAMIC, layers, mask);
    return aabbi_index_reserve(&world->index, *group);
}

static void enter_group(collide_world_t *world, uint32_t slot, uint32_t group) {
    if (aabbi_is_indexed(world, slot)) aabbi_index_remove(&world->index, slot);
    aabbi_restate(world, slot);
    if (group == AABB_NO_GROUP) return;
    const aabbi_entry_t entry = aabbi_entry_of_slot(world, slot);
    aabbi_index_admit(&world->index, group, world->layers[slot], world->masks[slot],
                      world->flags[slot] & COLLIDE_SKIP_FIRST_STEP);
    aabbi_index_insert(&world->index, group, &entry);
}

static collide_status_t check_collider(const collide_world_t *world, const char *function,
                                       const collide_collider_t *collider) {
    if (!collider) return aabbi_fail_null(world, function, "collider");
    const uint32_t unknown_flags = collider->flags & ~(uint32_t)AABB_KNOWN_FLAGS;
    if (unknown_flags)
        return AABB_FAIL(world, COLLIDE_ERROR_ARGUMENT, function,
                         "collider->flags has the unknown bits 0x%lx",
                         (unsigned long)unknown_flags);
    if (collider->reserved[0] | collider->reserved[1] | collider->reserved[2])
        return aabbi_fail_reserved(world, function, "collider");
    if (!world->free_count && world->slot_count == AABB_MAX_SLOTS)
        return AABB_FAIL(world, COLLIDE_ERROR_LIMIT, function, "all %lu slots are in use",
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

    uint32_t group, slot;
    if (!reserve_group(world, collider->flags, collider->layers, collider->mask, &group) ||
        !aabbi_take_slot(world, &slot))
        return aabbi_fail_memory(world, __func__);
    world->boxes[slot] = box;
    world->layers[slot] = collider->layers;
    world->masks[slot] = collider->mask;
    world->users[slot] = collider->user;
    world->flags[slot] = collider->flags;
    enter_group(world, slot, group);
    if (id) *id = world->ids[slot];
    return COLLIDE_OK;
}

collide_status_t collide_world_remove(collide_world_t *world, collide_id_t id) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    enter_group(world, aabbi_slot_of(id), AABB_NO_GROUP);
    aabbi_give_slot(world, aabbi_slot_of(id));
    return COLLIDE_OK;
}

void collide_world_clear(collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return;
    aabbi_index_clear(&world->index);
    for (uint32_t slot = 0; world->collider_count; slot++) {
        if (world->ids[slot] == COLLIDE_NONE) continue;
        world->group_of[slot] = AABB_NO_GROUP;
        aabbi_restate(world, slot);
        aabbi_give_slot(world, slot);
    }
}

size_t collide_world_count(const collide_world_t *world) {
    return aabbi_check_world(world, __func__) ? world->collider_count : 0;
}

bool collide_world_has(const collide_world_t *world, collide_id_t id) {
    return aabbi_check_world(world, __func__) && aabbi_world_has(world, id);
}

collide_status_t collide_world_get(const collide_world_t *world, collide_id_t id,
                                   collide_collider_t *collider) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    if (!collider) return aabbi_fail_null(world, __func__, "collider");
    const uint32_t slot = aabbi_slot_of(id);
    *collider = (collide_collider_t){.box = world->boxes[slot],
                                     .layers = world->layers[slot],
                                     .mask = world->masks[slot],
                                     .user = world->users[slot],
                                     .flags = world->flags[slot]};
    return COLLIDE_OK;
}

static collide_status_t regroup(collide_world_t *world, const char *function, uint32_t slot,
                                uint32_t flags, uint64_t layers, uint64_t mask) {
    if (flags == world->flags[slot] && layers == world->layers[slot] && mask == world->masks[slot])
        return COLLIDE_OK;
    uint32_t group;
    if (!reserve_group(world, flags, layers, mask, &group))
        return aabbi_fail_memory(world, function);
    world->flags[slot] = flags;
    world->layers[slot] = layers;
    world->masks[slot] = mask;
    enter_group(world, slot, group);
    return COLLIDE_OK;
}

collide_status_t collide_world_set_filter(collide_world_t *world, collide_id_t id, uint64_t layers,
                                          uint64_t mask) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    const uint32_t slot = aabbi_slot_of(id);
    return regroup(world, __func__, slot, world->flags[slot], layers, mask);
}

static collide_status_t set_flag(collide_world_t *world, const char *function, collide_id_t id,
                                 uint32_t flag, bool on) {
    const collide_status_t status = aabbi_check_id(world, function, id);
    if (status) return status;
    const uint32_t slot = aabbi_slot_of(id);
    const uint32_t flags = on ? world->flags[slot] | flag : world->flags[slot] & ~flag;
    return regroup(world, function, slot, flags, world->layers[slot], world->masks[slot]);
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
    if (user != world->users[slot]) aabbi_restate(world, slot);
    world->users[slot] = user;
    return COLLIDE_OK;
}
