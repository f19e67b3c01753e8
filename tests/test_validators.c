/* A validator that cannot fail checks nothing. These plant faults in a world, one at a time. */
#include "world/world.h"

#include "bvh/tree.h"
#include "contacts/page.h"
#include "test.h"

enum { COUNT = 100, VACANT_SLOT = 50 };

static jmp_buf on_broken_rule;
static const char *broken_rule;

static void verify(bool holds, const char *rule) {
    if (holds) return;
    broken_rule = rule;
    longjmp(on_broken_rule, 1);
}

/* Flips bits in a byte of the world, and afterward puts them back. */
static void assert_caught(void *byte, uint8_t bits, const char *rule) {
    validate(world);
    broken_rule = "no rule";
    *(uint8_t *)byte ^= bits;
    if (!setjmp(on_broken_rule)) aabbi_world_validate(world, verify);
    *(uint8_t *)byte ^= bits;
    assert_string_equal(broken_rule, rule);
}

/* A row of boxes, each of which overlaps its neighbours, with one taken out. */
static void open_row(void) {
    open_world(3);
    for (int i = 0; i < COUNT; i++) add_dynamic(BOX((float)i, 0, 0, (float)i + 1.5f, 1, 1), 1, 1);
    assert_ok(collide_world_step(world));
    assert_ok(collide_world_remove(world, world->colliders.ids[VACANT_SLOT]));
    assert_ok(collide_world_step(world));
}

static void move_by(uint32_t slot, float x) {
    const collide_id_t id = world->colliders.ids[slot];
    if (id) assert_ok(collide_world_set_box(world, id, aabb_translate(box_of(id), VEC(x, 0, 0))));
}

/* One that has been quiet for long enough to have a tree. */
static void open_quiet_row(void) {
    open_row();
    for (int step = 0; step < 20; step++) {
        move_by(0, -0.01f);
        assert_ok(collide_world_step(world));
    }
}

TEST(faults_in_a_pair_cache_are_caught) {
    open_row();
    aabbi_pair_cache_t *cache = world->broadphase.caches;
    while (!cache->is_valid || !cache->count) {
        for (uint32_t slot = 0; slot < COUNT; slot++) move_by(slot, slot % 2 ? 0.1f : -0.1f);
        assert_ok(collide_world_step(world));
    }
    uint32_t *slots = cache->buffer.data;
    assert_caught((uint8_t *)slots + 3, 0x80, "a cached pair knows whether it overlapped");
    assert_caught(&slots[0], (uint8_t)(slots[0] ^ VACANT_SLOT),
                  "a cached pair is of its cache's partitions");
    assert_caught(&cache->count, (uint8_t)cache->count,
                  "a pair cache has each pair that is close to touching");
}

TEST(faults_in_a_tree_are_caught) {
    open_quiet_row();
    aabbi_bvh_t *tree = &aabbi_partition_of(&world->broadphase, 0)->index.tree;
    const uint32_t at = tree->leaf_indices[10];
    assert_caught(&tree->leaf_indices[10], 1, "an item knows its leaf");
    assert_caught(&aabbi_info(tree, at / AABB_FANOUT)->parent, 1, "a node knows its parent");
    assert_caught(&tree->item_count, 1, "a tree counts its items");
}

TEST(a_box_that_its_tree_has_not_been_told_of_is_caught) {
    open_quiet_row();
    const size_t sign_byte = sizeof(float) - 1;
    assert_caught((uint8_t *)&world->colliders.boxes[10].min.x + sign_byte, 0x80,
                  "a box is within the drift of the tree's");
}

TEST(faults_in_the_free_slots_are_caught) {
    open_row();
    assert_caught(&world->colliders.vacant->words[0], 1,
                  "a slot is vacant if it is empty and has generations left");
    assert_caught(&world->colliders.vacant_count, 2, "vacant slots are counted");
    assert_caught(&world->colliders.users[3], 1,
                  "a slot that is not dirty has its past properties");
}

TEST(faults_in_a_family_are_caught) {
    open_row();
    const collide_id_t *ids = world->colliders.ids;
    for (int child = 1; child < 4; child++)
        assert_ok(collide_world_attach(world, ids[child], ids[0]));
    assert_caught(&world->colliders.attachments[0].first_child, 8,
                  "a parent's first child is its own");
    assert_caught(&world->colliders.attachments[2].previous, 4, "a child is in its parent's list");
    assert_caught(&world->colliders.relayered->words[0], 1,
                  "the set of relayered slots follows their earlier layers");
}

TEST(faults_in_the_lists_are_caught) {
    open_row();
    aabbi_contacts_t *contacts = &world->contacts;
    const uint32_t row = world->colliders.lists[10].first;
    assert_caught(&contacts->rows.pairs[row], 4, "a row's pair matches its contact");
    assert_caught(&contacts->rows.items[row].other_user, 1, "a contact has the other's past");
    assert_caught(&contacts->rows.items[row].began, 1, "each contact that began has an event");
    assert_caught(&contacts->pages->free_ranges[aabbi_room_class(3)], 1, "no row is in two ranges");
}

TEST(a_grid_that_has_not_followed_its_origin_is_caught) {
    open_world(2);
    const collide_grid_t grid = {.count = {4, 4, 1}, .cell_size = {16, 16, 1}};
    assert_ok(collide_world_add_grid(world, &grid, NULL));
    assert_caught(&world->grids.places->zero[AABB_Y][AABB_HIGH], 1,
                  "a grid knows where the world's 0 is");
}

TEST(scratch_memory_that_outlives_its_call_is_caught_by_name) {
    open_row();
    aabbi_scratch_header_t block = {.name = "a forgotten block"};
    world->context.arena.top = &block;
    if (!setjmp(on_broken_rule)) aabbi_world_validate(world, verify);
    world->context.arena.top = NULL;
    assert_string_equal(broken_rule, "a forgotten block");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(faults_in_a_pair_cache_are_caught),
        WORLD_TEST(faults_in_a_tree_are_caught),
        WORLD_TEST(a_box_that_its_tree_has_not_been_told_of_is_caught),
        WORLD_TEST(faults_in_the_free_slots_are_caught),
        WORLD_TEST(faults_in_a_family_are_caught),
        WORLD_TEST(faults_in_the_lists_are_caught),
        WORLD_TEST(a_grid_that_has_not_followed_its_origin_is_caught),
        WORLD_TEST(scratch_memory_that_outlives_its_call_is_caught_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
