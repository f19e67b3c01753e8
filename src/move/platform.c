/* Moving a platform and its riders. Each rider makes ordinary slides toward its goal, so none can
 * end in a solid. Those in front go first and make room, and any that is left short tries again
 * while others still move: a stack moves as one, whatever its order of indices. */
#include "base/sort.h"
#include "move/riders.h"

/* Orders as the float does. */
static uint32_t sortable(float value) {
    const uint32_t bits = aabbi_float_bits(value);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}

/* Keys end in a member's number, and there is room for as many again. */
static void order_front_first(const aabbi_rider_set_t *set, aabb_vec_t delta, uint64_t *keys) {
    const aabbi_face_t feet = aabbi_feet_of(&set->mover);
    /* Height counts most if it changes at all, since the tallest chains are stacks. */
    int axis = fabsf(delta.x) >= fabsf(delta.z) ? AABB_X : AABB_Z;
    if (fabsf(delta.y) > fabsf(aabbi_on(&delta, axis))) axis = AABB_Y;
    if (feet.axis != AABB_NO_AXIS && aabbi_on(&delta, feet.axis) != 0) axis = feet.axis;
    for (uint32_t number = 1; number < set->count; number++) {
        const float place = aabbi_on(&set->members[number].start.min, axis);
        keys[number - 1] =
            (uint64_t)sortable(aabbi_on(&delta, axis) > 0 ? -place : place) << 32 | number;
    }
    aabbi_sort(keys, keys + set->count, set->count - 1);
}

/* Whether it got any closer. */
static bool approach_goal(const aabbi_rider_set_t *set, aabbi_member_t *rider) {
    aabb_box_t box = set->world->colliders.boxes[rider->slot];
    double rest[AABB_AXES], before = 0, after = 0;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        rest[axis] = aabbi_shift_of(rider, rider->goal, axis) - aabbi_shift_of(rider, box, axis);
        before += fabs(rest[axis]);
    }
    if (before == 0 || !aabbi_slide_member(set, rider, rest, 0, &box)) return false;
    aabbi_carry_to(set->world, rider->slot, &box);
    for (int axis = 0; axis < AABB_AXES; axis++)
        after += fabs(aabbi_shift_of(rider, rider->goal, axis) - aabbi_shift_of(rider, box, axis));
    return after < before;
}

static void drive(const aabbi_rider_set_t *set, const uint64_t *keys) {
    bool any_moved = true;
    for (uint32_t pass = 0; any_moved && pass < set->count; pass++) {
        any_moved = false;
        for (uint32_t i = 0; i + 1 < set->count; i++)
            any_moved |= approach_goal(set, &set->members[(uint32_t)keys[i]]);
    }
}

/* A rider that others have held back drags its own riders no farther than it got. Returns whether
 * that has changed a goal. */
static bool hold_back_stacks(const aabbi_rider_set_t *set) {
    const aabbi_face_t feet = aabbi_feet_of(&set->mover);
    bool any_changed = false;
    for (uint32_t number = 1; number < set->count; number++) {
        aabbi_member_t *rider = &set->members[number];
        const aabb_box_t box = set->world->colliders.boxes[rider->slot], goal = rider->goal;
        rider->goal = box;
        if (!rider->support || rider->support >= number) continue;
        aabbi_member_t *support = &set->members[rider->support];
        for (int axis = 0; axis < AABB_AXES; axis++) {
            const double allowed = aabbi_shift_of(support, support->goal, axis);
            const double skin = aabbi_body_of(&goal, aabb_size(goal)).skin[axis];
            if (axis == feet.axis || rider->required[axis].is_pushed ||
                fabs(aabbi_shift_of(rider, box, axis)) <= fabs(allowed) + skin)
                continue;
            const aabbi_face_t face = {axis, rider->required[axis].side};
            *aabbi_box_face(&rider->goal, face) =
                (float)(*aabbi_box_face(&rider->start, face) + allowed);
            any_changed = true;
        }
    }
    return any_changed;
}

/* Where floats are coarse, roundings can add up to leave a rider in the platform, though no one
 * shortfall was more than its skin. */
static float depth_gained(const aabbi_rider_set_t *set, const aabbi_member_t *rider,
                          const aabbi_body_t *body) {
    const collide_world_t *world = set->world;
    const aabbi_member_t *platform = &set->members[0];
    const bool is_2d = aabbi_is_2d(&rider->start);
    const aabbi_faces_t before = aabbi_obstacle_faces(&platform->start, is_2d);
    const aabbi_faces_t after = aabbi_obstacle_faces(&platform->goal, is_2d);
    const aabbi_body_t start =
        aabbi_body_of(&rider->start, aabbi_true_size(&world->colliders, rider->slot));
    if (world->colliders.layers[platform->slot] & set->mover.one_way ||
        !aabbi_core_overlaps(body, &after) || aabbi_core_overlaps(&start, &before))
        return 0;
    return (float)-aabbi_gap(&body->faces, &after, aabbi_shallowest_face(&body->faces, &after));
}

static collide_rider_t outcome_of(const aabbi_rider_set_t *set, aabbi_member_t *rider) {
    const collide_world_t *world = set->world;
    const aabb_box_t box = world->colliders.boxes[rider->slot];
    const aabbi_body_t body = aabbi_body_of_slot(world, rider->slot);
    collide_rider_t outcome = {.id = world->colliders.ids[rider->slot],
                               .user = world->colliders.users[rider->slot]};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const aabbi_displacement_t *displacement = &rider->required[axis];
        const double shift = aabbi_shift_of(rider, box, axis);
        const double lack = displacement->forced + shift * aabbi_sign(displacement->side);
        *aabbi_at(&outcome.moved, axis) = (float)shift;
        if (displacement->forced > 0 && lack > body.skin[axis])
            outcome.crushed = AABB_MAX(outcome.crushed, (float)lack);
    }
    if (outcome.crushed == 0) outcome.crushed = depth_gained(set, rider, &body);
    return outcome;
}

static void report(const aabbi_rider_set_t *set, uint64_t *keys, collide_rider_t *riders,
                   size_t capacity) {
    for (uint32_t number = 1; number < set->count; number++)
        keys[number - 1] = (uint64_t)set->members[number].slot << 32 | number;
    aabbi_sort(keys, keys + set->count, set->count - 1);
    for (size_t i = 0; i < capacity && i + 1 < set->count; i++)
        riders[i] = outcome_of(set, &set->members[(uint32_t)keys[i]]);
}

/* False if out of memory, and then nothing has moved. */
static bool move_all(const aabbi_rider_set_t *set, aabb_vec_t delta, collide_rider_t *riders,
                     size_t capacity) {
    uint64_t *keys = aabbi_take_scratch(&set->world->context.arena, "the riders' order",
                                        2 * (uint64_t)set->count * sizeof *keys);
    if (!keys) return false;
    aabbi_carry_to(set->world, set->members[0].slot, &set->members[0].goal);
    order_front_first(set, delta, keys);
    drive(set, keys);
    if (hold_back_stacks(set)) drive(set, keys);
    report(set, keys, riders, capacity);
    return true;
}

collide_status_t collide_world_move_platform(collide_world_t *world, collide_id_t id,
                                             aabb_vec_t delta, uint64_t rider_layers,
                                             const collide_mover_t *mover, collide_rider_t *riders,
                                             size_t capacity, size_t *total) {
    if (total) *total = 0;
    collide_status_t status = aabbi_check_move(world, __func__, id, &delta, mover);
    if (status) return status;
    if (!aabbi_check_array(&world->context, __func__, "riders", riders, capacity))
        return COLLIDE_ERROR_ARGUMENT;

    aabbi_rider_set_t set = {.world = world, .mover = *mover, .rider_layers = rider_layers};
    set.mover.step_height = set.mover.snap = 0;
    const aabbi_scope_t scope = aabbi_open_scope(&world->context.arena);
    status = aabbi_gather_riders(&set, __func__, aabbi_slot_of(id), delta);
    if (!status && !move_all(&set, delta, riders, capacity))
        status = aabbi_fail_memory(&world->context, __func__);
    aabbi_close_scope(&world->context.arena, scope);
    if (!status && total) *total = set.count - 1;
    return status;
}
