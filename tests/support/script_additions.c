#include <aabb/move.h>
#include <stdlib.h>

#include "require.h"
#include "script.h"

/* Few, or enough to have a tree rebuilt. */
static uint32_t any_count(script_t *script) {
    const uint32_t most = random_one_in(&script->rng, 8) ? script->population / 2 : 0;
    return random_below(&script->rng, 4 + most);
}

static collide_status_t add_many(script_t *script) {
    const uint32_t count = any_count(script);
    collide_collider_t *colliders = calloc(count + 1, sizeof *colliders);
    collide_id_t *ids = calloc(count + 1, sizeof *ids);
    REQUIRE(colliders && ids);
    for (uint32_t i = 0; i < count; i++) colliders[i] = script_collider(script);
    const collide_status_t status = collide_world_add_many(script->world, colliders, count, ids);
    for (uint32_t i = 0; i < count; i++) digest_word(&script->digest, ids[i]);
    free(colliders);
    free(ids);
    return status;
}

/* A run of slots, as long as keeps the population from growing. */
static collide_status_t remove_many(script_t *script) {
    const collide_view_t view = collide_world_view(script->world);
    const size_t count = collide_world_count(script->world);
    if (!view.slots) return COLLIDE_OK;
    const size_t wanted = count > script->population ? count - script->population : 1;
    const size_t first = random_below(&script->rng, (uint32_t)view.slots + 1);
    const size_t length = wanted < view.slots - first ? wanted : view.slots - first;
    return collide_world_remove_many(script->world, view.ids + first, length);
}

static collide_status_t set_boxes(script_t *script) {
    const uint32_t count = any_count(script);
    aabb_box_t *boxes = calloc(count + 1, sizeof *boxes);
    collide_id_t *ids = calloc(count + 1, sizeof *ids);
    REQUIRE(boxes && ids);
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = script_pick(script);
        boxes[i] = random_box(&script->rng, script->terrain, script->reach);
    }
    const collide_status_t status = collide_world_set_boxes(script->world, ids, boxes, count);
    free(boxes);
    free(ids);
    return status;
}

collide_status_t script_cast_rays(script_t *script) {
    enum { MOST = 600 };
    aabb_vec_t *origins = calloc(2 * (size_t)MOST, sizeof *origins);
    collide_cast_t *firsts = calloc(MOST, sizeof *firsts);
    REQUIRE(origins && firsts);
    aabb_vec_t *deltas = origins + MOST;
    const uint32_t count = random_below(&script->rng, random_one_in(&script->rng, 30) ? MOST : 9);
    for (uint32_t i = 0; i < count; i++) {
        origins[i] = random_point(&script->rng, script->terrain, script->reach);
        deltas[i] = random_delta(&script->rng, script->terrain, script->reach);
    }
    digest_word(&script->digest,
                collide_world_raycast_many(script->world, origins, deltas, count, NULL, firsts));
    digest_casts(&script->digest, firsts, count);
    free(origins);
    free(firsts);
    return COLLIDE_OK;
}

static collide_mover_t any_mover(script_t *script) {
    collide_mover_t mover = {.solid = 1, .one_way = 2, .up = {0, 1, 0}, .step_height = 0.5f};
    mover.pushes = random_one_in(&script->rng, 2) ? 4 : 0;
    mover.flags = random_one_in(&script->rng, 4) ? COLLIDE_DROP : 0;
    mover.nudge = random_one_in(&script->rng, 2) ? 0.5f : 0;
    mover.max_slope = (float)random_below(&script->rng, 3);
    return mover;
}

enum { FEW = 4 };

static void pick_few(script_t *script, collide_id_t ids[FEW]) {
    for (int i = 0; i < FEW; i++) {
        ids[i] = script_pick(script);
        if (ids[i] == COLLIDE_NONE) ids[i] = ids[0];
    }
}

static collide_status_t move_many(script_t *script) {
    collide_id_t ids[FEW];
    aabb_vec_t deltas[FEW];
    collide_move_t results[FEW];
    collide_cast_t hits[FEW][FEW];
    pick_few(script, ids);
    for (int i = 0; i < FEW; i++) deltas[i] = random_delta(&script->rng, script->terrain, 3);
    const collide_mover_t mover = any_mover(script);
    const collide_status_t status =
        collide_world_move_many(script->world, ids, deltas, FEW, &mover, results, hits[0], FEW);
    for (int i = 0; !status && i < FEW; i++) {
        digest_vec(&script->digest, results[i].normal);
        digest_vec(&script->digest, results[i].ground_normal);
        digest_word(&script->digest, results[i].ground ^ results[i].flags);
        digest_casts(&script->digest, hits[i], results[i].hit_count);
    }
    return status;
}

static collide_status_t move_platforms(script_t *script) {
    collide_id_t ids[FEW];
    pick_few(script, ids);
    const collide_mover_t mover = any_mover(script);
    const aabb_vec_t delta = random_delta(&script->rng, script->terrain, 2);
    size_t total;
    const collide_status_t status =
        collide_world_move_platforms(script->world, ids, FEW, delta, 4, &mover, NULL, 0, &total);
    digest_word(&script->digest, total);
    return status;
}

static collide_status_t resize(script_t *script) {
    const collide_id_t id = script_pick(script);
    const collide_mover_t mover = any_mover(script);
    const aabb_box_t box = random_box(&script->rng, script->terrain, script->reach);
    return collide_world_resize(script->world, id, box, &mover, NULL);
}

collide_status_t script_use_addition(script_t *script) {
    static collide_status_t (*const acts[])(script_t *) = {
        add_many, remove_many, set_boxes, script_cast_rays, move_many, move_platforms, resize};
    return acts[random_below(&script->rng, sizeof acts / sizeof *acts)](script);
}
