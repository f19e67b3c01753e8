/* Axis-aligned box math: pure functions, no state, no allocation.
 *
 * A 2D box is a box whose z runs from -AABB_LIMIT to AABB_LIMIT, so z never separates it or pushes
 * it. Moving, growing or transforming a 2D box leaves its z alone.
 *
 * A NaN or a NULL given to a function that makes a box yields one that aabb_is_valid() refuses.
 */
#ifndef AABB_AABB_H
#define AABB_AABB_H

#include <aabb/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The largest coordinate. Use it, not infinity, for "unbounded". */
#define AABB_LIMIT 1e18f

typedef struct aabb_vec {
    float x, y, z;
} aabb_vec_t;

typedef struct aabb_box {
    aabb_vec_t min, max;
} aabb_box_t;

/* Laid out like SDL_FRect and raylib's Rectangle. A negative size extends the other way. */
typedef struct aabb_rect {
    float x, y, width, height;
} aabb_rect_t;

typedef struct aabb_hit {
    float fraction;    /* Of the delta, 0 to 1. */
    aabb_vec_t point;  /* Ray: the point hit. Sweep: the moving box's min corner at contact. */
    aabb_vec_t normal; /* Of the face entered. Zero if the cast entered none: it started inside. */
} aabb_hit_t;

/* The points p for which dot(normal, p) <= offset. The normal need not have length 1. */
typedef struct aabb_plane {
    aabb_vec_t normal;
    float offset;
} aabb_plane_t;

/* ---- Making boxes ---- */

AABB_API aabb_box_t aabb_from_rect(aabb_rect_t rect); /* A 2D box. */
AABB_API aabb_rect_t aabb_to_rect(aabb_box_t box);    /* Drops z. */
/* `size` is the full size, not half of it. Its sign is ignored. */
AABB_API aabb_box_t aabb_from_center(aabb_vec_t center, aabb_vec_t size);
/* A grid cell. Neighbours share their faces to the bit, which x + width does not ensure.
 * A size.z of 0 gives a 2D box. */
AABB_API aabb_box_t aabb_from_cell(int32_t x, int32_t y, int32_t z, aabb_vec_t size);
/* `stride` is in bytes; 0 means packed. No points give an invalid box. */
AABB_API aabb_box_t aabb_from_points(const float *xyz, size_t stride, size_t count);
/* A box of floats that holds the doubles strictly inside it, by at most two floats or FLT_MIN. So
 * boxes that touch or overlap as doubles overlap as these, even if the host flushes denormals. It
 * grows no face past AABB_LIMIT. */
AABB_API aabb_box_t aabb_enclose(const double min[3], const double max[3]);
/* The next three round to nearest, as Goodluck does, and so can cut a corner by a rounding. */
/* The bounds of a box of `size`, centred on the origin, under a column-major affine matrix. */
AABB_API aabb_box_t aabb_from_transform(const float matrix[16], aabb_vec_t size);
/* The bounds of `box` under a column-major affine matrix. */
AABB_API aabb_box_t aabb_transform(aabb_box_t box, const float matrix[16]);
/* The matrix is a b c d tx ty: x becomes a x + c y + tx, and y becomes b x + d y + ty. */
AABB_API aabb_box_t aabb_transform_2d(aabb_box_t box, const float matrix[6]);
AABB_API aabb_box_t aabb_translate(aabb_box_t box, aabb_vec_t delta);
/* Moves each face outward by `margin`. Shrinking past nothing gives an invalid box. */
AABB_API aabb_box_t aabb_expand(aabb_box_t box, aabb_vec_t margin);
/* The smallest box that holds both. */
AABB_API aabb_box_t aabb_union(aabb_box_t a, aabb_box_t b);

/* ---- Asking about them ---- */

AABB_API bool aabb_is_valid(aabb_box_t box); /* No NaN, within the limit, min <= max. */
AABB_API aabb_vec_t aabb_center(aabb_box_t box);
AABB_API aabb_vec_t aabb_size(aabb_box_t box);
/* The point itself if it is inside. */
AABB_API aabb_vec_t aabb_closest_point(aabb_box_t box, aabb_vec_t point);

/* Boxes that only touch do not overlap. A flat box strictly inside another does. */
AABB_API bool aabb_overlaps(aabb_box_t a, aabb_box_t b);
/* True when the shared area is positive, so an empty rectangle overlaps nothing. */
AABB_API bool aabb_rect_overlaps(aabb_rect_t a, aabb_rect_t b);
/* Whether they overlap. Only then is `shared`, which may be NULL, written. */
AABB_API bool aabb_intersection(aabb_box_t a, aabb_box_t b, aabb_box_t *shared);
/* Shared faces count, so a box contains itself. */
AABB_API bool aabb_contains(aabb_box_t outer, aabb_box_t inner);
/* min <= point < max, so a point on a seam is in exactly one tile. */
AABB_API bool aabb_contains_point(aabb_box_t box, aabb_vec_t point);

/* The shortest push along one axis that takes `a` out of `b`; zero only if they do not overlap.
 * Equal depths choose z, then y, then x; never z if either box is 2D. Equal centres push `a` in
 * the positive direction. The depth is rounded up, so aabb_translate(a, push) never overlaps `b`.
 */
AABB_API aabb_vec_t aabb_penetration(aabb_box_t a, aabb_box_t b);

/* The segment from `origin` to `origin + delta`. Touching counts, so no ray slips between boxes
 * that share a face; one that starts on a face and leaves it misses. `hit` may be NULL. */
AABB_API bool aabb_raycast(aabb_box_t box, aabb_vec_t origin, aabb_vec_t delta, aabb_hit_t *hit);
/* The moment at which `moving` starts to overlap `other`. Gliding along a face, grazing a corner or
 * ending flush against it is no hit. `hit` may be NULL. */
AABB_API bool aabb_sweep(aabb_box_t moving, aabb_vec_t delta, aabb_box_t other, aabb_hit_t *hit);

#ifdef __cplusplus
}
#endif
#endif
