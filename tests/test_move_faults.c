/* Scenes in which a character controller is easily wrong. Each stands for a kind of fault. */
#include "level.h"

static const collide_mover_t cargo = {.solid = SOLID | CRATE, .up = {0, 1, 0}};

TEST(a_sill_of_two_layers_can_be_climbed_under_a_lintel) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 20, 1));
    add_on(SOLID, RECT(2, 0, 8, 0.125f));
    add_on(SOLID, RECT(2, 0.125f, 8, 0.125f));
    add_on(SOLID, RECT(2, 2.375f, 8, 1));
    const collide_id_t player = add_on(PLAYER, RECT(0, 0, 1, 2));
    assert_near(5, walk(player, &walking, XY(0.125f, -0.01f), 40).box.min.x);
}

TEST(a_dash_that_ends_on_a_step_reports_the_plate_before_it) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 20, 1));
    add_on(SOLID, RECT(3, 0, 8, 0.25f));
    const collide_id_t plate = add_on(TRIGGER, RECT(1.25f, 0, 0.5f, 0.125f));
    const collide_id_t player = add_on(PLAYER, RECT(0, 0, 1, 2));
    collide_move_t move;
    collide_cast_t hits[8];
    collide_world_move(world, player, XY(2.5f, -0.01f), &walking, &move, hits, 8);
    int count = 0;
    for (uint32_t i = 0; i < move.hit_count; i++) count += hits[i].id == plate;
    assert_near(1, count);
}

TEST(a_landing_on_two_tiles_hits_both_and_stands_on_the_one_underfoot) {
    open_world(2);
    add_on(SOLID, RECT(0, -16, 16, 16));
    const collide_id_t spikes = add_on(SOLID, RECT(16, -16, 16, 16));
    const collide_id_t player = add_on(PLAYER, RECT(15, 2, 8, 12));
    collide_move_t move;
    collide_cast_t hits[8];
    collide_world_move(world, player, XY(0, -4), &walking, &move, hits, 8);
    assert_near(2, move.hit_total);
    assert_near(true, move.ground == spikes);
}

TEST(a_step_that_can_be_climbed_is_no_wall) {
    open_world(2);
    add_on(SOLID, RECT(-100, -16, 900, 16));
    for (int i = 0; i < 99; i++) add_on(SOLID, RECT(i, 0, 1, i + 1));
    const collide_id_t player = add_on(PLAYER, RECT(-8, 0, 8, 12));
    const collide_mover_t mover = {.solid = SOLID, .up = {0, 1, 0}, .step_height = 2};
    int walls = 0;
    for (int frame = 0; frame < 30; frame++)
        walls += walk(player, &mover, XY(1.5f, -0.25f), 1).normal.x != 0;
    assert_near(0, walls);
}

TEST(a_body_that_a_block_holds_up_from_inside_has_ground) {
    open_world(3);
    add_on(SOLID, (aabb_box_t){{-9, -1, -9}, {9, 0, 9}});
    add_on(SOLID, (aabb_box_t){{0, 0, 0}, {1, 1, 1}});
    const collide_id_t player = add_on(PLAYER, (aabb_box_t){{.2f, 0, .2f}, {.8f, 1.8f, .8f}});
    walk(player, &walking, XY(0, 0.42f), 1);
    assert_near(true, walk(player, &walking, XY(0, -0.08f), 100).ground != 0);
}

TEST(a_squeeze_does_not_push_a_walker_through_a_ledge) {
    open_world(2);
    add_on(ONE_WAY, RECT(-5, -1, 30, 1));
    add_on(SOLID, RECT(2, 1.9985f, 2, 1));
    add_on(SOLID, RECT(4, 1.9975f, 9, 1));
    const collide_id_t player = add_on(PLAYER, RECT(0, 0, 1, 2));
    const collide_mover_t mover = {.solid = SOLID, .one_way = ONE_WAY, .up = {0, 1, 0}};
    collide_move_t move = {0};
    for (int frame = 0; frame < 80; frame++)
        move = walk(player, &mover, XY(0.1f, move.ground ? 0 : -0.1f), 1);
    assert_near(0, move.box.min.y);
}

TEST(a_box_with_a_distant_face_moves_its_near_one_exactly) {
    const float bottoms[] = {-1e4f, -1e6f, -AABB_LIMIT};
    for (int i = 0; i < 3; i++) {
        open_world(3);
        const collide_id_t lava = add_on(SOLID, (aabb_box_t){{0, bottoms[i], 0}, {9, 5, 9}});
        for (int frame = 0; frame < 100; frame++)
            collide_world_move_platform(world, lava, XY(0, 0.02f), CRATE, &cargo, NULL, 0, NULL);
        assert_near(7, box_of(lava).max.y);
        const collide_id_t beam = add_on(PLAYER, (aabb_box_t){{20, bottoms[i], 0}, {21, 5, 1}});
        assert_near(5.02, walk(beam, &cargo, XY(0, 0.02f), 1).box.max.y);
    }
}

/* Moves the platform, and counts the crates that were crushed or moved by anything but the delta.
 */
static int slips(collide_id_t platform, aabb_vec_t delta, size_t count) {
    collide_rider_t riders[32];
    size_t total;
    REQUIRE(
        !collide_world_move_platform(world, platform, delta, CRATE, &cargo, riders, 32, &total));
    int slipped = total != count;
    for (size_t i = 0; i < total; i++)
        slipped += riders[i].crushed > 0 || fabsf(riders[i].moved.x - delta.x) > 1e-4f ||
                   fabsf(riders[i].moved.y - delta.y) > 1e-4f;
    return slipped;
}

TEST(a_lift_in_open_air_crushes_nothing) {
    open_world(2);
    const collide_id_t lift = add_on(SOLID, RECT(0, -1, 10, 1));
    add_on(CRATE, RECT(2, 0, 1, 0.5f));
    add_on(CRATE, RECT(3, 0, 1, 0.499f));
    add_on(CRATE, RECT(2.6f, 0.5f, 0.8f, 2));
    int slipped = 0;
    for (int frame = 0; frame < 4; frame++) slipped += slips(lift, XY(0.05f, -0.05f), 3);
    assert_near(0, slipped);
}

TEST(a_stack_stays_out_of_its_lift) {
    open_world(2);
    const collide_id_t lift = add_on(SOLID, RECT(0, -1, 10, 1));
    const collide_id_t crate = add_on(CRATE, RECT(2, 0, 1, 1));
    add_on(CRATE, RECT(2, 1, 1, 1));
    int inside = 0;
    for (int frame = 0; frame < 1000; frame++) {
        slips(lift, XY(0, 0.05f * cosf((float)frame * 0.02f)), 2);
        inside += aabb_overlaps(box_of(crate), box_of(lift));
    }
    assert_near(0, inside);
}

TEST(riders_move_as_one_on_a_fast_diagonal) {
    open_world(2);
    const collide_id_t deck = add_on(SOLID, RECT(-5, -1, 40, 1));
    add_on(CRATE, RECT(4.25f, 0, 1, 1));
    add_on(CRATE, RECT(5.75f, 0, 1, 1));
    add_on(CRATE, RECT(3.25f, 0, 1, 1));
    assert_near(0, slips(deck, XY(-4, 4), 3));
}

TEST(a_row_with_nothing_behind_it_is_not_crushed) {
    open_world(2);
    const collide_id_t pusher = add_on(SOLID, RECT(-1, 0, 1, 1));
    for (int i = 19; i >= 0; i--) add_on(CRATE, RECT((float)i * 0.15625f, 0, 0.125f, 0.125f));
    collide_rider_t riders[20];
    size_t total;
    collide_world_move_platform(world, pusher, XY(2, 0), CRATE, &cargo, riders, 20, &total);
    int crushed = 0;
    for (size_t i = 0; i < total; i++) crushed += riders[i].crushed > 0;
    assert_near(0, crushed);
}

TEST(a_large_body_sunk_in_a_voxel_floor_goes_straight_up) {
    enum { SIDE = 13 };
    random_t rng = {.state = 1};
    int wrong = 0;
    for (int round = 0; round < 10; round++) {
        open_world(3);
        const float depth = random_between(&rng, 0.1f, SIDE);
        const float x = random_between(&rng, 0, 1);
        const float z = random_between(&rng, 0, 1);
        for (int i = -2; i < SIDE + 3; i++)
            for (int k = -2; k < SIDE + 3; k++)
                for (int j = 1; (float)j < depth + 3; j++)
                    add_on(SOLID, aabb_from_cell(i, -j, k, (aabb_vec_t){1, 1, 1}));
        const aabb_box_t body = {{x, -depth, z}, {x + SIDE, SIDE - depth, z + SIDE}};
        aabb_vec_t push;
        collide_world_push_out(world, add_on(PLAYER, body), SOLID, &push);
        wrong += push.x != 0 || push.z != 0 || fabsf(push.y - depth) > 0.01f;
    }
    assert_near(0, wrong);
}

TEST(a_step_is_taken_at_the_ledge_and_not_under_the_roof_before_it) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 20, 1));
    add_on(SOLID, RECT(-5, 2, 6, 1));
    add_on(SOLID, RECT(3, 0, 8, 0.25f));
    assert_box(walk(add_on(PLAYER, RECT(0, 0, 1, 2)), &walking, XY(4, -0.1f), 1).box,
               RECT(4, 0.25f, 1, 2));
}

TEST(hundreds_of_tiny_stairs_are_climbed_in_one_move) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 20, 1));
    for (int i = 1; i <= 200; i++) add_on(SOLID, RECT(1 + i / 100.0, 0, 9, i / 400.0));
    const collide_move_t move = walk(add_on(PLAYER, RECT(0, 0, 1, 2)), &walking, XY(4, 0), 1);
    assert_box(move.box, RECT(4, 0.5f, 1, 2));
    assert_int_equal(move.flags, COLLIDE_STEPPED);
}

TEST(a_stop_in_a_corner_hits_both_walls) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 20, 1));
    add_on(SOLID, RECT(2, 0, 1, 9));
    const collide_mover_t mover = {.solid = SOLID, .response = COLLIDE_STOP};
    const collide_move_t move = walk(add_on(PLAYER, RECT(0, 1, 1, 2)), &mover, XY(4, -4), 1);
    assert_int_equal(move.hit_total, 2);
    assert_vec(move.normal, XY(-1, 1));
}

TEST(a_wall_that_a_move_only_reaches_has_a_normal) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 20, 1));
    add_on(SOLID, RECT(2, 0, 1, 9));
    assert_vec(walk(add_on(PLAYER, RECT(0, 0, 1, 2)), &walking, XY(1, 0), 1).normal, XY(-1, 0));
}

TEST(a_tall_rider_that_hovers_within_its_skin_is_carried_by_a_tiny_platform) {
    open_world(2);
    const collide_id_t pin = add_on(SOLID, RECT(0, -0.001f, 0.001f, 0.001f));
    const collide_id_t tower = add_on(CRATE, RECT(-1, 0.5f, 2, 1000));
    assert_int_equal(slips(pin, XY(1, 0), 1), 0);
    assert_near(0, box_of(tower).min.x);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_sill_of_two_layers_can_be_climbed_under_a_lintel),
        WORLD_TEST(a_dash_that_ends_on_a_step_reports_the_plate_before_it),
        WORLD_TEST(a_landing_on_two_tiles_hits_both_and_stands_on_the_one_underfoot),
        WORLD_TEST(a_step_that_can_be_climbed_is_no_wall),
        WORLD_TEST(a_body_that_a_block_holds_up_from_inside_has_ground),
        WORLD_TEST(a_squeeze_does_not_push_a_walker_through_a_ledge),
        WORLD_TEST(a_box_with_a_distant_face_moves_its_near_one_exactly),
        WORLD_TEST(a_lift_in_open_air_crushes_nothing),
        WORLD_TEST(a_stack_stays_out_of_its_lift),
        WORLD_TEST(riders_move_as_one_on_a_fast_diagonal),
        WORLD_TEST(a_row_with_nothing_behind_it_is_not_crushed),
        WORLD_TEST(a_large_body_sunk_in_a_voxel_floor_goes_straight_up),
        WORLD_TEST(a_step_is_taken_at_the_ledge_and_not_under_the_roof_before_it),
        WORLD_TEST(hundreds_of_tiny_stairs_are_climbed_in_one_move),
        WORLD_TEST(a_stop_in_a_corner_hits_both_walls),
        WORLD_TEST(a_wall_that_a_move_only_reaches_has_a_normal),
        WORLD_TEST(a_tall_rider_that_hovers_within_its_skin_is_carried_by_a_tiny_platform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
