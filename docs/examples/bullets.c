/* 50,000 bullets, each far faster than a wall is thick, among ships that move too. A bullet is
 * swept, so a step reports what its path meets, and it shares a group with the ship that fired it.
 */
#include <aabb/collide.h>
#include <stdio.h>
#include <time.h>

enum { WALL = 1, SHIP = 2 };
enum { BULLET_COUNT = 50000, SHIP_COUNT = 100, FRAME_COUNT = 20, ARENA = 200 };

typedef struct body {
    collide_id_t id;
    aabb_box_t box;
    aabb_vec_t velocity;
} body_t;

typedef struct score {
    int walls, ships, owners, escaped;
} score_t;

/* A collider's `user` is its place in its array. Bullet i is ship i % SHIP_COUNT's. */
static body_t bullets[BULLET_COUNT], ships[SHIP_COUNT];

static const aabb_box_t arena = {{0, 0, -AABB_LIMIT}, {ARENA, ARENA, AABB_LIMIT}};

static float between(float low, float high) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return low + (high - low) * (float)(state >> 8) / (1 << 24);
}

static aabb_vec_t any_velocity(float most) {
    const float x = between(-most, most);
    return (aabb_vec_t){x, between(-most, most), 0};
}

/* A teleport leaves no path, so the bullet meets nothing on its way back to the muzzle. */
static void fire(collide_world_t *world, size_t number) {
    body_t *bullet = &bullets[number];
    bullet->box =
        aabb_from_center(aabb_center(ships[number % SHIP_COUNT].box), (aabb_vec_t){0.1f, 0.1f, 0});
    bullet->velocity = any_velocity(30);
    collide_world_teleport(world, bullet->id, bullet->box);
}

static void fill_arena(collide_world_t *world) {
    const float thin = 0.01f;
    const aabb_rect_t walls[] = {{0, 0, ARENA, -thin},
                                 {0, 0, -thin, ARENA},
                                 {0, ARENA, ARENA, thin},
                                 {ARENA, 0, thin, ARENA}};
    for (int i = 0; i < 4; i++)
        collide_world_add(
            world, &(collide_collider_t){.box = aabb_from_rect(walls[i]), .layers = WALL}, NULL);
    for (uint32_t i = 0; i < SHIP_COUNT; i++) {
        const float x = between(5, ARENA - 5);
        ships[i].box = aabb_from_rect((aabb_rect_t){x, between(5, ARENA - 5), 2, 2});
        ships[i].velocity = any_velocity(4);
        const collide_collider_t ship = {.box = ships[i].box,
                                         .layers = SHIP,
                                         .user = i,
                                         .flags = COLLIDE_DYNAMIC,
                                         .group = 1 + i};
        collide_world_add(world, &ship, &ships[i].id);
    }
    for (uint32_t i = 0; i < BULLET_COUNT; i++) {
        const collide_collider_t bullet = {.mask = WALL | SHIP,
                                           .user = i,
                                           .flags = COLLIDE_DYNAMIC | COLLIDE_SWEPT,
                                           .group = 1 + i % SHIP_COUNT};
        collide_world_add(world, &bullet, &bullets[i].id);
        fire(world, i);
    }
}

static void advance(collide_world_t *world, body_t *body) {
    body->box = aabb_translate(body->box, body->velocity);
    collide_world_set_box(world, body->id, body->box);
}

static bool play_frame(collide_world_t *world, score_t *score) {
    for (body_t *ship = ships; ship < ships + SHIP_COUNT; ship++) {
        if (!aabb_contains(arena, aabb_translate(ship->box, ship->velocity)))
            ship->velocity = (aabb_vec_t){-ship->velocity.x, -ship->velocity.y, 0};
        advance(world, ship);
    }
    for (int i = 0; i < BULLET_COUNT; i++) advance(world, &bullets[i]);
    if (collide_world_step(world) != COLLIDE_OK) return false;

    /* A collider's impacts lie together, the earliest first. That one stops a bullet. */
    const collide_impacts_t impacts = collide_world_impacts(world);
    for (size_t i = 0; i < impacts.count; i++) {
        const collide_impact_t *impact = &impacts.items[i];
        if (i && impact[-1].self == impact->self) continue;
        ++*(impact->other_layers == WALL                           ? &score->walls
            : impact->other_user == impact->self_user % SHIP_COUNT ? &score->owners
                                                                   : &score->ships);
        fire(world, (size_t)impact->self_user);
    }
    for (int i = 0; i < BULLET_COUNT; i++)
        score->escaped += !aabb_contains_point(arena, aabb_center(bullets[i].box));
    return true;
}

int main(void) {
    collide_world_t *world = collide_world_create(&(collide_options_t){.dimensions = 2});
    if (!world) return 1;
    fill_arena(world);
    score_t score = {0};
    bool ok = true;
    const clock_t start = clock();
    for (int frame = 0; ok && frame < FRAME_COUNT; frame++) ok = play_frame(world, &score);
    printf("%.1f ms a frame: %d hit walls, %d other ships, %d their own, and %d escaped\n",
           1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / (double)FRAME_COUNT, score.walls,
           score.ships, score.owners, score.escaped);
    collide_world_destroy(world);
    return !(ok && score.walls && score.ships && !score.owners && !score.escaped);
}
