/* A small platformer's rules. They know nothing of SDL. Units are pixels and frames, and y runs
 * down. */
#ifndef PLATFORMER_GAME_H
#define PLATFORMER_GAME_H

#include <aabb/move.h>

enum { TILE = 32, COLUMNS = 30, ROWS = 13 };

/* Layers. */
enum { SOLID = 1, LEDGE = 2, COIN = 4, PLAYER = 8, CRATE = 16 };

/* Buttons. */
enum { LEFT = 1, RIGHT = 2, JUMP = 4, DROP = 8 };

typedef struct game {
    collide_world_t *world;
    collide_id_t player, ferry, crate, ground;
    float fall_speed;
    int frame, coins, coins_taken;
    int steps_climbed, frames_on_ferry, frames_on_ledges, frames_pushing;
} game_t;

bool game_open(game_t *game);
void game_frame(game_t *game, int buttons);

#endif
