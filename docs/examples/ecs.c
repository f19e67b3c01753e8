/* A 3D frame in Goodluck's manner: components are arrays indexed by entity, and systems run in
 * turn. A spinning crate falls, lands, and is pushed along the floor through a trigger. */
#include <aabb/collide.h>
#include <math.h>
#include <stdio.h>

enum { TERRAIN = 1, BODY = 2 };            /* Layers. */
enum { FLOOR, CRATE, GATE, ENTITY_COUNT }; /* Entities. A collider's `user` is its entity. */

typedef struct game {
    collide_world_t *world;
    aabb_vec_t position[ENTITY_COUNT], velocity[ENTITY_COUNT], size[ENTITY_COUNT];
    float yaw[ENTITY_COUNT];
    collide_id_t collider[ENTITY_COUNT];
    int frame, entered, left;
} game_t;

static aabb_box_t world_box(const game_t *game, int entity) {
    const float c = cosf(game->yaw[entity]), s = sinf(game->yaw[entity]);
    const aabb_vec_t at = game->position[entity];
    const float matrix[16] = {c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, at.x, at.y, at.z, 1};
    return aabb_from_transform(matrix, game->size[entity]);
}

static void spawn(game_t *game, int entity, aabb_vec_t at, aabb_vec_t size,
                  collide_collider_t collider) {
    game->position[entity] = at;
    game->size[entity] = size;
    collider.box = world_box(game, entity);
    collider.user = (uint64_t)entity;
    collide_world_add(game->world, &collider, &game->collider[entity]);
}

static void sys_integrate(game_t *game, float seconds) {
    aabb_vec_t *position = &game->position[CRATE], *velocity = &game->velocity[CRATE];
    velocity->y -= 9.8f * seconds;
    position->x += velocity->x * seconds;
    position->y += velocity->y * seconds;
    game->yaw[CRATE] += seconds;
}

static void sys_collide(game_t *game) {
    aabb_box_t boxes[ENTITY_COUNT];
    for (int entity = 0; entity < ENTITY_COUNT; entity++) boxes[entity] = world_box(game, entity);
    /* Boxes that have not changed cost the step nothing. */
    collide_world_set_boxes(game->world, game->collider, boxes, ENTITY_COUNT);
    collide_world_step(game->world);
}

static void sys_trigger(game_t *game) {
    const collide_events_t events = collide_world_events(game->world);
    for (size_t i = 0; i < events.count; i++) {
        const collide_event_t *event = &events.items[i];
        if (event->self_user != GATE) continue;
        const bool began = event->kind == COLLIDE_BEGAN;
        printf("frame %d: entity %d %s the gate\n", game->frame, (int)event->other_user,
               began ? "enters" : "leaves");
        ++*(began ? &game->entered : &game->left);
    }
}

static void sys_resolve(game_t *game) {
    const collide_contacts_t contacts = collide_world_contacts(game->world, game->collider[CRATE]);
    for (size_t i = 0; i < contacts.count; i++) {
        const aabb_vec_t hit = contacts.items[i].hit;
        aabb_vec_t *position = &game->position[CRATE];
        *position = (aabb_vec_t){position->x + hit.x, position->y + hit.y, position->z + hit.z};
        if (hit.y > 0) game->velocity[CRATE].y = 0;
    }
}

int main(void) {
    game_t game = {.world = collide_world_create(NULL), .velocity[CRATE] = {3, 0, 0}};
    if (!game.world) return 1;
    spawn(&game, FLOOR, (aabb_vec_t){0, -1, 0}, (aabb_vec_t){40, 2, 40},
          (collide_collider_t){.layers = TERRAIN});
    spawn(&game, CRATE, (aabb_vec_t){0, 3, 0}, (aabb_vec_t){1, 1, 1},
          (collide_collider_t){.layers = BODY, .mask = TERRAIN, .flags = COLLIDE_DYNAMIC});
    /* A trigger is on no layer: it sees, and nothing sees it. */
    spawn(&game, GATE, (aabb_vec_t){6, 2, 0}, (aabb_vec_t){1, 4, 4},
          (collide_collider_t){.mask = BODY});

    for (; game.frame < 180; game.frame++) {
        sys_integrate(&game, 1.0f / 60);
        sys_collide(&game);
        sys_trigger(&game);
        sys_resolve(&game);
    }
    printf("the crate rests at y = %.3f\n", game.position[CRATE].y);
    collide_world_destroy(game.world);
    return !(game.entered == 1 && game.left == 1 && fabsf(game.position[CRATE].y - 0.5f) < 1e-4f);
}
