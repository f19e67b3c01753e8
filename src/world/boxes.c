/* Setting boxes. Games do it for every mover on every frame, so the usual case is one short run of
 * vector instructions. */
#include <stdio.h>

#include "world/errors.h"

/* One bit for each axis on which the box is the slot's. */
AABB_INLINE uint32_t unchanged_axes(const collide_world_t *world, uint32_t slot,
                                    aabbi_corners_t corners) {
    const aabb_box_t *old = &world->boxes[slot];
    return AABB_XYZ & lanes_mask(lanes_and(lanes_equal(lanes_load(&old->min), corners.min),
                                           lanes_equal(lanes_load(&old->max), corners.max)));
}

/* On each axis, how far the face that moves most would move. */
AABB_INLINE lanes_t shift_of(const aabb_box_t *old, aabbi_corners_t corners) {
    const lanes_t magnitude = lanes_set_bits(INT32_MAX, INT32_MAX, INT32_MAX, 0);
    return lanes_max(lanes_and(lanes_sub(corners.min, lanes_load(&old->min)), magnitude),
                     lanes_and(lanes_sub(corners.max, lanes_load(&old->max)), magnitude));
}

static void keep_true_size(collide_world_t *world, uint32_t slot, uint32_t kept_axes) {
    const aabb_vec_t size = aabb_size(world->boxes[slot]);
    for (int axis = 0; axis < AABB_AXES; axis++)
        if (!(kept_axes >> axis & 1)) *aabbi_at(&world->sizes[slot], axis) = aabbi_on(&size, axis);
}

AABB_INLINE void set_box(collide_world_t *world, uint32_t slot, aabbi_corners_t corners,
                         bool may_drift) {
    const uint32_t kept_axes = unchanged_axes(world, slot, corners);
    if (kept_axes == AABB_XYZ) return;
    const lanes_t shift = shift_of(&world->boxes[slot], corners);
    const bool is_first = aabbi_begin_change(world, slot);
    aabbi_write_box(&world->boxes[slot], corners);
    if (world->marks[slot] & AABB_REMEMBERS_SIZE) keep_true_size(world, slot, kept_axes);
    if (!aabbi_is_indexed(world, slot)) {
        aabbi_restate(world, slot);
        return;
    }
    const aabbi_bounds_t bounds = aabbi_bounds_of_corners(corners);
    if (!is_first) {
        aabbi_index_settle(&world->index, slot, NULL);
    } else if (aabbi_index_move_first(&world->index, slot, bounds.low, bounds.high, shift,
                                      may_drift)) {
        return;
    }
    world->marks[slot] |= AABB_JUMPED;
    world->any_jumped = true;
}

/* The usual case: a first move, no longer than the group's lag. That it is so short also shows that
 * the box is in range, and that the slot is in a group that may drift, since any other has no lag.
 * Returns whether the slot now has the box; if not, nothing has been done. */
AABB_INLINE bool drift_along(collide_world_t *world, uint32_t slot, aabbi_corners_t corners) {
    aabbi_group_t *group = &world->index.groups[world->group_of[slot]];
    aabb_box_t *box = &world->boxes[slot];
    const lanes_t shift = shift_of(box, corners);
    const lanes_t is_short = lanes_and(lanes_at_most(corners.min, corners.max),
                                       lanes_at_most(shift, lanes_load(group->lag)));
    if (AABB_UNLIKELY(lanes_mask(is_short) != AABB_XYZ ||
                      !lanes_mask(lanes_less(lanes_splat(0), shift)) ||
                      world->marks[slot] & AABB_REMEMBERS_SIZE))
        return unchanged_axes(world, slot, corners) == AABB_XYZ;
    if (AABB_UNLIKELY(!aabbi_begin_change(world, slot))) return false;
    AABB_PREFETCH_ROWS(world->boxes, slot);
    AABB_PREFETCH_ROWS(world->past_boxes, slot);
    aabbi_write_box(box, corners);
    group->moves++;
    return true;
}

static AABB_COLD collide_status_t refuse_box(const collide_world_t *world, const char *function,
                                             const char *name, const aabb_box_t *box) {
    aabb_box_t copy = *box;
    return aabbi_accept_box(world, function, name, &copy);
}

static AABB_NOINLINE collide_status_t set_any_box(collide_world_t *world, const char *function,
                                                  collide_id_t id, const aabb_box_t *box) {
    const collide_status_t status = aabbi_check_id(world, function, id);
    if (status) return status;
    aabbi_corners_t corners;
    if (!aabbi_read_box(&world->form, box, &corners))
        return refuse_box(world, function, "box", box);
    set_box(world, aabbi_slot_of(id), corners, true);
    return COLLIDE_OK;
}

collide_status_t collide_world_set_box(collide_world_t *world, collide_id_t id, aabb_box_t box) {
    if (AABB_UNLIKELY(!world || !aabbi_world_has(world, id) ||
                      !drift_along(world, aabbi_slot_of(id), aabbi_corners_of(&world->form, &box))))
        return set_any_box(world, __func__, id, &box);
    return COLLIDE_OK;
}

static AABB_COLD collide_status_t refuse_row(const collide_world_t *world, const char *function,
                                             collide_id_t id, const aabb_box_t *box, size_t row) {
    char name[32];
    const bool has_id = aabbi_world_has(world, id);
    (void)snprintf(name, sizeof name, "%s[%lu]", has_id ? "boxes" : "ids", (unsigned long)row);
    if (has_id) return refuse_box(world, function, name, box);
    aabbi_report_id(world, function, name, id);
    return COLLIDE_ERROR_ID;
}

collide_status_t collide_world_set_boxes(collide_world_t *world, const collide_id_t *ids,
                                         const aabb_box_t *boxes, size_t count) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (count && (!ids || !boxes)) return aabbi_fail_null(world, __func__, ids ? "boxes" : "ids");
    aabbi_corners_t corners;
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        if (!aabbi_world_has(world, ids[row]) ||
            !aabbi_read_box(&world->form, &boxes[row], &corners))
            return refuse_row(world, __func__, ids[row], &boxes[row], row);
    }
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        corners = aabbi_corners_of(&world->form, &boxes[row]);
        if (!drift_along(world, aabbi_slot_of(ids[row]), corners))
            set_box(world, aabbi_slot_of(ids[row]), corners, true);
    }
    return COLLIDE_OK;
}

aabb_vec_t aabbi_true_size(const collide_world_t *world, uint32_t slot) {
    return world->marks[slot] & AABB_REMEMBERS_SIZE ? world->sizes[slot]
                                                    : aabb_size(world->boxes[slot]);
}

void aabbi_carry_to(collide_world_t *world, uint32_t slot, const aabb_box_t *box) {
    const aabb_vec_t size = aabbi_true_size(world, slot);
    /* No drift: the next move will search the index, which is quicker if that does not lag. */
    set_box(world, slot, aabbi_corners_of(&world->form, box), false);
    world->sizes[slot] = size;
    world->marks[slot] |= AABB_REMEMBERS_SIZE;
}

void aabbi_set_dimensions(collide_world_t *world, uint32_t dimensions) {
    world->is_2d = dimensions == 2;
    world->form = aabbi_box_form(world->is_2d);
}
