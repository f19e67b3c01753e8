/* Gathering a rider set. Each member in turn finds how far it can go, and then whom that carries or
 * pushes. All is judged from where things stood before the platform moved. */
#include "move/riders.h"

/* A member is visited again when another asks more of it. Rounding could keep a ring of them asking
 * for ever. */
enum { MAX_VISITS = 8 };

enum { FIRST_CAPACITY = 8 }; /* A power of two, and enough for most platforms. */

typedef struct visit {
    aabbi_rider_set_t *set;
    aabbi_member_t leader;
    uint32_t number;
    aabbi_role_t role;
    double shift[AABB_AXES];
} visit_t;

bool aabbi_slide_member(const aabbi_rider_set_t *set, const aabbi_member_t *member,
                        const double delta[AABB_AXES], uint64_t passed_layers, aabb_box_t *box) {
    const aabbi_rules_t rules = {&set->mover, member->slot, 0, set->members[0].slot, passed_layers};
    aabbi_move_context_t move;
    aabbi_path_t *path = &move.path;
    aabbi_begin_move(&move, set->world, &rules, delta);
    aabbi_travel(&move, path, delta, COLLIDE_SLIDE);
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const int side = member->required[axis].side;
        if (delta[axis] == 0 || path->is_pinned[AABB_LOW][axis] || path->is_pinned[AABB_HIGH][axis])
            continue;
        path->is_pinned[side][axis] = true;
        path->walls[side][axis] = (float)path->body.faces.at[side][axis];
    }
    const bool is_in_range = aabbi_round_to_floats(&move);
    *box = move.box;
    return is_in_range;
}

/* Where the slot's member is noted, or would be. The table is at most half full. */
static uint32_t *table_entry(const aabbi_rider_set_t *set, uint32_t slot) {
    const uint32_t last = 2 * set->capacity - 1;
    uint32_t at = (uint32_t)((uint64_t)(slot * 0x9E3779B9U) * (last + 1) >> 32);
    while (set->table[at] != AABB_NO_MEMBER && set->members[set->table[at]].slot != slot)
        at = (at + 1) & last;
    return &set->table[at];
}

/* The old blocks stay in the arena until the move ends. */
static bool grow_set(aabbi_rider_set_t *set) {
    aabbi_arena_t *arena = &set->world->context.arena;
    const uint32_t capacity = AABB_MAX(2 * set->capacity, FIRST_CAPACITY);
    aabbi_member_t *members =
        aabbi_take_scratch(arena, "riders", (uint64_t)capacity * sizeof *members);
    if (!members) return false;
    set->table =
        aabbi_take_scratch(arena, "riders by slot", 2 * (uint64_t)capacity * sizeof *set->table);
    if (!set->table) return false;
    for (uint32_t number = 0; number < set->count; number++) members[number] = set->members[number];
    set->members = members;
    set->capacity = capacity;
    for (uint32_t at = 0; at < 2 * capacity; at++) set->table[at] = AABB_NO_MEMBER;
    for (uint32_t number = 0; number < set->count; number++)
        *table_entry(set, members[number].slot) = number;
    return true;
}

/* The slot's member, which is new if it had none. NULL if out of memory. */
static aabbi_member_t *add_member(aabbi_rider_set_t *set, uint32_t slot) {
    if (set->count && *table_entry(set, slot) != AABB_NO_MEMBER)
        return &set->members[*table_entry(set, slot)];
    if (set->count == set->capacity && !grow_set(set)) return NULL;
    *table_entry(set, slot) = set->count;
    aabbi_member_t *member = &set->members[set->count++];
    *member = (aabbi_member_t){.start = set->world->colliders.boxes[slot],
                               .slot = slot,
                               .support = AABB_NO_MEMBER,
                               .is_due = true};
    return member;
}

static void require(aabbi_member_t *member, int axis, aabbi_displacement_t displacement) {
    if (axis == AABB_Z && aabbi_is_2d(&member->start)) return;
    aabbi_displacement_t *own = &member->required[axis];
    const bool is_more = fabs(displacement.shift) > fabs(own->shift);
    member->is_due |= is_more || displacement.forced > own->forced;
    if (is_more || displacement.forced > own->forced) own->side = displacement.side;
    if (is_more) own->shift = displacement.shift;
    own->forced = AABB_MAX(own->forced, displacement.forced);
    own->is_pushed |= displacement.is_pushed;
}

/* That a face of the body ends on the leader's, or keeps pace with it if it started inside. */
static aabbi_displacement_t contact(visit_t *visit, const aabbi_body_t *body, aabbi_face_t face,
                                    bool is_inside) {
    const double wall = *aabbi_box_face(&visit->leader.goal, (aabbi_face_t){face.axis, !face.side});
    const double lead = visit->shift[face.axis];
    aabbi_displacement_t displacement = {
        .shift = is_inside ? lead : wall - body->faces.at[face.side][face.axis],
        .side = face.side,
        .is_pushed = lead * aabbi_sign(face.side) < 0};
    if (displacement.is_pushed && visit->role == AABB_SOLID) {
        /* A leader that is only dragged would rather stay behind than crush. */
        const double give =
            visit->number ? fabs(lead) - visit->leader.required[face.axis].forced : 0;
        displacement.forced = -displacement.shift * aabbi_sign(face.side) - AABB_MAX(give, 0);
    }
    return displacement;
}

static bool carry(visit_t *visit, uint32_t slot, const aabbi_body_t *body, aabbi_face_t feet) {
    aabbi_member_t *member = add_member(visit->set, slot);
    if (!member) return false;
    if (member->support == AABB_NO_MEMBER) member->support = visit->number;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (visit->shift[axis] == 0) continue;
        require(member, axis,
                axis == feet.axis ? contact(visit, body, feet, false)
                                  : (aabbi_displacement_t){.shift = visit->shift[axis]});
    }
    return true;
}

static aabbi_obstacle_t leader_as_seen_by(const visit_t *visit, uint32_t slot) {
    const bool is_2d = aabbi_is_2d(&visit->set->world->colliders.boxes[slot]);
    return (aabbi_obstacle_t){aabbi_obstacle_faces(&visit->leader.start, is_2d), visit->leader.slot,
                              visit->role};
}

static bool push_if_met(visit_t *visit, uint32_t slot, const double own_shift[AABB_AXES]) {
    const aabbi_body_t body = aabbi_body_of_slot(visit->set->world, slot);
    const aabbi_obstacle_t leader = leader_as_seen_by(visit, slot);
    double relative[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        relative[axis] = own_shift[axis] - visit->shift[axis];
    aabbi_block_t block;
    if (!aabbi_find_block(&body, relative, aabbi_feet_of(&visit->set->mover), &leader, &block))
        return true;
    const aabbi_displacement_t displacement = contact(visit, &body, block.face, block.is_inside);
    if (!displacement.is_pushed || displacement.shift * aabbi_sign(block.face.side) >= 0)
        return true;
    aabbi_member_t *member = add_member(visit->set, slot);
    if (member) require(member, block.face.axis, displacement);
    return member != NULL;
}

static bool has_ground(const aabbi_rider_set_t *set, uint32_t slot) {
    const aabbi_rules_t rules = {&set->mover, slot, 0, AABB_NO_SLOT, 0};
    aabbi_move_context_t move;
    aabbi_begin_move(&move, set->world, &rules, aabbi_still);
    return aabbi_find_ground(&move, &move.start) != AABB_NO_SLOT;
}

static bool meet(visit_t *visit, uint32_t slot) {
    const aabbi_rider_set_t *set = visit->set;
    const aabbi_body_t body = aabbi_body_of_slot(set->world, slot);
    const aabbi_obstacle_t leader = leader_as_seen_by(visit, slot);
    const aabbi_face_t feet = aabbi_feet_of(&set->mover);
    /* Riders that pass through each other still stack, unless something firmer holds the upper. */
    if (feet.axis != AABB_NO_AXIS && aabbi_stands_on(&body, feet, &leader.faces) &&
        (visit->role != AABB_CROSSED || !has_ground(set, slot)))
        return carry(visit, slot, &body, feet);
    return push_if_met(visit, slot, aabbi_still);
}

/* No rider's skin is thicker than that of a body as large as all of them together. */
static double thickest_skin(const aabbi_broadphase_t *broadphase, int axis) {
    double thickest = 0;
    for (uint32_t group = 0; group < AABB_MAX_GROUPS; group++) {
        aabb_box_t all;
        if (!aabbi_broadphase_bounds(broadphase, group, &all)) continue;
        const aabb_box_t span = {{.x = aabbi_on(&all.min, axis)}, {.x = aabbi_on(&all.max, axis)}};
        const double skin = aabbi_body_of(&span, aabb_size(span)).skin[AABB_X];
        thickest = AABB_MAX(thickest, skin);
    }
    return thickest;
}

static aabb_box_t reach_of(const visit_t *visit) {
    const aabb_box_t everywhere = {{-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT},
                                   {AABB_LIMIT, AABB_LIMIT, AABB_LIMIT}};
    const aabbi_face_t feet = aabbi_feet_of(&visit->set->mover);
    aabb_box_t reach = aabb_union(visit->leader.start, visit->leader.goal);
    if (feet.axis != AABB_NO_AXIS)
        *aabbi_box_face(&reach, (aabbi_face_t){feet.axis, !feet.side}) -=
            (float)(aabbi_sign(feet.side) * 2 *
                    thickest_skin(&visit->set->world->broadphase, feet.axis));
    reach = aabbi_widen(reach);
    return (aabb_box_t){aabb_closest_point(everywhere, reach.min),
                        aabb_closest_point(everywhere, reach.max)};
}

/* By rising index, so that the result does not depend on the shape of the trees. */
static bool meet_neighbours(visit_t *visit) {
    aabbi_rider_set_t *set = visit->set;
    collide_world_t *world = set->world;
    const collide_filter_t filter = {.mask = set->rider_layers,
                                     .ignore = set->mover.ignore,
                                     .ignore_count = set->mover.ignore_count};
    const aabb_box_t reach = reach_of(visit);
    size_t total;
    while (collide_world_query_box(world, reach, &filter, set->neighbours, set->neighbour_capacity,
                                   &total) < total) {
        set->neighbour_capacity = 2 * total;
        set->neighbours = aabbi_take_scratch(&world->context.arena, "a rider's neighbours",
                                             2 * (uint64_t)total * sizeof *set->neighbours);
        if (!set->neighbours) return false;
    }
    for (size_t i = 0; i < total; i++) {
        const uint32_t slot = aabbi_slot_of(set->neighbours[i]);
        if (slot != visit->leader.slot && slot != set->members[0].slot &&
            aabbi_can_ride(world, slot, set->rider_layers) && !meet(visit, slot))
            return false;
    }
    return true;
}

/* The platform goes the whole way, and keeps its true size. */
static bool aim_platform(const aabbi_rider_set_t *set, aabbi_member_t *platform, aabb_vec_t delta) {
    const aabb_vec_t size = aabbi_true_size(&set->world->colliders, platform->slot);
    platform->goal = platform->start;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float min = aabbi_on(&platform->start.min, axis) + aabbi_on(&delta, axis);
        if (min == aabbi_on(&platform->start.min, axis)) continue;
        *aabbi_at(&platform->goal.min, axis) = min;
        *aabbi_at(&platform->goal.max, axis) = min + aabbi_on(&size, axis);
    }
    return aabb_is_valid(platform->goal);
}

static bool aim_rider(const aabbi_rider_set_t *set, aabbi_member_t *rider) {
    const aabbi_displacement_t *required = rider->required;
    const double delta[AABB_AXES] = {required[AABB_X].shift, required[AABB_Y].shift,
                                     required[AABB_Z].shift};
    return aabbi_slide_member(set, rider, delta, set->rider_layers, &rider->goal);
}

static visit_t visit_by(aabbi_rider_set_t *set, uint32_t number) {
    aabbi_member_t *member = &set->members[number];
    visit_t visit = {.set = set, .leader = *member, .number = number};
    visit.role = aabbi_role_of(&set->mover, set->world->colliders.layers[member->slot]);
    if (!number && visit.role == AABB_CROSSED) visit.role = AABB_SOLID;
    for (int axis = 0; axis < AABB_AXES; axis++)
        visit.shift[axis] = aabbi_shift_of(member, member->goal, axis);
    return visit;
}

/* What others make a rider do can put it in the platform's way. */
static void clear_the_way(aabbi_rider_set_t *set, aabbi_member_t *rider) {
    visit_t visit = visit_by(set, 0);
    double shift[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        shift[axis] = aabbi_shift_of(rider, rider->goal, axis);
    (void)push_if_met(&visit, rider->slot, shift); /* It cannot fail for a member. */
}

collide_status_t aabbi_gather_riders(aabbi_rider_set_t *set, const char *function,
                                     uint32_t platform, aabb_vec_t delta) {
    collide_world_t *world = set->world;
    set->neighbour_capacity = FIRST_CAPACITY;
    set->neighbours = aabbi_take_scratch(&world->context.arena, "a rider's neighbours",
                                         FIRST_CAPACITY * sizeof *set->neighbours);
    if (!set->neighbours || !add_member(set, platform))
        return aabbi_fail_memory(&world->context, function);
    if (!aim_platform(set, set->members, delta)) return aabbi_fail_beyond(world, function);
    for (bool any_due = aabbi_broadphase_has(&world->broadphase, platform); any_due;) {
        any_due = false;
        for (uint32_t number = 0; number < set->count; number++) {
            aabbi_member_t *member = &set->members[number];
            if (!member->is_due || member->visits == MAX_VISITS) continue;
            any_due = true;
            member->is_due = false;
            member->visits++;
            if (number && !aim_rider(set, member)) return aabbi_fail_beyond(world, function);
            if (number) clear_the_way(set, member);
            visit_t visit = visit_by(set, number);
            if (!meet_neighbours(&visit)) return aabbi_fail_memory(&world->context, function);
        }
    }
    return COLLIDE_OK;
}
