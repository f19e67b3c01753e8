/* A mover in doubles, and how it meets one obstacle.
 *
 * Floats put tiles and movers a rounding away from where they were meant to be. So a mover has a
 * skin, and only its core, the part under the skin, can catch on anything. It still lands with its
 * true face. */
#ifndef AABB_MOVE_BODY_H
#define AABB_MOVE_BODY_H

#include "math/box.h"

enum { AABB_LOW, AABB_HIGH, AABB_SIDES };

/* A box as its faces, by side and axis. */
typedef struct aabb_faces {
    double at[AABB_SIDES][AABB_AXES];
} aabb_faces_t;

typedef struct aabb_body {
    aabb_faces_t faces; /* A 2D body has z = 0, and its obstacles an endless z. */
    double skin[AABB_AXES];
} aabb_body_t;

/* One face of a body. */
typedef struct aabb_face {
    int axis, side;
} aabb_face_t;

#define AABB_NO_SLOT UINT32_MAX

typedef enum aabb_role { AABB_SOLID, AABB_ONE_WAY, AABB_CROSSED } aabb_role_t;

typedef struct aabb_obstacle {
    aabb_faces_t faces;
    uint32_t slot;
    aabb_role_t role;
} aabb_obstacle_t;

/* How an obstacle stops a body. Times are fractions of the delta. */
typedef struct aabb_block {
    double time; /* To which the body advances. */
    double
        urgency; /* The time that orders it among others: for an edge, when the core gets there. */
    aabb_feature_t feature;
    aabb_face_t face;
    double wall; /* The obstacle's face. */
    bool is_inside;
    uint32_t slot;
} aabb_block_t;

/* A delta. */
static const double aabb_still[AABB_AXES] = {0};

/* 1 toward the high side, -1 toward the low. */
AABB_INLINE double aabb_sign(int side) { return side == AABB_HIGH ? 1 : -1; }
AABB_INLINE int aabb_side_of(double direction) { return direction > 0 ? AABB_HIGH : AABB_LOW; }

AABB_INLINE float *aabb_box_face(aabb_box_t *box, aabb_face_t face) {
    return aabb_at(face.side == AABB_HIGH ? &box->max : &box->min, face.axis);
}

/* How far a face of `own` is from the face of `other` that looks at it. Negative once past it. */
AABB_INLINE double aabb_gap(const aabb_faces_t *own, const aabb_faces_t *other, aabb_face_t face) {
    return aabb_sign(face.side) *
           (other->at[!face.side][face.axis] - own->at[face.side][face.axis]);
}

/* `size` is the box's true size. */
aabb_body_t aabb_body_of(const aabb_box_t *box, aabb_vec_t size);
aabb_faces_t aabb_obstacle_faces(const aabb_box_t *box, bool body_is_2d);
aabb_faces_t aabb_core_of(const aabb_body_t *body);

bool aabb_faces_overlap(const aabb_faces_t *a, const aabb_faces_t *b);
bool aabb_core_overlaps(const aabb_body_t *body, const aabb_faces_t *other);
/* Whether `feet` are within the skin of the obstacle's top, with the core over it. */
bool aabb_stands_on(const aabb_body_t *body, aabb_face_t feet, const aabb_faces_t *other);

/* The face of `own` that is least deep in `other`. Ties are aabb_penetration()'s. */
aabb_face_t aabb_shallowest_face(const aabb_faces_t *own, const aabb_faces_t *other);

/* When `own` starts to overlap `other`, and with which face. The time is negative if it does at the
 * start. */
aabb_feature_t aabb_find_entry(const aabb_faces_t *own, const double delta[AABB_AXES],
                               const aabb_faces_t *other, double *time, aabb_face_t *face);

/* False if the obstacle lets the body pass. A one-way obstacle stops only a landing on `feet`. */
bool aabb_find_block(const aabb_body_t *body, const double delta[AABB_AXES], aabb_face_t feet,
                     const aabb_obstacle_t *obstacle, aabb_block_t *block);
bool aabb_blocks_sooner(const aabb_block_t *a, const aabb_block_t *b);

#endif
