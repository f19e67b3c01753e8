/* What tests of small levels share. They are 2D with y up, unless they say otherwise. */
#ifndef TESTS_LEVEL_H
#define TESTS_LEVEL_H

#include "room.h"
#include "test.h"

enum { PLAYER = RIDER, CRATE = 16 };

#define XY(x, y) ((aabb_vec_t){(float)(x), (float)(y), 0})
#define RECT(x, y, width, height)                                                                  \
    aabb_from_rect((aabb_rect_t){(float)(x), (float)(y), (float)(width), (float)(height)})

/* To within a few skins of a unit box. */
#define assert_near(want, got) assert_float_equal((float)(got), (float)(want), 4e-3f)

static const collide_mover_t walking = {
    .solid = SOLID, .one_way = ONE_WAY, .up = {0, 1, 0}, .step_height = 0.5f, .snap = 0.5f};

/* Players and crates are dynamic, and see solids and triggers. */
static inline collide_id_t add_on(uint64_t layers, aabb_box_t box) {
    return layers & (PLAYER | CRATE) ? add_dynamic(box, layers, SOLID | TRIGGER)
                                     : add_static(box, layers);
}

/* Returns the last move. */
static inline collide_move_t walk(collide_id_t id, const collide_mover_t *mover, aabb_vec_t delta,
                                  int frame_count) {
    collide_move_t move = {0};
    while (frame_count--) assert_ok(collide_world_move(world, id, delta, mover, &move, NULL, 0));
    return move;
}

static inline size_t solids_in(aabb_box_t box) {
    size_t total;
    collide_world_query_box(world, box, &(collide_filter_t){.mask = SOLID}, NULL, 0, &total);
    return total;
}

#endif
