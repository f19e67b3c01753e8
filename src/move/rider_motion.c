/* The members' velocities, from one moment at which something happens to the next. */
#include "move/riders.h"

void aabbi_set_velocity(aabbi_rider_set_t *set, uint32_t number, const double velocity[AABB_AXES]) {
    aabbi_member_t *member = &set->members[number];
    bool has_changed = false;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (velocity[axis] == member->velocity[axis]) continue;
        has_changed = true;
        member->offset[axis] = aabbi_shift_at(member, axis, set->time);
        member->since[axis] = set->time;
        member->velocity[axis] = velocity[axis];
        const double end = aabbi_shift_at(member, axis, 1);
        set->travel.at[AABB_LOW][axis] = AABB_MIN(end, set->travel.at[AABB_LOW][axis]);
        set->travel.at[AABB_HIGH][axis] = AABB_MAX(end, set->travel.at[AABB_HIGH][axis]);
    }
    if (!has_changed) return;
    aabbi_make_due(set, AABB_SEARCH, number);
    for (uint32_t i = member->first_out; i != AABB_NO_NUMBER; i = set->links[i].next_out)
        if (set->links[i].pushes || set->links[i].carries)
            aabbi_make_due(set, AABB_UPDATE, set->links[i].follower);
    for (uint32_t i = member->first_in; i != AABB_NO_NUMBER; i = set->links[i].next_in)
        if (!set->links[i].pushes && !set->links[i].carries)
            aabbi_make_due(set, AABB_UPDATE, set->links[i].leader);
}

/* ---- One member's velocity ---- */

/* How fast the leader's side of a link is going toward the follower's. */
static double speed_along(const aabbi_link_t *link, const aabbi_member_t *member) {
    return -aabbi_sign(link->face.side) * member->velocity[link->face.axis];
}

/* It goes across with its fastest support, and up or down with the one that stays highest. */
static void follow_support(const aabbi_link_t *link, const aabbi_member_t *support, bool is_first,
                           double velocity[AABB_AXES]) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double own = velocity[axis], offered = support->velocity[axis];
        const bool wins = axis == link->face.axis
                              ? (offered - own) * aabbi_sign(link->face.side) < 0
                              : fabs(offered) > fabs(own);
        if (is_first || wins) velocity[axis] = offered;
    }
}

static void press_down(aabbi_rider_set_t *set, const aabbi_member_t *member) {
    for (uint32_t i = member->first_out; i != AABB_NO_NUMBER; i = set->links[i].next_out) {
        aabbi_link_t *link = &set->links[i];
        if (!link->rests || link->pushes) continue;
        link->pushes = set->members[link->follower].is_rider = true;
        aabbi_make_due(set, AABB_UPDATE, link->follower);
    }
}

static void follow_leaders(aabbi_rider_set_t *set, aabbi_member_t *member, aabbi_demands_t *demands,
                           double velocity[AABB_AXES]) {
    double pushes[AABB_SIDES][AABB_AXES] = {{0}};
    for (uint32_t i = member->first_in; i != AABB_NO_NUMBER; i = set->links[i].next_in) {
        const aabbi_link_t *link = &set->links[i];
        if (link->has_ended || !(link->pushes || link->carries)) continue;
        const aabbi_member_t *leader = &set->members[link->leader];
        if (link->carries) follow_support(link, leader, !demands->is_carried, velocity);
        demands->is_carried |= link->carries;
        double *push = &pushes[!link->face.side][link->face.axis];
        *push = AABB_MAX(speed_along(link, leader), *push);
    }
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double low = pushes[AABB_LOW][axis], high = pushes[AABB_HIGH][axis];
        demands->is_pushed[axis] = low > 0 || high > 0;
        if (low > 0 && high > 0)
            member->limits[AABB_LOW][axis] = member->limits[AABB_HIGH][axis] = 0;
        if (low > 0) velocity[axis] = AABB_MIN(-low, velocity[axis]);
        if (high > 0) velocity[axis] = AABB_MAX(high, velocity[axis]);
    }
    const aabbi_face_t feet = set->rules.feet;
    if (feet.axis != AABB_NO_AXIS && pushes[feet.side][feet.axis] > 0) press_down(set, member);
    if (aabbi_is_2d(&member->box)) velocity[AABB_Z] = 0;
}

/* The member's limit toward one side, with that of what it cannot push out of its way. */
static double limit_toward(const aabbi_rider_set_t *set, const aabbi_member_t *member,
                           aabbi_face_t face) {
    double limit = member->limits[face.side][face.axis];
    for (uint32_t i = member->first_out; i != AABB_NO_NUMBER; i = set->links[i].next_out) {
        const aabbi_link_t *link = &set->links[i];
        if (link->has_ended || link->pushes || link->carries ||
            !aabbi_same_face(link->face, aabbi_opposite(face)))
            continue;
        const double speed = speed_along(link, &set->members[link->follower]);
        limit = AABB_MIN(AABB_MAX(speed, 0), limit);
    }
    return limit;
}

static void hold_back_leaders(aabbi_rider_set_t *set, const aabbi_member_t *member) {
    for (uint32_t i = member->first_in; i != AABB_NO_NUMBER; i = set->links[i].next_in) {
        const aabbi_link_t *link = &set->links[i];
        aabbi_member_t *leader = &set->members[link->leader];
        const double speed = speed_along(link, member);
        if (link->has_ended || !link->blocks || !(link->pushes || link->carries) ||
            link->leader < set->piece_count || speed_along(link, leader) <= AABB_MAX(speed, 0))
            continue;
        double *limit = &leader->limits[!link->face.side][link->face.axis];
        *limit = AABB_MIN(AABB_MAX(speed, 0), *limit);
        aabbi_make_due(set, AABB_UPDATE, link->leader);
    }
}

static void update(aabbi_rider_set_t *set, uint32_t number) {
    aabbi_member_t *member = &set->members[number];
    double velocity[AABB_AXES] = {0};
    if (set->drive && !number) memcpy(velocity, set->drive, sizeof velocity);
    aabbi_demands_t demands = {0};
    follow_leaders(set, member, &demands, velocity);
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int side = aabbi_side_of(velocity[axis]);
        for (int each = 0; each < AABB_SIDES; each++)
            if (set->world->grids.has_slopes || (each == side && velocity[axis] != 0))
                demands.limits.at[each][axis] =
                    limit_toward(set, member, (aabbi_face_t){axis, each});
        if (velocity[axis] != 0)
            velocity[axis] =
                aabbi_sign(side) * AABB_MIN(fabs(velocity[axis]), demands.limits.at[side][axis]);
    }
    aabbi_meet_solids(set, member, &demands, velocity);
    aabbi_set_velocity(set, number, velocity);
    hold_back_leaders(set, member);
    aabbi_wake_by(set, number, member->turn_time);
}

/* ---- The run ---- */

static bool ends_in_range(const aabbi_member_t *member) {
    const aabbi_body_t body = aabbi_body_at(member, 1);
    for (int axis = 0; axis < AABB_AXES; axis++)
        for (int side = 0; side < AABB_SIDES; side++)
            if (!aabbi_in_range((float)body.faces.at[side][axis])) return false;
    return true;
}

/* Velocities come first, so that a search sees all that is known of this moment. */
static bool take_turn(aabbi_rider_set_t *set) {
    if (set->due_count[AABB_UPDATE]) {
        update(set, aabbi_take_due(set, AABB_UPDATE));
    } else if (set->due_count[AABB_SEARCH]) {
        aabbi_search_links(set, aabbi_take_due(set, AABB_SEARCH));
    } else if (set->heap_count) {
        const uint32_t number = aabbi_take_woken(set);
        aabbi_make_due(set, AABB_UPDATE, number);
        aabbi_make_due(set, AABB_SEARCH, number);
    } else {
        return false;
    }
    return !set->is_out_of_memory;
}

collide_status_t aabbi_run_riders(aabbi_rider_set_t *set) {
    while (take_turn(set)) continue;
    if (set->is_out_of_memory) return COLLIDE_ERROR_MEMORY;
    for (uint32_t number = set->piece_count; number < set->count; number++)
        if (!ends_in_range(&set->members[number])) return COLLIDE_ERROR_RANGE;
    return COLLIDE_OK;
}
