/* libaabb, with default options and one call for each box that moves. */
#include <aabb/query.h>
#include <stdlib.h>

#include "peer.h"

void require_ok(collide_status_t status) {
    if (status != COLLIDE_OK) exit(EXIT_FAILURE); /* The world has said why. */
}

collide_collider_t collider_in(const scene_t *scene, uint32_t i) {
    return (collide_collider_t){.box = box_in(scene, i),
                                .layers = scene->layers[i],
                                .mask = scene->mask[i],
                                .user = i,
                                .flags = i < scene->statics ? 0 : COLLIDE_DYNAMIC};
}

stage_t *stage_open(const scene_t *scene, uint32_t threads) {
    const collide_options_t options = {.dimensions = (uint32_t)scene->dims, .threads = threads};
    stage_t *stage = malloc(sizeof *stage);
    if (!stage) exit(EXIT_FAILURE);
    *stage = (stage_t){scene, collide_world_create(&options),
                       calloc(scene->count, sizeof(collide_id_t))};
    collide_collider_t *colliders = calloc(scene->count, sizeof *colliders);
    if (!stage->world || !stage->ids || !colliders) exit(EXIT_FAILURE);
    for (uint32_t i = 0; i < scene->count; i++) colliders[i] = collider_in(scene, i);
    require_ok(collide_world_add_many(stage->world, colliders, scene->count, stage->ids));
    free(colliders);
    stage_step(stage);
    return stage;
}

void stage_edit(const stage_t *stage) {
    const scene_t *scene = stage->scene;
    collide_status_t status = COLLIDE_OK;
    for (const uint32_t *i = scene->moved; i < scene->moved + scene->moved_count; i++)
        status |= collide_world_set_box(stage->world, stage->ids[*i], box_in(scene, *i));
    for (const uint32_t *i = scene->respawned; i < scene->respawned + scene->respawned_count; i++) {
        status |= collide_world_remove(stage->world, stage->ids[*i]);
        const collide_collider_t collider = collider_in(scene, *i);
        status |= collide_world_add(stage->world, &collider, &stage->ids[*i]);
    }
    require_ok(status);
}

void stage_step(const stage_t *stage) { require_ok(collide_world_step(stage->world)); }

static void *open_stage(const scene_t *scene) { return stage_open(scene, 1); }

static void close_stage(void *state) {
    stage_t *stage = state;
    collide_world_destroy(stage->world);
    free(stage->ids);
    free(stage);
}

static void frame(void *state) {
    stage_edit(state);
    stage_step(state);
}

static tally_t pairs(void *state) {
    const collide_view_t view = collide_world_view(((stage_t *)state)->world);
    tally_t tally = {0, 0};
    for (size_t slot = 0; slot < view.slots; slot++) {
        for (uint32_t i = 0; i < view.lists[slot].count; i++) {
            const collide_contact_t *contact = &view.contacts[view.lists[slot].first + i];
            const uint32_t other = collide_id_index(contact->other);
            if (slot < other || !(view.masks[other] & view.layers[slot]))
                tally_add(&tally, view.users[slot], contact->other_user);
        }
    }
    return tally;
}

static size_t query(void *state, aabb_box_t box) {
    enum { ROOM = 256 };
    collide_id_t ids[ROOM];
    return collide_world_query_box(((stage_t *)state)->world, box, NULL, ids, ROOM, NULL);
}

static float cast(void *state, aabb_vec_t origin, aabb_vec_t delta) {
    collide_cast_t first;
    return collide_world_raycast(((stage_t *)state)->world, origin, delta, NULL, &first)
               ? first.hit.fraction
               : -1;
}

const peer_t peer_aabb = {"libaabb", 0, open_stage, close_stage, frame, pairs, query, cast};
