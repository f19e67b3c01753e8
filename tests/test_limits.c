/* Hostile hosts and scenes: piles, small stacks, and other float modes. */
#include <aabb/debug.h>
#include <fenv.h>
#include <pthread.h>

#include "test.h"

#if defined(__SSE__)
#include <xmmintrin.h>
static void flush_denormals(void) { _mm_setcsr(_mm_getcsr() | 0x8040); }
#elif defined(__aarch64__)
static void flush_denormals(void) { __asm__ volatile("msr fpcr, %0" : : "r"(UINT64_C(1) << 24)); }
#else
static void flush_denormals(void) { skip(); }
#endif

TEST(a_pile_of_100000_is_refused_in_little_memory_and_can_be_cleared_away) {
    enum { COUNT = 100000 };
    open_world(3);
    for (int i = 0; i < COUNT; i++) add_dynamic(BOX(0, 0, 0, 1, 1, 1), 1, 1);
    assert_refused(collide_world_step(world), COLLIDE_ERROR_LIMIT, "max_contacts (16777216)");
    assert_in_range(host.peak_bytes, 1, 64 << 20);
    for (size_t slot = 3; slot < COUNT; slot++)
        assert_ok(collide_world_remove(world, collide_world_view(world).ids[slot]));
    assert_ok(collide_world_step(world));
    assert_int_equal(contact_total(), 6);
}

/* Enough of them, among enough colliders, to be put in order first. */
static size_t cast_many_rays(void) {
    enum { COUNT = 20000 };
    static aabb_vec_t origins[COUNT], deltas[COUNT];
    static collide_cast_t firsts[COUNT];
    random_t rng = {.state = 1};
    open_world(3);
    for (int i = 0; i < COUNT; i++) {
        add_static(aabb_from_center(random_vec(&rng, 40), VEC(1, 1, 1)), 1);
        origins[i] = random_vec(&rng, 40);
        deltas[i] = random_vec(&rng, 40);
    }
    return collide_world_raycast_many(world, origins, deltas, COUNT, NULL, firsts);
}

static void *use_everything(void *digest) {
    script_t script = open_script(1, 9000, 3);
    *(uint64_t *)digest = script_play(&script, 250);
    /* Each half as far out as the last: the deepest that building and sorting recurse. */
    const collide_view_t view = collide_world_view(script.world);
    for (size_t slot = 0; slot < view.slots; slot++) {
        const float at = ldexpf(1, 58 - (int)(slot / 3 % 110)), size = at / 4096;
        const aabb_vec_t spot = {slot % 3 ? 0 : at, slot % 3 == 1 ? at : 0, slot % 3 == 2 ? at : 0};
        (void)collide_world_set_box(script.world, view.ids[slot],
                                    aabb_from_center(spot, VEC(size, size, size)));
    }
    digest_word(digest, script_play(&script, 100));
    digest_word(digest, collide_world_svg(script.world, NULL, NULL, 0));
    close_script(&script);
    digest_word(digest, cast_many_rays());
    return NULL;
}

TEST(everything_runs_on_a_64_kib_stack) {
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
    skip(); /* They make frames several times larger. */
#endif
#endif
    /* Some systems allow no stack that small, so this one is roomy, and marked to show its use. */
    enum { ROOM = 1 << 20, MARK = 0x5A };
    uint8_t *stack = aligned_alloc(1 << 16, ROOM);
    assert_non_null(stack);
    memset(stack, MARK, ROOM);
    pthread_attr_t attributes;
    pthread_t thread;
    uint64_t digests[2];
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstack(&attributes, stack, ROOM), 0);
    assert_int_equal(pthread_create(&thread, &attributes, use_everything, &digests[0]), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_int_equal(pthread_attr_destroy(&attributes), 0);
    size_t used = ROOM;
    while (stack[ROOM - used] == MARK) used--;
    free(stack);
    print_message("%zu bytes of stack\n", used);
    assert_in_range(used, 1, 56 * 1024); /* The rest is the caller's. */
    use_everything(&digests[1]);
    assert_int_equal(digests[0], digests[1]);
}

static bool is_zero(aabb_vec_t vec) {
    uint32_t bits[3];
    memcpy(bits, &vec, sizeof bits);
    return !((bits[0] | bits[1] | bits[2]) << 1);
}

TEST(flushed_denormals_give_no_zero_hit_and_no_crash) {
    size_t checked = 0;
    for (uint64_t seed = TERRAIN_WILD; seed < 64; seed += TERRAIN_COUNT) {
        script_t script = open_script(seed, 60, 1);
        for (uint32_t round = 0; round < 40; round++) {
            if (round % 4) flush_denormals();
            script_play(&script, 30);
            assert_ok(collide_world_step(script.world));
            const collide_view_t view = collide_world_view(script.world);
            assert_int_equal(fesetenv(FE_DFL_ENV), 0);
            for (size_t slot = 0; slot < view.slots; slot++)
                for (uint32_t i = 0; i < view.lists[slot].count; i++, checked++)
                    assert_false(is_zero(view.contacts[view.lists[slot].first + i].hit));
        }
        assert_ok(collide_world_step(script.world)); /* Fits the trees to the denormals again. */
        close_script(&script);
    }
    assert_true(checked > 10000);
}

TEST(an_overlap_too_thin_to_measure_still_has_a_hit) {
    open_world(3);
    const collide_id_t id = add_dynamic(BOX(0, 0, 0, 2.1e-38f, 1, 1), 1, 1);
    add_static(BOX(2e-38f, 0, 0, 1, 1, 1), 1);
    flush_denormals();
    const collide_status_t status = collide_world_step(world);
    assert_int_equal(fesetenv(FE_DFL_ENV), 0);
    assert_ok(status);
    assert_int_equal(collide_world_contacts(world, id).count, 1);
    assert_true(collide_world_contacts(world, id).items[0].hit.x < -1e-39f);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_pile_of_100000_is_refused_in_little_memory_and_can_be_cleared_away),
        WORLD_TEST(everything_runs_on_a_64_kib_stack),
        WORLD_TEST(flushed_denormals_give_no_zero_hit_and_no_crash),
        WORLD_TEST(an_overlap_too_thin_to_measure_still_has_a_hit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
