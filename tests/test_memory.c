/* Running out of memory, and not using more than is promised. */
#include <aabb/debug.h>
#include <aabb/move.h>

#include "peers/peer.h"
#include "test.h"

typedef struct outlook {
    uint64_t digest, checksum;
    const void *ids, *contacts, *events;
} outlook_t;

static outlook_t outlook_of(const collide_world_t *of) {
    const collide_view_t view = collide_world_view(of);
    return (outlook_t){digest_of_world(of), collide_world_checksum(of), view.ids, view.contacts,
                       collide_world_events(of).items};
}

/* Turns that are played after a refusal. About ten are steps, which digest the whole world. */
enum { TURNS_AFTER = 150 };

typedef struct progress {
    size_t allocations;
    uint64_t digest;
} progress_t;

/* A script, and how it goes if no allocation is refused. */
typedef struct trial {
    uint64_t seed;
    uint32_t population, threads;
    uint32_t first_turn; /* One call, which is not refused, stands for the turns before. */
    uint32_t end_turn;
    uint64_t digest;
    progress_t *before; /* Each turn. */
} trial_t;

static script_t open_trial(const trial_t *trial) {
    host.allocations = 0;
    script_t script = open_script(trial->seed, trial->population, trial->threads);
    collide_collider_t *colliders = calloc(trial->first_turn + 1, sizeof *colliders);
    assert_non_null(colliders);
    while (script.turn < trial->first_turn) colliders[script.turn++] = script_collider(&script);
    assert_ok(collide_world_add_many(script.world, colliders, script.turn, NULL));
    free(colliders);
    return script;
}

static bool play_refusing(const trial_t *trial, size_t number, bool persists) {
    script_t script = open_trial(trial);
    while (trial->before[script.turn + 1].allocations < number) script_turn(&script);

    const outlook_t before = outlook_of(script.world);
    host.refused_allocation = number;
    host.keeps_refusing = persists;
    host.error_count = 0;
    /* A move that cannot get a better place in its tree does without one, and succeeds. */
    const bool failed = script_turn(&script) == COLLIDE_ERROR_MEMORY;
    assert_true(host.allocations >= number);
    host.refused_allocation = 0;
    validate(script.world);
    if (failed) {
        assert_reported(COLLIDE_ERROR_MEMORY, "out of memory");
        const outlook_t after = outlook_of(script.world);
        assert_memory_equal(&before, &after, sizeof before);
    }
    const uint32_t played = script.turn > trial->population ? script.turn : trial->population;
    while (script.turn < trial->end_turn && script.turn < played + TURNS_AFTER)
        assert_int_not_equal(script_turn(&script), COLLIDE_ERROR_MEMORY);
    assert_int_equal(script.digest, trial->before[script.turn].digest);
    if (script.turn == trial->end_turn) assert_int_equal(script_play(&script, 0), trial->digest);
    close_script(&script);
    assert_int_equal(host.bytes, 0);
    return failed;
}

/* Returns how many of the refusals failed their call. */
static size_t refuse_each_allocation(trial_t trial) {
    trial.before = calloc(trial.end_turn + 1, sizeof *trial.before);
    assert_non_null(trial.before);
    script_t script = open_trial(&trial);
    for (; script.turn < trial.end_turn; script_turn(&script))
        trial.before[script.turn] = (progress_t){host.allocations, script.digest};
    const size_t first = trial.before[trial.first_turn].allocations + 1, last = host.allocations;
    trial.before[script.turn] = (progress_t){last, script.digest};
    trial.digest = script_play(&script, 0);
    close_script(&script);

    size_t failures = 0;
    for (size_t number = first; number <= last; number++)
        failures += play_refusing(&trial, number, (number + trial.seed) % 2);
    print_message("%zu allocations, %zu of which failed their call\n", last + 1 - first, failures);
    free(trial.before);
    return failures;
}

TEST(each_allocation_can_fail_and_a_retry_gives_the_same_result) {
    for (uint64_t seed = 0; seed < 2; seed++) {
        const trial_t trial = {.seed = seed, .population = 150, .threads = 1, .end_turn = 850};
        assert_true(refuse_each_allocation(trial) > 100);
    }
}

/* Three pages of slots, phases that use the threads, and trees of many chunks. */
TEST(each_allocation_of_a_large_world_can_fail) {
    const trial_t trial = {
        .seed = 5, .population = 8400, .threads = 2, .first_turn = 8100, .end_turn = 8460};
    assert_true(refuse_each_allocation(trial) > 30);
}

TEST(each_allocation_of_create_can_fail) {
    collide_options_t options = host_options(&host, 3);
    options.capacity = 100;
    options.threads = 3;
    size_t number = 1;
    for (;; number++) {
        host = (host_t){.refused_allocation = number};
        world = collide_world_create(&options);
        if (world) break;
        assert_reported(COLLIDE_ERROR_MEMORY, "collide_world_create: out of memory");
        assert_int_equal(host.bytes, 0);
    }
    assert_int_equal(host.allocations, number - 1);
}

TEST(each_allocation_of_a_load_can_fail) {
    script_t source = open_script(1, 150, 1);
    script_play(&source, 100);
    const saved_t saved = save(source.world);
    close_script(&source);
    for (size_t number = 1, failed = true; failed; number++) {
        script_t script = open_script(2, 10, 1);
        script_play(&script, 30);
        const outlook_t before = outlook_of(script.world);
        host.error_count = 0;
        host.refused_allocation = host.allocations + number;
        failed = collide_world_load(script.world, saved.bytes, saved.size) != COLLIDE_OK;
        assert_int_equal(failed, host.allocations >= host.refused_allocation);
        host.refused_allocation = 0;
        if (failed) {
            assert_reported(COLLIDE_ERROR_MEMORY, "collide_world_load: out of memory");
            const outlook_t after = outlook_of(script.world);
            assert_memory_equal(&before, &after, sizeof before);
            assert_ok(collide_world_load(script.world, saved.bytes, saved.size));
        }
        assert_true(saves_as(script.world, saved));
        close_script(&script);
        assert_int_equal(host.bytes, 0);
    }
    free(saved.bytes);
}

static void refuse_all_memory(void) {
    host.refused_allocation = host.allocations + 1;
    host.keeps_refusing = true;
}

TEST(moves_that_push_nothing_need_no_memory) {
    model_t model = open_model(20, 600, collide_kernel_name(0));
    const collide_mover_t mover = {
        .solid = 1, .up = {0, 1, 0}, .step_height = 1, .snap = 1, .nudge = 1};
    size_t blocked_count = 0;
    for (int round = 0; round < 4; round++) {
        model_step(&model);
        refuse_all_memory();
        for (uint32_t i = 0; i < 3 * model.slot_count; i++) {
            model_slot_t *slot = &model.slots[i % model.slot_count];
            const aabb_vec_t delta = random_delta(&model.rng, model.terrain, model.reach);
            collide_move_t result;
            collide_cast_t hits[4];
            aabb_vec_t push;
            assert_ok(collide_world_push_out(model.world, slot->id, 1, &push));
            assert_ok(collide_world_move(model.world, slot->id, delta, &mover, &result, hits, 4));
            slot->collider.box = result.box;
            blocked_count += result.hit_count != 0;
        }
        host.refused_allocation = 0;
    }
    assert_true(blocked_count > 1000);
    model_close(&model);
}

TEST(moves_that_allocate_change_nothing_if_they_cannot) {
    const collide_mover_t mover = {.solid = 1, .pushes = 2};
    const aabb_vec_t deltas[2] = {{0.5f, 0, 0}, {5, 0, 0}};
    for (int kind = 0; kind < 3; kind++) {
        size_t number = 0;
        for (collide_status_t status = COLLIDE_ERROR_MEMORY; status;) {
            open_world(2);
            const collide_id_t id = add_dynamic(FLAT(-2, 0, -1, 1), 1, 0), ids[2] = {id, id};
            for (int i = 0; i < 40; i++) add_dynamic(FLAT((float)i, 0, (float)i + 1, 1), 2, 0);
            const uint64_t checksum = collide_world_checksum(world);
            collide_move_t move;
            host.refused_allocation = host.allocations + ++number;
            status =
                kind == 0 ? collide_world_move(world, id, deltas[1], &mover, &move, NULL, 0)
                : kind == 1
                    ? collide_world_move_many(world, ids, deltas, 2, &mover, NULL, NULL, 0)
                    : collide_world_move_platform(world, id, deltas[1], 2, &mover, NULL, 0, NULL);
            host.refused_allocation = 0;
            assert_int_equal(collide_world_checksum(world) == checksum, status != COLLIDE_OK);
            if (status) assert_reported(COLLIDE_ERROR_MEMORY, "out of memory");
            validate(world);
        }
        assert_true(number > 5);
    }
}

TEST(setting_boxes_needs_no_memory) {
    model_t model = open_model(20, 600, collide_kernel_name(0));
    model_step(&model);
    for (int round = 0; round < 8; round++) {
        refuse_all_memory();
        for (uint32_t i = 0; i < 6000; i++) {
            model_slot_t *slot = &model.slots[i % model.slot_count];
            slot->collider.box = random_box(&model.rng, model.terrain, (float)(1 + i));
            assert_ok(collide_world_set_box(model.world, slot->id, slot->collider.box));
        }
        for (int i = 0; i < 20; i++) model_query(&model, &model.rng);
        host.refused_allocation = 0;
        model_step(&model);
    }
    model_close(&model);
}

TEST(an_empty_world_is_under_16_kib) {
    open_world(3);
    assert_ok(collide_world_step(world));
    assert_int_equal(collide_world_stats(world).bytes, host.bytes);
    assert_in_range(host.peak_bytes, 1, 16 * 1024 - 1);
}

TEST(the_tightest_scenes_take_300_bytes_a_collider_and_150_a_contact) {
    const char *const names[] = {"small", "pile", "rods", "churn"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        scene_t *scene = scene_create(names[i], 1, 1);
        stage_t *stage = stage_open(scene, 1);
        for (int frame = 0; frame < (i ? 6 : 1000); frame++) {
            scene_advance(scene);
            peer_aabb.frame(stage);
        }
        const collide_stats_t stats = collide_world_stats(stage->world);
        assert_in_range(stats.bytes, 1, 300 * stats.colliders + 150 * stats.contacts);
        peer_aabb.close(stage);
        scene_destroy(scene);
    }
}

/* Each box sways about its own spot, so the scene is steady. */
static void sway(random_t *rng, uint32_t count, uint32_t stride) {
    const collide_view_t view = collide_world_view(world);
    for (uint32_t i = random_below(rng, stride); i < count; i += stride) {
        const aabb_vec_t spot = random_vec(&(random_t){.state = 1000 * (uint64_t)i}, 17);
        const aabb_box_t box =
            aabb_translate(aabb_from_center(spot, VEC(1, 1, 1)), random_vec(rng, 0.1f));
        assert_ok(collide_world_set_box(world, view.ids[i], box));
    }
    assert_ok(collide_world_step(world));
}

TEST(a_warm_world_steps_without_allocating) {
    enum { COUNT = 5000 };
    for (uint32_t stride = 1; stride < 100; stride *= 50) {
        open_world(3);
        random_t rng = {.state = stride};
        for (int i = 0; i < COUNT; i++) add_dynamic(BOX(0, 0, 0, 0, 0, 0), 1, 1);
        sway(&rng, COUNT, 1);
        for (int frame = 0; frame < 100; frame++) sway(&rng, COUNT, stride);
        const size_t allocations = host.allocations;
        for (int frame = 0; frame < 100; frame++) sway(&rng, COUNT, stride);
        assert_int_equal(host.allocations, allocations);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_allocation_can_fail_and_a_retry_gives_the_same_result),
        WORLD_TEST(each_allocation_of_a_large_world_can_fail),
        WORLD_TEST(each_allocation_of_create_can_fail),
        WORLD_TEST(each_allocation_of_a_load_can_fail),
        WORLD_TEST(moves_that_push_nothing_need_no_memory),
        WORLD_TEST(moves_that_allocate_change_nothing_if_they_cannot),
        WORLD_TEST(setting_boxes_needs_no_memory),
        WORLD_TEST(an_empty_world_is_under_16_kib),
        WORLD_TEST(the_tightest_scenes_take_300_bytes_a_collider_and_150_a_contact),
        WORLD_TEST(a_warm_world_steps_without_allocating),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
