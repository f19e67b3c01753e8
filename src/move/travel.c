/* The legs of a move: sliding, bouncing, stepping up and snapping down. */
#include "move/trip.h"

typedef struct block_search {
    const aabbi_body_t *body;
    const double *delta;
    aabbi_face_t feet;
    aabbi_block_t first;
} block_search_t;

static double keep_soonest(void *context, const aabbi_obstacle_t *obstacle) {
    block_search_t *search = context;
    aabbi_block_t block;
    if (aabbi_find_block(search->body, search->delta, search->feet, obstacle, &block) &&
        aabbi_blocks_sooner(&block, &search->first))
        search->first = block;
    return AABB_MIN(search->first.urgency, 1);
}

static aabbi_block_t first_block(const aabbi_trip_t *trip, const aabbi_body_t *body,
                                 const double delta[AABB_AXES]) {
    block_search_t search = {
        body, delta, trip->feet, {.time = 1, .urgency = HUGE_VAL, .slot = AABB_NO_SLOT}};
    aabbi_scenery_look(&trip->scenery, &body->faces, delta, keep_soonest, &search);
    return search.first;
}

void aabbi_course_begin(aabbi_course_t *course, const aabbi_body_t *body) {
    memset(course, 0, offsetof(aabbi_course_t, legs));
    course->body = *body;
}

static void pin(aabbi_course_t *course, const aabbi_block_t *block) {
    const int axis = block->face.axis, side = block->face.side;
    course->is_pinned[side][axis] = true;
    course->walls[side][axis] = block->wall;
    if (block->time == 0) return; /* It never goes back. */
    aabbi_faces_t *faces = &course->body.faces;
    faces->at[!side][axis] += block->wall - faces->at[side][axis];
    faces->at[side][axis] = block->wall;
}

/* Goes as far as the block. The leg takes up no part of the move's time until its caller says so.
 */
static aabbi_leg_t *advance(const aabbi_trip_t *trip, aabbi_course_t *course,
                            const double delta[AABB_AXES], const aabbi_block_t *block) {
    aabbi_leg_t *leg = &course->legs[course->leg_count++];
    *leg = (aabbi_leg_t){.from = course->body.faces, .start = 1, .end = 1, .block = *block};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double travel = leg->travel[axis] = delta[axis] * block->time;
        if (travel == 0) continue;
        for (int side = 0; side < AABB_SIDES; side++) {
            course->body.faces.at[side][axis] += travel;
            course->is_pinned[side][axis] = false;
        }
        if (axis == trip->feet.axis) course->rose = aabbi_side_of(travel) != trip->feet.side;
    }
    if (block->slot != AABB_NO_SLOT && !block->is_inside) pin(course, block);
    return leg;
}

void aabbi_travel(const aabbi_trip_t *trip, aabbi_course_t *course, const double delta[AABB_AXES],
                  uint32_t response) {
    double rest[AABB_AXES] = {delta[AABB_X], delta[AABB_Y], delta[AABB_Z]}, elapsed = 0;
    double last_bounce[AABB_AXES] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    while (rest[AABB_X] != 0 || rest[AABB_Y] != 0 || rest[AABB_Z] != 0) {
        if (course->leg_count > AABB_MAX_BOUNCES) {
            course->flags |= COLLIDE_TRUNCATED;
            return;
        }
        const aabbi_block_t block = first_block(trip, &course->body, rest);
        aabbi_leg_t *leg = advance(trip, course, rest, &block);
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
static aabbi_leg_t *sink(const aabbi_trip_t *trip, aabbi_course_t *course, double depth) {
    double delta[AABB_AXES] = {0};
    delta[trip->feet.axis] = aabbi_sign(trip->feet.side) * depth;
    const aabbi_block_t block = first_block(trip, &course->body, delta);
    return advance(trip, course, delta, &block);
}

/* How far a course has got on one axis. */
static double progress(const aabbi_trip_t *trip, const aabbi_course_t *course, int axis) {
    return fabs(course->body.faces.at[AABB_LOW][axis] - trip->start.faces.at[AABB_LOW][axis]);
}

/* The first block that is not a floor or a ceiling, or NULL. */
static const aabbi_block_t *first_wall(const aabbi_trip_t *trip) {
    for (uint32_t i = 0; i < trip->course.leg_count; i++) {
        const aabbi_block_t *block = &trip->course.legs[i].block;
        if (block->slot != AABB_NO_SLOT && block->face.axis != trip->feet.axis && block->time < 1)
            return block;
    }
    return NULL;
}

static void try_step(aabbi_trip_t *trip, const double delta[AABB_AXES], double height) {
    const int up = trip->feet.axis;
    double across[AABB_AXES] = {0};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == up || delta[axis] == 0) continue;
        /* Its core must get over the ledge, or a slow walker would slip back off. */
        const int side = aabbi_side_of(delta[axis]);
        const double least = trip->course.is_pinned[side][axis]
                                 ? progress(trip, &trip->course, axis) + 2 * trip->start.skin[axis]
                                 : 0;
        across[axis] = aabbi_sign(side) * AABB_MAX(fabs(delta[axis]), least);
    }

    aabbi_course_t stepped;
    aabbi_course_begin(&stepped, &trip->start);
    aabbi_leg_t *rise = sink(trip, &stepped, -height);
    rise->start = rise->end = 0;
    rise->block.slot = AABB_NO_SLOT; /* A ceiling only limits the step. */
    aabbi_travel(trip, &stepped, across, COLLIDE_SLIDE);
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
           offsetof(aabbi_course_t, legs) + stepped.leg_count * sizeof(aabbi_leg_t));
}

/* First by just the ledge's height, which fits under a lintel and crosses nothing overhead. */
void aabbi_step_up(aabbi_trip_t *trip, const double delta[AABB_AXES]) {
    const aabbi_block_t *wall = first_wall(trip);
    if (!wall) return;
    const aabbi_faces_t ledge =
        aabbi_obstacle_faces(&trip->scenery.search.world->boxes[wall->slot], trip->scenery.is_2d);
    const double height = -aabbi_gap(&trip->start.faces, &ledge, trip->feet);
    const double highest = trip->scenery.rules.mover->step_height;
    if (height > 0 && height < highest) try_step(trip, delta, height);
    if (first_wall(trip)) try_step(trip, delta, highest);
}

bool aabbi_snap(aabbi_trip_t *trip, double depth) {
    aabbi_course_t *course = &trip->course;
    double delta[AABB_AXES] = {0};
    delta[trip->feet.axis] =
        aabbi_sign(trip->feet.side) * (depth + course->body.skin[trip->feet.axis]);
    const aabbi_block_t block = first_block(trip, &course->body, delta);
    if (block.slot == AABB_NO_SLOT || block.is_inside) return false;
    advance(trip, course, delta, &block);
    course->flags |= COLLIDE_SNAPPED;
    return true;
}
