#include "room.h"
#include "walker.h"

enum { SIDE = 8, BODIES = 9, CRATE = 16 };

typedef struct yard {
    room_t room;
    collide_id_t ids[BODIES]; /* The walker is the first. */
    aabb_vec_t sizes[BODIES];
} yard_t;

static void add_bodies(yard_t *yard) {
    room_t *room = &yard->room;
    for (int i = 0; i < BODIES + 3;) {
        aabb_vec_t corner = random_vec(&room->rng, 3);
        corner =
            (aabb_vec_t){corner.x + 3.5f, random_one_in(&room->rng, 2) ? corner.y + 3.5f : 0.1f,
                         corner.z / 2 + 2};
        const aabb_box_t box = room_box(room, corner, (aabb_vec_t){1, i < BODIES ? 1 : 0.3f, 1});
        if (collide_world_query_box(room->world, box, NULL, &(collide_id_t){0}, 1, NULL)) {
            i += i >= BODIES;
        } else if (i < BODIES) {
            yard->ids[i] = room_add(room, box, i ? CRATE : RIDER, COLLIDE_DYNAMIC);
            yard->sizes[i++] = aabb_size(box);
        } else {
            room_add(room, box, SOLID, 0);
            i++;
        }
    }
}

static void check_bodies(const yard_t *yard) {
    const room_t *room = &yard->room;
    for (int i = 0; i < BODIES; i++) {
        const aabb_box_t box = room_box_of(room, yard->ids[i]);
        const collide_filter_t others = {
            .mask = COLLIDE_ALL, .ignore = &yard->ids[i], .ignore_count = 1};
        require_size(room, box, yard->sizes[i]);
        REQUIRE(!collide_world_query_box(room->world, box, &others, &(collide_id_t){0}, 1, NULL));
    }
}

static void resize(yard_t *yard) {
    room_t *room = &yard->room;
    const aabb_box_t old = room_box_of(room, yard->ids[0]);
    const aabb_vec_t size = room_delta(room, 1, random_one_in(&room->rng, 2) ? 1 : 1.5f, 1);
    const aabb_box_t box = aabb_from_center(aabb_center(old), size);
    bool fits;
    REQUIRE(!collide_world_resize(room->world, yard->ids[0], box, &room->mover, &fits));
    if (fits) yard->sizes[0] = aabb_size(box);
}

void push_crates(uint64_t seed, uint32_t move_count, walk_tally_t *tally) {
    yard_t yard = {.room = room_open(seed)};
    room_t *room = &yard.room;
    room_enclose(room, SIDE);
    add_bodies(&yard);
    room->mover.pushes = CRATE;
    if (seed % 5 < 2) room->mover = (collide_mover_t){.solid = SOLID, .pushes = CRATE};
    if (seed % 5 > 2) room->mover.step_height = room->mover.nudge = 0.4f * room->tile;
    aabb_vec_t heading = {0, 0, 0};
    for (uint32_t i = 0; i < move_count; i++) {
        if (i % 8 == 0) heading = random_vec(&room->rng, i % 24 ? 0.4f : 3);
        if (i % 50 == 49) resize(&yard);
        collide_move_t move;
        REQUIRE(!collide_world_move(room->world, yard.ids[0],
                                    room_delta(room, heading.x, heading.y, heading.z), &room->mover,
                                    &move, NULL, 0));
        check_bodies(&yard);
        tally->pushed += (move.flags & COLLIDE_PUSHED) != 0;
    }
    tally->moves += move_count;
    collide_world_destroy(room->world);
}
