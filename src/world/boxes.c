/* Setting boxes. Games do it for every mover on every frame, so the usual case is one short run of
 * vector instructions. */
#include <stdio.h>

#include "world/errors.h"

typedef struct corners {
    lanes_t min, max; /* The fourth lanes are 0. */
} corners_t;

/* As aabb_accept_box(), but silent. It reads a float at a time: a wider load from a box that the
 * caller has just stored would wait for all earlier stores to drain. */
AABB_INLINE bool read_box(const collide_world_t *world, const aabb_box_t *box, corners_t *corners) {
    const float min_z = world->is_2d ? -AABB_LIMIT : box->min.z;
    const float max_z = world->is_2d ? AABB_LIMIT : box->max.z;
    const lanes_t min = lanes_add(lanes_set(box->min.x, box->min.y, min_z, 0), lanes_splat(0));
    const lanes_t max = lanes_add(lanes_set(box->max.x, box->max.y, max_z, 0), lanes_splat(0));
    const lanes_t in_range = lanes_and(lanes_at_most(lanes_splat(-AABB_LIMIT), min),
                                       lanes_at_most(max, lanes_splat(AABB_LIMIT)));
    *corners = (corners_t){min, max};
    return lanes_mask(lanes_and(in_range, lanes_at_most(min, max))) == (1U << LANE_COUNT) - 1;
}

/* One bit for each axis on which the box differs from the slot's. */
AABB_INLINE uint32_t changed_axes(const collide_world_t *world, uint32_t slot, corners_t corners) {
    const aabb_box_t *old = &world->boxes[slot];
    return AABB_XYZ & ~lanes_mask(lanes_and(lanes_equal(lanes_load(&old->min), corners.min),
                                            lanes_equal(lanes_load3(&old->max), corners.max)));
}

AABB_INLINE void store_box(collide_world_t *world, uint32_t slot, corners_t corners) {
    aabb_box_t *box = &world->boxes[slot];
    const bool moved_before = aabb_bits_has(world->changed, slot);
    lanes_store(&box->min, corners.min);
    lanes_store3(&box->max, corners.max);
    if (AABB_UNLIKELY(moved_before)) {
        if (aabb_is_indexed(world, slot)) aabb_index_move(&world->index, slot, box);
        return;
    }
    aabb_bits_add(world->changed, slot);
    world->changed_count++;
    if (aabb_is_indexed(world, slot))
        aabb_index_move_first(&world->index, slot, box, aabb_bounds_of_corners(corners.min, corners.max));
}

AABB_INLINE void set_box(collide_world_t *world, uint32_t slot, corners_t corners) {
    const uint32_t axes = changed_axes(world, slot, corners);
    if (!axes) return;
    if (AABB_UNLIKELY(world->marks[slot] & AABB_REMEMBERS_SIZE)) {
        aabb_vec_t size;
        lanes_store3(&size, lanes_sub(corners.max, corners.min));
        for (int axis = 0; axis < AABB_AXES; axis++)
            if (axes >> axis & 1) *aabb_at(&world->sizes[slot], axis) = aabb_on(&size, axis);
    }
    store_box(world, slot, corners);
}

static AABB_COLD collide_status_t refuse_box(const collide_world_t *world, const char *function,
                                             const char *name, const aabb_box_t *box) {
    aabb_box_t copy = *box;
    return aabb_accept_box(world, function, name, &copy);
}

collide_status_t collide_world_set_box(collide_world_t *world, collide_id_t id, aabb_box_t box) {
    const collide_status_t status = aabb_check_id(world, __func__, id);
    if (status) return status;
    corners_t corners;
    if (!read_box(world, &box, &corners)) return refuse_box(world, __func__, "box", &box);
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
    corners_t corners;
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        if (!aabb_world_has(world, ids[row]) || !read_box(world, &boxes[row], &corners))
            return refuse_row(world, __func__, ids[row], &boxes[row], row);
    }
    for (size_t row = 0; row < count; row++) {
        if (ids[row] == COLLIDE_NONE) continue;
        (void)read_box(world, &boxes[row], &corners);
        set_box(world, aabb_slot_of(ids[row]), corners);
    }
    return COLLIDE_OK;
}

aabb_vec_t aabb_true_size(const collide_world_t *world, uint32_t slot) {
    return world->marks[slot] & AABB_REMEMBERS_SIZE ? world->sizes[slot]
                                                    : aabb_size(world->boxes[slot]);
}

void aabb_carry_to(collide_world_t *world, uint32_t slot, const aabb_box_t *box) {
    corners_t corners;
    (void)read_box(world, box, &corners);
    if (!changed_axes(world, slot, corners)) return;
    world->sizes[slot] = aabb_true_size(world, slot);
    world->marks[slot] |= AABB_REMEMBERS_SIZE;
    store_box(world, slot, corners);
}
