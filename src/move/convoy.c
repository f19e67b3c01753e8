/* Gathering a convoy. Each member in turn finds how far it can go, and then whom that carries or
 * pushes. All is judged from where things stood before the platform moved. */
#include "move/convoy.h"

/* A member is visited again when another asks more of it. Rounding could keep a ring of them asking
 * for ever. */
enum { MAX_VISITS = 8 };

typedef struct visit {
    aabb_convoy_t *convoy;

    aabb_member_t leader;
    uint32_t number;
    aabb_role_t role;
    double shift[AABB_AXES];
} visit_t;

bool aabb_slide_member(const aabb_convoy_t *convoy, const aabb_member_t *member,
                       const double delta[AABB_AXES], uint64_t passed_layers, aabb_box_t *box) {
    const aabb_rules_t rules = {&convoy->mover, member->slot, 0, convoy->members[0].slot,
                                passed_layers};
    aabb_trip_t trip;
    aabb_course_t *course = &trip.course;
    aabb_trip_begin(&trip, convoy->world, &rules, delta);
    aabb_travel(&trip, course, delta, COLLIDE_SLIDE);
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int side = member->demands[axis].side;
        if (delta[axis] == 0 || course->is_pinned[AABB_LOW][axis] ||
            course->is_pinned[AABB_HIGH][axis])
            continue;
        course->is_pinned[side][axis] = true;
        course->walls[side][axis] = (float)course->body.faces.at[side][axis];
    }
    const bool is_in_range = aabb_settle(&trip);
    *box = trip.box;
    return is_in_range;
}

static aabb_member_t *member_of(const aabb_convoy_t *convoy, uint32_t slot) {
    const uint32_t number = convoy->world->scratch[slot];
    const bool is_member = number < convoy->count && convoy->members[number].slot == slot;
    return is_member ? &convoy->members[number] : NULL;
}

/* The slot's member, which is new if it had none. NULL if out of memory. */
static aabb_member_t *enlist(aabb_convoy_t *convoy, uint32_t slot) {
    collide_world_t *world = convoy->world;
    if (member_of(convoy, slot)) return member_of(convoy, slot);

    const uint64_t size = (convoy->count + UINT64_C(1)) * sizeof(aabb_member_t);
    if (size > world->convoy.size &&
        !aabb_buffer_resize(&world->host.allocator, &world->convoy, 2 * size))
        return NULL;
    convoy->members = world->convoy.data;
    world->scratch[slot] = convoy->count;
    aabb_member_t *member = &convoy->members[convoy->count++];
    *member = (aabb_member_t){
        .start = world->boxes[slot], .slot = slot, .bearer = AABB_NO_MEMBER, .is_due = true};

    return member;
}

static void ask(aabb_member_t *member, int axis, aabb_demand_t demand) {
    if (axis == AABB_Z && aabb_is_2d(&member->start)) return;
    aabb_demand_t *own = &member->demands[axis];
    const bool is_more = fabs(demand.shift) > fabs(own->shift);
    member->is_due |= is_more || demand.forced > own->forced;
    if (is_more || demand.forced > own->forced) own->side = demand.side;
    if (is_more) own->shift = demand.shift;
    own->forced = AABB_MAX(own->forced, demand.forced);
    own->is_pushed |= demand.is_pushed;
}

/* That a face of the body ends on the leader's, or keeps pace with it if it started inside. */
static aabb_demand_t contact(visit_t *visit, const aabb_body_t *body, aabb_face_t face,
                             bool is_inside) {
    const double wall = *aabb_box_face(&visit->leader.goal, (aabb_face_t){face.axis, !face.side});
    const double lead = visit->shift[face.axis];
    aabb_demand_t demand = {.shift = is_inside ? lead : wall - body->faces.at[face.side][face.axis],
                            .side = face.side,
                            .is_pushed = lead * aabb_sign(face.side) < 0};
    if (demand.is_pushed && visit->role == AABB_SOLID) {
        /* A leader that is only dragged would rather stay behind than crush. */
        const double give =
            visit->number ? fabs(lead) - visit->leader.demands[face.axis].forced : 0;
        demand.forced = -demand.shift * aabb_sign(face.side) - AABB_MAX(give, 0);
    }
    return demand;
}

static bool carry(visit_t *visit, uint32_t slot, const aabb_body_t *body, aabb_face_t feet) {
    aabb_member_t *member = enlist(visit->convoy, slot);
    if (!member) return false;
    if (member->bearer == AABB_NO_MEMBER) member->bearer = visit->number;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (visit->shift[axis] == 0) continue;
        ask(member, axis,
            axis == feet.axis ? contact(visit, body, feet, false)
                              : (aabb_demand_t){.shift = visit->shift[axis]});
    }
    return true;
}

static aabb_obstacle_t leader_as_seen_by(const visit_t *visit, uint32_t slot) {
    const bool is_2d = aabb_is_2d(&visit->convoy->world->boxes[slot]);
    return (aabb_obstacle_t){aabb_obstacle_faces(&visit->leader.start, is_2d), visit->leader.slot,
                             visit->role};
}

static bool push_if_met(visit_t *visit, uint32_t slot, const double own_shift[AABB_AXES]) {
    const aabb_body_t body = aabb_body_of_slot(visit->convoy->world, slot);
    const aabb_obstacle_t leader = leader_as_seen_by(visit, slot);
    double relative[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        relative[axis] = own_shift[axis] - visit->shift[axis];
    aabb_block_t block;
    if (!aabb_find_block(&body, relative, aabb_feet_of(&visit->convoy->mover), &leader, &block))
        return true;
    const aabb_demand_t demand = contact(visit, &body, block.face, block.is_inside);
    if (!demand.is_pushed || demand.shift * aabb_sign(block.face.side) >= 0) return true;
    aabb_member_t *member = enlist(visit->convoy, slot);
    if (member) ask(member, block.face.axis, demand);
    return member != NULL;
}

static bool has_ground(const aabb_convoy_t *convoy, uint32_t slot) {
    const aabb_rules_t rules = {&convoy->mover, slot, 0, AABB_NO_SLOT, 0};
    aabb_trip_t trip;
    aabb_trip_begin(&trip, convoy->world, &rules, aabb_still);
    return aabb_find_ground(&trip, &trip.start) != AABB_NO_SLOT;
}

static bool meet(visit_t *visit, uint32_t slot) {
    const aabb_convoy_t *convoy = visit->convoy;
    const aabb_body_t body = aabb_body_of_slot(convoy->world, slot);
    const aabb_obstacle_t leader = leader_as_seen_by(visit, slot);
    const aabb_face_t feet = aabb_feet_of(&convoy->mover);
    /* Riders that pass through each other still stack, unless something firmer holds the upper. */
    if (feet.axis != AABB_NO_AXIS && aabb_stands_on(&body, feet, &leader.faces) &&
        (visit->role != AABB_CROSSED || !has_ground(convoy, slot)))
        return carry(visit, slot, &body, feet);
    return push_if_met(visit, slot, aabb_still);
}

/* No rider's skin is thicker than that of a body as large as all of them together. */
static double thickest_skin(const aabb_index_t *index, int axis) {
    double thickest = 0;
    for (uint32_t group = AABB_STATIC_GROUP + 1; group < index->group_count; group++) {
        if (!index->groups[group].tree.item_count) continue;
        const aabb_box_t all = aabb_group_bounds(&index->groups[group]);
        const aabb_box_t span = {{.x = aabb_on(&all.min, axis)}, {.x = aabb_on(&all.max, axis)}};
        const double skin = aabb_body_of(&span, aabb_size(span)).skin[AABB_X];
        thickest = AABB_MAX(thickest, skin);
    }
    return thickest;
}

static aabb_box_t reach_of(const visit_t *visit) {
    const aabb_box_t everywhere = {{-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT},
                                   {AABB_LIMIT, AABB_LIMIT, AABB_LIMIT}};
    const aabb_face_t feet = aabb_feet_of(&visit->convoy->mover);
    aabb_box_t reach = aabb_union(visit->leader.start, visit->leader.goal);
    if (feet.axis != AABB_NO_AXIS)
        *aabb_box_face(&reach, (aabb_face_t){feet.axis, !feet.side}) -=
            (float)(aabb_sign(feet.side) * 2 *
                    thickest_skin(&visit->convoy->world->index, feet.axis));
    reach = aabb_widen(reach);
    return (aabb_box_t){aabb_closest_point(everywhere, reach.min),
                        aabb_closest_point(everywhere, reach.max)};
}

/* By rising index, so that the result does not depend on the shape of the index. */
static bool meet_neighbours(visit_t *visit) {
    const aabb_convoy_t *convoy = visit->convoy;
    collide_world_t *world = convoy->world;
    const collide_filter_t filter = {.mask = convoy->rider_layers,
                                     .ignore = convoy->mover.ignore,
                                     .ignore_count = convoy->mover.ignore_count};
    const aabb_box_t reach = reach_of(visit);
    size_t total;
    while (collide_world_query_box(world, reach, &filter, world->edges.data,
                                   world->edges.size / sizeof(collide_id_t), &total) < total) {
        const uint64_t size = (uint64_t)total * sizeof(collide_id_t);
        if (!aabb_buffer_reserve(&world->host.allocator, &world->edges, size, size)) return false;
    }
    const collide_id_t *ids = world->edges.data;
    for (size_t i = 0; i < total; i++) {
        const uint32_t slot = aabb_slot_of(ids[i]);
        if (slot != visit->leader.slot && slot != convoy->members[0].slot &&
            aabb_can_ride(world, slot, convoy->rider_layers) && !meet(visit, slot))
            return false;
    }
    return true;
}

/* The platform goes the whole way, and keeps its true size. */
static bool aim_platform(const aabb_convoy_t *convoy, aabb_member_t *platform, aabb_vec_t delta) {
    const aabb_vec_t size = aabb_true_size(convoy->world, platform->slot);
    platform->goal = platform->start;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float min = aabb_on(&platform->start.min, axis) + aabb_on(&delta, axis);
        if (min == aabb_on(&platform->start.min, axis)) continue;
        *aabb_at(&platform->goal.min, axis) = min;
        *aabb_at(&platform->goal.max, axis) = min + aabb_on(&size, axis);
    }
    return aabb_is_valid(platform->goal);
}

static bool aim_rider(const aabb_convoy_t *convoy, aabb_member_t *rider) {
    const aabb_demand_t *demands = rider->demands;
    const double delta[AABB_AXES] = {demands[AABB_X].shift, demands[AABB_Y].shift,
                                     demands[AABB_Z].shift};
    return aabb_slide_member(convoy, rider, delta, convoy->rider_layers, &rider->goal);
}

static visit_t visit_by(aabb_convoy_t *convoy, uint32_t number) {
    aabb_member_t *member = &convoy->members[number];
    visit_t visit = {.convoy = convoy, .leader = *member, .number = number};
    visit.role = aabb_role_of(&convoy->mover, convoy->world->layers[member->slot]);
    if (!number && visit.role == AABB_CROSSED) visit.role = AABB_SOLID;
    for (int axis = 0; axis < AABB_AXES; axis++)
        visit.shift[axis] = aabb_shift_of(member, member->goal, axis);
    return visit;
}

/* What others make a rider do can put it in the platform's way. */
static void clear_the_way(aabb_convoy_t *convoy, aabb_member_t *rider) {
    visit_t visit = visit_by(convoy, 0);
    double shift[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        shift[axis] = aabb_shift_of(rider, rider->goal, axis);
    (void)push_if_met(&visit, rider->slot, shift); /* It cannot fail for a member. */
}

collide_status_t aabb_gather_convoy(aabb_convoy_t *convoy, const char *function, uint32_t platform,
                                    aabb_vec_t delta) {
    collide_world_t *world = convoy->world;
    if (!enlist(convoy, platform)) return aabb_fail_memory(world, function);
    if (!aim_platform(convoy, convoy->members, delta)) return aabb_fail_beyond(world, function);
    for (bool any_due = aabb_is_indexed(world, platform); any_due;) {
        any_due = false;
        for (uint32_t number = 0; number < convoy->count; number++) {
            aabb_member_t *member = &convoy->members[number];
            if (!member->is_due || member->visits == MAX_VISITS) continue;
            any_due = true;
            member->is_due = false;
            member->visits++;
            if (number && !aim_rider(convoy, member)) return aabb_fail_beyond(world, function);
            if (number) clear_the_way(convoy, member);
            visit_t visit = visit_by(convoy, number);
            if (!meet_neighbours(&visit)) return aabb_fail_memory(world, function);
        }
    }
    return COLLIDE_OK;
}
