/* What the solids do to a member's velocity. It is given an ordinary slide for the time that is
 * left, and takes the first segment of that. */
#include "move/riders.h"

/* A slope that a member is pushed into sends it aside at up to this many times the pusher's speed.
 * One that is squarer to the push holds it. */
static const double greatest_gain = 8;

/* Slopes can turn a ring of members that push each other for ever. Ordinary ones take a few turns
 * at a moment, and one that has had this many stops. */
enum { MAX_DEFLECTIONS = 256 };

/* Riders and pieces meet through links. */
static bool admit_non_riders(const void *data, uint32_t self, aabbi_obstacle_t *obstacle) {
    (void)self;
    const uint32_t slot = aabbi_slot_of(obstacle->ref);
    return !aabbi_can_ride(data, slot) && aabbi_find_member(data, slot) == AABB_NO_NUMBER;
}

static void stop_on(aabbi_member_t *member, int axis, double velocity[AABB_AXES]) {
    if (velocity[axis] != 0) member->limits[aabbi_side_of(velocity[axis])][axis] = 0;
    velocity[axis] = 0;
}

/* Returns the first segment that takes any time, or NULL. Faces that block before it set limits. */
static const aabbi_segment_t *first_segment(const aabbi_rider_set_t *set, aabbi_member_t *member,
                                            const aabbi_path_t *path, double velocity[AABB_AXES]) {
    const double rest = 1 - set->time;
    member->turn_time = 1;
    for (uint32_t i = 0; i < path->segment_count; i++) {
        const aabbi_segment_t *segment = &path->segments[i];
        const aabbi_block_t *block = &segment->block;
        if (block->ref == AABB_NO_REF && segment->end == 1) return segment;
        if (!aabbi_is_now(set, segment->end * rest)) {
            member->turn_time = set->time + segment->end * rest;
            return segment;
        }
        if (block->ref == AABB_NO_REF || block->is_sloped) continue;
        velocity[block->face.axis] = member->limits[block->face.side][block->face.axis] = 0;
        if (!block->is_inside) member->walls[block->face.side][block->face.axis] = block->wall;
    }
    return NULL;
}

/* Takes the velocity that slopes have given a segment. False if it has had to be changed again: to
 * keep up with a pusher, or to stop for what cannot be pushed. */
static bool take_deflection(const aabbi_rider_set_t *set, aabbi_member_t *member,
                            const aabbi_demands_t *demands, const aabbi_segment_t *segment,
                            double velocity[AABB_AXES]) {
    const double duration = (segment->end - segment->start) * (1 - set->time);
    double turned[AABB_AXES], gain = 1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        turned[axis] = segment->travel[axis] / duration;
        if (fabs(turned[axis] - velocity[axis]) <= fabs(velocity[axis]) * 1e-6)
            turned[axis] = velocity[axis];
        if (!demands->is_pushed[axis] || velocity[axis] == 0) continue;
        if (turned[axis] * velocity[axis] <= 0) {
            stop_on(member, axis, velocity);
        } else {
            gain = AABB_MAX(velocity[axis] / turned[axis], gain);
        }
    }
    bool is_held = gain > 1 + greatest_gain * greatest_gain;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (turned[axis] == velocity[axis]) continue;
        turned[axis] *= gain;
        if (fabs(turned[axis] - velocity[axis]) <= fabs(velocity[axis]) * 1e-6)
            turned[axis] = velocity[axis];
        is_held |= fabs(turned[axis]) > demands->limits.at[aabbi_side_of(turned[axis])][axis];
    }
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (is_held || turned[axis] == 0) stop_on(member, axis, velocity);
        if (!is_held) velocity[axis] = turned[axis];
    }
    return gain == 1 && !is_held;
}

/* False if the velocity must be tried again. */
static AABB_NOINLINE bool try_velocity(const aabbi_rider_set_t *set, aabbi_member_t *member,
                                       const aabbi_demands_t *demands, double velocity[AABB_AXES]) {
    const double rest = 1 - set->time;
    const double delta[AABB_AXES] = {velocity[AABB_X] * rest, velocity[AABB_Y] * rest,
                                     velocity[AABB_Z] * rest};
    member->turn_time = 1;
    if (delta[AABB_X] == 0 && delta[AABB_Y] == 0 && delta[AABB_Z] == 0) return true;
    aabbi_rules_t rules = set->rules;
    rules.admit = admit_non_riders;
    rules.data = set;
    const aabbi_face_t feet = rules.feet;
    aabbi_move_context_t move;
    aabbi_begin_move(&move, &rules, member->slot, 0);
    move.is_held_up = demands->is_carried || (feet.axis != AABB_NO_AXIS &&
                                              demands->limits.at[feet.side][feet.axis] < HUGE_VAL);
    const aabbi_body_t body = move.path.body = aabbi_body_at(member, set->time);
    aabbi_look_ahead(&move, delta);
    aabbi_travel(&move, &move.path, delta, COLLIDE_SLIDE);
    const aabbi_segment_t *segment = first_segment(set, member, &move.path, velocity);
    if (!move.path.has_met_slope) return true;

    member->deflect_count = member->deflect_time == set->time ? member->deflect_count + 1 : 1;
    member->deflect_time = set->time;
    if (!segment || member->deflect_count > MAX_DEFLECTIONS) {
        for (int axis = 0; axis < AABB_AXES; axis++) stop_on(member, axis, velocity);
        member->turn_time = 1;
        return true;
    }
    if (segment->follows_ground)
        member->offset[feet.axis] += aabbi_shift_on(&body.faces, &segment->from, feet.axis);
    return take_deflection(set, member, demands, segment, velocity);
}

void aabbi_meet_solids(const aabbi_rider_set_t *set, aabbi_member_t *member,
                       const aabbi_demands_t *demands, double velocity[AABB_AXES]) {
    while (!try_velocity(set, member, demands, velocity)) continue;
}
