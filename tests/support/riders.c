#include <math.h>

#include "room.h"
#include "walker.h"

enum { CRATES = 6 };

typedef struct ride {
    room_t room;
    collide_id_t platform, crates[CRATES];
    aabb_vec_t sizes[CRATES];
} ride_t;

/* Two stacks of three, dropped in an order that has nothing to do with their indices. */
static void stack_crates(ride_t *ride) {
    room_t *room = &ride->room;
    const uint32_t first = random_below(&room->rng, CRATES);
    for (uint32_t i = 0; i < CRATES; i++)
        ride->crates[(first + i * 5) % CRATES] =
            room_add(room, room_box(room, (aabb_vec_t){-90, 0, 0}, (aabb_vec_t){1, 1, 1}),
                     SOLID | RIDER, COLLIDE_DYNAMIC);
    for (uint32_t i = 0; i < CRATES; i++) {
        const aabb_vec_t corner = {(i % 2 ? 1.5f : 3) + random_between(&room->rng, 0, 0.3f), 9, 1};
        const aabb_box_t box = room_box(room, corner, (aabb_vec_t){1, 1.1f, 1});
        collide_move_t move;
        ride->sizes[i] = aabb_size(box);
        REQUIRE(!collide_world_set_box(room->world, ride->crates[i], box));
        REQUIRE(!collide_world_move(room->world, ride->crates[i], room_delta(room, 0, -20, 0),
                                    &room->mover, &move, NULL, 0));
        REQUIRE(move.ground != COLLIDE_NONE);
    }
}

static void check_crates(const ride_t *ride, bool any_crushed) {
    const room_t *room = &ride->room;
    const collide_view_t view = collide_world_view(room->world);
    for (uint32_t i = 0; i < CRATES; i++) {
        const aabb_box_t box = room_box_of(room, ride->crates[i]);
        require_size(room, box, ride->sizes[i]);
        for (size_t other = 0; other < view.slots; other++) {
            if (view.ids[other] == ride->platform) {
                REQUIRE(any_crushed || !overlaps_by(room, box, view.boxes[other], 1.5));
            } else {
                REQUIRE(view.ids[other] == ride->crates[i] ||
                        !aabb_overlaps(box, view.boxes[other]));
            }
        }
    }
}

/* With nothing in the way, every crate goes along, and stays on its support. */
static void check_carried(const ride_t *ride, const collide_rider_t *riders, size_t count,
                          aabb_box_t before) {
    const room_t *room = &ride->room;
    const aabb_box_t after = room_box_of(room, ride->platform);
    REQUIRE(count == CRATES);
    for (size_t i = 0; i < count; i++) {
        collide_move_t move;
        REQUIRE(!collide_world_try_move(room->world, riders[i].id, (aabb_vec_t){0, 0, 0},
                                        &room->mover, &move, NULL, 0));
        REQUIRE(move.ground != COLLIDE_NONE && riders[i].crushed == 0);
        for (int axis = 0; axis < room->axis_count; axis++)
            REQUIRE(fabs(component(after.min, axis) - component(before.min, axis) -
                         component(riders[i].moved, axis)) <= 1.5 * tolerance(move.box, axis));
    }
}

/* Until a crate is crushed. */
static uint32_t ride_once(uint64_t seed, uint32_t move_count, bool has_blocks,
                          walk_tally_t *tally) {
    ride_t ride = {.room = room_open(seed)};
    room_t *room = &ride.room;
    ride.platform =
        room_add(room, room_box(room, (aabb_vec_t){0, -1, 0}, (aabb_vec_t){6, 1, 3}), SOLID, 0);
    stack_crates(&ride);
    for (int i = 0; has_blocks && i < 30; i++) {
        const aabb_box_t box = room_box(room, random_vec(&room->rng, 12), (aabb_vec_t){2, 2, 9});
        if (!collide_world_query_box(room->world, box, NULL, &(collide_id_t){0}, 1, NULL))
            room_add(room, box, SOLID, 0);
    }
    uint32_t done = 0;
    aabb_vec_t heading = {0, 0, 0};
    for (bool any_crushed = false; done < move_count && !any_crushed; done++) {
        if (done % 5 == 0) heading = random_vec(&room->rng, done % 15 ? 0.4f : 2.5f);
        const aabb_box_t before = room_box_of(room, ride.platform);
        collide_rider_t riders[CRATES];
        size_t count;
        REQUIRE(!collide_world_move_platform(room->world, ride.platform,
                                             room_delta(room, heading.x, heading.y, heading.z),
                                             RIDER, &room->mover, riders, CRATES, &count));
        for (size_t i = 0; i < count; i++) {
            REQUIRE(!i || collide_id_index(riders[i - 1].id) < collide_id_index(riders[i].id));
            any_crushed |= riders[i].crushed > 0;
        }
        check_crates(&ride, any_crushed);
        if (!has_blocks) check_carried(&ride, riders, count, before);
        tally->carried += count;
        tally->crushed += any_crushed;
    }
    collide_world_destroy(room->world);
    return done;
}

void ride_platform(uint64_t seed, uint32_t move_count, walk_tally_t *tally) {
    enum { LONGEST_RIDE = 60 };
    for (uint32_t ride = 0, done = 0; done < move_count; ride++)
        done += ride_once(seed + (uint64_t)ride * 1000 * WALK_KINDS,
                          move_count - done < LONGEST_RIDE ? move_count - done : LONGEST_RIDE,
                          ride % 3, tally);
    tally->moves += move_count;
}
