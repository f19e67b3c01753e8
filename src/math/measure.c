/* Measurements and overlap tests of boxes that are not moving. */
#include "math/box.h"

bool aabb_is_valid(aabb_box_t box) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float min = aabbi_on(&box.min, axis), max = aabbi_on(&box.max, axis);
        if (!(min >= -AABB_LIMIT && min <= max && max <= AABB_LIMIT)) return false;
    }
    return true;
}

aabb_vec_t aabb_center(aabb_box_t box) {
    return (aabb_vec_t){(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                        (box.min.z + box.max.z) / 2};
}

aabb_vec_t aabb_size(aabb_box_t box) { return aabbi_size_of(&box); }

static float clamp(float value, float low, float high) {
    return AABB_MAX(low, AABB_MIN(high, value));
}

AABB_INLINE aabb_vec_t closest_point(const aabb_box_t *box, aabb_vec_t point) {
    return (aabb_vec_t){clamp(point.x, box->min.x, box->max.x),
                        clamp(point.y, box->min.y, box->max.y),
                        clamp(point.z, box->min.z, box->max.z)};
}

aabb_vec_t aabb_closest_point(aabb_box_t box, aabb_vec_t point) {
    return closest_point(&box, point);
}

double aabbi_distance_squared(const aabb_box_t *box, aabb_vec_t point) {
    const aabb_vec_t closest = closest_point(box, point);
    const double x = (double)closest.x - (double)point.x, y = (double)closest.y - (double)point.y,
                 z = (double)closest.z - (double)point.z;
    return x * x + y * y + z * z;
}

bool aabb_overlaps(aabb_box_t a, aabb_box_t b) { return aabbi_boxes_overlap(&a, &b); }

static bool has_area(const aabb_box_t *box) {
    return box->min.x < box->max.x && box->min.y < box->max.y;
}

bool aabb_rect_overlaps(aabb_rect_t a, aabb_rect_t b) {
    const aabb_box_t box_a = aabb_from_rect(a), box_b = aabb_from_rect(b);
    return has_area(&box_a) && has_area(&box_b) && aabbi_boxes_overlap(&box_a, &box_b);
}

bool aabb_intersection(aabb_box_t a, aabb_box_t b, aabb_box_t *shared) {
    if (!aabbi_boxes_overlap(&a, &b)) return false;
    if (shared) *shared = (aabb_box_t){aabb_closest_point(b, a.min), aabb_closest_point(b, a.max)};
    return true;
}

bool aabb_contains(aabb_box_t outer, aabb_box_t inner) {
    return outer.min.x <= inner.min.x && inner.max.x <= outer.max.x && outer.min.y <= inner.min.y &&
           inner.max.y <= outer.max.y && outer.min.z <= inner.min.z && inner.max.z <= outer.max.z;
}

bool aabb_contains_point(aabb_box_t box, aabb_vec_t point) {
    return box.min.x <= point.x && point.x < box.max.x && box.min.y <= point.y &&
           point.y < box.max.y &&
           (aabbi_is_2d(&box) || (box.min.z <= point.z && point.z < box.max.z));
}
