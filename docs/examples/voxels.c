/* A long walk through a voxel world. Chunks come and go round the walker, who digs through what is
 * too high to climb, and the origin follows, so that floats stay fine a million blocks out. */
#include <aabb/grid.h>
#include <aabb/move.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SOLID = 1 };  /* Layers. */
enum { AIR, STONE }; /* Kinds. */
enum {
    SIDE = 16,
    HEIGHT = 24,
    RADIUS = 2,
    RING = 2 * RADIUS + 1
}; /* Chunks, in blocks and about the walker. */
enum { START = 1000000, FRAMES = 20000, SHIFT_DISTANCE = 256 };

static const float pace = 0.125f;

typedef struct chunk {
    collide_grid_id_t grid; /* 0 until it is loaded. */
    int32_t x, z;
} chunk_t;

typedef struct game {
    collide_world_t *world;
    double origin[3]; /* Where block 0, 0, 0 is, in the world's floats. */
    chunk_t chunks[RING][RING];
    collide_id_t walker;
    aabb_box_t box;
    int loaded, dug, shifts;
} game_t;

static void require(bool ok) {
    if (!ok) exit(EXIT_FAILURE);
}

/* Rolling hills, and a wall every 100 blocks. */
static int32_t ground_height(int32_t x, int32_t z) {
    return x % 100 == 50 ? 20 : 4 + abs(x % 32 - 16) / 4 + abs(z % 16 - 8) / 4;
}

/* Every chunk has the same origin and is placed by `first`, so their faces meet exactly. */
static void load_chunk(game_t *game, chunk_t *chunk, int32_t x, int32_t z) {
    uint8_t kinds[SIDE][HEIGHT][SIDE];
    for (int32_t k = 0; k < SIDE; k++)
        for (int32_t j = 0; j < HEIGHT; j++)
            for (int32_t i = 0; i < SIDE; i++)
                kinds[k][j][i] = j < ground_height(x * SIDE + i, z * SIDE + k) ? STONE : AIR;
    const collide_grid_t grid = {.first = {x * SIDE, 0, z * SIDE},
                                 .count = {SIDE, HEIGHT, SIDE},
                                 .cell_size = {1, 1, 1},
                                 .origin = {game->origin[0], game->origin[1], game->origin[2]},
                                 .kinds = (const uint8_t *)kinds};
    if (chunk->grid) require(collide_world_remove_grid(game->world, chunk->grid) == COLLIDE_OK);
    *chunk = (chunk_t){.x = x, .z = z};
    require(collide_world_add_grid(game->world, &grid, &chunk->grid) == COLLIDE_OK);
    game->loaded++;
}

/* A chunk that comes into range takes the place of the one that has left it on the other side. */
static void stream(game_t *game) {
    const int32_t middle_x = (int32_t)((game->box.min.x - game->origin[0]) / (double)SIDE);
    const int32_t middle_z = (int32_t)((game->box.min.z - game->origin[2]) / (double)SIDE);
    for (int32_t z = middle_z - RADIUS; z <= middle_z + RADIUS; z++)
        for (int32_t x = middle_x - RADIUS; x <= middle_x + RADIUS; x++) {
            chunk_t *chunk = &game->chunks[z % RING][x % RING];
            if (!chunk->grid || chunk->x != x || chunk->z != z) load_chunk(game, chunk, x, z);
        }
}

/* Picks the block within arm's reach at this height above the feet, and removes it. */
static void dig(game_t *game, float height) {
    aabb_vec_t from = aabb_center(game->box);
    from.y = game->box.min.y + height;
    collide_cast_t pick;
    collide_cell_t block;
    if (!collide_world_raycast(game->world, from, (aabb_vec_t){1, 0, 0},
                               &(collide_filter_t){.mask = SOLID}, &pick) ||
        !collide_world_find_cell(game->world, pick.id, &block))
        return;
    /* To build instead, set the cell at block.at plus pick.hit.normal. */
    require(collide_world_set_cell(game->world, block.grid, block.at, AIR) == COLLIDE_OK);
    game->dug++;
}

/* A whole number of blocks, so that nothing is rounded. */
static void follow_with_origin(game_t *game) {
    if (game->box.min.x < (float)SHIFT_DISTANCE) return;
    const aabb_vec_t delta = {-SHIFT_DISTANCE, 0, 0};
    require(collide_world_shift(game->world, delta) == COLLIDE_OK);
    game->box = aabb_translate(game->box, delta);
    game->origin[0] += delta.x; /* For the chunks to come. */
    game->shifts++;
}

static bool walk(game_t *game) {
    const collide_mover_t legs = {.solid = SOLID, .up = {0, 1, 0}, .step_height = 1, .snap = 1};
    collide_move_t move;
    require(collide_world_move(game->world, game->walker, (aabb_vec_t){pace, -0.5f, 0}, &legs,
                               &move, NULL, 0) == COLLIDE_OK);
    game->box = move.box;
    for (int level = 0; move.normal.x != 0 && level < 2; level++) dig(game, 0.5f + (float)level);
    return move.ground != COLLIDE_NONE;
}

int main(void) {
    game_t game = {.world = collide_world_create(NULL), .origin = {-START, 0, -START}};
    require(collide_world_set_tile(game.world, STONE, &(collide_tile_t){.layers = SOLID}) ==
            COLLIDE_OK);
    const float feet = (float)ground_height(START, START);
    game.box = (aabb_box_t){{0.25f, feet, 0.25f}, {0.75f, feet + 1.75f, 0.75f}};
    const collide_collider_t walker = {.box = game.box, .flags = COLLIDE_DYNAMIC};
    require(collide_world_add(game.world, &walker, &game.walker) == COLLIDE_OK);

    int frames_in_air = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        stream(&game);
        frames_in_air += !walk(&game);
        follow_with_origin(&game);
    }
    const double distance = game.box.min.x - game.origin[0] - (double)START;
    printf("walked %.2f blocks: %d chunks loaded, %d blocks dug, %d shifts, %d frames in the air\n",
           distance, game.loaded, game.dug, game.shifts, frames_in_air);
    collide_world_destroy(game.world);
    /* Each of the 25 walls takes two blocks, and holds the walker up for a frame. */
    return !(fabs(distance - (float)FRAMES * pace) < 4 && game.dug == 50 && game.shifts == 9 &&
             !frames_in_air);
}
