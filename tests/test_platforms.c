#include <aabb/move.h>

#include "room.h"
#include "test.h"

static const collide_mover_t mover = {.solid = SOLID, .one_way = ONE_WAY, .up = {0, 1, 0}};
static collide_rider_t riders[4];

static collide_id_t add_crate(aabb_box_t box) { return add_dynamic(box, SOLID | RIDER, 0); }

static size_t drive(collide_id_t platform, float x, float y) {
    size_t total;
    assert_ok(collide_world_move_platform(world, platform, VEC(x, y, 0), RIDER, &mover, riders,
                                          COUNT_OF(riders), &total));
    return total;
}

TEST(a_rider_is_carried_as_far_as_a_wall_and_is_not_crushed) {
    open_world(2);
    const collide_id_t platform = add_static(FLAT(-5, -1, 5, 0), SOLID);
    add_static(FLAT(2, 0.5f, 3, 5), SOLID);
    add_static(FLAT(-3, 0, -2, 1), RIDER);        /* Statics do not ride. */
    add_dynamic(FLAT(-5, 0.5f, -4, 1), RIDER, 0); /* Nor does what is in the air. */
    const collide_id_t id = add_dynamic(FLAT(0, 0, 1, 2), RIDER, 0);
    assert_int_equal(drive(platform, 2, 0), 1);
    assert_box(box_of(platform), FLAT(-3, -1, 7, 0));
    assert_box(box_of(id), FLAT(1, 0, 2, 2));
    assert_true(riders[0].id == id && riders[0].crushed == 0);
    assert_vec(riders[0].moved, VEC(1, 0, 0));
    assert_ok(collide_world_set_enabled(world, platform, false));
    assert_int_equal(drive(platform, -1, 0), 0);
}

TEST(a_fast_platform_pushes_a_row_until_a_wall_crushes_it) {
    open_world(2);
    const collide_id_t ram = add_static(FLAT(-1, 0, 0, 1), 16); /* Solid by being the platform. */
    const collide_id_t rear = add_crate(FLAT(5, 0, 6, 1)), front = add_crate(FLAT(8, 0, 9, 1));
    add_static(FLAT(32, 0, 33, 1), SOLID);
    assert_int_equal(drive(ram, 5, 0), 0);
    assert_int_equal(drive(ram, 25, 0), 2);
    assert_true(riders[0].crushed == 0 && riders[1].crushed == 0);
    assert_int_equal(drive(ram, 0.25f, 0), 2);
    assert_true(riders[0].crushed == 0.25f && riders[1].crushed == 0.25f);
    assert_box(box_of(rear), FLAT(30, 0, 31, 1));
    assert_box(box_of(front), FLAT(31, 0, 32, 1));
    assert_int_equal(drive(ram, 0.125f, 0), 2);
    assert_true(riders[0].crushed > 0);
}

TEST(a_tall_stack_rises_and_falls_uncrushed_in_either_order) {
    for (int order = 0; order < 4; order++) {
        open_world(2);
        const collide_id_t lift = add_static(FLAT(-5, -1, 5, 0), SOLID);
        collide_id_t ids[50];
        for (int i = 0; i < 50; i++) {
            const int level = order % 2 ? i : 49 - i;
            ids[level] = add_dynamic(FLAT(0, (float)level, 1, (float)level + 1),
                                     order < 2 ? SOLID | RIDER : RIDER, 0);
        }
        assert_int_equal(drive(lift, 3, 7), 50);
        for (size_t i = 0; i < COUNT_OF(riders); i++) assert_true(riders[i].crushed == 0);
        assert_int_equal(drive(lift, -1, -3), 50);
        for (int i = 0; i < 50; i++)
            assert_box(box_of(ids[i]), FLAT(2, (float)i + 4, 3, (float)i + 5));
    }
}

TEST(a_stack_stops_when_its_base_does) {
    open_world(2);
    const collide_id_t belt = add_static(FLAT(-9, -1, 9, 0), SOLID);
    add_static(FLAT(2.5f, 0, 3, 0.5f), SOLID);
    add_crate(FLAT(1, 0, 2, 0.75f));
    add_crate(FLAT(0, 0, 1, 1));
    const collide_id_t top = add_crate(FLAT(0, 1, 1, 2));
    assert_int_equal(drive(belt, 2, 0), 3);
    assert_box(box_of(top), FLAT(0.5f, 1, 1.5f, 2));
    for (size_t i = 0; i < 3; i++) assert_true(riders[i].moved.x == 0.5f && riders[i].crushed == 0);
}

TEST(a_ceiling_crushes_unless_the_platform_is_one_way) {
    for (uint64_t layers = SOLID; layers <= ONE_WAY; layers++) {
        open_world(2);
        const collide_id_t lift = add_static(FLAT(-5, -3, 5, -2), layers);
        add_static(FLAT(-5, 3, 5, 4), SOLID);
        const collide_id_t lower = add_crate(FLAT(0, 0, 1, 1));
        add_crate(FLAT(0, 1, 1, 2));
        assert_int_equal(drive(lift, 0, 3.5f), 2);
        assert_box(box_of(lower), FLAT(0, 1, 1, 2));
        assert_true(riders[0].crushed == (layers == SOLID ? 0.5f : 0));
        assert_true(riders[1].crushed == riders[0].crushed);
    }
}

TEST(a_crate_that_a_rider_shoves_over_the_platform_is_lifted) {
    open_world(2);
    const collide_id_t lift = add_static(FLAT(0, -1, 6, 0), SOLID);
    add_crate(FLAT(0.5f, 0, 1.5f, 1));
    const collide_id_t hanging = add_crate(FLAT(1.5f, 0.75f, 2.5f, 1.75f));
    assert_int_equal(drive(lift, 9, 1), 2);
    assert_box(box_of(hanging), FLAT(10.5f, 1, 11.5f, 2));
}

TEST(a_crate_is_crushed_by_the_platform_but_not_by_a_dragged_rider) {
    open_world(2);
    const collide_id_t ram = add_static(FLAT(0, -1, 6, 0), SOLID);
    add_crate(FLAT(6.5f, -0.5f, 7.5f, 0.5f));
    add_crate(FLAT(5.5f, 0, 6.5f, 1));
    add_static(FLAT(7.5f, -9, 9, 9), SOLID);
    assert_int_equal(drive(ram, 0.25f, 0), 2);
    assert_true(riders[0].crushed == 0 && riders[1].crushed == 0);
    assert_int_equal(drive(ram, 1, 0), 2);
    assert_true(riders[0].crushed == 0.75f && riders[1].crushed == 0);
}

TEST(a_one_way_platform_pushes_nothing_sideways_or_down) {
    open_world(2);
    const collide_id_t platform = add_static(FLAT(0, 0, 1, 1), ONE_WAY);
    add_crate(FLAT(3, 0, 4, 1));
    add_crate(FLAT(9, -3, 10, -2));
    assert_int_equal(drive(platform, 9, 0), 0);
    assert_int_equal(drive(platform, 0, -9), 0);
}

TEST(a_falling_platform_leaves_its_rider_on_the_floor) {
    open_world(2);
    const collide_id_t lift = add_static(FLAT(0, 1, 2, 2), SOLID);
    add_static(FLAT(2, -1, 9, 0), SOLID);
    const collide_id_t id = add_crate(FLAT(1.5f, 2, 2.5f, 3));
    assert_int_equal(drive(lift, 0, -5), 1);
    assert_box(box_of(id), FLAT(1.5f, 0, 2.5f, 1));
    assert_true(riders[0].crushed == 0);
}

TEST(with_no_up_a_platform_only_pushes) {
    open_world(3);
    const collide_id_t wall = add_static(BOX(0, 0, 0, 9, 9, 1), SOLID);
    const collide_id_t ahead = add_crate(BOX(1, 1, 2, 2, 2, 3));
    add_crate(BOX(1, 9, 0, 2, 10, 1));
    size_t total;
    assert_ok(collide_world_move_platform(world, wall, VEC(0, 0, 4), RIDER,
                                          &(collide_mover_t){.solid = SOLID}, NULL, 0, &total));
    assert_int_equal(total, 1);
    assert_box(box_of(ahead), BOX(1, 1, 5, 2, 2, 6));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_rider_is_carried_as_far_as_a_wall_and_is_not_crushed),
        WORLD_TEST(a_fast_platform_pushes_a_row_until_a_wall_crushes_it),
        WORLD_TEST(a_tall_stack_rises_and_falls_uncrushed_in_either_order),
        WORLD_TEST(a_stack_stops_when_its_base_does),
        WORLD_TEST(a_ceiling_crushes_unless_the_platform_is_one_way),
        WORLD_TEST(a_crate_that_a_rider_shoves_over_the_platform_is_lifted),
        WORLD_TEST(a_crate_is_crushed_by_the_platform_but_not_by_a_dragged_rider),
        WORLD_TEST(a_one_way_platform_pushes_nothing_sideways_or_down),
        WORLD_TEST(a_falling_platform_leaves_its_rider_on_the_floor),
        WORLD_TEST(with_no_up_a_platform_only_pushes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
