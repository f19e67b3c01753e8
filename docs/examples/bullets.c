/* 50,000 bullets, each far faster than a wall is thick. A bullet need not be a collider: it is a
 * sweep a frame, which cannot tunnel, and which ignores the ship that fired it. */
#include <aabb/query.h>
#include <stdio.h>
#include <time.h>

enum { WALL = 1, SHIP = 2 };
enum { BULLET_COUNT = 50000, SHIP_COUNT = 100, FRAME_COUNT = 20, ARENA = 200 };

typedef struct bullet {
    aabb_box_t box;
    aabb_vec_t velocity;
    collide_id_t owner;
} bullet_t;

typedef struct score {
    int walls, ships, owners, escaped;
} score_t;

static bullet_t bullets[BULLET_COUNT];
static collide_id_t ships[SHIP_COUNT];

static float between(float low, float high) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return low + (high - low) * (float)(state >> 8) / (1 << 24);
}

static collide_id_t add(collide_world_t *world, aabb_rect_t rect, uint64_t layers) {
    collide_id_t id = COLLIDE_NONE;
    collide_world_add(world, &(collide_collider_t){.box = aabb_from_rect(rect), .layers = layers},
                      &id);
    return id;
}

/* From the middle of the ship, so the first sweep starts inside it. */
static bullet_t fire(const collide_world_t *world, collide_id_t ship) {
    const aabb_vec_t muzzle = aabb_center(collide_world_view(world).boxes[collide_id_index(ship)]);
    return (bullet_t){aabb_from_center(muzzle, (aabb_vec_t){0.1f, 0.1f, 0}),
                      {between(-30, 30), between(-30, 30), 0},
                      ship};
}

static void fly(const collide_world_t *world, bullet_t *bullet, score_t *score) {
    const collide_filter_t filter = {
        .mask = WALL | SHIP, .ignore = &bullet->owner, .ignore_count = 1};
    collide_cast_t first;
    if (collide_world_sweep(world, bullet->box, bullet->velocity, &filter, &first)) {
        ++*(first.id == bullet->owner ? &score->owners
            : first.layers == SHIP    ? &score->ships
                                      : &score->walls);
        *bullet = fire(world, bullet->owner);
    } else {
        bullet->box = aabb_translate(bullet->box, bullet->velocity);
        score->escaped += !aabb_contains_point(aabb_from_rect((aabb_rect_t){0, 0, ARENA, ARENA}),
                                               aabb_center(bullet->box));
    }
}

int main(void) {
    collide_world_t *world = collide_world_create(&(collide_options_t){.dimensions = 2});
    if (!world) return 1;
    const float thin = 0.01f;
    add(world, (aabb_rect_t){0, 0, ARENA, -thin}, WALL);
    add(world, (aabb_rect_t){0, 0, -thin, ARENA}, WALL);
    add(world, (aabb_rect_t){0, ARENA, ARENA, thin}, WALL);
    add(world, (aabb_rect_t){ARENA, 0, thin, ARENA}, WALL);
    for (int i = 0; i < SHIP_COUNT; i++)
        ships[i] =
            add(world, (aabb_rect_t){between(5, ARENA - 5), between(5, ARENA - 5), 2, 2}, SHIP);
    for (int i = 0; i < BULLET_COUNT; i++) bullets[i] = fire(world, ships[i % SHIP_COUNT]);

    score_t score = {0};
    const clock_t start = clock();
    for (int frame = 0; frame < FRAME_COUNT; frame++)
        for (int i = 0; i < BULLET_COUNT; i++) fly(world, &bullets[i], &score);
    printf("%.1f ms a frame: %d hit walls, %d other ships, %d their own, and %d escaped\n",
           1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / FRAME_COUNT, score.walls,
           score.ships, score.owners, score.escaped);
    collide_world_destroy(world);
    return !(score.walls && score.ships && !score.owners && !score.escaped);
}
