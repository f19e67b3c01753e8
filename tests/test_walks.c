/* Seeded random walks. AABB_WALK_ROUNDS in the environment repeats them with new seeds. */
#include "test.h"
#include "walker.h"

enum { MOVES_A_WALK = 250 };

static walk_tally_t walk_all_kinds(void (*walk)(uint64_t, uint32_t, walk_tally_t *)) {
    const char *text = getenv("AABB_WALK_ROUNDS");
    const uint64_t rounds = text ? strtoull(text, NULL, 10) : 1;
    walk_tally_t tally = {0};
    for (uint64_t seed = 0; seed < rounds * WALK_KINDS; seed++) walk(seed, MOVES_A_WALK, &tally);
    print_message("%zu moves\n", tally.moves);
    return tally;
}

TEST(no_move_in_clutter_breaks_a_promise) {
    const walk_tally_t tally = walk_all_kinds(walk_in_clutter);
    assert_true(tally.blocked > tally.moves / 4 && tally.grounded > tally.moves / 8);
    assert_true(tally.stepped > 100 && tally.snapped > 20 && tally.crossed > 1000 &&
                tally.nudged > 100);
}

TEST(no_seam_catches_a_walker_or_makes_its_ground_flicker) {
    const walk_tally_t tally = walk_all_kinds(walk_on_seams);
    assert_true(tally.blocked > tally.moves / 2);
}

TEST(stacks_ride_as_one_and_never_enter_a_solid) {
    const walk_tally_t tally = walk_all_kinds(ride_platform);
    assert_true(tally.carried > tally.moves && tally.crushed > 50);
}

TEST(no_push_leaves_two_bodies_overlapping) {
    const walk_tally_t tally = walk_all_kinds(push_crates);
    assert_true(tally.pushed > tally.moves / 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_move_in_clutter_breaks_a_promise),
        cmocka_unit_test(no_seam_catches_a_walker_or_makes_its_ground_flicker),
        cmocka_unit_test(stacks_ride_as_one_and_never_enter_a_solid),
        cmocka_unit_test(no_push_leaves_two_bodies_overlapping),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
