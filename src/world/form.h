/* Putting a box that was passed in into the world's form, and checking it, in vector registers. */
#ifndef AABB_WORLD_FORM_H
#define AABB_WORLD_FORM_H

#include "index/bounds.h"

/* A corner is masked and then added to, which turns -0 into 0 and gives a 2D box its z. */
typedef struct aabbi_box_form {
    uint32_t kept_bits[4];
    float min_added[4], max_added[4];
} aabbi_box_form_t;

typedef struct aabbi_corners {
    lanes_t min, max; /* The fourth lanes are infinite, as aabbi_bounds_t wants them. */
} aabbi_corners_t;

AABB_INLINE aabbi_box_form_t aabbi_box_form(bool is_2d) {
    const float z = is_2d ? AABB_LIMIT : 0;
    return (aabbi_box_form_t){{UINT32_MAX, UINT32_MAX, is_2d ? 0 : UINT32_MAX, 0},
                              {0, 0, 0 - z, INFINITY},
                              {0, 0, z, -INFINITY}};
}

AABB_INLINE aabbi_bounds_t aabbi_bounds_of_corners(aabbi_corners_t corners) {
    return (aabbi_bounds_t){corners.min, lanes_xor(corners.max, lanes_splat_bits(0x80000000U))};
}

/* It reads a float at a time: a wider load from a box that the caller has just stored would wait
 * for all earlier stores to drain. */
AABB_INLINE aabbi_corners_t aabbi_corners_of(const aabbi_box_form_t *form, const aabb_box_t *box) {
    const lanes_t min = lanes_set(box->min.x, box->min.y, box->min.z, 0);
    const lanes_t max = lanes_set(box->max.x, box->max.y, box->max.z, 0);
    const lanes_t kept = lanes_load(form->kept_bits);
    return (aabbi_corners_t){lanes_add(lanes_and(min, kept), lanes_load(form->min_added)),
                             lanes_add(lanes_and(max, kept), lanes_load(form->max_added))};
}

/* Returns whether the box is valid. */
AABB_INLINE bool aabbi_read_box(const aabbi_box_form_t *form, const aabb_box_t *box,
                                aabbi_corners_t *corners) {
    *corners = aabbi_corners_of(form, box);
    const aabbi_bounds_t bounds = aabbi_bounds_of_corners(*corners);
    const lanes_t in_range = lanes_at_most(lanes_set(-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT, 0),
                                           lanes_min(bounds.low, bounds.high));
    return lanes_mask(lanes_and(in_range, lanes_at_most(corners->min, corners->max))) == AABB_XYZ;
}

AABB_INLINE void aabbi_write_box(aabb_box_t *box, aabbi_corners_t corners) {
    lanes_store(&box->min, corners.min);
    lanes_store3(&box->max, corners.max);
}

#endif
