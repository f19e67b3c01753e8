/* Making boxes, and asking about them at rest. */
#include <stdio.h>

#include "test.h"

#define RECT(x, y, width, height) ((aabb_rect_t){x, y, width, height})

static const float quarter_turn[16] = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 2, 0, 10, 20, 30, 1};

TEST(the_version_is_the_headers) {
    char expected[32];
    (void)snprintf(expected, sizeof expected, "%d.%d.%d", AABB_VERSION_MAJOR, AABB_VERSION_MINOR,
                   AABB_VERSION_PATCH);
    assert_string_equal(aabb_version(), expected);
}

TEST(a_rectangle_is_a_2d_box_and_may_extend_backward) {
    assert_box(aabb_from_rect(RECT(1, 2, 3, 4)), FLAT(1, 2, 4, 6));
    assert_box(aabb_from_rect(RECT(1, 2, -3, -4)), FLAT(-2, -2, 1, 2));
    const aabb_rect_t rect = aabb_to_rect(BOX(1, 2, 7, 4, 6, 9));
    assert_true(rect.x == 1 && rect.y == 2 && rect.width == 3 && rect.height == 4);
}

TEST(centre_and_size_round_trip) {
    const aabb_box_t box = aabb_from_center(VEC(1, 2, 3), VEC(2, -4, 0));
    assert_box(box, BOX(0, 0, 3, 2, 4, 3));
    assert_vec(aabb_center(box), VEC(1, 2, 3));
    assert_vec(aabb_size(box), VEC(2, 4, 0));
    const aabb_box_t flat = FLAT(0, 0, 2, 4);
    assert_box(aabb_from_center(aabb_center(flat), aabb_size(flat)), flat);
}

TEST(neighbouring_cells_share_faces_to_the_bit) {
    const aabb_vec_t size = {0.1f, 0.7f, 1.3f};
    for (int32_t i = -2000000; i < 2000000; i += 997)
        assert_vec(aabb_from_cell(i, i, i, size).max,
                   aabb_from_cell(i + 1, i + 1, i + 1, size).min);
    assert_box(aabb_from_cell(-1, 0, 9, VEC(16, -8, 0)), FLAT(-16, -8, 0, 0));
    assert_true(aabb_is_valid(aabb_from_cell(INT32_MAX, INT32_MIN, 0, size)));
}

TEST(points_are_bounded_at_any_stride) {
    const float points[] = {1, 5, -2, 99, 3, -4, 0, 99};
    assert_box(aabb_from_points(points, 4 * sizeof(float), 2), BOX(1, -4, -2, 3, 5, 0));
    assert_box(aabb_from_points(points, 0, 2), BOX(1, 3, -4, 99, 5, -2));
    assert_false(aabb_is_valid(aabb_from_points(points, 0, 0)));
}

TEST(transforms_bound_the_turned_box) {
    assert_box(aabb_from_transform(quarter_turn, VEC(2, 4, 6)), BOX(8, 19, 24, 12, 21, 36));
    assert_box(aabb_transform(BOX(0, 0, 0, 2, 4, 6), quarter_turn), BOX(6, 20, 30, 10, 22, 42));
    const float affine[6] = {0, 1, -1, 0, 10, 20};
    assert_box(aabb_transform_2d(BOX(0, 0, 1, 2, 4, 6), affine), BOX(6, 20, 1, 10, 22, 6));
}

TEST(a_2d_box_keeps_its_z) {
    assert_box(aabb_transform(FLAT(0, 0, 2, 4), quarter_turn), FLAT(6, 20, 10, 22));
    assert_box(aabb_translate(FLAT(0, 0, 2, 4), VEC(1, 1, 1e18f)), FLAT(1, 1, 3, 5));
    assert_box(aabb_expand(FLAT(0, 0, 2, 4), VEC(1, 1, -1e18f)), FLAT(-1, -1, 3, 5));
}

TEST(boxes_move_grow_and_unite) {
    assert_box(aabb_translate(BOX(0, 0, 0, 1, 1, 1), VEC(1, 2, 3)), BOX(1, 2, 3, 2, 3, 4));
    assert_box(aabb_expand(BOX(0, 0, 0, 1, 1, 1), VEC(1, 2, -0.5f)), BOX(-1, -2, 0.5f, 2, 3, 0.5f));
    assert_false(aabb_is_valid(aabb_expand(BOX(0, 0, 0, 1, 1, 1), VEC(-1, 0, 0))));
    assert_box(aabb_union(BOX(0, 5, 0, 1, 6, 9), BOX(2, 1, 3, 4, 2, 4)), BOX(0, 1, 0, 4, 6, 9));
}

TEST(a_nan_or_null_makes_an_invalid_box) {
    const float points[] = {0, 0, 0, NAN, 0, 0, 1, 1, 1}, matrix[16] = {NAN};
    const aabb_box_t unit = BOX(0, 0, 0, 1, 1, 1), bad = BOX(NAN, 0, 0, 1, 1, 1);
    const aabb_box_t boxes[] = {aabb_from_rect(RECT(0, 0, NAN, 1)),
                                aabb_from_center(VEC(0, 0, 0), VEC(1, NAN, 1)),
                                aabb_from_cell(0, 0, 0, VEC(1, 1, NAN)),
                                aabb_from_points(points, 0, 3),
                                aabb_from_points(NULL, 0, 3),
                                aabb_from_transform(matrix, VEC(1, 1, 1)),
                                aabb_transform(bad, quarter_turn),
                                aabb_transform(unit, NULL),
                                aabb_transform_2d(unit, NULL),
                                aabb_union(bad, unit),
                                aabb_union(unit, bad)};
    for (size_t i = 0; i < COUNT_OF(boxes); i++) assert_false(aabb_is_valid(boxes[i]));
}

TEST(validity_allows_flat_and_unbounded_boxes) {
    assert_true(aabb_is_valid(BOX(1, 1, 1, 1, 1, 1)));
    assert_true(aabb_is_valid(FLAT(-AABB_LIMIT, 0, AABB_LIMIT, 1)));
    assert_false(aabb_is_valid(BOX(0, 0, 0, 1, 2e18f, 1)));
    assert_false(aabb_is_valid(BOX(0, 0, -INFINITY, 1, 1, 1)));
    assert_false(aabb_is_valid(BOX(0, 0, 2, 1, 1, 1)));
}

TEST(touching_is_not_overlapping) {
    const aabb_box_t unit = BOX(0, 0, 0, 1, 1, 1);
    aabb_box_t shared = unit;
    assert_false(aabb_overlaps(unit, BOX(1, 0, 0, 2, 1, 1)));
    assert_false(aabb_intersection(unit, BOX(0, 0, 1, 1, 1, 2), &shared));
    assert_box(shared, unit);
    assert_true(aabb_overlaps(unit, BOX(0, 0.5f, 0, 1, 0.5f, 1)));
    assert_true(aabb_intersection(unit, BOX(0.5f, -1, 0.25f, 2, 2, 0.5f), &shared));
    assert_box(shared, BOX(0.5f, 0, 0.25f, 1, 1, 0.5f));
    assert_true(aabb_intersection(unit, unit, NULL));
}

TEST(rectangles_overlap_when_they_share_area) {
    assert_true(aabb_rect_overlaps(RECT(0, 0, 2, 2), RECT(3, 3, -2, -2)));
    assert_false(aabb_rect_overlaps(RECT(0, 0, 2, 2), RECT(2, 0, 2, 2)));
    assert_false(aabb_rect_overlaps(RECT(0, 0, 2, 2), RECT(1, 1, 0, 1)));
    assert_false(aabb_rect_overlaps(RECT(1, 1, 1, 0), RECT(0, 0, 2, 2)));
    assert_false(aabb_rect_overlaps(RECT(0, 0, 2, 2), RECT(1, 1, NAN, 1)));
}

TEST(a_point_on_a_seam_is_in_one_tile) {
    assert_false(aabb_contains_point(BOX(0, 0, 0, 1, 1, 1), VEC(1, 0, 0)));
    assert_true(aabb_contains_point(BOX(1, 0, 0, 2, 1, 1), VEC(1, 0, 0)));
    assert_false(aabb_contains_point(BOX(0, 0, 0, 1, 1, 1), VEC(0, 0, 1)));
    assert_true(aabb_contains_point(FLAT(0, 0, 1, 1), VEC(0, 0, AABB_LIMIT)));
}

TEST(a_box_contains_itself_and_its_closest_points) {
    const aabb_box_t unit = BOX(0, 0, 0, 1, 1, 1);
    assert_true(aabb_contains(unit, unit));
    for (int face = 0; face < 6; face++) {
        float faces[6] = {0, 0, 0, 1, 1, 1};
        faces[face] += face < 3 ? -1.0f : 1.0f;
        assert_false(
            aabb_contains(unit, BOX(faces[0], faces[1], faces[2], faces[3], faces[4], faces[5])));
    }
    assert_vec(aabb_closest_point(unit, VEC(-3, 0.5f, 7)), VEC(0, 0.5f, 1));
}

TEST(ties_push_along_z_then_y_and_forward) {
    const aabb_box_t unit = BOX(0, 0, 0, 1, 1, 1);
    assert_vec(aabb_penetration(unit, unit), VEC(0, 0, 1));
    assert_vec(aabb_penetration(FLAT(0, 0, 1, 1), unit), VEC(0, 1, 0));
    assert_vec(aabb_penetration(BOX(-0.75f, 0, 0, 0.25f, 1, 1), unit), VEC(-0.25f, 0, 0));
    assert_vec(aabb_penetration(BOX(1, 0, 0, 2, 1, 1), unit), VEC(0, 0, 0));
    const aabb_box_t plane = FLAT(-AABB_LIMIT, -AABB_LIMIT, AABB_LIMIT, AABB_LIMIT);
    assert_vec(aabb_penetration(plane, plane), VEC(0, 2 * AABB_LIMIT, 0));
}

TEST(a_push_separates_and_none_is_shorter) {
    random_t rng = {.state = 1};
    uint32_t overlapping = 0;
    for (uint32_t i = 0; i < 200000; i++) {
        const terrain_t terrain = (terrain_t)(i % TERRAIN_COUNT);
        const aabb_box_t a = random_box(&rng, terrain, 1), b = random_box(&rng, terrain, 1);
        const aabb_vec_t push = aabb_penetration(a, b);
        assert_int_equal((push.x != 0) + (push.y != 0) + (push.z != 0), aabb_overlaps(a, b));
        assert_false(aabb_overlaps(aabb_translate(a, push), b));
        if (!aabb_overlaps(a, b)) continue;
        overlapping++;
        double depth = fmin(fmin((double)a.max.x - b.min.x, (double)b.max.x - a.min.x),
                            fmin((double)a.max.y - b.min.y, (double)b.max.y - a.min.y));
        if (aabb_size(a).z < 2 * AABB_LIMIT && aabb_size(b).z < 2 * AABB_LIMIT)
            depth = fmin(depth, fmin((double)a.max.z - b.min.z, (double)b.max.z - a.min.z));
        assert_true(nextafterf(fabsf(push.x + push.y + push.z), 0) <= depth);
    }
    assert_true(overlapping > 10000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_the_headers),
        cmocka_unit_test(a_rectangle_is_a_2d_box_and_may_extend_backward),
        cmocka_unit_test(centre_and_size_round_trip),
        cmocka_unit_test(neighbouring_cells_share_faces_to_the_bit),
        cmocka_unit_test(points_are_bounded_at_any_stride),
        cmocka_unit_test(transforms_bound_the_turned_box),
        cmocka_unit_test(a_2d_box_keeps_its_z),
        cmocka_unit_test(boxes_move_grow_and_unite),
        cmocka_unit_test(a_nan_or_null_makes_an_invalid_box),
        cmocka_unit_test(validity_allows_flat_and_unbounded_boxes),
        cmocka_unit_test(touching_is_not_overlapping),
        cmocka_unit_test(rectangles_overlap_when_they_share_area),
        cmocka_unit_test(a_point_on_a_seam_is_in_one_tile),
        cmocka_unit_test(a_box_contains_itself_and_its_closest_points),
        cmocka_unit_test(ties_push_along_z_then_y_and_forward),
        cmocka_unit_test(a_push_separates_and_none_is_shorter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
