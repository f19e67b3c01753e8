/* Seeded random edits against a nested loop, on every kernel. */
#include "test.h"

/* Quiet rounds and busy ones take different paths, and so does each change from one to the other.
 */
static void play_round(mirror_t *mirror) {
    mirror->calm = roll_below(&mirror->dice, 3);
    const uint32_t kind = roll_below(&mirror->dice, 10);
    const uint32_t edits = kind < 6    ? roll_below(&mirror->dice, 4)
                           : kind == 6 ? mirror->slot_count
                                       : 0;
    for (uint32_t i = 0; i < edits; i++) mirror_edit(mirror);
    for (uint32_t slot = 0; kind > 7 && slot < mirror->slot_count; slot++)
        mirror_nudge(mirror, slot);
    mirror_step(mirror);
}

static void finish(mirror_t *mirror) {
    collide_world_clear(mirror->world);
    memset(mirror->slots, 0, mirror->slot_count * sizeof *mirror->slots);
    mirror_add(mirror);
    mirror_step(mirror);
    mirror_close(mirror);
}

TEST(random_edits_match_a_nested_loop) {
    for (uint32_t kernel = 0; collide_kernel_name(kernel); kernel++) {
        size_t checked = 0;
        for (uint64_t seed = 0; seed < 60; seed++) {
            mirror_t mirror = open_mirror(seed, 4U << seed % 7, collide_kernel_name(kernel));
            for (int round = 0; round < 40; round++) play_round(&mirror);
            checked += mirror.contacts_checked;
            finish(&mirror);
        }
        print_message("%s: %zu contacts\n", collide_kernel_name(kernel), checked);
        assert_true(checked > 50000);
    }
}

TEST(worlds_of_several_pages_match_a_nested_loop) {
    for (uint32_t kernel = 0; collide_kernel_name(kernel); kernel++) {
        mirror_t mirror = open_mirror(kernel ? 6 : 16, 4500, collide_kernel_name(kernel));
        for (int round = 0; round < 8; round++) play_round(&mirror);
        assert_true(mirror.contacts_checked > 5000);
        finish(&mirror);
    }
}

TEST(a_long_quiet_run_recycles_and_compacts_its_lists) {
    for (uint64_t seed = 20; seed < 22; seed++) {
        mirror_t mirror = open_mirror(seed * 5, 300, collide_kernel_name(0));
        for (uint32_t round = 0; round < 500; round++) {
            /* One list is too long to recycle, and keeps changing its length. */
            model_slot_t *large = &mirror.slots[0];
            const float side = (round % 2 ? 1.7f : 1.75f) * mirror.reach;
            large->collider.box =
                mirror_form(&mirror, aabb_from_center(VEC(0, 0, 0), VEC(side, side, side)));
            if (large->id != COLLIDE_NONE)
                assert_ok(collide_world_set_box(mirror.world, large->id, large->collider.box));
            mirror_edit(&mirror);
            mirror_step(&mirror);
        }
        assert_true(mirror.contacts_checked > 50000);
        finish(&mirror);
    }
}

static aabb_box_t awkward_box(uint32_t shape, uint32_t i, dice_t *dice) {
    const aabb_vec_t spot = roll_vec(dice, 20), unit = {1.5f, 1.5f, 1.5f};
    switch (shape) {
    case 0: return aabb_from_center(VEC((float)i, 0, 0), unit); /* A line, in order. */
    case 1:
        return aabb_from_center(
            spot, VEC(i % 3 == 0 ? 30 : 0.3f, i % 3 == 1 ? 30 : 0.3f, i % 3 == 2 ? 30 : 0.3f));
    case 2: return aabb_from_center(i % 500 ? spot : VEC(1e15f, 0, 0), unit); /* Strays. */
    case 3: { /* Sizes and places over fifty orders of magnitude. */
        const float scale = ldexpf(1, (int)(i % 170) - 120);
        return aabb_from_center(VEC(spot.x * scale, spot.y * scale, 0),
                                VEC(9 * scale, 9 * scale, 1));
    }
    default:
        return aabb_from_center(VEC((float)(i % 50) * 1e4f, 0, 0), unit); /* Identical heaps. */
    }
}

TEST(awkward_worlds_match_a_nested_loop) {
    for (uint32_t shape = 0; shape < 5; shape++) {
        mirror_t mirror = open_mirror(20, 1600, collide_kernel_name(0));
        for (uint32_t i = 0; i < mirror.slot_count; i++) {
            model_slot_t *slot = &mirror.slots[i];
            slot->collider.box = mirror_form(&mirror, awkward_box(shape, i, &mirror.dice));
            slot->collider.flags |= COLLIDE_DYNAMIC;
            assert_ok(collide_world_set_box(mirror.world, slot->id, slot->collider.box));
            assert_ok(collide_world_set_dynamic(mirror.world, slot->id, true));
        }
        for (int round = 0; round < 4; round++) play_round(&mirror);
        assert_true(mirror.contacts_checked > 1000);
        finish(&mirror);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(random_edits_match_a_nested_loop),
        WORLD_TEST(worlds_of_several_pages_match_a_nested_loop),
        WORLD_TEST(a_long_quiet_run_recycles_and_compacts_its_lists),
        WORLD_TEST(awkward_worlds_match_a_nested_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
