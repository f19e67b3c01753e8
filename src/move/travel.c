/* The legs of a move: sliding, bouncing, stepping up and snapping down. */
#include "move/trip.h"

typedef struct block_search {
    const aabb_body_t *body;
    const double *delta;
    aabb_face_t feet;
    aabb_block_t first;
} block_search_t;

static double keep_soonest(void *context, const aabb_obstacle_t *obstacle) {
    block_search_t *search = context;
    aabb_block_t block;
    if (aabb_find_block(search->body, search->delta, search->feet, obstacle, &block) &&
        aabb_blocks_sooner(&block, &search->first))
        search->first = block;
    return AABB_MIN(search->first.urgency, 1);
}

static aabb_block_t first_block(const aabb_trip_t *trip, const aabb_body_t *body,
                                const double delta[AABB_AXES]) {
    block_search_t search = {
        body, delta, trip->feet, {.time = 1, .urgency = HUGE_VAL, .slot = AABB_NO_SLOT}};
    aabb_scenery_look(&trip->scenery, &body->faces, delta, keep_soonest, &search);
    return search.first;
}

void aabb_course_begin(aabb_course_t *course, const aabb_body_t *body) {
    memset(course, 0, offsetof(aabb_course_t, legs));
    course->body = *body;
}

static void pin(aabb_course_t *course, const aabb_block_t *block) {
    const int axis = block->face.axis, side = block->face.side;
    course->is_pinned[side][axis] = true;
    course->walls[side][axis] = block->wall;
    if (block->time == 0) return; /* It never goes back. */
    aabb_faces_t *faces = &course->body.faces;
    faces->at[!side][axis] += block->wall - faces->at[side][axis];
    faces->at[side][axis] = block->wall;
}

/* Goes as far as the block. The leg takes up no part of the move's time until its caller says so.
 */
static aabb_leg_t *advance(const aabb_trip_t *trip, aabb_course_t *course,
                           const double delta[AABB_AXES], const aabb_block_t *block) {
    aabb_leg_t *leg = &course->legs[course->leg_count++];
    *leg = (aabb_leg_t){.from = course->body.faces, .start = 1, .end = 1, .block = *block};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double travel = leg->travel[axis] = delta[axis] * block->time;
        if (travel == 0) continue;
        for (int side = 0; side < AABB_SIDES; side++) {
            course->body.faces.at[side][axis] += travel;
            course->is_pinned[side][axis] = false;
        }
        if (axis == trip->feet.axis) course->rose = aabb_side_of(travel) != trip->feet.side;
    }
    if (block->slot != AABB_NO_SLOT && !block->is_inside) pin(course, block);
    return leg;
}

void aabb_travel(const aabb_trip_t *trip, aabb_course_t *course, const double delta[AABB_AXES],
                 uint32_t response) {
    double rest[AABB_AXES] = {delta[AABB_X], delta[AABB_Y], delta[AABB_Z]}, elapsed = 0;
    double last_bounce[AABB_AXES] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    while (rest[AABB_X] != 0 || rest[AABB_Y] != 0 || rest[AABB_Z] != 0) {
        if (course->leg_count > AABB_MAX_BOUNCES) {
            course->flags |= COLLIDE_TRUNCATED;
            return;
        }
        const aabb_block_t block = first_block(trip, &course->body, rest);
        aabb_leg_t *leg = advance(trip, course, rest, &block);
        leg->start = elapsed;
        leg->end = elapsed += (1 - elapsed) * block.time;
        if (block.slot == AABB_NO_SLOT || response == COLLIDE_STOP) return;

        for (int axis = 0; axis < AABB_AXES; axis++) rest[axis] -= leg->travel[axis];
        const int axis = block.face.axis;
        const double place = course->body.faces.at[AABB_LOW][axis];
        const bool rattles = fabs(place - last_bounce[axis]) <= course->body.skin[axis];
        rest[axis] = response == COLLIDE_BOUNCE && !rattles ? -rest[axis] : 0;
        last_bounce[axis] = place;
    }
}

/* ---- Stepping and snapping ---- */

/* Goes straight down, or up if `depth` is negative. */
static aabb_leg_t *sink(const aabb_trip_t *trip, aabb_course_t *course, double depth) {
    double delta[AABB_AXES] = {0};
    delta[trip->feet.axis] = aabb_sign(trip->feet.side) * depth;
    const aabb_block_t block = first_block(trip, &course->body, delta);
    return advance(trip, course, delta, &block);
}

/* How far a course has got on one axis. */
static double progress(const aabb_trip_t *trip, const aabb_course_t *course, int axis) {
    return fabs(course->body.faces.at[AABB_LOW][axis] - trip->start.faces.at[AABB_LOW][axis]);
}

/* The first block that is not a floor or a ceiling, or NULL. */
static const aabb_block_t *first_wall(const aabb_trip_t *trip) {
    for (uint32_t i = 0; i < trip->course.leg_count; i++) {
        const aabb_block_t *block = &trip->course.legs[i].block;
        if (block->slot != AABB_NO_SLOT && block->face.axis != trip->feet.axis && block->time < 1)
            return block;
    }
    return NULL;
}

static void try_step(aabb_trip_t *trip, const double delta[AABB_AXES], double height) {
    const int up = trip->feet.axis;
    double across[AABB_AXES] = {0};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == up || delta[axis] == 0) continue;
        /* Its core must get over the ledge, or a slow walker would slip back off. */
        const int side = aabb_side_of(delta[axis]);
        const double least = trip->course.is_pinned[side][axis]
                                 ? progress(trip, &trip->course, axis) + 2 * trip->start.skin[axis]
                                 : 0;
        across[axis] = aabb_sign(side) * AABB_MAX(fabs(delta[axis]), least);
    }

    aabb_course_t stepped;
    aabb_course_begin(&stepped, &trip->start);
    aabb_leg_t *rise = sink(trip, &stepped, -height);
    rise->start = rise->end = 0;
    rise->block.slot = AABB_NO_SLOT; /* A ceiling only limits the step. */
    aabb_travel(trip, &stepped, across, COLLIDE_SLIDE);
    sink(trip, &stepped, fabs(rise->travel[up]) + fabs(delta[up]));

    double gain = 0;
    bool gets_past = false;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == up) continue;
        const double farther = progress(trip, &stepped, axis) - progress(trip, &trip->course, axis);
        gets_past |= farther > trip->start.skin[axis];
        gain += farther;
    }
    if (!gets_past || gain <= 0) return;
    stepped.flags = COLLIDE_STEPPED;
    stepped.rose = false;
    memcpy(&trip->course, &stepped,
           offsetof(aabb_course_t, legs) + stepped.leg_count * sizeof(aabb_leg_t));
}

/* First by just the ledge's height, which fits under a lintel and crosses nothing overhead. */
void aabb_step_up(aabb_trip_t *trip, const double delta[AABB_AXES]) {
    const aabb_block_t *wall = first_wall(trip);
    if (!wall) return;
    const aabb_faces_t ledge =
        aabb_obstacle_faces(&trip->scenery.search.world->boxes[wall->slot], trip->scenery.is_2d);
    const double height = -aabb_gap(&trip->start.faces, &ledge, trip->feet);
    const double highest = trip->scenery.rules.mover->step_height;
    if (height > 0 && height < highest) try_step(trip, delta, height);
    if (first_wall(trip)) try_step(trip, delta, highest);
}

bool aabb_snap(aabb_trip_t *trip, double depth) {
    aabb_course_t *course = &trip->course;
    double delta[AABB_AXES] = {0};
    delta[trip->feet.axis] =
        aabb_sign(trip->feet.side) * (depth + course->body.skin[trip->feet.axis]);
    const aabb_block_t block = first_block(trip, &course->body, delta);
    if (block.slot == AABB_NO_SLOT || block.is_inside) return false;
    advance(trip, course, delta, &block);
    course->flags |= COLLIDE_SNAPPED;
    return true;
}
