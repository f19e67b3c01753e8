/* A world of tiles for the walks. Places are given in tiles, as (across, up, deep), and the seed
 * decides how those map to the world's axes and numbers. */
#ifndef TESTS_ROOM_H
#define TESTS_ROOM_H

#include <aabb/move.h>

#include "random.h"
#include "require.h"

enum { SOLID = 1, ONE_WAY = 2, RIDER = 4, TRIGGER = 8 };
enum { ACROSS, UP, DEEP };

typedef struct room {
    collide_world_t *world;
    random_t rng;
    int axis_count, axes[3];
    float up_sign, tile, offset;
    bool is_flush, rebuilds;
    collide_mover_t mover;
} room_t;

room_t room_open(uint64_t seed);
aabb_vec_t room_delta(const room_t *room, float across, float up, float deep);
aabb_box_t room_box(const room_t *room, aabb_vec_t corner, aabb_vec_t size);
collide_id_t room_add(const room_t *room, aabb_box_t box, uint64_t layers, uint32_t flags);
/* A floor below up = 0 and a wall before across = 0, of single tiles, and a shell for the rest. */
void room_enclose(const room_t *room, int side);
aabb_box_t room_box_of(const room_t *room, collide_id_t id);

double component(aabb_vec_t vec, int axis);
/* The most that move.h calls rounding, for a box, on an axis. */
double tolerance(aabb_box_t box, int axis);
/* Whether they overlap by more than `skins` times a's tolerance. */
bool overlaps_by(const room_t *room, aabb_box_t a, aabb_box_t b, double skins);
void require_size(const room_t *room, aabb_box_t box, aabb_vec_t size);

#endif
