/* Gathering a convoy. Each member in turn finds how far it can go, and then whom that carries or
 * pushes. All is judged from where things stood before the platform moved. */
#include "move/convoy.h"

/* A member is visited again when another asks more of it. Rounding could keep a ring of them asking
 * for ever. */
enum { MAX_VISITS = 8 };

typedef struct visit {
    aabbi_convoy_t *convoy;

    aabbi_member_t leader;
    uint32_t number;
    aabbi_role_t role;
    double shift[AABB_AXES];
} visit_t;

bool aabbi_slide_member(const aabbi_convoy_t *convoy, const aabbi_member_t *member,
                        const double delta[AABB_AXES], uint64_t passed_layers, aabb_box_t *box) {
    const aabbi_rules_t rules = {&convoy->mover, member->slot, 0, convoy->members[0].slot,
                                 passed_layers};
    aabbi_trip_t trip;
    aabbi_course_t *course = &trip.course;
    aabbi_trip_begin(&trip, convoy->world, &rules, delta);
    aabbi_travel(&trip, course, delta, COLLIDE_SLIDE);
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int side = member->demands[axis].side;
        if (delta[axis] == 0 || course->is_pinned[AABB_LOW][axis] ||
            course->is_pinned[AABB_HIGH][axis])
            continue;
        course->is_pinned[side][axis] = true;
        course->walls[side][axis] = (float)course->body.faces.at[side][axis];
    }
    const bool is_in_range = aabbi_settle(&trip);
    *box = trip.box;
    return is_in_range;
}

static aabbi_member_t *member_of(const aabbi_convoy_t *convoy, uint32_t slot) {
    const uint32_t number = convoy->world->scratch[slot];
    const bool is_member = number < convoy->count && convoy->members[number].slot == slot;
    return is_member ? &convoy->members[number] : NULL;
}

/* The slot's member, which is new if it had none. NULL if out of memory. */
static aabbi_member_t *enlist(aabbi_convoy_t *convoy, uint32_t slot) {
    collide_world_t *world = convoy->world;
    if (member_of(convoy, slot)) return member_of(convoy, slot);

    const uint64_t size = (convoy->count + UINT64_C(1)) * sizeof(aabbi_member_t);
    if (size > world->convoy.size &&
        !aabbi_buffer_resize(&world->host.allocator, &world->convoy, 2 * size))
        return NULL;
    convoy->members = world->convoy.data;
    world->scratch[slot] = convoy->count;
    aabbi_member_t *member = &convoy->members[convoy->count++];
    *member = (aabbi_member_t){
        .start = world->boxes[slot], .slot = slot, .bearer = AABB_NO_MEMBER, .is_due = true};

    return member;
}

static void ask(aabbi_member_t *member, int axis, aabbi_demand_t demand) {
    if (axis == AABB_Z && aabbi_is_2d(&member->start)) return;
    aabbi_demand_t *own = &member->demands[axis];
    const bool is_more = fabs(demand.shift) > fabs(own->shift);
    member->is_due |= is_more || demand.forced > own->forced;
    if (is_more || demand.forced > own->forced) own->side = demand.side;
    if (is_more) own->shift = demand.shift;
    own->forced = AABB_MAX(own->forced, demand.forced);
    own->is_pushed |= demand.is_pushed;
}

/* That a face of the body ends on the leader's, or keeps pace with it if it started inside. */
static aabbi_demand_t contact(visit_t *visit, const aabbi_body_t *body, aabbi_face_t face,
                              bool is_inside) {
    const double wall = *aabbi_box_face(&visit->leader.goal, (aabbi_face_t){face.axis, !face.side});
    const double lead = visit->shift[face.axis];
    aabbi_demand_t demand = {.shift =
                                 is_inside ? lead : wall - body->faces.at[face.side][face.axis],
                             .side = face.side,
                             .is_pushed = lead * aabbi_sign(face.side) < 0};
    if (demand.is_pushed && visit->role == AABB_SOLID) {
        /* A leader that is only dragged would rather stay behind than crush. */
        const double give =
            visit->number ? fabs(lead) - visit->leader.demands[face.axis].forced : 0;
        demand.forced = -demand.shift * aabbi_sign(face.side) - AABB_MAX(give, 0);
    }
    return demand;
}

static bool carry(visit_t *visit, uint32_t slot, const aabbi_body_t *body, aabbi_face_t feet) {
    aabbi_member_t *member = enlist(visit->convoy, slot);
    if (!member) return false;
    if (member->bearer == AABB_NO_MEMBER) member->bearer = visit->number;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (visit->shift[axis] == 0) continue;
        ask(member, axis,
            axis == feet.axis ? contact(visit, body, feet, false)
                              : (aabbi_demand_t){.shift = visit->shift[axis]});
    }
    return true;
}

static aabbi_obstacle_t leader_as_seen_by(const visit_t *visit, uint32_t slot) {
    const bool is_2d = aabbi_is_2d(&visit->convoy->world->boxes[slot]);
    return (aabbi_obstacle_t){aabbi_obstacle_faces(&visit->leader.start, is_2d), visit->leader.slot,
                              visit->role};
}

static bool push_if_met(visit_t *visit, uint32_t slot, const double own_shift[AABB_AXES]) {
    const aabbi_body_t body = aabbi_body_of_slot(visit->convoy->world, slot);
    const aabbi_obstacle_t leader = leader_as_seen_by(visit, slot);
    double relative[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        relative[axis] = own_shift[axis] - visit->shift[axis];
    aabbi_block_t block;
    if (!aabbi_find_block(&body, relative, aabbi_feet_of(&visit->convoy->mover), &leader, &block))
        return true;
    const aabbi_demand_t demand = contact(visit, &body, block.face, block.is_inside);
    if (!demand.is_pushed || demand.shift * aabbi_sign(block.face.side) >= 0) return true;
    aabbi_member_t *member = enlist(visit->convoy, slot);
    if (member) ask(member, block.face.axis, demand);
    return member != NULL;
}

static bool has_ground(const aabbi_convoy_t *convoy, uint32_t slot) {
    const aabbi_rules_t rules = {&convoy->mover, slot, 0, AABB_NO_SLOT, 0};
    aabbi_trip_t trip;
    aabbi_trip_begin(&trip, convoy->world, &rules, aabbi_still);
    return aabbi_find_ground(&trip, &trip.start) != AABB_NO_SLOT;
}

static bool meet(visit_t *visit, uint32_t slot) {
    const aabbi_convoy_t *convoy = visit->convoy;
    const aabbi_body_t body = aabbi_body_of_slot(convoy->world, slot);
    const aabbi_obstacle_t leader = leader_as_seen_by(visit, slot);
    const aabbi_face_t feet = aabbi_feet_of(&convoy->mover);
    /* Riders that pass through each other still stack, unless something firmer holds the upper. */
    if (feet.axis != AABB_NO_AXIS && aabbi_stands_on(&body, feet, &leader.faces) &&
        (visit->role != AABB_CROSSED || !has_ground(convoy, slot)))
        return carry(visit, slot, &body, feet);
    return push_if_met(visit, slot, aabbi_still);
}

/* No rider's skin is thicker than that of a body as large as all of them together. */
static double thickest_skin(const aabbi_index_t *index, int axis) {
    double thickest = 0;
    for (uint32_t group = AABB_STATIC_GROUP + 1; group < index->group_count; group++) {
        if (!index->groups[group].tree.item_count) continue;
        const aabb_box_t all = aabbi_group_bounds(&index->groups[group]);
        const aabb_box_t span = {{.x = aabbi_on(&all.min, axis)}, {.x = aabbi_on(&all.max, axis)}};
        const double skin = aabbi_body_of(&span, aabb_size(span)).skin[AABB_X];
        thickest = AABB_MAX(thickest, skin);
    }
    return thickest;
}

static aabb_box_t reach_of(const visit_t *visit) {
    const aabb_box_t everywhere = {{-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT},
                                   {AABB_LIMIT, AABB_LIMIT, AABB_LIMIT}};
    const aabbi_face_t feet = aabbi_feet_of(&visit->convoy->mover);
    aabb_box_t reach = aabb_union(visit->leader.start, visit->leader.goal);
    if (feet.axis != AABB_NO_AXIS)
        *aabbi_box_face(&reach, (aabbi_face_t){feet.axis, !feet.side}) -=
            (float)(aabbi_sign(feet.side) * 2 *
                    thickest_skin(&visit->convoy->world->index, feet.axis));
    reach = aabbi_widen(reach);
    return (aabb_box_t){aabb_closest_point(everywhere, reach.min),
                        aabb_closest_point(everywhere, reach.max)};
}

/* By rising index, so that the result does not depend on the shape of the index. */
static bool meet_neighbours(visit_t *visit) {
    const aabbi_convoy_t *convoy = visit->convoy;
    collide_world_t *world = convoy->world;
    const collide_filter_t filter = {.mask = convoy->rider_layers,
                                     .ignore = convoy->mover.ignore,
                                     .ignore_count = convoy->mover.ignore_count};
    const aabb_box_t reach = reach_of(visit);
    size_t total;
    while (collide_world_query_box(world, reach, &filter, world->edges.data,
                                   world->edges.size / sizeof(collide_id_t), &total) < total) {
        const uint64_t size = (uint64_t)total * sizeof(collide_id_t);
        if (!aabbi_buffer_reserve(&world->host.allocator, &world->edges, size, size)) return false;
    }
    const collide_id_t *ids = world->edges.data;
    for (size_t i = 0; i < total; i++) {
        const uint32_t slot = aabbi_slot_of(ids[i]);
        if (slot != visit->leader.slot && slot != convoy->members[0].slot &&
            aabbi_can_ride(world, slot, convoy->rider_layers) && !meet(visit, slot))
            return false;
    }
    return true;
}

/* The platform goes the whole way, and keeps its true size. */
static bool aim_platform(const aabbi_convoy_t *convoy, aabbi_member_t *platform, aabb_vec_t delta) {
    const aabb_vec_t size = aabbi_true_size(convoy->world, platform->slot);
    platform->goal = platform->start;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float min = aabbi_on(&platform->start.min, axis) + aabbi_on(&delta, axis);
        if (min == aabbi_on(&platform->start.min, axis)) continue;
        *aabbi_at(&platform->goal.min, axis) = min;
        *aabbi_at(&platform->goal.max, axis) = min + aabbi_on(&size, axis);
    }
    return aabb_is_valid(platform->goal);
}

static bool aim_rider(const aabbi_convoy_t *convoy, aabbi_member_t *rider) {
    const aabbi_demand_t *demands = rider->demands;
    const double delta[AABB_AXES] = {demands[AABB_X].shift, demands[AABB_Y].shift,
                                     demands[AABB_Z].shift};
    return aabbi_slide_member(convoy, rider, delta, convoy->rider_layers, &rider->goal);
}

static visit_t visit_by(aabbi_convoy_t *convoy, uint32_t number) {
    aabbi_member_t *member = &convoy->members[number];
    visit_t visit = {.convoy = convoy, .leader = *member, .number = number};
    visit.role = aabbi_role_of(&convoy->mover, convoy->world->layers[member->slot]);
    if (!number && visit.role == AABB_CROSSED) visit.role = AABB_SOLID;
    for (int axis = 0; axis < AABB_AXES; axis++)
        visit.shift[axis] = aabbi_shift_of(member, member->goal, axis);
    return visit;
}

/* What others make a rider do can put it in the platform's way. */
static void clear_the_way(aabbi_convoy_t *convoy, aabbi_member_t *rider) {
    visit_t visit = visit_by(convoy, 0);
    double shift[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        shift[axis] = aabbi_shift_of(rider, rider->goal, axis);
    (void)push_if_met(&visit, rider->slot, shift); /* It cannot fail for a member. */
}

collide_status_t aabbi_gather_convoy(aabbi_convoy_t *convoy, const char *function,
                                     uint32_t platform, aabb_vec_t delta) {
    collide_world_t *world = convoy->world;
    if (!enlist(convoy, platform)) return aabbi_fail_memory(world, function);
    if (!aim_platform(convoy, convoy->members, delta)) return aabbi_fail_beyond(world, function);
    for (bool any_due = aabbi_is_indexed(world, platform); any_due;) {
        any_due = false;
        for (uint32_t number = 0; number < convoy->count; number++) {
            aabbi_member_t *member = &convoy->members[number];
            if (!member->is_due || member->visits == MAX_VISITS) continue;
            any_due = true;
            member->is_due = false;
            member->visits++;
            if (number && !aim_rider(convoy, member)) return aabbi_fail_beyond(world, function);
            if (number) clear_the_way(convoy, member);
            visit_t visit = visit_by(convoy, number);
            if (!meet_neighbours(&visit)) return aabbi_fail_memory(world, function);
        }
    }
    return COLLIDE_OK;
}
