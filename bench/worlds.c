/* libaabb alone: hitches, threads, scale, idle steps, rollback, and refusing a pile. */
#include <aabb/debug.h>
#include <aabb/snapshot.h>
#include <math.h>
#include <stdlib.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "topics.h"

enum { WARM_FRAMES = 60, HITCH_FRAMES = 1000, REPLAYS = 3 };

/* Returns the time of the edits and the step. */
static double play_frame(const stage_t *stage, scene_t *scene) {
    scene_advance(scene);
    const double start = bench_now();
    stage_edit(stage);
    stage_step(stage);
    return bench_now() - start;
}

static stage_t *open_warm(scene_t *scene, uint32_t threads) {
    stage_t *stage = stage_open(scene, threads);
    for (int i = 0; i < WARM_FRAMES; i++) play_frame(stage, scene);
    return stage;
}

static void close_all(stage_t *stage, scene_t *scene) {
    peer_aabb.close(stage);
    scene_destroy(scene);
}

/* Each frame counts at its best of a few replays, which leaves the machine's noise out. */
static void hitch(bench_t *bench, bench_case_t of) {
    double best[HITCH_FRAMES], worst = 0;
    for (int replay = 0; replay < REPLAYS; replay++) {
        scene_t *scene = scene_create(of.scene, 1, SEED);
        stage_t *stage = open_warm(scene, 1);
        for (int i = 0; i < HITCH_FRAMES; i++) {
            const double spent = play_frame(stage, scene);
            best[i] = replay ? fmin(best[i], spent) : spent;
        }
        close_all(stage, scene);
    }
    for (int i = 0; bench_next(bench) && i < HITCH_FRAMES; i++) {
        bench_lap(bench, best[i]);
        worst = fmax(worst, best[i]);
    }
    bench_count(bench, "worst_ms", worst * 1e3);
}

static void step_alone(bench_t *bench, bench_case_t of) {
    scene_t *scene = scene_create(of.scene, 1, SEED);
    stage_t *stage = open_warm(scene, of.threads);
    while (bench_next(bench)) {
        scene_advance(scene);
        stage_edit(stage);
        const double start = bench_now();
        stage_step(stage);
        bench_lap(bench, bench_now() - start);
    }
    close_all(stage, scene);
}

/* The best of three. Each pays for fresh pages, which otherwise only large worlds would. */
static double time_build(const scene_t *scene) {
    double best = INFINITY;
    for (int round = 0; round < 3; round++) {
#ifdef __GLIBC__
        (void)malloc_trim(0);
#endif
        const double start = bench_now();
        stage_t *stage = stage_open(scene, 1);
        best = fmin(best, bench_now() - start);
        peer_aabb.close(stage);
    }
    return best;
}

static void scale(bench_t *bench, bench_case_t of) {
    scene_t *scene = scene_create(of.scene, of.scale, SEED);
    bench_count(bench, "build_ms", time_build(scene) * 1e3);
    stage_t *stage = stage_open(scene, 1);
    for (int i = 0; i < 2; i++) play_frame(stage, scene);
    while (bench_next(bench)) bench_lap(bench, play_frame(stage, scene));
    bench_count(bench, "boxes", scene->count);
    bench_count(bench, "bytes_each",
                (double)collide_world_stats(stage->world).bytes / scene->count);
    close_all(stage, scene);
}

static void idle(bench_t *bench, bench_case_t of) {
    scene_t *scene = scene_create(of.scene, of.scale, SEED);
    stage_t *stage = stage_open(scene, 1);
    stage_step(stage);
    while (bench_next(bench)) {
        const double start = bench_now();
        stage_step(stage);
        bench_lap(bench, bench_now() - start);
    }
    close_all(stage, scene);
}

static void rollback(bench_t *bench, bench_case_t of) {
    scene_t *scene = scene_create(of.scene, of.scale, SEED);
    stage_t *stage = open_warm(scene, 1);
    double ordinary = 0;
    for (int i = 0; i < WARM_FRAMES; i++)
        ordinary += play_frame(stage, scene) / (double)WARM_FRAMES;
    const size_t capacity = 2 * collide_world_save_size(stage->world);
    void *bytes = malloc(capacity);
    while (bench_next(bench)) {
        const double start = bench_now();
        const size_t size = collide_world_save_size(stage->world);
        const bool ok = collide_world_save(stage->world, bytes, capacity) == COLLIDE_OK &&
                        collide_world_load(stage->world, bytes, size) == COLLIDE_OK;
        const double spent = bench_now() - start;
        bench_lap(bench, spent + play_frame(stage, scene));
        bench_require(bench, ok, "the snapshot failed");
    }
    bench_count(bench, "ordinary_ms", ordinary * 1e3);
    free(bytes);
    close_all(stage, scene);
}

static void ignore_error(void *context, collide_status_t status, const char *message) {
    (void)context, (void)status, (void)message;
}

static void refuse_pile(bench_t *bench, bench_case_t of) {
    const collide_collider_t same = {
        .box = {{0, 0, 0}, {1, 1, 1}}, .layers = 1, .mask = 1, .flags = COLLIDE_DYNAMIC};
    while (bench_next(bench)) {
        const double start = bench_now();
        collide_world_t *world =
            collide_world_create(&(collide_options_t){.on_error = ignore_error});
        for (int i = 0; i < (int)of.scale; i++) collide_world_add(world, &same, NULL);
        const collide_status_t status = collide_world_step(world);
        bench_lap(bench, bench_now() - start);
        bench_count(bench, "bytes", (double)collide_world_stats(world).bytes);
        bench_require(bench, status == COLLIDE_ERROR_LIMIT, "the pile was not refused");
        collide_world_destroy(world);
    }
}

static void add_scales(const char *name) {
    bench_add("scale", "100k", scale, (bench_case_t){name, NULL, 1, 1}, 40);
    bench_add("scale", "1M", scale, (bench_case_t){name, NULL, 10, 1}, 20);
}

void add_world_benchmarks(void) {
    for (const char *const *name = scene_names; *name; name++)
        bench_add("hitch", peer_aabb.name, hitch, (bench_case_t){*name, NULL, 1, 1}, HITCH_FRAMES);
    bench_add("threads", "1", step_alone, (bench_case_t){"swarm", NULL, 1, 1}, 120);
    bench_add("threads", "2", step_alone, (bench_case_t){"swarm", NULL, 1, 2}, 120);
    add_scales("swarm");
    for (const char *const *name = awkward_scene_names; *name; name++) add_scales(*name);
    bench_add("huge", "10M", scale, (bench_case_t){"swarm", NULL, 100, 1}, 3);
    bench_add("idle", "1M", idle, (bench_case_t){"swarm", NULL, 10, 1}, 1000);
    bench_add("rollback", "10k", rollback, (bench_case_t){"swarm", NULL, 0.1, 1}, 100);
    bench_add("refuse", "100k", refuse_pile, (bench_case_t){"identical", NULL, 100000, 1}, 1);
}
