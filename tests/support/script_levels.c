/* The script's grids, groups, paths, volumes and baselines. */
#include <aabb/grid.h>
#include <stdlib.h>

#include "require.h"
#include "saved.h"
#include "script.h"

enum { KINDS_IN_USE = 10, MOST_GRIDS = 6, ROOM = 80 };
enum { MOST_COPIED = 1000 }; /* Copies of a larger world would be most of a test's time. */

static uint32_t dimensions_of(const script_t *script) {
    return script->options.dimensions == 2 ? 2 : 3;
}

static collide_status_t set_tile(script_t *script) {
    const uint8_t kind = (uint8_t)(1 + random_below(&script->rng, KINDS_IN_USE - 1));
    collide_tile_t tile = random_tile(&script->rng, dimensions_of(script));
    tile.layers = random_one_in(&script->rng, 3) ? 2U << random_below(&script->rng, 2) : 1;
    return collide_world_set_tile(script->world, kind,
                                  random_one_in(&script->rng, 12) ? NULL : &tile);
}

/* One of the latest, which may have gone. */
static collide_grid_id_t pick_grid(script_t *script) {
    return script->last_grid - random_below(&script->rng, MOST_GRIDS);
}

static collide_status_t add_grid(script_t *script) {
    collide_grid_t grid =
        random_grid(&script->rng, script->terrain, script->reach, dimensions_of(script));
    const uint32_t count = (uint32_t)(grid.count.x * grid.count.y * grid.count.z);
    uint8_t *kinds = calloc(count, 1);
    REQUIRE(kinds);
    for (uint32_t i = 0; i < 40; i++) {
        const uint32_t at = random_below(&script->rng, count);
        kinds[at] = (uint8_t)random_below(&script->rng, KINDS_IN_USE);
    }
    grid.kinds = kinds;
    const collide_status_t status =
        collide_world_add_grid(script->world, &grid, &script->last_grid);
    free(kinds);
    if (!status) (void)collide_world_remove_grid(script->world, script->last_grid - MOST_GRIDS);
    return status;
}

static collide_status_t set_cell(script_t *script) {
    const collide_grid_id_t id = pick_grid(script);
    collide_grid_t grid;
    const collide_status_t status = collide_world_get_grid(script->world, id, &grid);
    if (status) return status;
    grid.first.x += (int32_t)random_below(&script->rng, (uint32_t)grid.count.x);
    grid.first.y += (int32_t)random_below(&script->rng, (uint32_t)grid.count.y);
    return collide_world_set_cell(script->world, id, grid.first,
                                  (uint8_t)random_below(&script->rng, KINDS_IN_USE));
}

static collide_status_t edit_extras(script_t *script) {
    const collide_id_t id = script_pick(script);
    const aabb_box_t box = random_box(&script->rng, script->terrain, script->reach);
    const uint32_t number = random_below(&script->rng, 3);
    switch (random_below(&script->rng, 3)) {
    case 0: return collide_world_set_group(script->world, id, number);
    case 1: return collide_world_set_swept(script->world, id, number);
    default: return collide_world_teleport(script->world, id, box);
    }
}

/* It rounds nothing. */
static float refine(void *context, const collide_candidate_t *candidate) {
    (void)context;
    static const float measures[] = {-1, 0, 0.5f, 2};
    return measures[candidate->user % 4];
}

static collide_status_t ask(script_t *script) {
    const collide_refiner_t refiner = {.refine = refine};
    const collide_filter_t filter = {.mask = 7,
                                     .refiner = random_one_in(&script->rng, 2) ? &refiner : NULL};
    const aabb_vec_t point = random_point(&script->rng, script->terrain, script->reach);
    const aabb_vec_t delta = random_delta(&script->rng, script->terrain, script->reach);
    const aabb_plane_t planes[2] = {{delta, point.x}, {point, delta.y}};
    collide_id_t ids[3][ROOM];
    const size_t counts[3] = {
        collide_world_query_sphere(script->world, point, 3, &filter, ids[0], ROOM, NULL),
        collide_world_query_planes(script->world, planes, 2, &filter, ids[1], ROOM, NULL),
        collide_world_nearest(script->world, point, 4, &filter, ids[2], 5)};
    for (int query = 0; query < 3; query++)
        for (size_t i = 0; i < counts[query]; i++) digest_word(&script->digest, ids[query][i]);
    collide_cast_t hits[4];
    digest_casts(&script->digest, hits,
                 collide_world_raycast_all(script->world, point, delta, &filter, hits, 4, NULL));
    const double min[3] = {point.x, point.y, 0.1}, max[3] = {delta.x, delta.y, 0.7};
    digest_box(&script->digest, aabb_enclose(min, max));
    return COLLIDE_OK;
}

static collide_status_t reload_changes(script_t *script) {
    const saved_t saved = save_changes(script->world);
    const collide_status_t status = collide_world_load(script->world, saved.bytes, saved.size);
    digest_word(&script->digest, collide_world_checksum(script->world));
    free(saved.bytes);
    return status;
}

static collide_status_t do_something_rare(script_t *script) {
    if (script->population > MOST_COPIED) return COLLIDE_OK;
    switch (random_below(&script->rng, 12)) {
    case 0:
        return collide_world_shift(script->world, random_delta(&script->rng, script->terrain, 1));
    case 1: return collide_world_trim(script->world);
    default:
        if (script->has_baseline && !random_one_in(&script->rng, 12)) return reload_changes(script);
        script->has_baseline = true;
        return collide_world_set_baseline(script->world);
    }
}

collide_status_t script_use_level(script_t *script) {
    static collide_status_t (*const acts[])(script_t *) = {
        set_tile, set_tile, add_grid, set_cell, edit_extras, edit_extras, ask, do_something_rare};
    return acts[random_below(&script->rng, sizeof acts / sizeof *acts)](script);
}
