/* Moving one collider. */
#include "move/open_ground.h"

/* Returns whether it may step and snap: it stands on something, and is not leaving it. */
static bool find_path(aabbi_move_context_t *move, const double delta[AABB_AXES]) {
    const collide_mover_t *mover = move->cache.rules->mover;
    aabbi_path_t *path = &move->path;
    if (mover->flags & COLLIDE_DROP && mover->one_way) aabbi_drop(move);
    const bool walks = (mover->step_height > 0 || mover->snap > 0) && !path->segment_count &&
                       delta[move->feet.axis] * aabbi_sign(move->feet.side) >= 0 &&
                       aabbi_find_ground(move, &move->start).ref != AABB_NO_REF;
    if (mover->response == COLLIDE_SLIDE) {
        move->step_height = walks ? mover->step_height : 0;
        move->nudge = mover->nudge;
    }
    aabbi_travel(move, path, delta, mover->response);
    if (move->step_height > 0) aabbi_step_up(move, delta);
    return walks;
}

AABB_INLINE void begin(aabbi_move_context_t *move, const aabbi_rules_t *rules,
                       const aabbi_request_t *request, double delta[AABB_AXES]) {
    aabbi_begin_move(move, rules, request->slot, rules->world->colliders.masks[request->slot]);
    delta[AABB_X] = request->delta.x;
    delta[AABB_Y] = request->delta.y;
    delta[AABB_Z] = move->cache.is_2d ? 0 : request->delta.z;
}

void aabbi_find_path(aabbi_move_context_t *move, const aabbi_rules_t *rules,
                     const aabbi_request_t *request, double delta[AABB_AXES]) {
    begin(move, rules, request, delta);
    aabbi_look_ahead(move, delta);
    (void)find_path(move, delta);
}

static AABB_NOINLINE bool plan_among(const aabbi_nearby_t *nearby, const aabbi_rules_t *rules,
                                     const aabbi_request_t *request, aabbi_pushed_t pushed) {
    aabbi_move_context_t move;
    double delta[AABB_AXES];
    begin(&move, rules, request, delta);
    aabbi_cache_obstacles(&move.cache, nearby);
    const bool walks = find_path(&move, delta);
    if (!aabbi_round_to_floats(&move)) return false;

    const aabbi_path_t *path = &move.path;
    aabbi_ground_t ground = {.ref = AABB_NO_REF};
    if (!path->rose) ground = aabbi_find_ground(&move, &path->body);
    if (walks && rules->mover->snap > 0 && ground.ref == AABB_NO_REF && !path->rose &&
        aabbi_snap(&move, rules->mover->snap)) {
        if (!aabbi_round_to_floats(&move)) return false;
        ground = aabbi_find_ground(&move, &path->body);
    }
    *request->result = (collide_move_t){.box = move.box,
                                        .flags = path->flags,
                                        .ground = ground.ref == AABB_NO_REF
                                                      ? COLLIDE_NONE
                                                      : aabbi_id_of_ref(rules->world, ground.ref),
                                        .ground_normal = ground.normal};
    aabbi_report_hits(&move, delta, pushed, request->result, request->hits, request->capacity);
    return true;
}

bool aabbi_plan_move(const aabbi_rules_t *rules, const aabbi_request_t *request,
                     aabbi_pushed_t pushed) {
    const aabbi_colliders_t *colliders = &rules->world->colliders;
    const aabbi_outset_t outset = aabbi_outset_of(colliders, request->slot, request->delta);
    aabbi_nearby_t nearby;
    aabbi_find_reach(&outset, rules, &nearby.region);
    aabbi_find_nearby(rules, colliders->masks[request->slot], &nearby);
    const bool is_alone =
        !nearby.cell_count &&
        (!nearby.count || (nearby.count == 1 && nearby.items[0].id == request->slot));
    aabb_box_t end;
    if (is_alone && !pushed.count && aabbi_move_freely(&outset, &end)) {
        *request->result = (collide_move_t){.box = end};
        return true;
    }
    return aabbi_walk_on_level(rules, request, &outset, &nearby) ||
           plan_among(&nearby, rules, request, pushed);
}

AABB_INLINE collide_status_t check(const collide_world_t *world, const char *function,
                                   collide_id_t id, const collide_mover_t *mover,
                                   aabbi_request_t *request) {
    collide_status_t status = aabbi_check_id(world, function, id);
    if (!status) status = aabbi_check_mover(world, function, mover);
    if (!status) status = aabbi_accept_vec(world, function, "delta", &request->delta);
    if (status) return status;
    if (!request->result) return aabbi_fail_null(&world->context, function, "result");
    return aabbi_check_array(&world->context, function, "hits", request->hits, request->capacity)
               ? COLLIDE_OK
               : COLLIDE_ERROR_ARGUMENT;
}

collide_status_t collide_world_move(collide_world_t *world, collide_id_t id, aabb_vec_t delta,
                                    const collide_mover_t *mover, collide_move_t *result,
                                    collide_cast_t *hits, size_t capacity) {
    aabbi_request_t request = {aabbi_slot_of(id), delta, result, hits, capacity};
    collide_status_t status = check(world, __func__, id, mover, &request);
    if (status) return status;
    aabbi_ignore_list_t ignore;
    const aabbi_rules_t rules = aabbi_rules_of(world, mover, &ignore);
    status = aabbi_make_move(world, &rules, &request, NULL);
    if (status == COLLIDE_ERROR_MEMORY) return aabbi_fail_memory(&world->context, __func__);
    return status ? aabbi_fail_beyond(world, __func__, "delta") : COLLIDE_OK;
}

collide_status_t collide_world_try_move(const collide_world_t *world, collide_id_t id,
                                        aabb_vec_t delta, const collide_mover_t *mover,
                                        collide_move_t *result, collide_cast_t *hits,
                                        size_t capacity) {
    aabbi_request_t request = {aabbi_slot_of(id), delta, result, hits, capacity};
    const collide_status_t status = check(world, __func__, id, mover, &request);
    if (status) return status;
    aabbi_ignore_list_t ignore;
    const aabbi_rules_t rules = aabbi_rules_of(world, mover, &ignore);
    return aabbi_plan_move(&rules, &request, (aabbi_pushed_t){NULL, 0})
               ? COLLIDE_OK
               : aabbi_fail_beyond(world, __func__, "delta");
}
