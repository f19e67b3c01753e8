/* Setting boxes. Games do it for every mover on every frame, so the usual case is one short run of
 * vector instructions. */
#include "world/world.h"

/* One bit for each axis on which the two are the same. */
AABB_INLINE uint32_t equal_axes(aabbi_corners_t a, aabbi_corners_t b) {
    return AABB_XYZ & lanes_mask(lanes_and(lanes_equal(a.min, b.min), lanes_equal(a.max, b.max)));
}

static void reset_true_size(const aabbi_colliders_t *colliders, uint32_t slot, uint32_t kept_axes) {
    const aabb_vec_t size = aabb_size(colliders->boxes[slot]);
    for (int axis = 0; axis < AABB_AXES; axis++)
        if (!(kept_axes >> axis & 1))
            *aabbi_at(&colliders->sizes[slot], axis) = aabbi_on(&size, axis);
}

AABB_INLINE void set_box(collide_world_t *world, uint32_t slot, aabbi_corners_t corners,
                         bool may_defer) {
    aabbi_colliders_t *colliders = &world->colliders;
    const aabbi_corners_t old = aabbi_load_corners(&colliders->boxes[slot]);
    const uint32_t kept_axes = equal_axes(old, corners);
    if (kept_axes == AABB_XYZ) return;
    const bool is_first = aabbi_begin_change(colliders, slot);
    aabbi_write_box(&colliders->boxes[slot], corners);
    if (colliders->marks[slot] & AABB_REMEMBERS_SIZE) reset_true_size(colliders, slot, kept_axes);
    if (!aabbi_broadphase_has(&world->broadphase, slot)) {
        aabbi_world_mark_dirty(world, slot);
        return;
    }
    if (!is_first) {
        aabbi_broadphase_move_again(&world->broadphase, slot);
    } else if (aabbi_broadphase_move_first(&world->broadphase, slot,
                                           aabbi_shift_between(old, corners), may_defer)) {
        return;
    }
    colliders->marks[slot] |= AABB_JUMPED;
    colliders->any_jumped = true;
}

/* The usual case: a first move, no longer than the margin. Returns whether the slot now has the
 * box; if not, nothing has been done.
 *
 * Skips the range check: the old box was valid, and the margin is far below the float spacing at
 * AABB_LIMIT. Groups that do not defer moves have a margin of 0, so they never get past the test.
 */
AABB_INLINE bool try_short_move(collide_world_t *world, uint32_t slot, aabbi_corners_t corners) {
    const aabbi_colliders_t *colliders = &world->colliders;
    aabb_box_t *box = &colliders->boxes[slot];
    const aabbi_corners_t old = aabbi_load_corners(box);
    const lanes_t shift = aabbi_shift_between(old, corners);
    const lanes_t is_short =
        lanes_and(lanes_at_most(corners.min, corners.max),
                  lanes_at_most(shift, aabbi_broadphase_margin(&world->broadphase, slot)));
    if (AABB_UNLIKELY(lanes_mask(is_short) != AABB_XYZ ||
                      !lanes_mask(lanes_less(lanes_splat(0), shift)) ||
                      colliders->marks[slot] & AABB_REMEMBERS_SIZE))
        return equal_axes(old, corners) == AABB_XYZ;
    if (AABB_UNLIKELY(!aabbi_begin_change(colliders, slot))) return false;
    AABB_PREFETCH_ROWS(colliders->boxes, slot);
    AABB_PREFETCH_ROWS(colliders->past_boxes, slot);
    aabbi_broadphase_defer(&world->broadphase, slot);
    aabbi_write_box(box, corners);
    return true;
}

static AABB_NOINLINE collide_status_t set_any_box(collide_world_t *world, const char *function,
                                                  collide_id_t id, const aabb_box_t *box) {
    const collide_status_t status = aabbi_check_id(world, function, id);
    if (status) return status;
    aabbi_corners_t corners;
    if (!aabbi_read_box(&world->form, box, &corners))
        return aabbi_refuse_box(&world->context, function, "box", &world->form, box);
    set_box(world, aabbi_slot_of(id), corners, true);
    return COLLIDE_OK;
}

collide_status_t collide_world_set_box(collide_world_t *world, collide_id_t id, aabb_box_t box) {
    if (AABB_UNLIKELY(
            !world || !aabbi_has_id(&world->colliders, id) ||
            !try_short_move(world, aabbi_slot_of(id), aabbi_corners_of(&world->form, &box))))
        return set_any_box(world, __func__, id, &box);
    return COLLIDE_OK;
}

static AABB_COLD collide_status_t refuse_row(const collide_world_t *world, const char *function,
                                             collide_id_t id, const aabb_box_t *box, size_t row) {
    const bool has_id = aabbi_has_id(&world->colliders, id);
    const aabbi_element_name_t name = aabbi_name_element(has_id ? "boxes" : "ids", row, "");
    if (has_id) return aabbi_refuse_box(&world->context, function, name.text, &world->form, box);
    aabbi_report_id(world, function, name.text, id);
    return COLLIDE_ERROR_ID;
}

collide_status_t collide_world_set_boxes(collide_world_t *world, const collide_id_t *ids,
                                         const aabb_box_t *boxes, size_t count) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (count && (!ids || !boxes))
        return aabbi_fail_null(&world->context, __func__, ids ? "boxes" : "ids");
    aabbi_corners_t corners;
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        if (!aabbi_has_id(&world->colliders, ids[row]) ||
            !aabbi_read_box(&world->form, &boxes[row], &corners))
            return refuse_row(world, __func__, ids[row], &boxes[row], row);
    }
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        corners = aabbi_corners_of(&world->form, &boxes[row]);
        if (!try_short_move(world, aabbi_slot_of(ids[row]), corners))
            set_box(world, aabbi_slot_of(ids[row]), corners, true);
    }
    return COLLIDE_OK;
}

void aabbi_carry_to(collide_world_t *world, uint32_t slot, const aabb_box_t *box) {
    const aabb_vec_t size = aabbi_true_size(&world->colliders, slot);
    /* Not deferred: the next move will search the trees, which is quicker with no margin. */
    set_box(world, slot, aabbi_corners_of(&world->form, box), false);
    world->colliders.sizes[slot] = size;
    world->colliders.marks[slot] |= AABB_REMEMBERS_SIZE;
}
