/* What a character needs beyond sliding: dropping, nudging, crouching, pushing, and batches. */
#include "level.h"

TEST(a_drop_leaves_two_ledges_at_any_frame_rate) {
    for (int rate = 30; rate <= 480; rate *= 2) {
        open_world(2);
        add_on(SOLID, RECT(-5, -1, 20, 1));
        add_on(ONE_WAY, RECT(-5, 2.75f, 5.25f, 0.25f));
        add_on(ONE_WAY, RECT(0.25f, 2.75f, 5, 0.25f));
        const collide_id_t player = add_on(PLAYER, RECT(0, 3, 0.6f, 1.8f));
        collide_mover_t mover = walking;
        collide_move_t move = {0};
        float speed = 0;
        for (int frame = 0; frame < 2 * rate; frame++) {
            mover.flags = frame ? 0 : COLLIDE_DROP;
            speed -= 9.81f / (float)rate;
            move = walk(player, &mover, XY(0, speed / (float)rate), 1);
            if (move.normal.y != 0) speed = 0;
        }
        assert_near(0, move.box.min.y);
    }
}

TEST(a_jump_that_clips_a_corner_goes_round_it) {
    for (int clipped = 2; clipped <= 6; clipped += 4) {
        open_world(2);
        add_on(SOLID, RECT(8 - clipped, 14, 32, 16));
        const collide_id_t player = add_on(PLAYER, RECT(0, 0, 8, 12));
        const collide_mover_t mover = {.solid = SOLID, .up = {0, 1, 0}, .nudge = 4};
        const collide_move_t move = walk(player, &mover, XY(0, 5), 1);
        assert_near(clipped == 2 ? -2 : 0, move.box.min.x);
        assert_near(clipped == 2 ? 5 : 2, move.box.min.y);
        assert_near(clipped == 2, (move.flags & COLLIDE_NUDGED) != 0);
    }
}

TEST(a_landing_on_a_corner_holds) {
    open_world(2);
    add_on(SOLID, RECT(7, -16, 16, 16));
    const collide_id_t player = add_on(PLAYER, RECT(0, 2, 8, 12));
    const collide_mover_t mover = {.solid = SOLID, .up = {0, 1, 0}, .nudge = 4};
    assert_near(0, walk(player, &mover, XY(0, -5), 3).box.min.y);
}

TEST(a_body_that_slides_along_a_wall_finds_a_door_of_its_own_size) {
    open_world(2);
    add_on(SOLID, RECT(1, -20, 9, 20));
    add_on(SOLID, RECT(1, 1, 9, 20));
    const collide_id_t player = add_on(PLAYER, RECT(0, 1.05f, 1, 1));
    const collide_mover_t mover = {.solid = SOLID, .nudge = 0.1f};
    assert_near(0, walk(player, &mover, XY(0.1f, -0.2f), 15).box.min.y);
}

TEST(a_body_stands_up_wherever_it_could_walk_upright) {
    const aabb_vec_t tile = XY(0.32f, 0.32f);
    int stood = 0, stood_under_a_beam = 0, inside = 0;
    for (int y = 0; y < 100; y++) {
        open_world(2);
        add_on(SOLID, aabb_from_cell(0, y - 1, 0, tile));
        add_on(SOLID, aabb_from_cell(0, y + 1, 0, tile));
        const float floor = aabb_from_cell(0, y, 0, tile).min.y;
        const collide_id_t player = add_on(PLAYER, RECT(0, floor, 0.3f, 0.16f));
        bool fits;
        REQUIRE(!collide_world_resize(world, player, RECT(0, floor, 0.3f, 0.33f), &walking, &fits));
        stood_under_a_beam += fits || box_of(player).max.y > floor + 0.17f;
        REQUIRE(!collide_world_resize(world, player, RECT(0, floor, 0.3f, 0.32f), &walking, &fits));
        stood += fits && box_of(player).max.y > floor + 0.319f;
        inside += solids_in(box_of(player)) != 0;
    }
    assert_near(100, stood);
    assert_near(0, stood_under_a_beam);
    assert_near(0, inside);
}

TEST(crates_are_pushed_until_a_wall_stops_them_all) {
    open_world(2);
    add_on(SOLID, RECT(-5, -1, 30, 1));
    add_on(SOLID, RECT(10, 0, 1, 5));
    const collide_id_t front = add_on(CRATE, RECT(5, 0, 1, 1));
    const collide_id_t rear = add_on(CRATE, RECT(2, 0, 1, 1));
    const collide_id_t player = add_on(PLAYER, RECT(0, 0, 1, 2));
    const collide_mover_t mover = {.solid = SOLID, .up = {0, 1, 0}, .pushes = CRATE};
    collide_move_t move = walk(player, &mover, XY(0.25f, -0.1f), 20);
    assert_near(5, move.box.min.x);
    assert_near(true, (move.flags & COLLIDE_PUSHED) != 0);
    assert_near(0, move.normal.x);
    move = walk(player, &mover, XY(0.25f, -0.1f), 20);
    assert_near(7, move.box.min.x);
    assert_near(-1, move.normal.x);
    assert_near(8, box_of(rear).min.x);
    assert_near(9, box_of(front).min.x);

    collide_world_set_box(world, player, RECT(8, 3, 1, 2));
    assert_near(1, walk(player, &mover, XY(0, -0.5f), 9).box.min.y);
}

TEST(a_platform_of_two_pieces_carries_its_rider_once) {
    open_world(2);
    const collide_id_t pieces[2] = {add_on(SOLID, RECT(0, -1, 2, 1)),
                                    add_on(SOLID, RECT(2, -1, 2, 1))};
    const collide_id_t player = add_on(PLAYER, RECT(1.5f, 0, 1, 2));
    size_t total;
    collide_world_move_platforms(world, pieces, 2, XY(0.125f, 0), PLAYER, &walking, NULL, 0,
                                 &total);
    assert_near(1, total);
    assert_near(1.625, box_of(player).min.x);
}

TEST(a_solid_underfoot_holds_a_drop) {
    open_world(2);
    add_on(ONE_WAY, RECT(-5, -1, 5, 1));
    const collide_id_t floor = add_on(SOLID, RECT(0, -1, 5, 1));
    collide_mover_t mover = walking;
    mover.flags = COLLIDE_DROP;
    const collide_move_t move = walk(add_on(PLAYER, RECT(-0.25f, 0, 1, 2)), &mover, XY(0, -1), 1);
    assert_true(move.box.min.y == 0 && move.ground == floor);
    assert_vec(move.ground_normal, XY(0, 1));
}

TEST(a_nudge_needs_room_and_never_goes_against_the_delta) {
    open_world(2);
    add_on(SOLID, RECT(6, 14, 32, 16));
    const collide_id_t player = add_on(PLAYER, RECT(0, 0, 8, 12));
    const collide_mover_t mover = {.solid = SOLID, .up = {0, 1, 0}, .nudge = 4};
    collide_move_t move;
    assert_ok(collide_world_try_move(world, player, XY(0.5f, 5), &mover, &move, NULL, 0));
    assert_box(move.box, RECT(0.5f, 2, 8, 12));
    add_on(SOLID, RECT(-9, 0, 8, 12));
    assert_box(walk(player, &mover, XY(0, 5), 1).box, RECT(0, 2, 8, 12));
}

static const collide_mover_t pusher = {.solid = SOLID, .pushes = CRATE};

TEST(a_pushed_crate_is_a_hit_that_did_not_block_and_a_try_does_not_push) {
    open_world(2);
    const collide_id_t crate = add_on(CRATE, RECT(2, 0, 1, 1));
    const collide_id_t player = add_on(PLAYER, RECT(0, 0, 1, 1));
    collide_move_t move;
    collide_cast_t hit;
    assert_ok(collide_world_try_move(world, player, XY(4, 0), &pusher, &move, &hit, 1));
    assert_true(move.box.max.x == 2 && hit.blocked && !move.flags);
    assert_ok(collide_world_move(world, player, XY(4, 0), &pusher, &move, &hit, 1));
    assert_box(box_of(crate), RECT(5, 0, 1, 1));
    assert_true(move.hit_total == 1 && hit.id == crate && !hit.blocked);
    assert_true(hit.hit.fraction == 0.25f && hit.hit.point.x == 1 && hit.hit.normal.x == -1);
}

TEST(a_crate_is_pushed_only_while_the_mover_is_behind_it) {
    open_world(2);
    const collide_id_t crate = add_on(CRATE, RECT(1, 0, 1, 1));
    assert_box(walk(add_on(PLAYER, RECT(0, 0, 1, 1)), &pusher, XY(5, 10), 1).box,
               RECT(5, 10, 1, 1));
    assert_box(box_of(crate), RECT(1.5f, 0, 1, 1));
}

TEST(a_crate_that_is_stuck_stops_the_one_beside_it) {
    open_world(2);
    add_on(SOLID, RECT(3, 0, 1, 1));
    add_on(CRATE, RECT(1, 0, 1, 1));
    const collide_id_t beside = add_on(CRATE, RECT(1, 1, 1, 1));
    assert_near(1, walk(add_on(PLAYER, RECT(0, 0.5f, 1, 1)), &pusher, XY(5, 0), 1).box.min.x);
    assert_box(box_of(beside), RECT(2, 1, 1, 1));
}

TEST(the_pieces_of_a_platform_keep_together) {
    open_world(2);
    const collide_id_t left = add_on(SOLID, RECT(1, -1, 99, 1));
    const collide_id_t pieces[3] = {left, add_on(0, RECT(100, -1, 2, 9)), left};
    const collide_id_t crate = add_on(CRATE, RECT(102.5f, 0, 1, 1));
    for (int frame = 0; frame < 2000; frame++)
        assert_ok(collide_world_move_platforms(world, pieces, 3, XY(0.001f, 0), CRATE, &walking,
                                               NULL, 0, NULL));
    assert_true(box_of(left).max.x == box_of(pieces[1]).min.x);
    assert_true(box_of(crate).min.x == box_of(pieces[1]).max.x);
}

enum { CROWD = 3000 };

static void add_crowd(uint32_t threads, collide_id_t ids[CROWD], aabb_vec_t deltas[CROWD]) {
    collide_options_t options = host_options(&host, 2);
    options.threads = threads;
    open_world_with(&options);
    random_t rng = {.state = 1};
    for (int i = 0; i < 3 * CROWD; i++) {
        const aabb_vec_t at = random_vec(&rng, 100);
        ids[i / 3] = add_on(i % 3 == 0   ? SOLID
                            : i % 3 == 1 ? CRATE
                                         : PLAYER,
                            RECT(at.x, at.y, 1, 1));
        deltas[i / 3] = random_vec(&rng, 1);
    }
}

TEST(moving_many_is_moving_each) {
    static collide_id_t ids[CROWD];
    static aabb_vec_t deltas[CROWD];
    static collide_move_t results[CROWD];
    static collide_cast_t hits[CROWD][2];
    const collide_mover_t movers[] = {{.solid = SOLID}, {.solid = SOLID | PLAYER}, pusher, walking};
    for (size_t kind = 0; kind < COUNT_OF(movers); kind++) {
        const collide_mover_t *mover = &movers[kind];
        add_crowd(2, ids, deltas);
        if (kind == 3) ids[9] = ids[8];
        assert_ok(collide_world_move_many(world, ids, deltas, CROWD, mover, results, hits[0], 2));
        const uint64_t checksum = collide_world_checksum(world);
        add_crowd(1, ids, deltas);
        if (kind == 3) ids[9] = ids[8];
        for (int i = 0; i < CROWD; i++) {
            collide_move_t move;
            collide_cast_t own[2];
            assert_ok(collide_world_move(world, ids[i], deltas[i], mover, &move, own, 2));
            assert_memory_equal(&move, &results[i], sizeof move);
            assert_memory_equal(own, hits[i], move.hit_count * sizeof *own);
        }
        assert_int_equal(collide_world_checksum(world), checksum);

        /* The last would end out of range, after the others have moved. */
        assert_ok(collide_world_set_box(world, ids[CROWD - 1], RECT(1e17f, 0, 1e17f, 1)));
        deltas[CROWD - 1].x = AABB_LIMIT;
        const uint64_t before = collide_world_checksum(world);
        assert_refused(collide_world_move_many(world, ids, deltas, CROWD, mover, NULL, NULL, 0),
                       COLLIDE_ERROR_RANGE, "deltas[2999] would take");
        assert_int_equal(collide_world_checksum(world), before);
    }
}

TEST(bad_input_is_named_and_nothing_moves) {
    open_world(2);
    const collide_id_t ids[2] = {add_on(PLAYER, RECT(0, 0, 1, 1)), 77};
    const aabb_vec_t deltas[2] = {{1, 0, 0}, {NAN, 0, 0}};
    const collide_id_t twice[2] = {ids[0], ids[0]};
    const collide_status_t range = COLLIDE_ERROR_RANGE, argument = COLLIDE_ERROR_ARGUMENT;
    const uint64_t checksum = collide_world_checksum(world);
#define MOVE_MANY(ids, deltas, mover, each)                                                        \
    collide_world_move_many(world, ids, deltas, 2, mover, NULL, NULL, each)
    assert_refused(MOVE_MANY(ids, deltas, &walking, 0), COLLIDE_ERROR_ID, "ids[1]");
    assert_refused(MOVE_MANY(twice, deltas, &walking, 0), range, "deltas[1].x is NaN");
    assert_refused(MOVE_MANY(NULL, deltas, &walking, 0), argument, "ids is NULL");
    assert_refused(MOVE_MANY(twice, NULL, &walking, 0), argument, "deltas is NULL");
    assert_refused(MOVE_MANY(twice, deltas, &walking, 1), argument, "hits is NULL");
    assert_refused(MOVE_MANY(twice, deltas, &(collide_mover_t){.nudge = NAN}, 0), range, "nudge");
    assert_refused(MOVE_MANY(twice, deltas, &(collide_mover_t){.nudge = -1}, 0), range, "nudge");
    assert_refused(MOVE_MANY(twice, deltas, &(collide_mover_t){.max_slope = -1}, 0), range,
                   "max_slope");
    assert_refused(MOVE_MANY(twice, deltas, &(collide_mover_t){.flags = 2}, 0), argument,
                   "flags has");
    assert_refused(
        collide_world_move_platforms(world, ids, 2, deltas[0], 1, &walking, NULL, 0, NULL),
        COLLIDE_ERROR_ID, "ids[1]");
    assert_refused(
        collide_world_move_platforms(world, NULL, 2, deltas[0], 1, &walking, NULL, 0, NULL),
        argument, "ids is NULL");
    assert_ok(collide_world_move_platforms(world, NULL, 0, deltas[0], 1, &walking, NULL, 0, NULL));
    assert_ok(collide_world_move_many(world, NULL, NULL, 0, &walking, NULL, NULL, 0));
    bool fits = true;
    assert_refused(collide_world_resize(world, ids[0], FLAT(1, 0, 0, 1), &walking, &fits), range,
                   "inverted");
    assert_false(fits);
    assert_refused(collide_world_resize(world, ids[1], FLAT(0, 0, 1, 1), &walking, NULL),
                   COLLIDE_ERROR_ID, "id");
    assert_refused(collide_world_resize(world, ids[0], FLAT(0, 0, 1, 1), NULL, NULL), argument,
                   "mover");
    assert_int_equal(collide_world_checksum(world), checksum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_drop_leaves_two_ledges_at_any_frame_rate),
        WORLD_TEST(a_jump_that_clips_a_corner_goes_round_it),
        WORLD_TEST(a_landing_on_a_corner_holds),
        WORLD_TEST(a_body_that_slides_along_a_wall_finds_a_door_of_its_own_size),
        WORLD_TEST(a_body_stands_up_wherever_it_could_walk_upright),
        WORLD_TEST(crates_are_pushed_until_a_wall_stops_them_all),
        WORLD_TEST(a_platform_of_two_pieces_carries_its_rider_once),
        WORLD_TEST(a_solid_underfoot_holds_a_drop),
        WORLD_TEST(a_nudge_needs_room_and_never_goes_against_the_delta),
        WORLD_TEST(a_pushed_crate_is_a_hit_that_did_not_block_and_a_try_does_not_push),
        WORLD_TEST(a_crate_is_pushed_only_while_the_mover_is_behind_it),
        WORLD_TEST(a_crate_that_is_stuck_stops_the_one_beside_it),
        WORLD_TEST(the_pieces_of_a_platform_keep_together),
        WORLD_TEST(moving_many_is_moving_each),
        WORLD_TEST(bad_input_is_named_and_nothing_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
