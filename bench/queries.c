/* Queries and moves on `level`. Each is at a random spot, so little of the tree stays cached. */
#include <aabb/move.h>
#include <math.h>
#include <stdlib.h>

#include "topics.h"

enum { CALLS = 50000, ROUNDS = 4, TERRAIN = 1 };

/* A spot at a walker's height, and a look of up to 50 units that mostly runs along the ground. */
typedef struct probe {
    aabb_vec_t origin, delta;
    uint32_t actor;
} probe_t;

typedef double ask_fn(const peer_t *peer, void *state, const probe_t *probe);

static probe_t *make_probes(const scene_t *scene) {
    probe_t *probes = malloc(CALLS * sizeof *probes);
    if (!probes) exit(EXIT_FAILURE);
    const float side = scene->range[scene->count - 1].max[0];
    uint64_t state = SEED;
    for (probe_t *probe = probes; probe < probes + CALLS; probe++) {
        probe->origin.x = between(&state, 0, side);
        probe->origin.y = between(&state, 0.5f, 3);
        probe->origin.z = between(&state, 0, side);
        probe->delta.x = between(&state, -35, 35);
        probe->delta.y = between(&state, -5, 5);
        probe->delta.z = between(&state, -35, 35);
        probe->actor = scene->statics +
                       (uint32_t)between(&state, 0, (float)(scene->count - scene->statics - 1));
    }
    return probes;
}

static aabb_box_t box_around(aabb_vec_t at, float half) {
    return (aabb_box_t){{at.x - half, at.y - half, at.z - half},
                        {at.x + half, at.y + half, at.z + half}};
}

static double ask_box(const peer_t *peer, void *state, const probe_t *probe) {
    return (double)peer->query(state, box_around(probe->origin, 2));
}

static double ask_ray(const peer_t *peer, void *state, const probe_t *probe) {
    return 1 + peer->cast(state, probe->origin, probe->delta);
}

static double ask_long_ray(const peer_t *peer, void *state, const probe_t *probe) {
    const aabb_vec_t delta = {12 * probe->delta.x, probe->delta.y, 12 * probe->delta.z};
    return 1 + peer->cast(state, probe->origin, delta);
}

static double ask_nearest(const peer_t *peer, void *state, const probe_t *probe) {
    (void)peer;
    collide_id_t ids[8];
    return (double)collide_world_nearest(((stage_t *)state)->world, probe->origin, 50, NULL, ids,
                                         8);
}

static double ask_sweep(const peer_t *peer, void *state, const probe_t *probe) {
    (void)peer;
    collide_cast_t first;
    return collide_world_sweep(((stage_t *)state)->world, box_around(probe->origin, 0.4f),
                               probe->delta, NULL, &first);
}

static double ask_move(const peer_t *peer, void *state, const probe_t *probe) {
    (void)peer;
    static const collide_mover_t walker = {
        .solid = TERRAIN, .up = {0, 1, 0}, .step_height = 0.5f, .snap = 0.5f};
    const stage_t *stage = state;
    const aabb_vec_t stride = {probe->delta.x / 100, -0.2f, probe->delta.z / 100};
    collide_move_t move;
    return collide_world_move(stage->world, stage->ids[probe->actor], stride, &walker, &move, NULL,
                              0) == COLLIDE_OK &&
           move.ground != COLLIDE_NONE;
}

static double ask_all(ask_fn *ask, const peer_t *peer, void *state, const probe_t *probes) {
    double sum = 0;
    for (int i = 0; i < CALLS; i++) sum += ask(peer, state, &probes[i]);
    return sum;
}

static void measure(bench_t *bench, bench_case_t of, ask_fn *ask) {
    scene_t *scene = scene_create(of.scene, 1, SEED);
    probe_t *probes = make_probes(scene);
    void *state = of.peer->open(scene);
    for (int i = 0; of.peer->frame && i < 4; i++) { /* Bullet takes a few to see what is static. */
        scene_advance(scene);
        of.peer->frame(state);
    }
    double got = 0;
    while (bench_next(bench)) {
        const double start = bench_now();
        got = ask_all(ask, of.peer, state, probes);
        bench_lap(bench, bench_now() - start);
    }
    of.peer->close(state);
    bench_count(bench, "calls", CALLS);
    bench_count(bench, "mean_answer", got / (double)CALLS);
    if (of.peer != &peer_aabb) {
        state = peer_aabb.open(scene);
        /* The slack is for a ray or two that graze an edge, and round the other way. */
        bench_require(
            bench, fabs(got - ask_all(ask, &peer_aabb, state, probes)) < (ask == ask_box ? 0.5 : 4),
            "its answers are not libaabb's");
        peer_aabb.close(state);
    }
    free(probes);
    scene_destroy(scene);
}

static void ray_batch(bench_t *bench, bench_case_t of) {
    static aabb_vec_t origins[CALLS], deltas[CALLS];
    static collide_cast_t firsts[CALLS];
    scene_t *scene = scene_create(of.scene, 1, SEED);
    probe_t *probes = make_probes(scene);
    stage_t *stage = stage_open(scene, of.threads);
    for (int i = 0; i < CALLS; i++) origins[i] = probes[i].origin, deltas[i] = probes[i].delta;
    while (bench_next(bench)) {
        const double start = bench_now();
        (void)collide_world_raycast_many(stage->world, origins, deltas, CALLS, NULL, firsts);
        bench_lap(bench, bench_now() - start);
    }
    bench_count(bench, "calls", CALLS);
    peer_aabb.close(stage);
    free(probes);
    scene_destroy(scene);
}

static void boxes(bench_t *bench, bench_case_t of) { measure(bench, of, ask_box); }
static void rays(bench_t *bench, bench_case_t of) { measure(bench, of, ask_ray); }
static void long_rays(bench_t *bench, bench_case_t of) { measure(bench, of, ask_long_ray); }
static void nearest(bench_t *bench, bench_case_t of) { measure(bench, of, ask_nearest); }
static void sweeps(bench_t *bench, bench_case_t of) { measure(bench, of, ask_sweep); }
static void moves(bench_t *bench, bench_case_t of) { measure(bench, of, ask_move); }

void add_query_benchmarks(void) {
    for (const peer_t *const *peer = peers; *peer; peer++) {
        const bench_case_t of = {"level", *peer, 1, 1};
        if ((*peer)->query) bench_add("box", (*peer)->name, boxes, of, ROUNDS);
        if ((*peer)->cast) bench_add("ray", (*peer)->name, rays, of, ROUNDS);
        if ((*peer)->cast) bench_add("long_ray", (*peer)->name, long_rays, of, ROUNDS);
        if (*peer != &peer_aabb) continue;
        bench_add("nearest", (*peer)->name, nearest, of, ROUNDS);
        bench_add("rays", (*peer)->name, ray_batch, of, ROUNDS);
        bench_add("sweep", (*peer)->name, sweeps, of, ROUNDS);
        bench_add("move", (*peer)->name, moves, of, ROUNDS);
    }
}
