/* Calls that take or give many colliders, each beside the plain way of doing the same. */
#include <aabb/query.h>
#include <math.h>
#include <stdlib.h>

#include "topics.h"

static void set_boxes(bench_t *bench, bench_case_t of, bool at_once) {
    scene_t *scene = scene_create(of.scene, 1, SEED);
    stage_t *stage = stage_open(scene, 1);
    while (bench_next(bench)) {
        scene_advance(scene);
        const double start = bench_now();
        if (at_once) {
            require_ok(collide_world_set_boxes(stage->world, stage->ids, (const void *)scene->box,
                                               scene->count));
        } else {
            stage_edit(stage);
        }
        bench_lap(bench, bench_now() - start);
        stage_step(stage);
    }
    peer_aabb.close(stage);
    scene_destroy(scene);
}

static void set_at_once(bench_t *bench, bench_case_t of) { set_boxes(bench, of, true); }
static void set_in_a_loop(bench_t *bench, bench_case_t of) { set_boxes(bench, of, false); }

/* Two thirds of the world. */
static void list_region(bench_t *bench, bench_case_t of, bool lists) {
    scene_t *scene = scene_create(of.scene, of.scale, SEED);
    stage_t *stage = stage_open(scene, 1);
    const float side = scene->range[0].max[0];
    const aabb_box_t region = {{-0.3f * side, -2 * side, -2 * side},
                               {2 * side, 2 * side, 2 * side}};
    size_t total = 0;
    while (bench_next(bench)) {
        const double start = bench_now();
        collide_world_query_box(stage->world, region, NULL, stage->ids, lists ? scene->count : 0,
                                &total);
        bench_lap(bench, bench_now() - start);
    }
    bench_count(bench, "found", (double)total);
    peer_aabb.close(stage);
    scene_destroy(scene);
}

static void list(bench_t *bench, bench_case_t of) { list_region(bench, of, true); }
static void count(bench_t *bench, bench_case_t of) { list_region(bench, of, false); }

/* Each add counts at its best of three replays, which leaves the machine's noise out. */
static void slowest_add(bench_t *bench, bench_case_t of) {
    scene_t *scene = scene_create(of.scene, of.scale, SEED);
    double *best = calloc(scene->count, sizeof *best), worst = 0, total = 0;
    if (!best) exit(EXIT_FAILURE);
    for (int replay = 0; replay < 3; replay++) {
        collide_world_t *world =
            collide_world_create(&(collide_options_t){.capacity = scene->count});
        for (uint32_t i = 0; i < scene->count; i++) {
            const collide_collider_t collider = collider_in(scene, i);
            const double start = bench_now();
            require_ok(collide_world_add(world, &collider, NULL));
            const double spent = bench_now() - start;
            best[i] = replay ? fmin(best[i], spent) : spent;
        }
        collide_world_destroy(world);
    }
    for (uint32_t i = 0; i < scene->count; i++) worst = fmax(worst, best[i]), total += best[i];
    while (bench_next(bench)) bench_lap(bench, total / scene->count);
    bench_count(bench, "worst_ms", worst * 1e3);
    free(best);
    scene_destroy(scene);
}

void add_bulk_benchmarks(void) {
    bench_add("set", "bulk", set_at_once, (bench_case_t){"swarm", NULL, 1, 1}, 60);
    bench_add("set", "loop", set_in_a_loop, (bench_case_t){"swarm", NULL, 1, 1}, 60);
    bench_add("set", "bulk", set_at_once, (bench_case_t){"teleport", NULL, 1, 1}, 6);
    bench_add("set", "loop", set_in_a_loop, (bench_case_t){"teleport", NULL, 1, 1}, 6);
    bench_add("region", "list", list, (bench_case_t){"swarm", NULL, 2, 1}, 40);
    bench_add("region", "count", count, (bench_case_t){"swarm", NULL, 2, 1}, 40);
    bench_add("add", "1M", slowest_add, (bench_case_t){"level", NULL, 5, 1}, 1);
}
