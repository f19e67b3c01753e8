/* aabbi_hit_between(), a vector of pairs at a time. It settles the plain cases: a pair that is
 * apart, or has one shallowest face. */
#ifndef AABB_INDEX_KERNEL_HITS_H
#define AABB_INDEX_KERNEL_HITS_H

#include "index/kernel.h"

typedef struct box_lanes {
    lanes_t min[AABB_AXES], max[AABB_AXES];
} box_lanes_t;

LANES_FN lanes_t lanes_choose(lanes_t truths, lanes_t if_so, lanes_t if_not) {
    return lanes_or(lanes_and(if_so, truths), lanes_without(if_not, truths));
}

LANES_FN box_lanes_t load_boxes(const aabb_box_t *boxes, const uint32_t *items) {
    const void *rows[LANE_COUNT];
    AABB_UNROLL
    for (int i = 0; i < LANE_COUNT; i++) rows[i] = &boxes[items[i]];
    lanes_t front[4], back[4];
    load_columns(rows, 0, front);
    load_columns(rows, sizeof(aabb_box_t) - 4 * sizeof(float), back);
    return (box_lanes_t){{front[0], front[1], front[2]}, {back[1], back[2], back[3]}};
}

LANES_FN lanes_t are_2d(const box_lanes_t *boxes) {
    return lanes_and(lanes_at_most(boxes->min[AABB_Z], lanes_splat(-AABB_LIMIT)),
                     lanes_at_most(lanes_splat(AABB_LIMIT), boxes->max[AABB_Z]));
}

/* Returns the lanes that it leaves open. */
LANES_FN lanes_t find_plain_hits(const box_lanes_t *self, const box_lanes_t *other,
                                 aabbi_push_t *pushes) {
    lanes_t forward[AABB_AXES], back[AABB_AXES], depths[AABB_AXES];
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        forward[axis] = lanes_sub(other->max[axis], self->min[axis]);
        back[axis] = lanes_sub(self->max[axis], other->min[axis]);
        depths[axis] = lanes_min(forward[axis], back[axis]);
    }
    const lanes_t zero = lanes_splat(0);
    const lanes_t z_is_out =
        lanes_and(lanes_or(are_2d(self), are_2d(other)), lanes_less(zero, depths[AABB_Z]));
    depths[AABB_Z] = lanes_choose(z_is_out, lanes_splat(INFINITY), depths[AABB_Z]);
    const lanes_t depth = lanes_min(lanes_min(depths[AABB_X], depths[AABB_Y]), depths[AABB_Z]);

    lanes_t chosen[4], any_chosen = zero, tied = zero, backward = zero, high = zero, low = zero;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        chosen[axis] = lanes_equal(depths[axis], depth);
        const lanes_t level = lanes_equal(forward[axis], back[axis]);
        const lanes_t goes_back = lanes_and(chosen[axis], lanes_less(back[axis], forward[axis]));
        const lanes_t goes_forward = lanes_xor(chosen[axis], goes_back);
        tied = lanes_or(tied, lanes_and(chosen[axis], lanes_or(any_chosen, level)));
        any_chosen = lanes_or(any_chosen, chosen[axis]);
        backward = lanes_or(backward, goes_back);
        high = lanes_or(high, lanes_or(lanes_and(goes_forward, other->max[axis]),
                                       lanes_and(goes_back, self->max[axis])));
        low = lanes_or(low, lanes_or(lanes_and(goes_forward, self->min[axis]),
                                     lanes_and(goes_back, other->min[axis])));
    }
    high = lanes_without(high, tied);
    low = lanes_without(low, tied);

    const lanes_t one = lanes_splat_bits(1), low_part = lanes_sub(high, depth);
    const lanes_t error =
        lanes_add(lanes_sub(high, lanes_add(depth, low_part)), lanes_sub(low_part, low));
    const lanes_t rounded_up = lanes_add_bits(depth, lanes_and(lanes_less(zero, error), one));
    const lanes_t push = lanes_xor(rounded_up, lanes_and(backward, lanes_splat(-0.0f)));
    const lanes_t plain = lanes_without(lanes_at_most(lanes_splat(FLT_MIN), depth), tied);
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) chosen[axis] = lanes_and(chosen[axis], push);
    const lanes_t apart = lanes_less(depth, zero),
                  open = lanes_without(lanes_at_most(zero, depth), plain);
    chosen[3] = lanes_or(lanes_and(apart, lanes_splat_bits(AABB_PUSH_APART)),
                         lanes_and(open, lanes_splat_bits(AABB_PUSH_OPEN)));
    store_columns(pushes, chosen);
    return open;
}

static LANES_TARGET bool find_hits(const aabb_box_t *boxes, const uint32_t *selves,
                                   const uint32_t *others, uint32_t count, aabbi_push_t *pushes) {
    lanes_t open = lanes_splat(0);
    for (size_t first = 0; first < count; first += LANE_COUNT) {
        const box_lanes_t self = load_boxes(boxes, selves + first);
        const box_lanes_t other = load_boxes(boxes, others + first);
        open = lanes_or(open, find_plain_hits(&self, &other, pushes + first));
    }
    return lanes_mask(open);
}

#endif
