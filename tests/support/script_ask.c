#include <aabb/pairs.h>

#include "script.h"

enum { ROOM = 6 };

collide_id_t script_pick(script_t *script) {
    const collide_view_t view = collide_world_view(script->world);
    return view.slots ? view.ids[random_below(&script->rng, (uint32_t)view.slots)] : COLLIDE_NONE;
}

static aabb_box_t any_box(script_t *script) {
    return random_box(&script->rng, script->terrain, script->reach);
}

/* Half the time a collider's corner, so that a cast from it lies on faces. */
static aabb_vec_t any_point(script_t *script) {
    const collide_id_t id = script_pick(script);
    if (id == COLLIDE_NONE || random_one_in(&script->rng, 2))
        return random_point(&script->rng, script->terrain, script->reach);
    const aabb_box_t box = collide_world_view(script->world).boxes[collide_id_index(id)];
    return random_one_in(&script->rng, 2) ? box.min : box.max;
}

static aabb_vec_t any_delta(script_t *script) {
    const aabb_vec_t delta = random_delta(&script->rng, script->terrain, script->reach);
    const uint32_t axes = 1 + random_below(&script->rng, 7);
    return (aabb_vec_t){axes & 1 ? delta.x : 0, axes & 2 ? delta.y : 0, axes & 4 ? delta.z : 0};
}

collide_status_t script_do_math(script_t *script) {
    uint64_t *digest = &script->digest;
    const aabb_box_t a = any_box(script);
    const aabb_box_t b = random_box(&script->rng, script->terrain, 1);
    const aabb_vec_t point = any_point(script), delta = any_delta(script);
    float matrix[16];
    for (int i = 0; i < 16; i++) matrix[i] = random_between(&script->rng, -2, 2);
    digest_box(digest, aabb_transform(a, matrix));
    digest_box(digest, aabb_transform_2d(a, matrix));
    digest_box(digest, aabb_from_transform(matrix, delta));
    digest_box(digest, aabb_from_points(matrix, 0, 5));
    digest_box(digest, aabb_from_cell(-7, 1000001, 3, delta));
    digest_box(digest, aabb_from_center(point, delta));
    digest_box(digest, aabb_from_rect(aabb_to_rect(a)));
    digest_box(digest, aabb_expand(a, delta));
    digest_vec(digest, aabb_center(a));
    digest_vec(digest, aabb_closest_point(a, point));
    digest_vec(digest, aabb_penetration(aabb_union(a, b), b));
    aabb_hit_t hit;
    if (aabb_raycast(a, a.min, delta, &hit)) digest_hit(digest, hit);
    if (aabb_sweep(a, delta, b, &hit)) digest_hit(digest, hit);
    return COLLIDE_OK;
}

static void digest_ids(uint64_t *digest, const collide_id_t *ids, size_t count) {
    digest_word(digest, count);
    for (size_t i = 0; i < count; i++) digest_word(digest, ids[i]);
}

collide_status_t script_query(script_t *script) {
    const collide_world_t *world = script->world;
    const collide_filter_t filter = {.mask = 1 + random_below(&script->rng, 7)};
    const aabb_box_t box = any_box(script);
    const aabb_vec_t point = any_point(script);
    collide_id_t ids[ROOM];
    size_t total;
    digest_ids(&script->digest, ids,
               collide_world_query_box(world, box, &filter, ids, ROOM, &total));
    digest_word(&script->digest, total);
    digest_ids(&script->digest, ids,
               collide_world_query_point(world, point, NULL, ids, ROOM, NULL));
    digest_ids(&script->digest, ids, collide_world_nearest(world, point, 5, &filter, ids, ROOM));
    return COLLIDE_OK;
}

collide_status_t script_cast(script_t *script) {
    const collide_world_t *world = script->world;
    const aabb_box_t box = any_box(script);
    const aabb_vec_t origin = any_point(script), delta = any_delta(script);
    collide_cast_t hits[ROOM];
    size_t total;
    digest_casts(&script->digest, hits, collide_world_raycast(world, origin, delta, NULL, hits));
    digest_casts(&script->digest, hits, collide_world_sweep(world, box, delta, NULL, hits));
    digest_casts(&script->digest, hits,
                 collide_world_raycast_all(world, origin, delta, NULL, hits, ROOM, &total));
    digest_word(&script->digest, total);
    digest_casts(&script->digest, hits,
                 collide_world_sweep_all(world, box, delta, NULL, hits, ROOM, NULL));
    return COLLIDE_OK;
}

collide_status_t script_find_pairs(script_t *script) {
    const collide_view_t view = collide_world_view(script->world);
    const aabb_box_t boxes[2] = {any_box(script), {{0, 0, 0}, {3, 3, 3}}};
    collide_index_pair_t pairs[ROOM];
    size_t total;
    const collide_status_t status =
        random_one_in(&script->rng, 2)
            ? collide_pairs_within(view.boxes, view.slots, &script->options, pairs, ROOM, &total)
            : collide_pairs_between(view.boxes, view.slots, boxes, 2, &script->options, pairs, ROOM,
                                    &total);
    digest_word(&script->digest, total);
    for (size_t i = 0; i < total && i < ROOM; i++)
        digest_word(&script->digest, (uint64_t)pairs[i].a << 32 | pairs[i].b);
    return status;
}
