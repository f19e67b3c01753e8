/* The start of every move, in floats and on all axes at once: where it could meet anything, and the
 * whole move if there is nothing there. That gives the bits that the long way would. */
#ifndef AABB_MOVE_OPEN_GROUND_H
#define AABB_MOVE_OPEN_GROUND_H

#include "move/context.h"

typedef struct aabbi_outset {
    aabbi_corners_t box;
    lanes_t size, delta;
} aabbi_outset_t;

AABB_INLINE lanes_t aabbi_magnitude(lanes_t value) {
    return lanes_and(value, lanes_set_bits(INT32_MAX, INT32_MAX, INT32_MAX, 0));
}

AABB_INLINE aabbi_outset_t aabbi_outset_of(const aabbi_colliders_t *colliders, uint32_t slot,
                                           aabb_vec_t delta) {
    const aabbi_corners_t box = aabbi_load_corners(&colliders->boxes[slot]);
    const bool is_2d = aabbi_is_2d(&colliders->boxes[slot]);
    AABB_PREFETCH_ROWS(colliders->boxes, slot);
    AABB_PREFETCH_ROWS(colliders->sizes, slot);
    return (aabbi_outset_t){{lanes_xyz(box.min), lanes_xyz(box.max)},
                            colliders->marks[slot] & AABB_REMEMBERS_SIZE
                                ? lanes_load3(&colliders->sizes[slot])
                                : lanes_sub(lanes_xyz(box.max), lanes_xyz(box.min)),
                            lanes_set(delta.x, delta.y, is_2d ? 0 : delta.z, 0)};
}

/* Several skins and roundings, and all that it may grow back. */
AABB_INLINE lanes_t aabbi_margin_of_move(const aabbi_outset_t *outset) {
    const lanes_t min = outset->box.min, max = outset->box.max;
    const lanes_t place = lanes_add(lanes_max(aabbi_magnitude(min), aabbi_magnitude(max)),
                                    aabbi_magnitude(outset->delta));
    const lanes_t squeeze = lanes_max(lanes_sub(outset->size, lanes_sub(max, min)), lanes_splat(0));
    return lanes_add(lanes_add(lanes_mul(outset->size, lanes_splat(0x1p-8f)),
                               lanes_mul(place, lanes_splat(0x1p-19f))),
                     lanes_add(squeeze, lanes_splat(4 * FLT_MIN)));
}

/* A box that overlaps whatever the move could touch, stand on, step over or grow back into. */
AABB_INLINE void aabbi_find_reach(const aabbi_outset_t *outset, const aabbi_rules_t *rules,
                                  aabb_box_t *reach) {
    const lanes_t zero = lanes_splat(0), min = outset->box.min, max = outset->box.max;
    const lanes_t margin = aabbi_margin_of_move(outset);
    lanes_t low = lanes_sub(lanes_min(outset->delta, zero), margin);
    lanes_t high = lanes_add(lanes_max(outset->delta, zero), margin);
    if (rules->feet.axis != AABB_NO_AXIS) {
        const collide_mover_t *mover = rules->mover;
        const lanes_t is_up = lanes_less(zero, aabbi_magnitude(lanes_load3(&mover->up)));
        const bool feet_are_low = rules->feet.side == AABB_LOW;
        low = lanes_sub(
            low, lanes_and(is_up, lanes_splat(feet_are_low ? mover->snap : mover->step_height)));
        high = lanes_add(
            high, lanes_and(is_up, lanes_splat(feet_are_low ? mover->step_height : mover->snap)));
    }
    aabbi_write_box(reach, (aabbi_corners_t){lanes_add(min, low), lanes_add(max, high)});
    /* A 2D box is met at any z, even one beyond its own. */
    if (reach->min.z <= -AABB_LIMIT || reach->max.z >= AABB_LIMIT) {
        reach->min.z = -FLT_MAX;
        reach->max.z = FLT_MAX;
    }
}

/* False if rounding it takes more thought: it is out of range, or has a face that may be far
 * coarser than its opposite, or is not quite its true size on an axis along which it stays. */
AABB_INLINE bool aabbi_move_freely(const aabbi_outset_t *outset, aabb_box_t *end) {
    const lanes_t min = lanes_add(lanes_add(outset->box.min, outset->delta), lanes_splat(0));
    const lanes_t max = lanes_add(min, outset->size);
    const lanes_t low = aabbi_magnitude(min), high = aabbi_magnitude(max);
    const lanes_t larger = lanes_max(low, high);
    const lanes_t is_lopsided =
        lanes_and(lanes_less(lanes_splat(128), larger),
                  lanes_less(lanes_mul(lanes_min(low, high), lanes_splat(8)), larger));
    const lanes_t would_resize =
        lanes_without(lanes_equal(min, outset->box.min), lanes_equal(max, outset->box.max));
    const lanes_t is_beyond = lanes_less(lanes_splat(AABB_LIMIT), larger);
    aabbi_write_box(end, (aabbi_corners_t){min, max});
    return !lanes_mask(lanes_or(lanes_or(is_lopsided, would_resize), is_beyond));
}

/* level_walk.c. Writes the result and the hits, unless it returns false. */
bool aabbi_walk_on_level(const aabbi_rules_t *rules, const aabbi_request_t *request,
                         const aabbi_outset_t *outset, const aabbi_nearby_t *nearby);

#endif
