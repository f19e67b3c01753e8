/* Seeded random edits against a nested loop, on every kernel. */
#include "test.h"

/* Quiet rounds and busy ones take different paths, and so does each change from one to the other.
 */
static void play_round(model_t *model) {
    model->calm = random_below(&model->rng, 3);
    const uint32_t kind = random_below(&model->rng, 10);
    const uint32_t edits = kind < 6    ? random_below(&model->rng, 4)
                           : kind == 6 ? model->slot_count
                                       : 0;
    for (uint32_t i = 0; i < edits; i++) model_edit(model);
    for (uint32_t slot = 0; kind > 7 && slot < model->slot_count; slot++) model_nudge(model, slot);
    model_step(model);
}

static void finish(model_t *model) {
    collide_world_clear(model->world);
    memset(model->slots, 0, model->slot_count * sizeof *model->slots);
    model_add(model);
    model_step(model);
    model_close(model);
}

TEST(random_edits_match_a_nested_loop) {
    for (uint32_t kernel = 0; collide_kernel_name(kernel); kernel++) {
        size_t checked = 0;
        for (uint64_t seed = 0; seed < 60; seed++) {
            model_t model = open_model(seed, 4U << seed % 7, collide_kernel_name(kernel));
            for (int round = 0; round < 40; round++) play_round(&model);
            checked += model.contacts_checked;
            finish(&model);
        }
        print_message("%s: %zu contacts\n", collide_kernel_name(kernel), checked);
        assert_true(checked > 50000);
    }
}

TEST(worlds_of_several_pages_match_a_nested_loop) {
    for (uint32_t kernel = 0; collide_kernel_name(kernel); kernel++) {
        model_t model = open_model(kernel ? 6 : 16, 4500, collide_kernel_name(kernel));
        for (int round = 0; round < 8; round++) play_round(&model);
        assert_true(model.contacts_checked > 5000);
        finish(&model);
    }
}

TEST(a_long_quiet_run_recycles_and_compacts_its_lists) {
    for (uint64_t seed = 20; seed < 22; seed++) {
        model_t model = open_model(seed * 5, 300, collide_kernel_name(0));
        for (uint32_t round = 0; round < 500; round++) {
            /* One list is too long to recycle, and keeps changing its length. */
            model_slot_t *large = &model.slots[0];
            const float side = (round % 2 ? 1.7f : 1.75f) * model.reach;
            large->collider.box =
                model_form(&model, aabb_from_center(VEC(0, 0, 0), VEC(side, side, side)));
            if (large->id != COLLIDE_NONE)
                assert_ok(collide_world_set_box(model.world, large->id, large->collider.box));
            model_edit(&model);
            model_step(&model);
        }
        assert_true(model.contacts_checked > 50000);
        finish(&model);
    }
}

static aabb_box_t awkward_box(uint32_t shape, uint32_t i, random_t *rng) {
    const aabb_vec_t spot = random_vec(rng, 20), unit = {1.5f, 1.5f, 1.5f};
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
        model_t model = open_model(20, 1600, collide_kernel_name(0));
        for (uint32_t i = 0; i < model.slot_count; i++) {
            model_slot_t *slot = &model.slots[i];
            slot->collider.box = model_form(&model, awkward_box(shape, i, &model.rng));
            slot->collider.flags |= COLLIDE_DYNAMIC;
            assert_ok(collide_world_set_box(model.world, slot->id, slot->collider.box));
            assert_ok(collide_world_set_dynamic(model.world, slot->id, true));
        }
        for (int round = 0; round < 4; round++) play_round(&model);
        assert_true(model.contacts_checked > 1000);
        finish(&model);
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
