/* A sphere, or what lies within some planes. Each test is monotonic in a box's faces, however it
 * rounds, so what holds for a node of a tree holds for all that is in it. */
#ifndef AABB_MATH_VOLUME_H
#define AABB_MATH_VOLUME_H

#include "math/slab.h"

typedef struct aabbi_volume {
    bool is_sphere, is_2d;
    const aabb_plane_t *planes;
    size_t plane_count;
    aabb_vec_t center;
    double radius_squared;
} aabbi_volume_t;

/* A 2D world ignores z. */
AABB_INLINE double aabbi_plane_part(const aabbi_volume_t *volume, const aabb_plane_t *plane,
                                    int axis) {
    return axis == AABB_Z && volume->is_2d ? 0 : aabbi_on(&plane->normal, axis);
}

AABB_INLINE bool aabbi_volume_meets(const aabbi_volume_t *volume, const aabb_box_t *box) {
    if (volume->is_sphere)
        return aabbi_distance_squared(box, volume->center) <= volume->radius_squared;
    for (size_t i = 0; i < volume->plane_count; i++) {
        double along = 0;
        AABB_UNROLL
        for (int axis = 0; axis < AABB_AXES; axis++) {
            const double part = aabbi_plane_part(volume, &volume->planes[i], axis);
            along += part * aabbi_on(part < 0 ? &box->max : &box->min, axis);
        }
        if (along > volume->planes[i].offset) return false;
    }
    return true;
}

#endif
