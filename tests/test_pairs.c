#include <aabb/pairs.h>

#include "test.h"

static aabb_box_t *random_boxes(random_t *rng, terrain_t terrain, uint32_t count) {
    aabb_box_t *boxes = malloc((count + 1) * sizeof *boxes);
    assert_non_null(boxes);
    for (uint32_t i = 0; i < count; i++) boxes[i] = random_box(rng, terrain, cbrtf((float)count));
    return boxes;
}

static aabb_box_t in_dimensions(aabb_box_t box, uint32_t dimensions) {
    return dimensions == 2 ? FLAT(box.min.x, box.min.y, box.max.x, box.max.y) : box;
}

static collide_status_t find(const aabb_box_t *a, uint32_t a_count, const aabb_box_t *b,
                             uint32_t b_count, const collide_options_t *options,
                             collide_index_pair_t *pairs, size_t capacity, size_t *total) {
    return a == b ? collide_pairs_within(a, a_count, options, pairs, capacity, total)
                  : collide_pairs_between(a, a_count, b, b_count, options, pairs, capacity, total);
}

static size_t check(const aabb_box_t *a, uint32_t a_count, const aabb_box_t *b, uint32_t b_count,
                    const collide_options_t *options) {
    size_t count, total, next = 0;
    assert_ok(find(a, a_count, b, b_count, options, NULL, 0, &count));
    collide_index_pair_t *pairs = calloc(count + 1, sizeof *pairs), first[4] = {{0, 0}};
    assert_ok(find(a, a_count, b, b_count, options, pairs, count + 1, &total));
    assert_int_equal(total, count);
    for (uint32_t i = 0; i < a_count; i++) {
        const aabb_box_t box = in_dimensions(a[i], options->dimensions);
        for (uint32_t j = a == b ? i + 1 : 0; j < b_count; j++) {
            if (!aabb_overlaps(box, in_dimensions(b[j], options->dimensions))) continue;
            assert_true(next < count && pairs[next].a == i && pairs[next].b == j);
            next++;
        }
    }
    assert_int_equal(next, count);
    assert_ok(find(a, a_count, b, b_count, options, first, 3, NULL));
    assert_memory_equal(first, pairs, (count < 3 ? count : 3) * sizeof *first);
    assert_int_equal(first[3].b, 0);
    free(pairs);
    return count;
}

TEST(pairs_match_a_nested_loop) {
    static const uint32_t counts[] = {0, 1, 2, 9, 70, 600, 64};
    size_t checked = 0;
    for (uint32_t seed = 0; seed < 57; seed++) {
        random_t rng = {.state = seed};
        const uint32_t a_count = seed == 56 ? 4500 : counts[seed % 7],
                       b_count = counts[(seed / 7 + 3) % 7];
        collide_options_t options = host_options(&host, seed % 3 ? 3 : 2);
        options.threads = seed % 8 ? 1 : 2;
        aabb_box_t *a = random_boxes(&rng, (terrain_t)(seed % TERRAIN_COUNT), a_count);
        aabb_box_t *b = random_boxes(&rng, (terrain_t)(seed % TERRAIN_COUNT), b_count);
        checked +=
            check(a, a_count, a, a_count, &options) + check(a, a_count, b, b_count, &options);
        free(a);
        free(b);
    }
    assert_true(checked > 20000);
}

TEST(one_array_on_both_sides_gives_each_pair_twice_and_each_box_itself) {
    const aabb_box_t boxes[] = {BOX(0, 0, 0, 2, 2, 2), BOX(1, 1, 1, 3, 3, 3),
                                BOX(3, 1, 1, 4, 3, 3)};
    const collide_index_pair_t want[] = {{0, 0}, {0, 1}, {1, 0}, {1, 1}, {2, 2}};
    collide_index_pair_t pairs[9];
    size_t total;
    assert_ok(collide_pairs_between(boxes, 3, boxes, 3, NULL, pairs, 9, &total));
    assert_int_equal(total, COUNT_OF(want));
    assert_memory_equal(pairs, want, sizeof want);
}

TEST(bad_input_writes_nothing_and_is_named) {
    collide_options_t options = host_options(&host, 3);
    const aabb_box_t boxes[] = {BOX(0, 0, 0, 2, 2, 2), BOX(0, 0, 0, 2, 2, 2), BOX(0, 0, 0, 2, 2, 2),
                                BOX(0, NAN, 0, 1, 1, 1)};
    collide_index_pair_t pairs[3] = {{7, 7}};
    size_t total = 1;
    assert_refused(collide_pairs_within(boxes, 4, &options, pairs, 1, &total), COLLIDE_ERROR_RANGE,
                   "collide_pairs_within: boxes[3].min.y is NaN");
    assert_refused(collide_pairs_between(boxes, 2, NULL, 1, &options, pairs, 1, &total),
                   COLLIDE_ERROR_ARGUMENT, "b_boxes is NULL");
    assert_refused(collide_pairs_within(boxes, 2, &options, NULL, 1, &total),
                   COLLIDE_ERROR_ARGUMENT, "pairs is NULL");
    assert_refused(collide_pairs_within(boxes, SIZE_MAX, &options, pairs, 1, &total),
                   COLLIDE_ERROR_LIMIT, "boxes has more than");
    options.max_contacts = 2;
    assert_refused(collide_pairs_within(boxes, 3, &options, pairs, 1, &total), COLLIDE_ERROR_LIMIT,
                   "more than 2 pairs");
    assert_true(total == 0 && pairs[0].a == 7);
    assert_ok(collide_pairs_within(boxes, 3, &options, NULL, 0, &total));
    assert_ok(collide_pairs_within(boxes, 3, &options, pairs, total, &total));
    assert_int_equal(total, 3);
    options.dimensions = 1;
    assert_refused(collide_pairs_within(boxes, 2, &options, pairs, 1, &total),
                   COLLIDE_ERROR_ARGUMENT, "collide_pairs_within: options->dimensions");
}

TEST(each_allocation_can_fail) {
    enum { COUNT = 60 };
    const collide_options_t options = host_options(&host, 3);
    aabb_box_t boxes[COUNT];
    for (int i = 0; i < COUNT; i++) boxes[i] = BOX(0, 0, 0, 1, 1, 1);
    collide_index_pair_t pair = {7, 7};
    size_t total;
    for (size_t number = 1;; number++) {
        host = (host_t){.refused_allocation = number};
        if (collide_pairs_between(boxes, COUNT, boxes, COUNT, &options, &pair, 1, &total) ==
            COLLIDE_OK)
            break;
        assert_reported(COLLIDE_ERROR_MEMORY, "collide_pairs_between: out of memory");
        assert_true(host.bytes == 0 && total == 0 && pair.a == 7);
    }
    assert_true(host.allocations < host.refused_allocation && total == (size_t)COUNT * COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(pairs_match_a_nested_loop),
        WORLD_TEST(one_array_on_both_sides_gives_each_pair_twice_and_each_box_itself),
        WORLD_TEST(bad_input_writes_nothing_and_is_named),
        WORLD_TEST(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
