/* A bad index gives right answers, only slowly. So these look inside, and most count the boxes that
 * a search would test, in nodes' worth. */
#include "world/world.h"

#include "peers/peer.h"
#include "test.h"

/* For the colliders' own boxes, on average. */
static size_t visits_of_a_search(const collide_world_t *of) {
    enum { SAMPLES = 200 };
    const collide_view_t view = collide_world_view(of);
    size_t visits = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        visits += aabbi_broadphase_count_tests(&of->broadphase, view.boxes[i * 7919 % view.slots]);
    return visits / SAMPLES / 16;
}

/* Of the 2,000 nodes or so that these worlds have. Just built, a search visits about 10. */
enum { MOST_VISITS = 60 };

TEST(searches_stay_short_in_a_world_that_is_never_stepped_again) {
    const char *const names[] = {"swarm", "flat", "clusters", "line", "cover", "stray", "churn"};
    for (size_t i = 0; i < 2 * COUNT_OF(names); i++) {
        scene_t *scene = scene_create(names[i / 2], 0.1, 1);
        stage_t *stage = stage_open(scene, 1);
        scene->teleports = i % 2;
        for (int frame = 0; frame < (i % 2 ? 3 : 40); frame++) {
            scene_advance(scene);
            stage_edit(stage);
            assert_in_range(visits_of_a_search(stage->world), 1, MOST_VISITS);
        }
        peer_aabb.close(stage);
        scene_destroy(scene);
    }
}

TEST(searches_stay_short_while_a_world_is_built) {
    for (const char *const *name = awkward_scene_names; *name; name++) {
        scene_t *scene = scene_create(*name, 0.1, 1);
        open_world(3);
        for (uint32_t i = 0; i < scene->count; i++) {
            add_static(box_in(scene, i), 1);
            if (i % 1000 == 999) assert_in_range(visits_of_a_search(world), 1, MOST_VISITS);
        }
        scene_destroy(scene);
    }
}

static const aabbi_partition_t *crowd_of(const collide_world_t *of) {
    return &of->broadphase.partitions[AABB_FIRST_DYNAMICS];
}

TEST(awkward_crowds_are_sorted_but_for_a_few) {
    static const char *const names[] = {"flat",     "pile", "mixed", "rods",
                                        "clusters", "line", "cover", "stray"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scene_t *scene = scene_create(names[i], 0.25, 1);
        stage_t *stage = stage_open(scene, 1);
        for (int frame = 0; frame < 4; frame++) {
            scene_advance(scene);
            peer_aabb.frame(stage);
        }
        const aabbi_partition_t *crowd = crowd_of(stage->world);
        if (crowd->index.columns.box_count < crowd->count - crowd->count / 20)
            fail_msg("%s", names[i]);
        peer_aabb.close(stage);
        scene_destroy(scene);
    }
}

/* Checks a ship's list against every bullet. The bullets are the slots from `first` on. */
static void check_ship(collide_view_t view, size_t ship, size_t first) {
    const collide_contacts_t list = collide_world_contacts(world, view.ids[ship]);
    size_t count = 0;
    for (size_t i = first; i < view.slots; i++) {
        if (!aabb_overlaps(view.boxes[ship], view.boxes[i])) continue;
        assert_true(count < list.count);
        assert_int_equal(list.items[count++].other, view.ids[i]);
    }
    assert_int_equal(count, list.count);
}

/* More bullets than fit the CPU's cache, so that the sieve prefetches too. */
TEST(a_dense_crowd_that_is_only_searched_gets_long_columns_and_misses_nothing) {
    enum { SHIPS = 50, BULLETS = 40000 };
    for (uint32_t dimensions = 2; dimensions <= 3; dimensions++) {
        const float reach = dimensions == 2 ? 40 : 20;
        open_world(dimensions);
        random_t rng = {.state = dimensions};
        for (int i = 0; i < SHIPS; i++)
            add_dynamic(aabb_from_center(random_vec(&rng, reach), VEC(2, 2, 2)), 1, 2);
        for (int i = 0; i < BULLETS; i++)
            add_dynamic(aabb_from_center(random_vec(&rng, reach), VEC(1, 1, 1)), 2, 0);
        const collide_view_t view = collide_world_view(world);
        for (int frame = 0; frame < 8; frame++) {
            for (size_t i = 0; i < view.slots; i++)
                assert_ok(collide_world_set_box(
                    world, view.ids[i], aabb_translate(view.boxes[i], random_vec(&rng, 0.5f))));
            assert_ok(collide_world_step(world));
            for (size_t ship = 0; ship < SHIPS; ship++) check_ship(view, ship, SHIPS);
        }
        const aabbi_columns_t *columns =
            &aabbi_partition_of(&world->broadphase, SHIPS)->index.columns;
        assert_int_equal(columns->box_count, BULLETS);
        const float positions_per_box = columns->layout.scale[columns->layout.axes[0]];
        assert_in_range((int)positions_per_box, 2, 5);
    }
}

/* A tenth is between the share at which a tree gives way to columns, and that at which they give
 * way again. */
TEST(a_partition_changes_over_by_itself_and_does_not_flap) {
    enum { COUNT = 2000, FRAMES = 40 };
    static const struct {
        uint32_t stride;
        bool is_crowd;
    } phases[] = {{100, false}, {10, false}, {4, true}, {10, true}, {100, false}};
    open_world(2);
    random_t rng = {.state = 1};
    for (int i = 0; i < COUNT; i++)
        add_dynamic(aabb_from_center(random_vec(&rng, 50), VEC(1, 1, 1)), 1, 1);
    assert_ok(collide_world_step(world));
    for (size_t phase = 0; phase < COUNT_OF(phases); phase++) {
        int change_count = 0;
        for (int frame = 0; frame < FRAMES; frame++) {
            const collide_view_t view = collide_world_view(world);
            const bool was_crowd = crowd_of(world)->is_crowd;
            for (uint32_t i = 0; i < COUNT; i += phases[phase].stride)
                assert_ok(collide_world_set_box(
                    world, view.ids[i], aabb_translate(view.boxes[i], random_vec(&rng, 0.1f))));
            assert_ok(collide_world_step(world));
            change_count += was_crowd != crowd_of(world)->is_crowd;
        }
        assert_in_range(change_count, 0, 1);
        assert_int_equal(crowd_of(world)->index.columns.box_count > 0, phases[phase].is_crowd);
    }
}

TEST(searches_stay_short_whatever_share_of_a_crowd_jumps_however_far) {
    for (uint32_t i = 0; i < 30; i++) {
        const uint32_t stride = 1U << i % 6;
        const float reach = (float)(2U << i / 6);
        scene_t *scene = scene_create("swarm", 0.1, 1);
        stage_t *stage = stage_open(scene, 1);
        random_t rng = {.state = i};
        for (int frame = 0; frame < 8; frame++) {
            scene_advance(scene);
            for (uint32_t k = 0; frame && k < scene->count; k += stride) {
                const aabb_box_t box = aabb_translate(box_in(scene, k), random_vec(&rng, reach));
                memcpy(&scene->box[k], &box, sizeof box);
            }
            peer_aabb.frame(stage);
            assert_in_range(crowd_of(stage->world)->index.columns.box_count, scene->count,
                            scene->count);
            assert_in_range(visits_of_a_search(stage->world), 1, MOST_VISITS);
        }
        peer_aabb.close(stage);
        scene_destroy(scene);
    }
}

TEST(a_jump_across_long_thin_boxes_does_not_widen_searches) {
    open_world(3);
    for (int i = 0; i < 2000; i++)
        add_dynamic(BOX(0, 2.0f * (float)i, 0, 1e6f, 2.0f * (float)i + 1, 1), 1, 1);
    const collide_view_t view = collide_world_view(world);
    for (int round = 0; round < 3; round++) {
        assert_ok(collide_world_step(world));
        for (size_t i = 1; i < view.slots; i++)
            assert_ok(collide_world_set_box(world, view.ids[i],
                                            aabb_translate(view.boxes[i], VEC(0, 0.25f, 0))));
    }
    assert_ok(collide_world_set_box(world, view.ids[0], BOX(0, 3001, 0, 1e6f, 3002, 1)));
    assert_in_range(visits_of_a_search(world), 1, 10);
}

TEST(a_tree_that_is_never_rebuilt_does_not_decay) {
    enum { COUNT = 12000 };
    open_world(2);
    random_t rng = {.state = 1};
    for (int i = 0; i < COUNT; i++)
        add_dynamic(aabb_from_center(random_vec(&rng, 120), VEC(1, 1, 1)), 1, 1);
    assert_ok(collide_world_step(world));
    const size_t at_first = visits_of_a_search(world);
    const collide_view_t view = collide_world_view(world);
    for (int frame = 0; frame < 300; frame++) {
        for (int i = 0; i < COUNT / 12; i++) {
            const uint32_t slot = random_below(&rng, COUNT);
            const aabb_box_t box = aabb_translate(view.boxes[slot], random_vec(&rng, 6));
            assert_ok(collide_world_set_box(world, view.ids[slot], box));
        }
        assert_ok(collide_world_step(world));
    }
    assert_in_range(visits_of_a_search(world), 1, 3 * at_first);
}

/* Gathers around a box, given `near_slot` as a hint, and holds the result to brute force. */
static void check_gather(aabb_box_t region, uint32_t near_slot, uint64_t layers) {
    enum { CAPACITY = 100 };
    aabbi_bvh_item_t items[CAPACITY];
    const uint32_t count =
        aabbi_broadphase_gather(&world->broadphase, layers, &region, near_slot, items, CAPACITY);
    assert_in_range(count, 0, CAPACITY);
    const aabbi_colliders_t *colliders = &world->colliders;
    uint32_t expected = 0;
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        if (!colliders->ids[slot] || !(colliders->layers[slot] & layers) ||
            !aabb_overlaps(colliders->boxes[slot], region))
            continue;
        uint32_t times = 0;
        for (uint32_t i = 0; i < count; i++) times += items[i].id == slot;
        assert_int_equal(times, 1);
        expected++;
    }
    assert_int_equal(count, expected);
}

/* The hint is in turn the collider searched around, and any slot: far away, vacant, on another
 * layer or in another tree. The trees have from one level to four, and are edited meanwhile. */
TEST(a_gather_finds_the_same_whatever_collider_it_is_told_is_near) {
    for (uint32_t round = 0; round < 8; round++) {
        const uint32_t count = 20U << 3 * (round / 2);
        const float reach = round % 2 ? 2 * cbrtf((float)count) : 2 * sqrtf((float)count);
        open_world(2 + round % 2);
        random_t rng = {.state = round};
        for (uint32_t i = 0; i < count; i++) {
            const aabb_box_t box = aabb_from_center(random_vec(&rng, reach), VEC(3, 3, 3));
            (void)(i % 4 ? add_static(box, 1U << i % 2) : add_dynamic(box, 1, 0));
        }
        assert_ok(collide_world_step(world));
        const collide_view_t view = collide_world_view(world);
        for (int i = 0; i < 200; i++) {
            const uint32_t slot = random_below(&rng, count);
            if (!view.ids[slot]) continue;
            const aabb_box_t region = aabb_translate(view.boxes[slot], VEC(1, 1, 0));
            check_gather(region, slot, 1 + random_below(&rng, 3));
            check_gather(region, random_below(&rng, count), 1 + random_below(&rng, 3));
            assert_ok(i % 4 ? collide_world_set_box(
                                  world, view.ids[slot],
                                  aabb_from_center(random_vec(&rng, reach), VEC(3, 3, 3)))
                            : collide_world_remove(world, view.ids[slot]));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(searches_stay_short_in_a_world_that_is_never_stepped_again),
        WORLD_TEST(searches_stay_short_while_a_world_is_built),
        WORLD_TEST(searches_stay_short_whatever_share_of_a_crowd_jumps_however_far),
        WORLD_TEST(awkward_crowds_are_sorted_but_for_a_few),
        WORLD_TEST(a_dense_crowd_that_is_only_searched_gets_long_columns_and_misses_nothing),
        WORLD_TEST(a_partition_changes_over_by_itself_and_does_not_flap),
        WORLD_TEST(a_tree_that_is_never_rebuilt_does_not_decay),
        WORLD_TEST(a_jump_across_long_thin_boxes_does_not_widen_searches),
        WORLD_TEST(a_gather_finds_the_same_whatever_collider_it_is_told_is_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
