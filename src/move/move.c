/* Moving one collider. */
#include "move/context.h"

/* Whether it may step and snap: it stands on something, and is not leaving it. */
static bool is_walking(const aabbi_move_context_t *move, const double delta[AABB_AXES]) {
    const collide_mover_t *mover = move->cache.rules.mover;
    return (mover->step_height > 0 || mover->snap > 0) &&
           delta[move->feet.axis] * aabbi_sign(move->feet.side) >= 0 &&
           aabbi_find_ground(move, &move->start) != AABB_NO_SLOT;
}

/* False if it would end out of range. */
static bool go(aabbi_move_context_t *move, const double delta[AABB_AXES], uint32_t *ground) {
    const collide_mover_t *mover = move->cache.rules.mover;
    aabbi_path_t *path = &move->path;
    const bool walks = is_walking(move, delta);
    aabbi_travel(move, path, delta, mover->response);
    if (walks && mover->step_height > 0 && mover->response == COLLIDE_SLIDE)
        aabbi_step_up(move, delta);
    if (!aabbi_round_to_floats(move)) return false;

    *ground = path->rose ? AABB_NO_SLOT : aabbi_find_ground(move, &path->body);
    if (walks && mover->snap > 0 && *ground == AABB_NO_SLOT && !path->rose &&
        aabbi_snap(move, mover->snap)) {
        if (!aabbi_round_to_floats(move)) return false;
        *ground = aabbi_find_ground(move, &path->body);
    }
    return true;
}

static collide_status_t plan(const collide_world_t *world, const char *function, collide_id_t id,
                             aabb_vec_t delta, const collide_mover_t *mover, collide_move_t *result,
                             collide_cast_t *hits, size_t capacity) {
    const collide_status_t status = aabbi_check_move(world, function, id, &delta, mover);
    if (status) return status;
    if (!result) return aabbi_fail_null(&world->context, function, "result");
    if (!aabbi_check_array(&world->context, function, "hits", hits, capacity))
        return COLLIDE_ERROR_ARGUMENT;

    const uint32_t slot = aabbi_slot_of(id);
    const aabbi_rules_t rules = {mover, slot, world->colliders.masks[slot], AABB_NO_SLOT, 0};
    const double exact_delta[AABB_AXES] = {delta.x, delta.y, delta.z};
    aabbi_move_context_t move;
    uint32_t ground;
    aabbi_begin_move(&move, world, &rules, exact_delta);
    if (!go(&move, exact_delta, &ground)) return aabbi_fail_beyond(world, function);

    *result = (collide_move_t){.box = move.box,
                               .flags = move.path.flags,
                               .ground = ground == AABB_NO_SLOT ? COLLIDE_NONE
                                                                : world->colliders.ids[ground]};
    aabbi_report_hits(&move, result, hits, capacity);
    return COLLIDE_OK;
}

collide_status_t collide_world_move(collide_world_t *world, collide_id_t id, aabb_vec_t delta,
                                    const collide_mover_t *mover, collide_move_t *result,
                                    collide_cast_t *hits, size_t capacity) {
    const collide_status_t status = plan(world, __func__, id, delta, mover, result, hits, capacity);
    if (!status) aabbi_carry_to(world, aabbi_slot_of(id), &result->box);
    return status;
}

collide_status_t collide_world_try_move(const collide_world_t *world, collide_id_t id,
                                        aabb_vec_t delta, const collide_mover_t *mover,
                                        collide_move_t *result, collide_cast_t *hits,
                                        size_t capacity) {
    return plan(world, __func__, id, delta, mover, result, hits, capacity);
}
