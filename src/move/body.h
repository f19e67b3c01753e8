/* A mover in doubles, and how it meets one obstacle.
 *
 * Floats put tiles and movers a rounding away from where they were meant to be. So a mover has a
 * skin, and only its core, the part under the skin, can catch on anything. It still lands with its
 * true face. */
#ifndef AABB_MOVE_BODY_H
#define AABB_MOVE_BODY_H

#include "math/slab.h"

typedef struct aabbi_body {
    aabbi_faces_t faces; /* A 2D body has z = 0, and its obstacles an endless z. */
    double skin[AABB_AXES];
} aabbi_body_t;

/* One face of a body. */
typedef struct aabbi_face {
    int axis, side;
} aabbi_face_t;

#define AABB_NO_SLOT UINT32_MAX

typedef enum aabbi_role { AABB_SOLID, AABB_ONE_WAY, AABB_CROSSED } aabbi_role_t;

typedef struct aabbi_obstacle {
    aabbi_faces_t faces;
    uint32_t slot;
    aabbi_role_t role;
} aabbi_obstacle_t;

/* How an obstacle stops a body. Times are fractions of the delta. */
typedef struct aabbi_block {
    double time; /* To which the body advances. */
    double
        urgency; /* The time that orders it among others: for an edge, when the core gets there. */
    aabbi_feature_t feature;
    aabbi_face_t face;
    double wall; /* The obstacle's face. */
    bool is_inside;
    uint32_t slot;
} aabbi_block_t;

/* A delta. */
static const double aabbi_still[AABB_AXES] = {0};

/* 1 toward the high side, -1 toward the low. */
AABB_INLINE double aabbi_sign(int side) { return side == AABB_HIGH ? 1 : -1; }
AABB_INLINE int aabbi_side_of(double direction) { return direction > 0 ? AABB_HIGH : AABB_LOW; }

AABB_INLINE float *aabbi_box_face(aabb_box_t *box, aabbi_face_t face) {
    return aabbi_at(face.side == AABB_HIGH ? &box->max : &box->min, face.axis);
}

/* How far a face of `own` is from the face of `other` that looks at it. Negative once past it. */
AABB_INLINE double aabbi_gap(const aabbi_faces_t *own, const aabbi_faces_t *other,
                             aabbi_face_t face) {
    return aabbi_sign(face.side) *
           (other->at[!face.side][face.axis] - own->at[face.side][face.axis]);
}

/* `size` is the box's true size. */
aabbi_body_t aabbi_body_of(const aabb_box_t *box, aabb_vec_t size);
aabbi_faces_t aabbi_obstacle_faces(const aabb_box_t *box, bool body_is_2d);
aabbi_faces_t aabbi_core_of(const aabbi_body_t *body);

bool aabbi_faces_overlap(const aabbi_faces_t *a, const aabbi_faces_t *b);
bool aabbi_core_overlaps(const aabbi_body_t *body, const aabbi_faces_t *other);
/* Whether `feet` are within the skin of the obstacle's top, with the core over it. */
bool aabbi_stands_on(const aabbi_body_t *body, aabbi_face_t feet, const aabbi_faces_t *other);

/* The face of `own` that is least deep in `other`. Ties are aabb_penetration()'s. */
aabbi_face_t aabbi_shallowest_face(const aabbi_faces_t *own, const aabbi_faces_t *other);

/* When `own` starts to overlap `other`, and with which face. The time is negative if it does at the
 * start. */
aabbi_feature_t aabbi_find_entry(const aabbi_faces_t *own, const double delta[AABB_AXES],
                                 const aabbi_faces_t *other, double *time, aabbi_face_t *face);

/* False if the obstacle lets the body pass. A one-way obstacle stops only a landing on `feet`. */
bool aabbi_find_block(const aabbi_body_t *body, const double delta[AABB_AXES], aabbi_face_t feet,
                      const aabbi_obstacle_t *obstacle, aabbi_block_t *block);
bool aabbi_blocks_sooner(const aabbi_block_t *a, const aabbi_block_t *b);

#endif
