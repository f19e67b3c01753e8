/* The parts of a move that can be called alone: the clip, and the shortcuts beside the long way. */
#include "move/move.h"
#include "test.h"

static void assert_clipped(aabbi_planes_t planes, aabb_vec_t delta, aabb_vec_t want) {
    double clipped[AABB_AXES];
    aabbi_clip(&planes, (aabbi_face_t){AABB_Y, AABB_LOW}, (double[]){delta.x, delta.y, delta.z},
               clipped);
    for (int axis = 0; axis < AABB_AXES; axis++)
        assert_float_equal((float)clipped[axis], aabbi_on(&want, axis), 1e-6f);
}

TEST(a_delta_goes_along_a_plane_or_a_crease_and_a_corner_holds_it) {
    assert_clipped((aabbi_planes_t){{{-1, 0, 0}}, 1}, VEC(-1, 2, 3), VEC(-1, 2, 3));
    assert_clipped((aabbi_planes_t){{{-1, 0, 0}}, 1}, VEC(1, 2, 3), VEC(0, 2, 3));
    assert_clipped((aabbi_planes_t){{{-0.6, 0, -0.8}}, 1}, VEC(5, 1, 0), VEC(3.2f, 1, -2.4f));
    assert_clipped((aabbi_planes_t){{{-1, 0, 0}, {0, 0, -1}}, 2}, VEC(1, 2, 3), VEC(0, 2, 0));
    assert_clipped((aabbi_planes_t){{{-1, 0, 0}, {0, 0, -1}, {0, -1, 0}}, 3}, VEC(1, 2, 3),
                   VEC(0, 0, 0));
}

TEST(a_steep_slope_neither_lifts_a_delta_nor_holds_its_fall) {
    assert_clipped((aabbi_planes_t){{{-0.8, 0.6, 0}}, 1}, VEC(5, 0, 0), VEC(0, 0, 0));
    assert_clipped((aabbi_planes_t){{{-0.8, 0.6, 0}}, 1}, VEC(5, -1, 0), VEC(-0.75f, -1, 0));
}

/* ---- Shortcuts ---- */

enum { SOLID = 1, ONE_WAY = 2, TRIGGER = 4, SIDE = 12, MAX_HITS = 3 };

/* Floor tiles and a few blocks, as cells or as colliders. `up` is along the last axis. */
static void build_floor(random_t *rng, uint32_t dimensions, float size, float up) {
    static uint8_t kinds[SIDE * SIDE * 2];
    const int32_t floor_count = dimensions == 2 ? SIDE : SIDE * SIDE, first = up > 0 ? -1 : 0;
    const collide_grid_t grid = {
        .first = {0, dimensions == 2 ? first : 0, first},
        .count = {SIDE, dimensions == 2 ? 2 : SIDE, dimensions == 2 ? 1 : 2},
        .cell_size = {size, size, size},
        .kinds = kinds};
    for (uint32_t kind = SOLID; kind <= TRIGGER; kind *= 2)
        assert_ok(collide_world_set_tile(world, (uint8_t)kind, &(collide_tile_t){.layers = kind}));
    for (int32_t i = 0; i < 2 * floor_count; i++) {
        const bool is_floor = (i < floor_count) == (up > 0);
        kinds[i] = random_one_in(rng, 12) == is_floor
                       ? 0
                       : (uint8_t)(1U << random_below(rng, is_floor ? 2 : 3));
        if (!kinds[i] || random_one_in(rng, 2)) continue;
        add_static(aabb_from_cell(i % SIDE, grid.first.y + i / SIDE % grid.count.y,
                                  first + i / floor_count, grid.cell_size),
                   kinds[i]);
        kinds[i] = 0;
    }
    assert_ok(collide_world_add_grid(world, &grid, NULL));
}

static collide_move_t move_both_ways(collide_id_t id, aabb_vec_t delta,
                                     const collide_mover_t *mover, size_t capacity) {
    struct {
        collide_move_t result;
        collide_cast_t hits[MAX_HITS];
        aabbi_motion_t motion;
    } ends[2];
    memset(ends, 0, sizeof ends);
    aabbi_move_scratch_t scratch = {.nearby.count = AABB_TOO_MANY};
    aabbi_ignore_list_t ignore;
    const aabbi_rules_t rules = aabbi_rules_of(world, mover, &ignore);
    for (int i = 0; i < 2; i++) {
        const aabbi_request_t request = {aabbi_slot_of(id), delta, &ends[i].result, ends[i].hits,
                                         .capacity = capacity};
        assert_true(i ? aabbi_plan_in_full(&rules, &request, &scratch, &ends[i].motion)
                      : aabbi_plan_move(&rules, &request, &ends[i].motion));
    }
    assert_memory_equal(&ends[0], &ends[1], sizeof *ends);
    assert_ok(collide_world_move(world, id, delta, mover, NULL, NULL, 0));
    return ends[0].result;
}

TEST(the_shortcuts_give_the_bits_of_the_long_way) {
    size_t free_count = 0, walk_count = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        random_t rng = {.state = seed};
        const uint32_t dimensions = 2 + seed % 2;
        const float size = seed % 3 ? 16 : 0.7f, up = seed % 5 ? 1 : -1;
        open_world(dimensions);
        build_floor(&rng, dimensions, size, up);
        collide_mover_t mover = {.solid = SOLID, .one_way = ONE_WAY};
        *aabbi_at(&mover.up, (int)dimensions - 1) = up;
        mover.step_height = mover.snap = seed % 7 < 3 ? size / 4 : 0;
        /* In whole pixels, floors are often under equal parts of the feet. */
        const bool is_whole = size == 16 && random_one_in(&rng, 2);
        const float width = is_whole ? 8 * (float)(1 + random_below(&rng, 4))
                                     : random_between(&rng, 0.3f, 2) * size;
        aabb_vec_t center = {SIDE * size / 2, SIDE * size / 2, 0};
        *aabbi_at(&center, (int)dimensions - 1) = up * 3 * size;
        const collide_id_t id =
            add_dynamic(aabb_from_center(center, VEC(width, width, width)), 0, TRIGGER);
        for (int frame = 0; frame < 200; frame++) {
            aabb_vec_t delta = random_vec(&rng, size / 4);
            if (is_whole) delta = VEC(floorf(delta.x) + 0.0f, floorf(delta.y) + 0.0f, 0);
            delta.z = 0;
            *aabbi_at(&delta, (int)dimensions - 1) = random_one_in(&rng, 4) ? 0 : -up * size / 8;
            const collide_move_t move =
                move_both_ways(id, delta, &mover, random_below(&rng, MAX_HITS + 1));
            free_count += !move.hit_total && !move.ground;
            walk_count += move.ground && !move.blocker;
        }
    }
    assert_true(free_count > 5000 && walk_count > 20000);
}

/* Walls of whole units, as cells or as colliders. In 3D some are 2D boxes. */
static void build_walls(random_t *rng, uint32_t dimensions, float size, int32_t first) {
    static uint8_t kinds[SIDE * SIDE * SIDE];
    const int32_t depth = dimensions == 2 ? 1 : SIDE;
    const collide_grid_t grid = {.first = {first, first, first},
                                 .count = {SIDE, SIDE, depth},
                                 .cell_size = {size, size, size},
                                 .kinds = kinds};
    for (uint32_t kind = SOLID; kind <= TRIGGER; kind *= 2)
        assert_ok(collide_world_set_tile(world, (uint8_t)kind, &(collide_tile_t){.layers = kind}));
    for (int32_t i = 0; i < SIDE * SIDE * depth; i++) {
        kinds[i] = !random_one_in(rng, 5) ? 0 : random_one_in(rng, 8) ? TRIGGER : SOLID;
        if (!kinds[i] || random_one_in(rng, 2)) continue;
        aabb_box_t box = aabb_from_cell(first + i % SIDE, first + i / SIDE % SIDE,
                                        first + i / (SIDE * SIDE), grid.cell_size);
        if (random_one_in(rng, 20)) box = FLAT(box.min.x, box.min.y, box.max.x, box.max.y);
        if (random_one_in(rng, 10)) box.max.x = box.min.x;
        add_static(box, kinds[i]);
        kinds[i] = 0;
    }
    assert_ok(collide_world_add_grid(world, &grid, NULL));
}

TEST(the_shortcut_along_a_wall_gives_the_bits_of_the_long_way) {
    size_t slide_count = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        random_t rng = {.state = seed};
        const uint32_t dimensions = 2 + seed % 2;
        const float size = seed % 3 ? 16 : 0.7f;
        const int32_t first = seed % 5 ? -SIDE / 2 : 5000;
        open_world(dimensions);
        build_walls(&rng, dimensions, size, first);
        const collide_mover_t mover = {.solid = SOLID, .nudge = seed % 7 ? 0 : size / 4};
        aabb_vec_t extent = {0, 0, 0}, heading = {0, 0, 0};
        for (int axis = 0; axis < 3; axis++)
            *aabbi_at(&extent, axis) = random_one_in(&rng, 12)  ? 0
                                       : random_one_in(&rng, 2) ? size / 2
                                                                : random_between(&rng, 0, size);
        const float middle = ((float)first + SIDE / 2.0f + 0.5f) * size;
        const collide_id_t id =
            add_dynamic(aabb_from_center(VEC(middle, middle, middle), extent), 0, TRIGGER);
        for (int frame = 0; frame < 200; frame++) {
            if (frame % 20 == 0) heading = random_vec(&rng, size / 5);
            if (frame % 60 == 20) *aabbi_at(&heading, (int)random_below(&rng, dimensions)) = 0;
            if (dimensions == 2) heading.z = 0;
            const collide_move_t move =
                move_both_ways(id, heading, &mover, random_below(&rng, MAX_HITS + 1));
            slide_count += move.blocker && !move.flags;
        }
    }
    assert_true(slide_count > 10000);
}

TEST(a_body_at_the_limit_of_z_is_inside_a_2d_box_and_not_on_it) {
    for (int has_up = 0; has_up < 2; has_up++) {
        open_world(3);
        add_static(FLAT(0, 0, 100, 100), SOLID);
        const collide_id_t id = add_dynamic(BOX(40, 40, AABB_LIMIT, 50, 50, AABB_LIMIT), 0, 0);
        const collide_mover_t mover = {.solid = SOLID, .up = {0, 0, (float)has_up}};
        assert_true(move_both_ways(id, VEC(1, 1, -1), &mover, 0).flags & COLLIDE_STARTED_INSIDE);
    }
}

/* A move looks at the ground of the colliders in the slots after its own, but only in a level of
 * this size. Here that ground is a static box, a dynamic one, a removed one or none. */
TEST(walkers_in_a_large_level_end_on_their_own_ground) {
    enum { FLOORS = 20000, WALKERS = 40 };
    open_world(2);
    for (int i = 0; i < FLOORS; i++) add_static(aabb_from_cell(i, 9, 0, VEC(1, 1, 1)), SOLID);
    collide_id_t grounds[WALKERS], walkers[WALKERS];
    for (int i = 0; i < WALKERS; i++) {
        const aabb_box_t box = aabb_from_cell(i * 2, -1, 0, VEC(10, 1, 1));
        grounds[i] = i % 2 ? add_static(box, SOLID) : add_dynamic(box, SOLID, 0);
    }
    for (int i = 0; i < WALKERS; i++)
        walkers[i] = add_dynamic(aabb_from_cell(i * 20, 0, 0, VEC(1, 1, 1)), 0, 0);
    const collide_mover_t mover = {.solid = SOLID, .up = {0, 1, 0}};
    for (size_t frame = 0; frame < 4; frame++) {
        assert_ok(collide_world_step(world));
        for (int i = 0; i < WALKERS; i++)
            assert_int_equal(move_both_ways(walkers[i], VEC(1, -1, 0), &mover, 0).ground,
                             grounds[i]);
        assert_ok(collide_world_remove(world, grounds[frame * 7]));
        grounds[frame * 7] = COLLIDE_NONE;
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_delta_goes_along_a_plane_or_a_crease_and_a_corner_holds_it),
        WORLD_TEST(a_steep_slope_neither_lifts_a_delta_nor_holds_its_fall),
        WORLD_TEST(the_shortcuts_give_the_bits_of_the_long_way),
        WORLD_TEST(the_shortcut_along_a_wall_gives_the_bits_of_the_long_way),
        WORLD_TEST(a_body_at_the_limit_of_z_is_inside_a_2d_box_and_not_on_it),
        WORLD_TEST(walkers_in_a_large_level_end_on_their_own_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
