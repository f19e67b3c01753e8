/* A small platformer's rules. They know nothing of SDL. Units are pixels and frames, and y runs
 * down. */
#ifndef PLATFORMER_GAME_H
#define PLATFORMER_GAME_H

#include <aabb/move.h>

#include "level.h"

/* Buttons. */
enum { LEFT = 1, RIGHT = 2, JUMP = 4, DROP = 8 };

typedef struct game {
    collide_world_t *world;
    level_t level;
    collide_id_t player, ground;
    aabb_box_t start;
    float fall_speed;
    int frame, coins_taken;
    int frames_uphill, frames_downhill, frames_on_ferry, frames_on_ledges, frames_pushing;
} game_t;

/* On failure, the level's `error` says why. The world is to be destroyed either way. */
bool game_open(game_t *game, const char *map, size_t size);
void game_frame(game_t *game, int buttons);

#endif
