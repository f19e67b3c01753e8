/* Rays and sweeps against one box. */
#include "test.h"

static const aabb_box_t unit = {{0, 0, 0}, {1, 1, 1}};

TEST(a_ray_reports_where_it_enters) {
    aabb_hit_t hit;
    assert_true(aabb_raycast(unit, VEC(0.5f, 3, 0.25f), VEC(0, -8, 1), &hit));
    assert_true(hit.fraction == 0.25f);
    assert_vec(hit.point, VEC(0.5f, 1, 0.5f));
    assert_vec(hit.normal, VEC(0, 1, 0));
    assert_false(aabb_raycast(unit, VEC(0.5f, 3, 0.5f), VEC(0, -1.5f, 0), NULL));
    assert_false(aabb_raycast(unit, VEC(0.5f, 3, 0.5f), VEC(0, 8, 0), NULL));
}

TEST(a_ray_that_touches_hits) {
    assert_true(aabb_raycast(unit, VEC(-1, 0, 1), VEC(4, -0.0f, 0), NULL)); /* Along an edge. */
    assert_true(aabb_raycast(unit, VEC(-1, 0, 0.5f), VEC(2, 2, 0), NULL));  /* Through one. */
    assert_true(
        aabb_raycast(unit, VEC(-1, 0.5f, 0.5f), VEC(1, 0, 0), NULL)); /* Ending on a face. */
    assert_true(aabb_raycast(BOX(0, 0, 0, 0, 1, 1), VEC(-1, 0.5f, 0.5f), VEC(2, 0, 0), NULL));
}

TEST(a_ray_from_a_face_hits_only_going_in) {
    aabb_hit_t hit;
    assert_false(aabb_raycast(unit, VEC(1, 0.5f, 0.5f), VEC(1, 0, 0), &hit));
    assert_true(aabb_raycast(unit, VEC(1, 0.5f, 0.5f), VEC(-1, 0, 0), &hit));
    assert_vec(VEC(hit.fraction, 0, 0), VEC(0, 0, 0));
    assert_vec(hit.normal, VEC(1, 0, 0));
}

TEST(a_cast_from_inside_hits_at_once_with_no_normal) {
    aabb_hit_t ray, sweep;
    assert_true(aabb_raycast(unit, VEC(0.5f, 0.5f, 0.5f), VEC(0, 0, 0), &ray));
    assert_true(aabb_sweep(unit, VEC(9, 0, 0), unit, &sweep));
    assert_true(ray.fraction == 0 && sweep.fraction == 0);
    assert_vec(ray.normal, VEC(0, 0, 0));
    assert_vec(sweep.normal, VEC(0, 0, 0));
    assert_vec(ray.point, VEC(0.5f, 0.5f, 0.5f));
}

TEST(no_ray_slips_between_tiles) {
    random_t rng = {.state = 2};
    const aabb_vec_t size = {0.1f, 1e-6f, 0.3f};
    for (int i = 0; i < 50000; i++) {
        const int32_t x = (int32_t)random_below(&rng, 1000);
        const aabb_box_t left = aabb_from_cell(x, 0, 0, size),
                         right = aabb_from_cell(x + 1, 0, 0, size);
        const aabb_vec_t from = {left.max.x + random_between(&rng, -5, 5), 3, 0.1f};
        const aabb_vec_t delta = {2 * (left.max.x - from.x), -6, 0};
        assert_true(aabb_raycast(left, from, delta, NULL) ||
                    aabb_raycast(right, from, delta, NULL));
    }
}

TEST(a_sweep_reports_the_min_corner_at_contact) {
    aabb_hit_t hit;
    assert_true(aabb_sweep(BOX(-4, 0, 0, -2, 1, 1), VEC(8, 1, 0), unit, &hit));
    assert_true(hit.fraction == 0.25f);
    assert_vec(hit.point, VEC(-2, 0.25f, 0));
    assert_vec(hit.normal, VEC(-1, 0, 0));
    assert_true(aabb_sweep(FLAT(3, 0, 4, 1), VEC(-4, 0, 1e18f), FLAT(0, 0, 1, 1), &hit));
    assert_vec(hit.point, VEC(1, 0, -AABB_LIMIT));
}

TEST(a_sweep_that_only_touches_misses) {
    assert_false(aabb_sweep(BOX(-2, 1, 0, -1, 2, 1), VEC(9, 0, 0), unit, NULL)); /* Gliding. */
    assert_false(aabb_sweep(BOX(-2, 0, 0, -1, 1, 1), VEC(2, 2, 0), unit, NULL)); /* Grazing. */
    assert_false(aabb_sweep(BOX(-2, 0, 0, -1, 1, 1), VEC(1, 0, 0), unit, NULL)); /* Arriving. */
    assert_false(aabb_sweep(BOX(-1, 0, 0, 0, 1, 1), VEC(-1, 0, 0), unit, NULL)); /* Leaving. */
    assert_true(aabb_sweep(BOX(-1, 0, 0, 0, 1, 1), VEC(1e-30f, 0, 0), unit, NULL));
}

TEST(a_sweep_hits_if_any_point_of_its_path_overlaps) {
    random_t rng = {.state = 3};
    uint32_t hit_count = 0;
    for (int i = 0; i < 20000; i++) {
        const aabb_box_t moving = random_box(&rng, TERRAIN_GRID, 2),
                         other = random_box(&rng, TERRAIN_GRID, 2);
        const aabb_vec_t delta = random_delta(&rng, TERRAIN_GRID, 4);
        float first = 2;
        for (int tick = 256; tick >= 0;
             tick--) { /* Finer than any gap between times on this grid. */
            const float t = (float)tick / 256;
            if (aabb_overlaps(aabb_translate(moving, VEC(t * delta.x, t * delta.y, t * delta.z)),
                              other))
                first = t;
        }
        aabb_hit_t hit;
        assert_int_equal(aabb_sweep(moving, delta, other, &hit), first <= 1);
        if (first > 1) continue;
        assert_true(hit.fraction <= first && first <= hit.fraction + 1.0f / 256);
        hit_count++;
    }
    assert_true(hit_count > 500);
}

TEST(a_nan_hits_nothing) {
    assert_false(aabb_raycast(unit, VEC(NAN, 0.5f, 0.5f), VEC(1, 0, 0), NULL));
    assert_false(aabb_raycast(unit, VEC(0.5f, NAN, 0.5f), VEC(1, 0, 0), NULL));
    assert_false(aabb_sweep(unit, VEC(0, 0, NAN), unit, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_reports_where_it_enters),
        cmocka_unit_test(a_ray_that_touches_hits),
        cmocka_unit_test(a_ray_from_a_face_hits_only_going_in),
        cmocka_unit_test(a_cast_from_inside_hits_at_once_with_no_normal),
        cmocka_unit_test(no_ray_slips_between_tiles),
        cmocka_unit_test(a_sweep_reports_the_min_corner_at_contact),
        cmocka_unit_test(a_sweep_that_only_touches_misses),
        cmocka_unit_test(a_sweep_hits_if_any_point_of_its_path_overlaps),
        cmocka_unit_test(a_nan_hits_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
