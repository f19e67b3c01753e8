#include <aabb/query.h>
#include <pthread.h>

#include "test.h"

TEST(every_query_matches_a_loop_with_or_without_steps) {
    for (uint32_t kernel = 0; collide_kernel_name(kernel); kernel++) {
        size_t found = 0;
        for (uint64_t seed = 0; seed < 60; seed++) {
            model_t model = open_model(seed, 4U << seed % 7, collide_kernel_name(kernel));
            for (int round = 0; round < 200; round++) {
                model_edit(&model);
                if (seed % 2 && round % 40 == 0) model_step(&model);
                const size_t allocations = host.allocations;
                found += model_query(&model, &model.rng);
                assert_int_equal(host.allocations, allocations);
            }
            model_close(&model);
        }
        assert_true(found > 50000);
    }
}

TEST(queries_follow_a_crowd_that_wanders_for_long) {
    for (uint64_t seed = 0; seed < 4; seed++) {
        model_t model = open_model(seed * 5, 700, collide_kernel_name(0));
        size_t found = 0;
        for (int round = 0; round < 40; round++) {
            for (uint32_t slot = 0; slot < model.slot_count; slot++) model_nudge(&model, slot);
            for (int i = 0; i < 15; i++) found += model_query(&model, &model.rng);
            if (round > 20) model_step(&model);
        }
        assert_true(found > 1000);
        model_close(&model);
    }
}

typedef struct reader {
    const model_t *model;
    random_t rng;
    size_t found;
} reader_t;

static void *read_world(void *context) {
    reader_t *reader = context;
    for (int i = 0; i < 500; i++) reader->found += model_query(reader->model, &reader->rng);
    return NULL;
}

TEST(many_threads_query_at_once) {
    model_t model = open_model(5, 500, collide_kernel_name(0));
    pthread_t threads[4];
    reader_t readers[COUNT_OF(threads)];
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        readers[i] = (reader_t){&model, {.state = i}, 0};
        assert_int_equal(pthread_create(&threads[i], NULL, read_world, &readers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_true(readers[i].found > 1000);
    }
    model_close(&model);
}

TEST(a_face_comes_before_an_edge_at_the_same_fraction) {
    open_world(2);
    add_static(FLAT(2, 1, 3, 2), 1); /* Met at its corner. */
    const collide_id_t wall = add_static(FLAT(2, -5, 3, 1.5f), 1);
    collide_cast_t first;
    assert_true(collide_world_raycast(world, VEC(0, 1, 0), VEC(4, 0, 0), NULL, &first));
    assert_true(first.id == wall && first.hit.fraction == 0.5f);
    assert_true(collide_world_sweep(world, FLAT(0, -1, 1, 0), VEC(2, 2, 0), NULL, &first));
    assert_true(first.id == wall);
    assert_true(collide_world_sweep(world, FLAT(0, -1, 1, 0), VEC(2, 2, 0), NULL, NULL));
    assert_false(collide_world_raycast(world, VEC(0, 9, 0), VEC(4, 0, 0), NULL, NULL));
}

TEST(a_point_on_a_seam_is_in_one_tile_and_no_ray_slips_through) {
    open_world(2);
    for (int32_t i = 0; i < 100; i++) add_static(aabb_from_cell(i, 0, 0, VEC(0.1f, 0.1f, 0)), 1);
    for (int32_t i = 0; i < 100; i++) {
        const float seam = aabb_from_cell(i, 0, 0, VEC(0.1f, 0.1f, 0)).min.x;
        collide_id_t ids[2];
        assert_int_equal(collide_world_query_point(world, VEC(seam, 0, 7), NULL, ids, 2, NULL), 1);
        assert_int_equal(collide_id_index(ids[0]), i);
        assert_true(collide_world_raycast(world, VEC(seam, 1, 0), VEC(-0.0f, -2, 0), NULL, NULL));
    }
}

TEST(bad_input_finds_nothing_and_says_why) {
    open_world(3);
    add_static(BOX(-9, -9, -9, 9, 9, 9), 1);
    const aabb_box_t box = BOX(0, 0, 0, 1, 1, 1);
    const aabb_vec_t zero = {0, 0, 0}, nan = {0, NAN, 0};
    const collide_filter_t no_list = {.mask = 1, .ignore_count = 1};
    const collide_filter_t reserved = {.mask = 1, .reserved = {&box}};
    collide_id_t id;
    collide_cast_t cast;
    size_t total = 9;
    assert_false(collide_world_query_box(world, BOX(1, 0, 0, 0, 1, 1), NULL, &id, 1, &total));
    assert_reported(COLLIDE_ERROR_RANGE, "collide_world_query_box: box is inverted");
    assert_int_equal(total, 0);
    assert_false(collide_world_query_box(world, box, NULL, NULL, 1, NULL));
    assert_reported(COLLIDE_ERROR_ARGUMENT, "ids is NULL");
    assert_false(collide_world_query_point(world, nan, NULL, &id, 1, NULL));
    assert_reported(COLLIDE_ERROR_RANGE, "point.y is NaN");
    assert_false(collide_world_query_point(world, zero, &no_list, &id, 1, NULL));
    assert_reported(COLLIDE_ERROR_ARGUMENT, "filter->ignore is NULL");
    assert_false(collide_world_nearest(world, zero, -1, NULL, &id, 1));
    assert_reported(COLLIDE_ERROR_RANGE, "radius is -1");
    assert_false(collide_world_nearest(world, zero, NAN, NULL, &id, 1));
    assert_reported(COLLIDE_ERROR_RANGE, "radius");
    assert_false(collide_world_nearest(world, nan, 1, NULL, &id, 1));
    assert_reported(COLLIDE_ERROR_RANGE, "point.y");
    assert_false(collide_world_nearest(world, zero, 1, NULL, NULL, 1));
    assert_reported(COLLIDE_ERROR_ARGUMENT, "ids is NULL");
    assert_false(collide_world_raycast(world, nan, zero, NULL, &cast));
    assert_reported(COLLIDE_ERROR_RANGE, "origin.y");
    assert_false(collide_world_raycast_all(world, zero, VEC(INFINITY, 0, 0), NULL, &cast, 1, NULL));
    assert_reported(COLLIDE_ERROR_RANGE, "delta.x is inf");
    assert_false(collide_world_sweep(world, box, zero, &reserved, &cast));
    assert_reported(COLLIDE_ERROR_ARGUMENT, "filter->reserved");
    assert_false(collide_world_sweep(world, (aabb_box_t){zero, nan}, zero, NULL, &cast));
    assert_reported(COLLIDE_ERROR_RANGE, "box.max.y");
    assert_false(collide_world_sweep_all(world, box, zero, NULL, NULL, 1, &total));
    assert_reported(COLLIDE_ERROR_ARGUMENT, "collide_world_sweep_all: hits is NULL");
    assert_false(collide_world_query_box(NULL, box, NULL, &id, 1, NULL));
    assert_false(collide_world_nearest(NULL, zero, 1, NULL, &id, 1));
    assert_false(collide_world_raycast(NULL, zero, zero, NULL, &cast));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(every_query_matches_a_loop_with_or_without_steps),
        WORLD_TEST(queries_follow_a_crowd_that_wanders_for_long),
        WORLD_TEST(many_threads_query_at_once),
        WORLD_TEST(a_face_comes_before_an_edge_at_the_same_fraction),
        WORLD_TEST(a_point_on_a_seam_is_in_one_tile_and_no_ray_slips_through),
        WORLD_TEST(bad_input_finds_nothing_and_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
