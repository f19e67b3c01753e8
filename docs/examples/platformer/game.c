#include "game.h"

static const float run_speed = 3, jump_speed = 10.5f, gravity = 0.5f, ferry_speed = 1.5f;
enum { CROUCHING = 18, FERRY_CROSSING = 128 /* Frames. */ };

static const collide_mover_t walker = {.solid = SOLID,
                                       .one_way = LEDGE,
                                       .up = {0, -1, 0},
                                       .step_height = 8,
                                       .snap = 8,
                                       .pushes = CRATE,
                                       .nudge = 4};

bool game_open(game_t *game, const char *map, size_t size) {
    *game = (game_t){.world = collide_world_create(&(collide_options_t){.dimensions = 2})};
    if (!level_load(&game->level, game->world, map, size)) return false;
    game->player = game->level.players.ids[0];
    collide_collider_t player = {0};
    collide_world_get(game->world, game->player, &player);
    game->start = player.box;
    return true;
}

/* Crouches at once, and stands up as soon as there is room. The feet stay where they are. */
static void set_stance(game_t *game, bool crouches) {
    collide_collider_t player;
    if (collide_world_get(game->world, game->player, &player) != COLLIDE_OK) return;
    player.box.min.y = player.box.max.y - (float)(crouches ? CROUCHING : PLAYER_HEIGHT);
    collide_world_resize(game->world, game->player, player.box, &walker, NULL);
}

static void move_player(game_t *game, int buttons) {
    collide_mover_t mover = walker;
    if (buttons & DROP) mover.flags = COLLIDE_DROP;
    if (buttons & JUMP && game->ground != COLLIDE_NONE) game->fall_speed = -jump_speed;
    game->fall_speed += gravity;
    const float run = (buttons & RIGHT ? run_speed : 0) - (buttons & LEFT ? run_speed : 0);

    collide_move_t move;
    collide_cast_t hits[8];
    if (collide_world_move(game->world, game->player, (aabb_vec_t){run, game->fall_speed, 0},
                           &mover, &move, hits, 8) != COLLIDE_OK)
        return;
    if (move.normal.y != 0 || move.ground != COLLIDE_NONE) game->fall_speed = 0;
    game->ground = move.ground;
    game->frames_pushing += (move.flags & COLLIDE_PUSHED) != 0;
    game->frames_uphill += move.ground_normal.x * run < 0;
    game->frames_downhill += move.ground_normal.x * run > 0;
    for (uint32_t i = 0; i < move.hit_count; i++) {
        game->frames_on_ledges += hits[i].id == move.ground && hits[i].layers == LEDGE;
        collide_cell_t coin;
        if (hits[i].layers != COIN || !collide_world_find_cell(game->world, hits[i].id, &coin))
            continue;
        collide_world_set_cell(game->world, coin.grid, coin.at, 0);
        game->coins_taken++;
    }
    if (move.box.min.y > game->level.height + 8 * TILE) { /* Down a pit, so back to the start. */
        collide_world_teleport(game->world, game->player, game->start);
        game->fall_speed = 0;
    }
}

void game_frame(game_t *game, int buttons) {
    /* Platforms first, which carry their riders, and then the characters. */
    const float drift = game->frame++ / FERRY_CROSSING % 2 ? -ferry_speed : ferry_speed;
    size_t riders = 0;
    const actors_t *ferries = &game->level.ferries, *crates = &game->level.crates;
    collide_world_move_platforms(game->world, ferries->ids, (size_t)ferries->count,
                                 (aabb_vec_t){drift, 0, 0}, PLAYER | CRATE, &walker, NULL, 0,
                                 &riders);
    game->frames_on_ferry += riders > 0;
    set_stance(game, buttons & DROP);
    move_player(game, buttons);
    collide_move_t fall;
    for (int i = 0; i < crates->count; i++)
        collide_world_move(game->world, crates->ids[i], (aabb_vec_t){0, 6, 0}, &walker, &fall, NULL,
                           0);
}
