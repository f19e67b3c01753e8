/* Beginning a move: checking a mover, and finding what it stands on. */
#include "move/context.h"

static collide_status_t check_length(const collide_world_t *world, const char *function,
                                     const char *name, float length) {
    if (length >= 0 && length <= AABB_LIMIT) return COLLIDE_OK;
    return AABB_FAIL(&world->context, COLLIDE_ERROR_RANGE, function,
                     "mover->%s is %g; it must be from 0 to AABB_LIMIT", name, (double)length);
}

static collide_status_t check_up(const collide_world_t *world, const char *function,
                                 const collide_mover_t *mover) {
    aabb_vec_t up = mover->up;
    if (aabbi_accept_vec(world, function, "mover->up", &up)) return COLLIDE_ERROR_RANGE;
    const int axis_count = (up.x != 0) + (up.y != 0) + (up.z != 0);
    if (axis_count > 1 || up.z != mover->up.z)
        return AABB_FAIL(&world->context, COLLIDE_ERROR_ARGUMENT, function,
                         "mover->up must lie along one of the world's axes, such as {0, 1, 0}");
    if (!axis_count && (mover->one_way || mover->step_height > 0 || mover->snap > 0))
        return AABB_FAIL(&world->context, COLLIDE_ERROR_ARGUMENT, function,
                         "mover->up is zero, but one_way, step_height and snap need it");
    return COLLIDE_OK;
}

collide_status_t aabbi_check_move(const collide_world_t *world, const char *function,
                                  collide_id_t id, aabb_vec_t *delta,
                                  const collide_mover_t *mover) {
    const collide_status_t status = aabbi_check_id(world, function, id);
    if (status) return status;
    if (!mover) return aabbi_fail_null(&world->context, function, "mover");
    if (!aabbi_is_zero(mover->reserved, sizeof mover->reserved))
        return aabbi_fail_reserved(&world->context, function, "mover");
    if (!aabbi_check_array(&world->context, function, "mover->ignore", mover->ignore,
                           mover->ignore_count))
        return COLLIDE_ERROR_ARGUMENT;
    if (mover->response > COLLIDE_BOUNCE)
        return AABB_FAIL(&world->context, COLLIDE_ERROR_ARGUMENT, function,
                         "mover->response is %lu, not COLLIDE_SLIDE, _STOP or _BOUNCE",
                         (unsigned long)mover->response);
    if (aabbi_accept_vec(world, function, "delta", delta) ||
        check_length(world, function, "step_height", mover->step_height) ||
        check_length(world, function, "snap", mover->snap))
        return COLLIDE_ERROR_RANGE;
    if (aabbi_is_2d(&world->colliders.boxes[aabbi_slot_of(id)])) delta->z = 0;
    return check_up(world, function, mover);
}

collide_status_t aabbi_fail_beyond(const collide_world_t *world, const char *function) {
    return AABB_FAIL(&world->context, COLLIDE_ERROR_RANGE, function,
                     "delta would take a collider beyond AABB_LIMIT (1e18)");
}

aabbi_face_t aabbi_feet_of(const collide_mover_t *mover) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float up = aabbi_on(&mover->up, axis);
        if (up != 0) return (aabbi_face_t){axis, aabbi_side_of(-up)};
    }
    return (aabbi_face_t){AABB_NO_AXIS, AABB_LOW};
}

aabbi_body_t aabbi_body_of_slot(const collide_world_t *world, uint32_t slot) {
    return aabbi_body_of(&world->colliders.boxes[slot], aabbi_true_size(&world->colliders, slot));
}

void aabbi_begin_move(aabbi_move_context_t *move, const collide_world_t *world,
                      const aabbi_rules_t *rules, const double delta[AABB_AXES]) {
    move->feet = aabbi_feet_of(rules->mover);
    move->box = world->colliders.boxes[rules->self];
    move->size = aabbi_true_size(&world->colliders, rules->self);
    move->start = aabbi_body_of(&move->box, move->size);
    aabbi_path_begin(&move->path, &move->start);

    const double *skin = move->start.skin;
    const double margin = 2 * (skin[AABB_X] + skin[AABB_Y] + skin[AABB_Z]);
    aabbi_faces_t reach = aabbi_swept_faces(&move->start.faces, delta, margin);
    if (move->feet.axis != AABB_NO_AXIS) {
        const int axis = move->feet.axis, side = move->feet.side;
        reach.at[side][axis] += aabbi_sign(side) * rules->mover->snap;
        reach.at[!side][axis] -= aabbi_sign(side) * rules->mover->step_height;
    }
    aabbi_cache_obstacles(&move->cache, world, rules, &reach);
}

typedef struct ground_search {
    const aabbi_body_t *body;
    aabbi_face_t feet;
    double gap;
    uint32_t slot;
} ground_search_t;

static double keep_highest(void *context, const aabbi_obstacle_t *obstacle) {
    ground_search_t *ground = context;
    const double gap = aabbi_gap(&ground->body->faces, &obstacle->faces, ground->feet);
    if (obstacle->role != AABB_CROSSED &&
        (gap < ground->gap || (gap == ground->gap && obstacle->slot < ground->slot)) &&
        aabbi_stands_on(ground->body, ground->feet, &obstacle->faces)) {
        ground->gap = gap;
        ground->slot = obstacle->slot;
    }
    return 1;
}

uint32_t aabbi_find_ground(const aabbi_move_context_t *move, const aabbi_body_t *body) {
    const int axis = move->feet.axis;
    if (axis == AABB_NO_AXIS) return AABB_NO_SLOT;
    aabbi_faces_t soles = body->faces;
    soles.at[AABB_LOW][axis] = body->faces.at[move->feet.side][axis] - body->skin[axis];
    soles.at[AABB_HIGH][axis] = body->faces.at[move->feet.side][axis] + body->skin[axis];
    ground_search_t ground = {body, move->feet, HUGE_VAL, AABB_NO_SLOT};
    aabbi_visit_obstacles(&move->cache, &soles, aabbi_still, keep_highest, &ground);
    return ground.slot;
}
