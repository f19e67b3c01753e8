/* Planes and boxes that take in much of a moving crowd have searches of their own, which list whole
 * columns of space untested. */
#include "test.h"

enum { COUNT = 9000, FRAMES = 4, QUESTIONS = 30, PLANE_COUNT = 3 };

typedef struct layout {
    uint32_t dimensions;
    float centre, reach[3];
    float apart; /* How far every other box is from the rest. */
} layout_t;

static random_t rng;
static collide_id_t ids[COUNT], found[COUNT];

static aabb_box_t box_in(const layout_t *layout) {
    float at[3];
    const float centre = layout->centre + (random_one_in(&rng, 2) ? layout->apart : 0);
    for (int axis = 0; axis < 3; axis++)
        at[axis] = centre + random_between(&rng, -layout->reach[axis], layout->reach[axis]);
    const float size = random_one_in(&rng, 4) ? 0 : random_between(&rng, 0, 1);
    return BOX(at[0], at[1], at[2], at[0] + size, at[1] + size, at[2] + size);
}

static double least_along(aabb_vec_t normal, aabb_box_t box) {
    return (double)normal.x * (normal.x < 0 ? box.max.x : box.min.x) +
           (double)normal.y * (normal.y < 0 ? box.max.y : box.min.y) +
           (double)normal.z * (normal.z < 0 ? box.max.z : box.min.z);
}

/* Asks for the boxes behind the planes, or with no planes for those in `region`. */
static size_t check_query(const aabb_plane_t *planes, aabb_box_t region, uint64_t mask) {
    const collide_filter_t filter = {.mask = mask};
    const size_t count =
        planes ? collide_world_query_planes(world, planes, PLANE_COUNT, &filter, found, COUNT, NULL)
               : collide_world_query_box(world, region, &filter, found, COUNT, NULL);
    const collide_view_t view = collide_world_view(world);
    size_t expected = 0;
    for (size_t slot = 0; slot < view.slots; slot++) {
        bool is_in = view.ids[slot] && view.layers[slot] & mask &&
                     (planes || aabb_overlaps(region, view.boxes[slot]));
        for (int i = 0; planes && i < PLANE_COUNT; i++)
            is_in &= least_along(planes[i].normal, view.boxes[slot]) <= planes[i].offset;
        if (is_in) assert_true(expected < count && found[expected++] == view.ids[slot]);
    }
    assert_int_equal(count, expected);
    return count;
}

static size_t ask(const layout_t *layout) {
    aabb_plane_t planes[PLANE_COUNT];
    for (int i = 0; i < PLANE_COUNT; i++) {
        aabb_vec_t normal = random_vec(&rng, 1);
        if (random_one_in(&rng, 2)) normal = VEC(normal.x < 0 ? -1 : 1, 0, 0);
        if (layout->dimensions == 2) normal.z = 0;
        planes[i] = (aabb_plane_t){normal, (float)least_along(normal, box_in(layout))};
    }
    aabb_box_t region = box_in(layout);
    for (int i = 0; i < 8; i++) region = aabb_union(region, box_in(layout));
    if (layout->dimensions == 2)
        region = FLAT(region.min.x, region.min.y, region.max.x, region.max.y);
    const uint64_t mask = 1 + random_below(&rng, 7);
    return check_query(planes, region, mask) + check_query(NULL, region, mask);
}

static void move_all(const layout_t *layout, bool with_jumps) {
    for (size_t i = 0; i < COUNT; i++) {
        const aabb_box_t moved = aabb_translate(box_of(ids[i]), random_vec(&rng, 0.7f));
        assert_ok(collide_world_set_box(
            world, ids[i], with_jumps && random_one_in(&rng, 50) ? box_in(layout) : moved));
    }
}

TEST(wide_queries_of_a_crowd_match_a_loop) {
    static const layout_t layouts[] = {
        {3, 0, {20, 20, 20}, 0},   {3, -3e5f, {20, 20, 20}, 0}, {2, 0, {90, 90, 0}, 0},
        {2, 7e5f, {900, 9, 0}, 0}, {3, 0, {15, 15, 15}, 900},   {3, 0, {15, 15, 15}, 4e5f},
    };
    for (const layout_t *layout = layouts; layout < layouts + COUNT_OF(layouts); layout++) {
        open_world(layout->dimensions);
        /* The rare layer is kept in a tree beside the columns. */
        for (size_t i = 0; i < COUNT; i++)
            ids[i] = add_dynamic(box_in(layout), i % 3000 ? 1 + i % 2 : 4, 7);
        size_t total = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            assert_ok(collide_world_step(world));
            for (int i = 0; i < QUESTIONS; i++) {
                if (i == QUESTIONS / 2) move_all(layout, frame % 2);
                total += ask(layout);
            }
        }
        assert_true(total > COUNT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {WORLD_TEST(wide_queries_of_a_crowd_match_a_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
