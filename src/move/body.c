#include "move/body.h"

#include <math.h>

/* The skin is a thousandth of the size, or four to eight roundings where floats are coarser than
 * that, but always leaves half of the body as its core. */
static const double skin_per_size = 1.0 / 1024, skin_per_coordinate = 0x1p-21, thickest_skin = 0.25;

aabbi_body_t aabbi_body_of(const aabb_box_t *box, aabb_vec_t size) {
    aabbi_body_t body = {0};
    for (int axis = 0; axis < (aabbi_is_2d(box) ? 2 : 3); axis++) {
        const double low = aabbi_on(&box->min, axis), high = aabbi_on(&box->max, axis);
        const double full = aabbi_on(&size, axis), reach = AABB_MAX(-low, high);
        double skin = AABB_MAX(full * skin_per_size, reach * skin_per_coordinate);
        skin = AABB_MIN(skin, full * thickest_skin);
        /* What a tight gap has squeezed off comes out of the skin. The core keeps its size, so a
         * funnel cannot wear the body down. */
        skin -= AABB_MAX(full - (high - low), 0) / 2;
        body.faces.at[AABB_LOW][axis] = low;
        body.faces.at[AABB_HIGH][axis] = high;
        body.skin[axis] = AABB_MAX(skin, 0);
    }
    return body;
}

double aabbi_thickest_skin(double low, double high) {
    return AABB_MAX((high - low) * skin_per_size, AABB_MAX(-low, high) * skin_per_coordinate);
}

bool aabbi_core_faces(const aabbi_body_t *body, const aabbi_faces_t *other, int axis) {
    const aabbi_faces_t core = aabbi_core_of(body);
    return aabbi_is_facing(&core, aabbi_still, 0, other, axis);
}

aabbi_feature_t aabbi_find_entry(const aabbi_faces_t *own, const double delta[AABB_AXES],
                                 const aabbi_faces_t *other, double *time, aabbi_face_t *face) {
    aabbi_passage_t passage;
    if (!aabbi_slab_test(own, delta, other, AABB_AXES, &passage) || !aabbi_passes_through(&passage))
        return AABB_MISS;
    const double speed = delta[passage.axis];
    *face = speed == 0 ? (aabbi_face_t){0} : (aabbi_face_t){passage.axis, aabbi_side_of(speed)};
    *time = passage.enter;
    if (passage.enter < 0) return AABB_FACE;
    int entering_axes = 0;
    for (int axis = 0; axis < AABB_AXES; axis++)
        entering_axes += passage.enters[axis] == passage.enter;
    return (aabbi_feature_t)entering_axes;
}

aabbi_face_t aabbi_shallowest_face(const aabbi_faces_t *own, const aabbi_faces_t *other) {
    aabbi_face_t best = {AABB_Z, AABB_LOW};
    for (int axis = AABB_Z; axis >= 0; axis--) {
        for (int side = 0; side < AABB_SIDES; side++) {
            const aabbi_face_t face = {axis, side};
            if (aabbi_gap(own, other, face) > aabbi_gap(own, other, best)) best = face;
        }
    }
    return best;
}

/* A quick answer for most obstacles: it does not get that far, or it glides along them. */
AABB_INLINE bool stays_clear(const aabbi_body_t *body, const aabbi_faces_t *core,
                             const double delta[AABB_AXES], const aabbi_faces_t *other) {
    bool is_clear = false;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const aabbi_faces_t *own = &body->faces;
        is_clear |=
            ((delta[axis] == 0) & !aabbi_is_level(core, 0, other, axis)) |
            (other->at[AABB_LOW][axis] - own->at[AABB_HIGH][axis] > AABB_MAX(delta[axis], 0)) |
            (other->at[AABB_HIGH][axis] - own->at[AABB_LOW][axis] < AABB_MIN(delta[axis], 0));
    }
    return is_clear;
}

/* Finds which face is stopped, if any. */
static bool find_stopped_face(const aabbi_body_t *body, const double delta[AABB_AXES],
                              const aabbi_obstacle_t *obstacle, aabbi_block_t *block) {
    const aabbi_faces_t core = aabbi_core_of(body), *other = &obstacle->faces;
    if (stays_clear(body, &core, delta, other)) return false;
    if (AABB_UNLIKELY(obstacle->incline))
        return aabbi_find_sloped_stop(body, delta, obstacle, block);
    if (aabbi_faces_overlap(&core, other)) {
        block->is_inside = true;
        block->face = aabbi_shallowest_face(&body->faces, other);
        return delta[block->face.axis] * aabbi_sign(block->face.side) > 0;
    }
    for (int axis = AABB_Z; axis >= 0; axis--) {
        block->face = (aabbi_face_t){axis, aabbi_side_of(delta[axis])};
        if (aabbi_meets_squarely(body, &core, delta, other, block->face)) return true;
    }
    const aabbi_feature_t met =
        aabbi_find_entry(&core, delta, other, &block->urgency, &block->face);
    block->feature = met == AABB_CORNER ? AABB_CORNER : AABB_EDGE;
    return met != AABB_MISS;
}

bool aabbi_find_block(const aabbi_body_t *body, const double delta[AABB_AXES], aabbi_face_t feet,
                      const aabbi_obstacle_t *obstacle, aabbi_block_t *block) {
    const aabbi_faces_t *other = &obstacle->faces;
    *block = (aabbi_block_t){
        .feature = AABB_FACE, .gives_way = obstacle->gives_way, .ref = obstacle->ref};
    if (obstacle->role == AABB_CROSSED || !find_stopped_face(body, delta, obstacle, block))
        return false;
    bool is_from_above;
    if (AABB_UNLIKELY(block->is_sloped)) {
        is_from_above = feet.axis != AABB_NO_AXIS && obstacle->incline != AABB_WALL_OR_ROOF;
        block->face = is_from_above && obstacle->incline == AABB_GROUND
                          ? feet
                          : aabbi_side_against(&obstacle->slope, feet.axis);
    } else {
        is_from_above = aabbi_same_face(block->face, feet) && !obstacle->has_hidden_apex;
        block->wall = other->at[!block->face.side][block->face.axis];
        block->time = aabbi_time_to_touch(body, delta, other, block->face);
    }
    if (block->feature == AABB_FACE) block->urgency = block->time;
    return obstacle->role == AABB_SOLID || (!block->is_inside && is_from_above);
}

bool aabbi_blocks_sooner(const aabbi_block_t *a, const aabbi_block_t *b) {
    if (a->urgency != b->urgency) return a->urgency < b->urgency;
    if (a->feature != b->feature) return a->feature < b->feature;
    return a->face.axis != b->face.axis ? a->face.axis > b->face.axis : a->ref < b->ref;
}
