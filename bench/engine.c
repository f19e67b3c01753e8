/* Impacts, frustums and terrain, each beside the plain way. */
#include <aabb/debug.h>
#include <aabb/grid.h>
#include <aabb/query.h>
#include <math.h>
#include <stdlib.h>

#include "topics.h"

/* ---- Impacts. Two worlds take turns, so that a slow spell of the machine hits both. ---- */

enum { WARM_FRAMES = 60 };

/* One more collider, which goes from a corner of the scene to the opposite one and back. */
static aabb_box_t corner_of(const scene_t *scene, int frame) {
    const float *at = frame % 2 ? scene->range[0].max : scene->range[0].min;
    return aabb_from_center((aabb_vec_t){at[0], at[1], at[2]}, (aabb_vec_t){1, 1, 1});
}

static void compare_frames(bench_t *bench, bench_case_t of, bool sweeps_all) {
    scene_t *scene = scene_create(of.scene, 1, SEED);
    stage_t *const stages[2] = {stage_open(scene, 1), stage_open(scene, 1)};
    collide_world_t *swept = stages[1]->world;
    collide_id_t crosser = COLLIDE_NONE;
    collide_collider_t collider = collider_in(scene, scene->count - 1);
    collider.flags |= COLLIDE_SWEPT;
    if (!sweeps_all) require_ok(collide_world_add(swept, &collider, &crosser));
    for (uint32_t i = 0; sweeps_all && i < scene->count; i++)
        if (scene->layers[i] == collider.layers)
            require_ok(collide_world_set_swept(swept, stages[1]->ids[i], true));
    double times[2] = {0, 0}, impacts = 0;
    for (int frame = 0; frame < WARM_FRAMES || bench_next(bench); frame++) {
        scene_advance(scene);
        double spent = 0;
        for (int turn = 0; turn < 2; turn++) {
            const int which = (frame + turn) % 2;
            const double start = bench_now();
            stage_edit(stages[which]);
            if (which && crosser)
                require_ok(collide_world_set_box(swept, crosser, corner_of(scene, frame)));
            stage_step(stages[which]);
            if (which) spent = bench_now() - start;
            if (frame >= WARM_FRAMES) times[which] += bench_now() - start;
        }
        impacts = (double)collide_world_impacts(swept).count;
        if (frame >= WARM_FRAMES) bench_lap(bench, spent);
    }
    bench_count(bench, "ratio", times[1] / times[0]);
    bench_count(bench, "impacts", impacts);
    peer_aabb.close(stages[0]);
    peer_aabb.close(stages[1]);
    scene_destroy(scene);
}

static void sweep_all(bench_t *bench, bench_case_t of) { compare_frames(bench, of, true); }
static void sweep_one(bench_t *bench, bench_case_t of) { compare_frames(bench, of, false); }

/* ---- A frustum ---- */

enum { PLANE_COUNT = 6 };

static size_t cull_in_a_loop(const collide_world_t *world, const aabb_plane_t *planes,
                             collide_id_t *ids) {
    const collide_view_t view = collide_world_view(world);
    size_t count = 0;
    for (size_t slot = 0; slot < view.slots; slot++) {
        const aabb_box_t *box = &view.boxes[slot];
        int passed = 0;
        for (; passed < PLANE_COUNT; passed++) {
            const aabb_vec_t n = planes[passed].normal;
            if ((double)n.x * (n.x < 0 ? box->max.x : box->min.x) +
                    (double)n.y * (n.y < 0 ? box->max.y : box->min.y) +
                    (double)n.z * (n.z < 0 ? box->max.z : box->min.z) >
                planes[passed].offset)
                break;
        }
        if (passed == PLANE_COUNT) ids[count++] = view.ids[slot];
    }
    return count;
}

/* The camera is at the middle of one side, and `of.scale` is the tangent of half its angle. */
static void cull(bench_t *bench, bench_case_t of) {
    scene_t *scene = scene_create(of.scene, 2, SEED);
    stage_t *stage = stage_open(scene, 1);
    const float side = scene->range[0].max[0], tangent = (float)of.scale, back = tangent * side;
    const aabb_plane_t planes[PLANE_COUNT] = {{{-tangent, 1, 0}, back}, {{-tangent, -1, 0}, back},
                                              {{-tangent, 0, 1}, back}, {{-tangent, 0, -1}, back},
                                              {{-1, 0, 0}, side - 1},   {{1, 0, 0}, 2 * side}};
    size_t found = 0;
    double times[2] = {0, 0};
    while (bench_next(bench)) {
        const double start = bench_now();
        const size_t wanted = cull_in_a_loop(stage->world, planes, stage->ids);
        const double middle = bench_now();
        found = collide_world_query_planes(stage->world, planes, PLANE_COUNT, NULL, stage->ids,
                                           scene->count, NULL);
        const double spent = bench_now() - middle;
        bench_lap(bench, spent);
        bench_require(bench, found == wanted, "the loop finds others");
        times[0] += middle - start;
        times[1] += spent;
    }
    bench_count(bench, "share", (double)found / scene->count);
    bench_count(bench, "lead", times[0] / times[1]);
    peer_aabb.close(stage);
    scene_destroy(scene);
}

/* ---- Terrain ---- */

enum { CHUNK = 16, CHUNKS_A_SIDE = 32, CHUNKS_HIGH = 2, CHUNK_CELLS = CHUNK * CHUNK * CHUNK };

static void fill_chunk(aabb_cell_t first, uint8_t kinds[CHUNK_CELLS]) {
    for (int32_t i = 0; i < CHUNK_CELLS; i++) {
        const int32_t x = first.x + i % CHUNK, y = first.y + i / CHUNK % CHUNK,
                      z = first.z + i / CHUNK / CHUNK;
        kinds[i] = y < 20 + abs(x % 22 - 11) - abs(z % 14 - 7);
    }
}

static void load_terrain(bench_t *bench, bench_case_t of) {
    (void)of;
    const int32_t chunk_count = CHUNKS_A_SIDE * CHUNKS_A_SIDE * CHUNKS_HIGH;
    while (bench_next(bench)) {
        collide_world_t *world = collide_world_create(NULL);
        require_ok(collide_world_set_tile(world, 1, &(collide_tile_t){.layers = 1}));
        double spent = 0;
        for (int32_t i = 0; i < chunk_count; i++) {
            uint8_t kinds[CHUNK_CELLS];
            const collide_grid_t grid = {.first = {i % CHUNKS_A_SIDE * CHUNK,
                                                   i / CHUNKS_A_SIDE % CHUNKS_HIGH * CHUNK,
                                                   i / CHUNKS_A_SIDE / CHUNKS_HIGH * CHUNK},
                                         .count = {CHUNK, CHUNK, CHUNK},
                                         .cell_size = {1, 1, 1},
                                         .kinds = kinds};
            fill_chunk(grid.first, kinds);
            const double start = bench_now();
            require_ok(collide_world_add_grid(world, &grid, NULL));
            spent += bench_now() - start;
        }
        require_ok(collide_world_step(world));
        bench_lap(bench, spent);
        const double cell_count = (double)chunk_count * (double)CHUNK_CELLS;
        bench_count(bench, "cells", cell_count);
        bench_count(bench, "bytes_each", (double)collide_world_stats(world).bytes / cell_count);
        collide_world_destroy(world);
    }
}

void add_engine_benchmarks(void) {
    bench_add("swept", "all", sweep_all, (bench_case_t){"bullets", NULL, 1, 1}, 240);
    bench_add("swept", "one", sweep_one, (bench_case_t){"swarm", NULL, 1, 1}, 120);
    bench_add("planes", "narrow", cull, (bench_case_t){"swarm", NULL, 0.075, 1}, 40);
    bench_add("planes", "wide", cull, (bench_case_t){"swarm", NULL, 0.93, 1}, 40);
    bench_add("terrain", "8M", load_terrain, (bench_case_t){"hills", NULL, 1, 1}, 3);
}
