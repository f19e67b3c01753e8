/* From doubles back to floats. Blocked faces go exactly on their walls, what the skin has grazed is
 * trimmed off, and the box grows back to its true size wherever there is room. */
#include "move/trip.h"

typedef struct settling {
    const aabbi_trip_t *trip;
    aabbi_course_t *course;
    aabbi_faces_t faces; /* Each is a float. */
    aabbi_face_t face;   /* To be trimmed, or growing. */
    double wall, cost;
    uint32_t slot;
} settling_t;

static bool is_in_the_way(const settling_t *settling, const aabbi_faces_t *faces,
                          const aabbi_obstacle_t *obstacle) {
    return obstacle->role == AABB_SOLID && aabbi_faces_overlap(faces, &obstacle->faces) &&
           !aabbi_core_overlaps(&settling->trip->start, &obstacle->faces);
}

/* ---- Trimming ---- */

/* Below 1 is best. A face that is advancing freely comes next, since trimming it undoes the move,
 * and a slow walker would never get over a seam. Last is one that is in deeper than its skin. */
static double trim_cost(const settling_t *settling, const aabbi_faces_t *other, aabbi_face_t face) {
    const aabbi_body_t *start = &settling->trip->start;
    const double depth = -aabbi_gap(&settling->faces, other, face), skin = start->skin[face.axis];
    if (depth > skin) return 2 + depth / (skin + DBL_EPSILON * FLT_MIN);
    const double advance =
        settling->faces.at[face.side][face.axis] - start->faces.at[face.side][face.axis];
    const bool is_advancing =
        advance * aabbi_sign(face.side) > 0 && !settling->course->is_pinned[face.side][face.axis];
    return depth / skin + is_advancing;
}

/* The dearest trim goes first: it often makes the cheap ones needless. */
static double keep_dearest_trim(void *context, const aabbi_obstacle_t *obstacle) {
    settling_t *settling = context;
    if (!is_in_the_way(settling, &settling->faces, obstacle)) return 1;
    aabbi_face_t best = {0};
    double least = HUGE_VAL;
    for (int axis = AABB_Z; axis >= 0; axis--) {
        for (int side = 0; side < AABB_SIDES; side++) {
            const aabbi_face_t face = {axis, side};
            const double cost = trim_cost(settling, &obstacle->faces, face);
            if (cost >= least) continue;
            least = cost;
            best = face;
        }
    }
    if (least > settling->cost || (least == settling->cost && obstacle->slot < settling->slot)) {
        settling->face = best;
        settling->wall = obstacle->faces.at[!best.side][best.axis];
        settling->cost = least;
        settling->slot = obstacle->slot;
    }
    return 1;
}

/* Keeps the box from turning inside out. */
static void put_face(aabbi_faces_t *faces, aabbi_face_t face, double place) {
    double *opposite = &faces->at[!face.side][face.axis];
    faces->at[face.side][face.axis] = place;
    if ((place - *opposite) * aabbi_sign(face.side) < 0) *opposite = place;
}

static void trim(settling_t *settling) {
    for (;;) {
        settling->cost = -1;
        settling->slot = AABB_NO_SLOT;
        aabbi_scenery_look(&settling->trip->scenery, &settling->faces, aabbi_still,
                           keep_dearest_trim, settling);
        if (settling->slot == AABB_NO_SLOT) return;
        const aabbi_face_t face = settling->face;
        settling->course->is_pinned[face.side][face.axis] = true;
        settling->course->walls[face.side][face.axis] = settling->wall;
        /* It only ever shrinks, so this ends. */
        const double opposite = settling->faces.at[!face.side][face.axis];
        const bool is_spent = (settling->wall - opposite) * aabbi_sign(face.side) < 0;
        settling->faces.at[face.side][face.axis] = is_spent ? opposite : settling->wall;
        if (is_spent) return;
    }
}

/* ---- Growing back ---- */

static double stop_growth(void *context, const aabbi_obstacle_t *obstacle) {
    settling_t *settling = context;
    const aabbi_face_t face = settling->face;
    aabbi_faces_t grown = settling->faces;
    grown.at[face.side][face.axis] = settling->wall;
    if (is_in_the_way(settling, &grown, obstacle))
        settling->wall = obstacle->faces.at[!face.side][face.axis];
    return 1;
}

/* Puts a face at the true size from its opposite. False if a solid stops it short. */
static bool grow(settling_t *settling, aabbi_face_t face) {
    const double sign = aabbi_sign(face.side), size = aabbi_on(&settling->trip->size, face.axis);
    const double goal = (float)(settling->faces.at[!face.side][face.axis] + sign * size);
    settling->face = face;
    settling->wall = goal;
    if ((goal - settling->faces.at[face.side][face.axis]) * sign > 0) {
        aabbi_faces_t grown = settling->faces;
        grown.at[face.side][face.axis] = goal;
        aabbi_scenery_look(&settling->trip->scenery, &grown, aabbi_still, stop_growth, settling);
    }
    put_face(&settling->faces, face, settling->wall);
    return settling->wall == goal;
}

static void restore_size(settling_t *settling, int axis) {
    const aabbi_faces_t *start = &settling->trip->start.faces;
    const double low = settling->faces.at[AABB_LOW][axis];
    const double high = settling->faces.at[AABB_HIGH][axis];
    const double error = fabs(high - low - aabbi_on(&settling->trip->size, axis));
    if (low == start->at[AABB_LOW][axis] && high == start->at[AABB_HIGH][axis] &&
        error <= 2 * FLT_EPSILON * AABB_MAX(-low, high))
        return;
    const bool low_is_free = !settling->course->is_pinned[AABB_LOW][axis];
    const bool high_is_free = !settling->course->is_pinned[AABB_HIGH][axis];
    if (high_is_free && grow(settling, (aabbi_face_t){axis, AABB_HIGH})) return;
    if (low_is_free) grow(settling, (aabbi_face_t){axis, AABB_LOW});
}

bool aabbi_settle(aabbi_trip_t *trip) {
    aabbi_course_t *course = &trip->course;
    const int axis_count = trip->scenery.is_2d ? 2 : 3;
    settling_t settling = {.trip = trip, .course = course};
    for (int axis = 0; axis < axis_count; axis++) {
        for (int side = 0; side < AABB_SIDES; side++)
            settling.faces.at[side][axis] = (float)course->body.faces.at[side][axis];
        for (int side = 0; side < AABB_SIDES; side++)
            if (course->is_pinned[side][axis])
                put_face(&settling.faces, (aabbi_face_t){axis, side}, course->walls[side][axis]);
    }
    trim(&settling);
    for (int axis = 0; axis < axis_count; axis++) {
        restore_size(&settling, axis);
        *aabbi_at(&trip->box.min, axis) = (float)settling.faces.at[AABB_LOW][axis] + 0.0f;
        *aabbi_at(&trip->box.max, axis) = (float)settling.faces.at[AABB_HIGH][axis] + 0.0f;
    }
    course->body = aabbi_body_of(&trip->box, trip->size);
    return aabb_is_valid(trip->box);
}
