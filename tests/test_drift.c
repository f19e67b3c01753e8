/* Where most colliders make short moves, the index lags behind them until the step, and the step
 * takes deep overlaps on trust. Neither may show. */
#include "test.h"

static void nudge_every(mirror_t *mirror, uint32_t stride) {
    for (uint32_t slot = 0; slot < mirror->slot_count; slot += stride) mirror_nudge(mirror, slot);
}

static size_t ask(mirror_t *mirror, int count) {
    size_t found = 0;
    while (count--) found += mirror_query(mirror, &mirror->dice);
    return found;
}

/* Each round drifts, and then does one more thing before its step. */
static size_t play(mirror_t *mirror, uint32_t round_count) {
    size_t found = 0;
    for (uint32_t round = 0; round < round_count; round++) {
        const uint32_t kind = roll_below(&mirror->dice, 8);
        mirror->calm = roll_below(&mirror->dice, 4);
        nudge_every(mirror, kind == 0 ? 20 : 1);
        if (kind == 1) nudge_every(mirror, 3);
        for (uint32_t i = 0; kind == 2 && i < 20; i++) mirror_edit(mirror);
        for (uint32_t i = 0; kind == 3 && i < 20; i++) mirror_move(mirror);
        /* Enough to have a tree packed anew while it lags. */
        for (uint32_t i = 0; kind == 4 && i < 8 * mirror->slot_count; i++) mirror_edit(mirror);
        found += ask(mirror, 20);
        mirror_step(mirror);
    }
    host.error_count = 0; /* Moves out of range. */
    return found;
}

TEST(queries_and_steps_match_a_nested_loop) {
    for (uint32_t kernel = 0; collide_kernel_name(kernel); kernel++) {
        size_t found = 0;
        for (uint64_t seed = 0; seed < 20; seed++) {
            mirror_t mirror = open_mirror(seed, 20U << seed / 5, collide_kernel_name(kernel));
            found += play(&mirror, 30);
            mirror_close(&mirror);
        }
        assert_true(found > 10000);
    }
}

TEST(so_do_those_of_a_crowd_too_large_for_the_cache) {
    mirror_t mirror = open_mirror(20, 14000, collide_kernel_name(0));
    mirror.calm = 2;
    for (int round = 0; round < 3; round++) {
        nudge_every(&mirror, 1);
        if (round < 2) mirror_step(&mirror);
    }
    /* Trees this large also keep their newest items waiting outside. */
    for (int i = 0; i < 300; i++) {
        const uint32_t slot = mirror.slot_count;
        mirror_edit(&mirror);
        mirror_add(&mirror);
        if (slot == mirror.slot_count) continue;
        const collide_collider_t *added = &mirror.slots[slot].collider;
        collide_cast_t hits[200];
        const size_t count = collide_world_raycast_all(
            mirror.world, added->box.min, aabb_size(added->box), NULL, hits, COUNT_OF(hits), NULL);
        bool is_found = false;
        for (size_t k = 0; k < count; k++) is_found |= hits[k].id == mirror.slots[slot].id;
        assert_int_equal(is_found, !(added->flags & COLLIDE_DISABLED));
        if (i % 2) mirror_nudge(&mirror, slot);
    }
    assert_true(ask(&mirror, 50) > 50);
    mirror_step(&mirror);
    mirror_close(&mirror);
}

/* Two boxes side by side, in a world that moves have been keeping busy. */
static void open_busy_pair(collide_id_t ids[2]) {
    open_world(3);
    ids[0] = add_dynamic(BOX(0, 0, 0, 8, 8, 8), 1, 1);
    ids[1] = add_dynamic(BOX(9, 0, 0, 16, 8, 8), 1, 1);
    assert_ok(collide_world_step(world));
    assert_ok(collide_world_set_box(world, ids[1], BOX(8, 0, 0, 16, 8, 8)));
    assert_ok(collide_world_step(world));
}

TEST(an_overlap_exactly_as_deep_as_both_drifts_is_new) {
    collide_id_t ids[2];
    open_busy_pair(ids);
    assert_ok(collide_world_set_box(world, ids[0], BOX(1, 0, 0, 9, 8, 8)));
    assert_ok(collide_world_set_box(world, ids[1], BOX(7, 0, 0, 15, 8, 8)));
    assert_ok(collide_world_step(world));
    assert_int_equal(collide_world_events(world).count, 2);
}

TEST(a_bad_box_is_refused_however_close_to_the_old_one) {
    collide_id_t ids[2];
    open_busy_pair(ids);
    assert_ok(collide_world_set_box(world, ids[1], BOX(8, 0, 0, 8, 8, AABB_LIMIT)));
    assert_ok(collide_world_step(world));
    assert_ok(collide_world_set_box(world, ids[0], BOX(1, 1, 1, 9, 9, 9)));
    const aabb_box_t bad[] = {BOX(8.5f, 0, 0, 8, 8, AABB_LIMIT),
                              BOX(NAN, 0, 0, 8.5f, 8, AABB_LIMIT),
                              BOX(8, 0, 0, 8.5f, NAN, AABB_LIMIT),
                              BOX(8, 0, 0, 8.5f, 8, nextafterf(AABB_LIMIT, INFINITY))};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_refused(collide_world_set_box(world, ids[1], bad[i]), COLLIDE_ERROR_RANGE, "box");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(queries_and_steps_match_a_nested_loop),
        WORLD_TEST(so_do_those_of_a_crowd_too_large_for_the_cache),
        WORLD_TEST(an_overlap_exactly_as_deep_as_both_drifts_is_new),
        WORLD_TEST(a_bad_box_is_refused_however_close_to_the_old_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
