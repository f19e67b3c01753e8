/* A query volume: a sphere, or the convex region behind a set of planes. A box that meets the
 * volume still does if it is enlarged, despite rounding. So if a tree node misses the volume, so
 * does every box in the node. */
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

/* One component of a plane's normal. In a 2D world, z counts as 0. */
AABB_INLINE double aabbi_plane_part(const aabbi_volume_t *volume, const aabb_plane_t *plane,
                                    int axis) {
    return axis == AABB_Z && volume->is_2d ? 0 : aabbi_on(&plane->normal, axis);
}

/* A plane, and on each axis the face of a box that lies farthest behind it. */
typedef struct aabbi_plane_test {
    double normal[AABB_AXES], offset;
    size_t faces[AABB_AXES]; /* Offsets in an aabb_box_t, in bytes. */
} aabbi_plane_test_t;

AABB_INLINE aabbi_plane_test_t aabbi_plane_test(const aabbi_volume_t *volume, size_t index) {
    aabbi_plane_test_t test = {.offset = volume->planes[index].offset};
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        test.normal[axis] = aabbi_plane_part(volume, &volume->planes[index], axis);
        test.faces[axis] =
            (test.normal[axis] < 0 ? offsetof(aabb_box_t, max) : 0) + (size_t)axis * sizeof(float);
    }
    return test;
}

/* Whether any of the box is on the plane or behind it. */
AABB_INLINE bool aabbi_reaches_behind(const aabbi_plane_test_t *plane, const aabb_box_t *box) {
    double along = 0;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        float face;
        memcpy(&face, (const char *)box + plane->faces[axis], sizeof face);
        along += plane->normal[axis] * face;
    }
    return along <= plane->offset;
}

AABB_INLINE bool aabbi_volume_meets(const aabbi_volume_t *volume, const aabb_box_t *box) {
    if (volume->is_sphere)
        return aabbi_distance_squared(box, volume->center) <= volume->radius_squared;
    for (size_t i = 0; i < volume->plane_count; i++) {
        const aabbi_plane_test_t plane = aabbi_plane_test(volume, i);
        if (!aabbi_reaches_behind(&plane, box)) return false;
    }
    return true;
}

#endif
