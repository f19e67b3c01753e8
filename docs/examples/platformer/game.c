#include "game.h"

/* clang-format off */
/* # wall, - ledge, / stairs, = ferry, c crate, o coin, @ player. */
static const char map[ROWS][COLUMNS + 1] = {
    "#                            #",
    "#                            #",
    "#                        o   #",
    "#                       ---  #",
    "#                            #",
    "#                        o   #",
    "#                       ---  #",
    "#        o     o  o     c    #",
    "#       /###=        #########",
    "#      /####         #########",
    "# @ o /#####         #########",
    "############         #########",
    "############         #########"};
/* clang-format on */

static const float run_speed = 3, jump_speed = 10.5f, gravity = 0.5f, ferry_speed = 1.5f;
enum { STANDING = 28, CROUCHING = 18, STAIRS_PER_TILE = 4, FERRY_CROSSING = 128 /* Frames. */ };

static const collide_mover_t walker = {.solid = SOLID,
                                       .one_way = LEDGE,
                                       .up = {0, -1, 0},
                                       .step_height = (float)TILE / STAIRS_PER_TILE,
                                       .snap = (float)TILE / STAIRS_PER_TILE,
                                       .pushes = CRATE,
                                       .nudge = 4};

static collide_id_t add(const game_t *game, aabb_rect_t rect, uint64_t layers) {
    collide_collider_t collider = {.box = aabb_from_rect(rect), .layers = layers};
    if (layers == PLAYER) collider.mask = COIN; /* So a move reports those that it passes. */
    if (layers & (PLAYER | CRATE)) collider.flags = COLLIDE_DYNAMIC;
    collide_id_t id = COLLIDE_NONE;
    collide_world_add(game->world, &collider, &id);
    return id;
}

static void add_tile(game_t *game, char tile, float x, float y) {
    if (tile == '#') add(game, (aabb_rect_t){x, y, TILE, TILE}, SOLID);
    if (tile == '-') add(game, (aabb_rect_t){x, y, TILE, 6}, LEDGE);
    if (tile == '=') game->ferry = add(game, (aabb_rect_t){x, y, 3 * TILE, 12}, SOLID);
    if (tile == '@')
        game->player = add(game, (aabb_rect_t){x, y + TILE - STANDING, 20, STANDING}, PLAYER);
    if (tile == 'c') game->crate = add(game, (aabb_rect_t){x, y + 8, 24, 24}, CRATE);
    if (tile == 'o') add(game, (aabb_rect_t){x + 10, y + 10, 12, 12}, COIN);
    game->coins += tile == 'o';
    for (int i = 0; tile == '/' && i < STAIRS_PER_TILE; i++) {
        const float side = walker.step_height, along = side * (float)i;
        add(game, (aabb_rect_t){x + along, y + TILE, side, -along - side}, SOLID);
    }
}

bool game_open(game_t *game) {
    *game = (game_t){.world = collide_world_create(&(collide_options_t){.dimensions = 2})};
    for (int row = 0; game->world && row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            add_tile(game, map[row][column], (float)(column * TILE), (float)(row * TILE));
    return game->world != NULL;
}

/* Crouches at once, and stands up as soon as there is room. The feet stay where they are. */
static void set_stance(game_t *game, bool crouches) {
    collide_collider_t player;
    if (collide_world_get(game->world, game->player, &player) != COLLIDE_OK) return;
    player.box.min.y = player.box.max.y - (crouches ? CROUCHING : STANDING);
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
    game->steps_climbed += (move.flags & COLLIDE_STEPPED) != 0;
    for (uint32_t i = 0; i < move.hit_count; i++) {
        game->frames_on_ledges += hits[i].id == move.ground && hits[i].layers == LEDGE;
        if (hits[i].layers != COIN) continue;
        collide_world_remove(game->world, hits[i].id);
        game->coins_taken++;
    }
    if (move.box.min.y > 2 * ROWS * TILE) { /* Down the pit, so in again from the top. */
        collide_world_set_box(game->world, game->player,
                              aabb_from_rect((aabb_rect_t){2 * TILE, 0, 20, STANDING}));
        game->fall_speed = 0;
    }
}

void game_frame(game_t *game, int buttons) {
    /* Platforms first, which carry their riders, and then the characters. */
    const float drift = game->frame++ / FERRY_CROSSING % 2 ? -ferry_speed : ferry_speed;
    size_t riders = 0;
    collide_world_move_platform(game->world, game->ferry, (aabb_vec_t){drift, 0, 0}, PLAYER | CRATE,
                                &walker, NULL, 0, &riders);
    game->frames_on_ferry += riders > 0;
    set_stance(game, buttons & DROP);
    move_player(game, buttons);
    collide_move_t fall;
    collide_world_move(game->world, game->crate, (aabb_vec_t){0, 6, 0}, &walker, &fall, NULL, 0);
}
