/* Ordinary ways of use that could be far dearer than a neighbouring one. Each case times both. */
#include <aabb/query.h>
#include <stdlib.h>

#include "topics.h"

enum { CROWD = 6000, SIDE = 160, QUERIES = 200, TIMED_FRAMES = 500, GAME_FRAMES = 20000 };

typedef struct game {
    collide_world_t *world;
    collide_id_t ids[CROWD];
    aabb_vec_t at[CROWD], speed[CROWD];
    uint64_t random;
} game_t;

static aabb_box_t square_at(aabb_vec_t at, float side) {
    return aabb_from_rect((aabb_rect_t){at.x, at.y, side, side});
}

static aabb_vec_t any_spot(game_t *game, float low, float high) {
    const float x = between(&game->random, low, high);
    return (aabb_vec_t){x, between(&game->random, low, high), 0};
}

static void add(game_t *game, collide_collider_t collider, collide_id_t *id) {
    require_ok(collide_world_add(game->world, &collider, id));
}

static game_t *open_game(float speed) {
    game_t *game = calloc(1, sizeof *game);
    if (!game) exit(EXIT_FAILURE);
    game->world = collide_world_create(&(collide_options_t){.dimensions = 2});
    for (int i = 0; i < CROWD; i++) {
        game->at[i] = any_spot(game, 0, SIDE);
        game->speed[i] = any_spot(game, -speed, speed);
        const collide_collider_t collider = {
            .box = square_at(game->at[i], 1), .layers = 1, .mask = 1, .flags = COLLIDE_DYNAMIC};
        add(game, collider, &game->ids[i]);
    }
    require_ok(collide_world_step(game->world));
    return game;
}

static double close_game(game_t *game, double start) {
    const double spent = bench_now() - start;
    collide_world_destroy(game->world);
    free(game);
    return spent;
}

static void move_one(game_t *game, int i) {
    aabb_vec_t *at = &game->at[i], *speed = &game->speed[i];
    *at = (aabb_vec_t){at->x + speed->x, at->y + speed->y, 0};
    if (at->x < 0 || at->x > (float)SIDE) speed->x *= -1;
    if (at->y < 0 || at->y > (float)SIDE) speed->y *= -1;
    require_ok(collide_world_set_box(game->world, game->ids[i], square_at(*at, 1)));
}

static void ask(game_t *game, const collide_filter_t *filter, float side) {
    size_t total;
    for (int i = 0; i < QUERIES; i++)
        collide_world_query_box(game->world, square_at(any_spot(game, 0, SIDE), side), filter, NULL,
                                0, &total);
}

static void play(game_t *game, int frame_count, int mover_count, bool asks) {
    while (frame_count--) {
        for (int i = 0; i < mover_count; i++)
            move_one(game, mover_count == CROWD ? i : (int)between(&game->random, 0, CROWD - 1));
        if (asks) ask(game, NULL, 1);
        require_ok(collide_world_step(game->world));
    }
}

/* A twelfth of the crowd moves each frame. */
static double long_game(float speed, bool is_late) {
    game_t *game = open_game(speed);
    play(game, is_late ? GAME_FRAMES - TIMED_FRAMES : 5, CROWD / 12, false);
    const double start = bench_now();
    play(game, TIMED_FRAMES, CROWD / 12, true);
    return close_game(game, start);
}

static double slow_game(bool is_late) { return long_game(0.2f, is_late); }
static double fast_game(bool is_late) { return long_game(6, is_late); }

static double rare_layer(bool is_high) {
    game_t *game = open_game(0);
    const collide_filter_t filter = {.mask = is_high ? 1ULL << 52 : 2};
    for (int i = 0; i < 4; i++)
        add(game,
            (collide_collider_t){.box = square_at(any_spot(game, 0, SIDE), 1),
                                 .layers = filter.mask,
                                 .mask = filter.mask | 1,
                                 .flags = COLLIDE_DYNAMIC},
            NULL);
    const double start = bench_now();
    for (int i = 0; i < TIMED_FRAMES; i++) ask(game, &filter, SIDE);
    return close_game(game, start);
}

static double fast_mover(bool is_fast) {
    game_t *game = open_game(0.1f);
    if (is_fast) game->speed[0] = (aabb_vec_t){50, 50, 0};
    const double start = bench_now();
    play(game, TIMED_FRAMES, CROWD, true);
    return close_game(game, start);
}

/* Each query finds most of the crowd. */
static double ignore_list(bool is_long) {
    game_t *game = open_game(0);
    const collide_filter_t filter = {
        .mask = 1, .ignore = game->ids, .ignore_count = is_long ? 1000 : 10};
    const double start = bench_now();
    ask(game, &filter, 2 * SIDE);
    return close_game(game, start);
}

static double wide_trigger(bool covers_all) {
    game_t *game = open_game(0.2f);
    const aabb_box_t box = square_at((aabb_vec_t){-9, -9, 0}, covers_all ? 2 * SIDE : 1);
    add(game, (collide_collider_t){.box = box, .mask = 1}, NULL);
    play(game, 2, 1, false);
    const double start = bench_now();
    play(game, GAME_FRAMES, 1, false);
    return close_game(game, start);
}

static const struct {
    const char *name;
    double (*run)(bool is_awkward);
} cases[] = {{"slow_game", slow_game},     {"fast_game", fast_game},
             {"rare_layer", rare_layer},   {"fast_mover", fast_mover},
             {"ignore_list", ignore_list}, {"wide_trigger", wide_trigger}};

static void compare(bench_t *bench, bench_case_t of) {
    size_t i = 0;
    while (cases[i].name != of.scene) i++;
    while (bench_next(bench)) bench_lap(bench, cases[i].run(of.scale > 1));
}

void add_game_benchmarks(void) {
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        bench_add("cliff", "plain", compare, (bench_case_t){cases[i].name, NULL, 1, 1}, 1);
        bench_add("cliff", "awkward", compare, (bench_case_t){cases[i].name, NULL, 2, 1}, 1);
    }
}
