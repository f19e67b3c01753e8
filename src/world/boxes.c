/* Setting boxes. Games do it for every mover on every frame, so the usual case is one short run of
 * vector instructions. */
#include <stdio.h>

#include "world/errors.h"

/* One bit for each axis on which the box is the slot's. */
AABB_INLINE uint32_t unchanged_axes(const collide_world_t *world, uint32_t slot,
                                    aabb_corners_t corners) {
    const aabb_box_t *old = &world->boxes[slot];
    return AABB_XYZ & lanes_mask(lanes_and(lanes_equal(lanes_load(&old->min), corners.min),
                                           lanes_equal(lanes_load(&old->max), corners.max)));
}

static AABB_NOINLINE void store_any_box(collide_world_t *world, uint32_t slot, lanes_t min,
                                        lanes_t max) {
    const aabb_corners_t corners = {min, max};
    const uint32_t kept_axes = unchanged_axes(world, slot, corners);
    aabb_write_box(&world->boxes[slot], corners);
    if (world->marks[slot] & AABB_REMEMBERS_SIZE) {
        const aabb_vec_t size = aabb_size(world->boxes[slot]);
        for (int axis = 0; axis < AABB_AXES; axis++)
            if (!(kept_axes >> axis & 1))
                *aabb_at(&world->sizes[slot], axis) = aabb_on(&size, axis);
    }
    if (!aabb_is_indexed(world, slot)) {
        aabb_restate(world, slot);
    } else if (aabb_bits_add(world->changed, slot)) {
        aabb_index_move_first(&world->index, world->group_of[slot], slot,
                              aabb_bounds_of_corners(corners));
    } else {
        aabb_index_move(&world->index, slot, min, aabb_bounds_of_corners(corners).high);
    }
}

AABB_INLINE void set_box(collide_world_t *world, uint32_t slot, aabb_corners_t corners) {
    if (AABB_UNLIKELY(unchanged_axes(world, slot, corners) == AABB_XYZ)) return;
    const uint32_t group = world->group_of[slot];
    if (AABB_UNLIKELY(world->marks[slot] & AABB_REMEMBERS_SIZE || group == AABB_NO_GROUP ||
                      !aabb_bits_add(world->changed, slot))) {
        store_any_box(world, slot, corners.min, corners.max);
        return;
    }
    aabb_write_box(&world->boxes[slot], corners);
    aabb_index_move_first(&world->index, group, slot, aabb_bounds_of_corners(corners));
}

static AABB_COLD collide_status_t refuse_box(const collide_world_t *world, const char *function,
                                             const char *name, const aabb_box_t *box) {
    aabb_box_t copy = *box;
    return aabb_accept_box(world, function, name, &copy);
}

static AABB_COLD collide_status_t refuse(const collide_world_t *world, const char *function,
                                         collide_id_t id, const aabb_box_t *box) {
    const collide_status_t status = aabb_check_id(world, function, id);
    return status ? status : refuse_box(world, function, "box", box);
}

collide_status_t collide_world_set_box(collide_world_t *world, collide_id_t id, aabb_box_t box) {
    aabb_corners_t corners;
    if (AABB_UNLIKELY(!world || !aabb_world_has(world, id) ||
                      !aabb_read_box(&world->form, &box, &corners)))
        return refuse(world, __func__, id, &box);
    set_box(world, aabb_slot_of(id), corners);
    return COLLIDE_OK;
}

static AABB_COLD collide_status_t refuse_row(const collide_world_t *world, const char *function,
                                             collide_id_t id, const aabb_box_t *box, size_t row) {
    char name[32];
    const bool has_id = aabb_world_has(world, id);
    (void)snprintf(name, sizeof name, "%s[%lu]", has_id ? "boxes" : "ids", (unsigned long)row);
    if (has_id) return refuse_box(world, function, name, box);
    aabb_report_id(world, function, name, id);
    return COLLIDE_ERROR_ID;
}

collide_status_t collide_world_set_boxes(collide_world_t *world, const collide_id_t *ids,
                                         const aabb_box_t *boxes, size_t count) {
    if (!aabb_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (count && (!ids || !boxes)) return aabb_fail_null(world, __func__, ids ? "boxes" : "ids");
    aabb_corners_t corners;
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        if (!aabb_world_has(world, ids[row]) || !aabb_read_box(&world->form, &boxes[row], &corners))
            return refuse_row(world, __func__, ids[row], &boxes[row], row);
    }
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        (void)aabb_read_box(&world->form, &boxes[row], &corners);
        set_box(world, aabb_slot_of(ids[row]), corners);
    }
    return COLLIDE_OK;
}

aabb_vec_t aabb_true_size(const collide_world_t *world, uint32_t slot) {
    return world->marks[slot] & AABB_REMEMBERS_SIZE ? world->sizes[slot]
                                                    : aabb_size(world->boxes[slot]);
}

void aabb_carry_to(collide_world_t *world, uint32_t slot, const aabb_box_t *box) {
    const aabb_vec_t size = aabb_true_size(world, slot);
    aabb_corners_t corners;
    (void)aabb_read_box(&world->form, box, &corners);
    set_box(world, slot, corners);
    world->sizes[slot] = size;
    world->marks[slot] |= AABB_REMEMBERS_SIZE;
}

void aabb_set_dimensions(collide_world_t *world, uint32_t dimensions) {
    world->is_2d = dimensions == 2;
    world->form = aabb_box_form(world->is_2d);
}
