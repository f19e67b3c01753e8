/* Sloped tiles: walking on them, and meeting them in steps and casts. */
#include <aabb/grid.h>

#include "level.h"

enum { FULL = 1, RAMP, DOWN, UP_LOW, UP_HIGH, DOWN_HIGH, DOWN_LOW, ROOF, STAIRS, KINDS };

static const collide_mover_t hiker = {.solid = SOLID, .one_way = ONE_WAY, .up = {0, 1, 0}};

static void open_with_tiles(void) {
    static const aabb_plane_t slopes[KINDS] = {
        [RAMP] = {{-1, 1, 0}, 0},        [DOWN] = {{1, 1, 0}, 1},
        [UP_LOW] = {{-0.5f, 1, 0}, 0},   [UP_HIGH] = {{-0.5f, 1, 0}, 0.5f},
        [DOWN_HIGH] = {{0.5f, 1, 0}, 1}, [DOWN_LOW] = {{0.5f, 1, 0}, 0.5f},
        [ROOF] = {{-1, -1, 0}, -1},      [STAIRS] = {{-1, 1, 0}, 0}};
    open_world(2);
    for (uint8_t kind = FULL; kind < (uint8_t)KINDS; kind++) {
        const collide_tile_t tile = {.layers = kind == STAIRS ? ONE_WAY : SOLID,
                                     .slope = slopes[kind]};
        assert_true(!collide_world_set_tile(world, kind, &tile));
    }
}

/* One cell of a size, on a floor at y = 0. */
static void open_ramp(uint8_t kind, float width, float height) {
    open_with_tiles();
    const collide_grid_t grid = {
        .count = {1, 1, 1}, .cell_size = {width, height, 1}, .kinds = &kind};
    assert_true(!collide_world_add_grid(world, &grid, NULL));
    add_on(SOLID, RECT(-50, -1, 100, 1));
}

TEST(ground_has_its_normal_and_a_jump_leaves_it) {
    open_ramp(RAMP, 8, 6);
    const collide_id_t player = add_on(PLAYER, RECT(3, 9, 1, 2));
    collide_move_t move = walk(player, &hiker, XY(0, -0.5f), 100);
    assert_near(3, move.box.min.x);
    assert_near(3, move.box.min.y);
    assert_near(1, move.normal.y);
    assert_near(-0.6, move.ground_normal.x);
    move = walk(player, &hiker, XY(1, 2), 1);
    assert_near(4, move.box.min.x);
    assert_near(5, move.box.min.y);
    assert_near(false, move.ground != COLLIDE_NONE);
}

TEST(a_steep_slope_is_not_climbed_and_is_slid_down) {
    open_ramp(RAMP, 4, 8);
    const collide_id_t player = add_on(PLAYER, RECT(-3, 0, 1, 2));
    collide_move_t move = walk(player, &hiker, XY(0.3f, -0.01f), 50);
    assert_near(-1, move.box.min.x);
    assert_near(0, move.box.min.y);
    assert_near(-1, move.normal.x);
    collide_world_set_box(world, player, RECT(2, 9.1f, 1, 2));
    move = walk(player, &hiker, XY(0, -0.3f), 200);
    assert_near(-1, move.box.min.x);
    assert_near(0, move.box.min.y);

    collide_mover_t goat = hiker;
    goat.max_slope = 2;
    assert_near(6, walk(player, &goat, XY(0.25f, -0.01f), 12).box.min.y);
}

TEST(a_sloped_roof_deflects_a_jump) {
    open_ramp(ROOF, 8, 8);
    const collide_id_t player = add_on(PLAYER, RECT(3, 1, 1, 2));
    const collide_move_t move = walk(player, &hiker, XY(0, 3), 1);
    assert_near(2, move.box.min.x);
    assert_near(3, move.box.min.y);
    assert_near(-1, move.normal.y);
}

TEST(a_diagonal_wall_is_slid_along_with_no_up) {
    open_ramp(RAMP, 8, 8);
    const collide_id_t player = add_on(PLAYER, RECT(0, 2, 1, 1));
    const collide_move_t move = walk(player, &(collide_mover_t){.solid = SOLID}, XY(5, 0), 1);
    assert_near(3, move.box.min.x);
    assert_near(4, move.box.min.y);
}

TEST(one_way_stairs_are_climbed_from_their_foot_and_passed_from_behind) {
    open_ramp(STAIRS, 8, 8);
    const collide_id_t player = add_on(PLAYER, RECT(10, 0, 1, 2));
    collide_move_t move = walk(player, &hiker, XY(-0.25f, -0.05f), 52);
    assert_near(-3, move.box.min.x);
    assert_near(0, move.box.min.y);
    assert_near(4, walk(player, &hiker, XY(0.25f, -0.05f), 24).box.min.y);
}

TEST(steps_and_casts_meet_the_slope_and_not_its_bounds) {
    open_ramp(RAMP, 8, 6);
    const collide_id_t above = add_on(PLAYER, RECT(1, 4, 1, 1));
    const collide_id_t sunk = add_on(PLAYER, RECT(3, 2, 1, 1));
    assert_ok(collide_world_step(world));
    assert_near(0, collide_world_contacts(world, above).count);
    const collide_contacts_t contacts = collide_world_contacts(world, sunk);
    assert_true(contacts.count == 1);
    assert_near(-0.48, contacts.items[0].hit.x);
    assert_near(0.64, contacts.items[0].hit.y);
    assert_near(0, solids_in(aabb_translate(box_of(sunk), contacts.items[0].hit)));

    const collide_filter_t solids = {.mask = SOLID};
    collide_cast_t cast;
    assert_true(collide_world_raycast(world, XY(4, 10), XY(0, -10), &solids, &cast));
    assert_near(0.7, cast.hit.fraction);
    assert_near(0.8, cast.hit.normal.y);
    assert_true(collide_world_sweep(world, RECT(-4, 3, 1, 1), XY(10, 0), &solids, &cast));
    assert_near(0.7, cast.hit.fraction);
}

TEST(a_walker_steps_from_a_ramp_onto_a_ledge_and_onto_a_ramp_from_its_side) {
    open_ramp(RAMP, 8, 4);
    add_on(SOLID, RECT(8, 0, 9, 4.4f));
    const collide_id_t player = add_on(PLAYER, RECT(-2, 0, 1, 2));
    const collide_move_t move = walk(player, &walking, XY(12, -0.1f), 1);
    assert_box(move.box, RECT(10, 4.4f, 1, 2));
    assert_int_equal(move.flags, COLLIDE_STEPPED);

    open_world(3);
    assert_ok(collide_world_set_tile(world, RAMP,
                                     &(collide_tile_t){.layers = SOLID, .slope = {{-1, 1, 0}, 0}}));
    const collide_grid_t grid = {
        .count = {1, 1, 1}, .cell_size = {8, 4, 8}, .kinds = (uint8_t[]){RAMP}};
    assert_ok(collide_world_add_grid(world, &grid, NULL));
    add_on(SOLID, BOX(-9, -1, -9, 9, 0, 9));
    const collide_id_t low = add_on(PLAYER, BOX(-0.5f, 0, -2, 0.5f, 2, -1));
    const collide_id_t high = add_on(PLAYER, BOX(2, 0, -2, 3, 2, -1));
    assert_near(0.25, walk(low, &walking, VEC(0, -0.1f, 0.5f), 8).box.min.y);
    assert_near(0, walk(high, &walking, VEC(0, -0.1f, 0.5f), 8).box.max.z);
}

TEST(a_ceiling_stops_a_walker_that_a_ramp_lifts_into_it) {
    open_ramp(RAMP, 8, 4);
    add_on(SOLID, RECT(-9, 4, 30, 1));
    const collide_id_t player = add_on(PLAYER, RECT(-2, 0, 1, 2));
    const collide_move_t move = walk(player, &hiker, XY(0.3f, -0.1f), 50);
    assert_near(4, move.box.max.x);
    assert_near(2, move.box.min.y);
    assert_vec(move.normal, XY(-1, 1));
}

TEST(a_slide_down_a_steep_slope_ends_where_it_lands) {
    open_ramp(RAMP, 4, 8);
    const collide_id_t player = add_on(PLAYER, RECT(2, 9, 1, 2));
    const collide_move_t move = walk(player, &hiker, XY(0, -40), 1);
    assert_near(-1, move.box.min.x);
    assert_near(0, move.box.min.y);
}

TEST(a_bounce_mirrors_the_delta_in_the_plane) {
    open_ramp(RAMP, 8, 8);
    const collide_id_t ball = add_on(PLAYER, RECT(3, 6, 1, 1));
    collide_move_t move;
    collide_cast_t hit;
    const collide_mover_t bouncing = {.solid = SOLID, .response = COLLIDE_BOUNCE};
    assert_ok(collide_world_move(world, ball, XY(0, -5), &bouncing, &move, &hit, 1));
    assert_near(0, move.box.min.x);
    assert_near(4, move.box.min.y);
    assert_near(0.4, hit.hit.fraction);
    assert_near(-sqrt(0.5), hit.hit.normal.x);
}

TEST(a_drop_falls_through_every_cell_of_one_way_stairs) {
    open_with_tiles();
    const uint8_t kinds[3][3] = {{STAIRS}, {0, STAIRS}, {0, 0, STAIRS}};
    const collide_grid_t grid = {.count = {3, 3, 1}, .cell_size = {1, 1, 1}, .kinds = kinds[0]};
    assert_ok(collide_world_add_grid(world, &grid, NULL));
    add_on(SOLID, RECT(-9, -1, 20, 1));
    const collide_id_t player = add_on(PLAYER, RECT(0.5f, 5, 2, 2));
    assert_near(2.5, walk(player, &hiker, XY(0, -9), 1).box.min.y);
    collide_mover_t dropping = hiker;
    dropping.flags = COLLIDE_DROP;
    (void)walk(player, &dropping, XY(0, -0.001f), 1);
    assert_near(0, walk(player, &hiker, XY(0, -0.1f), 50).box.min.y);
}

TEST(a_platform_pushes_a_rider_over_a_ramp_and_crushes_it_at_a_steep_one) {
    for (int is_steep = 0; is_steep < 2; is_steep++) {
        open_ramp(RAMP, is_steep ? 2 : 8, 4);
        const collide_id_t crate = add_on(CRATE, RECT(-2, 0, 1, 1));
        const collide_id_t ram = add_on(SOLID, RECT(-3, 0, 1, 9));
        collide_rider_t rider;
        assert_ok(
            collide_world_move_platform(world, ram, XY(5, 0), CRATE, &hiker, &rider, 1, NULL));
        assert_near(is_steep ? 0 : 4, box_of(crate).max.x);
        assert_near(is_steep ? 0 : 2, box_of(crate).min.y);
        assert_near(is_steep ? 4 : 0, rider.crushed);
    }
}

TEST(a_rider_that_is_pushed_into_a_diagonal_wall_keeps_ahead_of_the_platform) {
    open_ramp(RAMP, 8, 8);
    const collide_id_t crate = add_on(CRATE, RECT(0, 2, 1, 1));
    const collide_id_t ram = add_on(SOLID, RECT(-1, 1, 1, 9));
    collide_rider_t rider;
    assert_ok(collide_world_move_platform(world, ram, XY(4, 0), CRATE,
                                          &(collide_mover_t){.solid = SOLID}, &rider, 1, NULL));
    assert_near(4, box_of(crate).min.x);
    assert_near(5, box_of(crate).min.y);
    assert_near(0, rider.crushed);
}

TEST(a_walker_pushes_a_crate_up_a_ramp) {
    open_ramp(RAMP, 16, 4);
    const collide_id_t crate = add_on(CRATE, RECT(-2, 0, 1, 1));
    const collide_id_t player = add_on(PLAYER, RECT(-3, 0, 1, 2));
    collide_mover_t pusher = hiker;
    pusher.pushes = CRATE;
    const collide_move_t move = walk(player, &pusher, XY(0.25f, -0.05f), 40);
    assert_near(7, move.box.min.x);
    assert_near(2, move.box.min.y);
    assert_near(8, box_of(crate).min.x);
    assert_near(2.25, box_of(crate).min.y);
}

TEST(a_sloped_trigger_is_crossed_at_its_plane) {
    open_ramp(RAMP, 8, 8);
    assert_ok(collide_world_set_tile(
        world, RAMP, &(collide_tile_t){.layers = TRIGGER, .slope = {{-1, 1, 0}, 0}}));
    const collide_id_t player = add_on(PLAYER, RECT(-1, 4, 1, 1));
    collide_move_t move;
    collide_cast_t hit;
    assert_ok(collide_world_try_move(world, player, XY(3, 0), &hiker, &move, &hit, 1));
    assert_int_equal(move.hit_count, 0);
    assert_ok(collide_world_try_move(world, player, XY(8, 0), &hiker, &move, &hit, 1));
    assert_true(move.hit_count == 1 && !hit.blocked);
    assert_near(0.5, hit.hit.fraction);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(ground_has_its_normal_and_a_jump_leaves_it),
        WORLD_TEST(a_steep_slope_is_not_climbed_and_is_slid_down),
        WORLD_TEST(a_sloped_roof_deflects_a_jump),
        WORLD_TEST(a_diagonal_wall_is_slid_along_with_no_up),
        WORLD_TEST(one_way_stairs_are_climbed_from_their_foot_and_passed_from_behind),
        WORLD_TEST(steps_and_casts_meet_the_slope_and_not_its_bounds),
        WORLD_TEST(a_walker_steps_from_a_ramp_onto_a_ledge_and_onto_a_ramp_from_its_side),
        WORLD_TEST(a_ceiling_stops_a_walker_that_a_ramp_lifts_into_it),
        WORLD_TEST(a_slide_down_a_steep_slope_ends_where_it_lands),
        WORLD_TEST(a_bounce_mirrors_the_delta_in_the_plane),
        WORLD_TEST(a_drop_falls_through_every_cell_of_one_way_stairs),
        WORLD_TEST(a_platform_pushes_a_rider_over_a_ramp_and_crushes_it_at_a_steep_one),
        WORLD_TEST(a_rider_that_is_pushed_into_a_diagonal_wall_keeps_ahead_of_the_platform),
        WORLD_TEST(a_walker_pushes_a_crate_up_a_ramp),
        WORLD_TEST(a_sloped_trigger_is_crossed_at_its_plane),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
