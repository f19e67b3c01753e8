/* The calls of grid.h, and cells in moves, pictures and reasons. test_whole_games.c holds their
 * contacts and queries to the reference model. */
#include <aabb/debug.h>

#include "level.h"

enum { WALL = 1, RAMP = 2 };

static collide_grid_id_t add_grid(collide_grid_t grid) {
    collide_grid_id_t id = 0;
    assert_ok(collide_world_add_grid(world, &grid, &id));
    return id;
}

static void open_with_tiles(uint32_t dimensions) {
    open_world(dimensions);
    assert_ok(collide_world_set_tile(world, WALL, &(collide_tile_t){.layers = SOLID, .user = 11}));
    assert_ok(collide_world_set_tile(world, RAMP,
                                     &(collide_tile_t){.layers = SOLID, .slope = {{-1, 1, 0}, 0}}));
}

/* A wall, an empty cell and a ramp, from x = -1. */
static collide_grid_id_t open_row(void) {
    open_with_tiles(2);
    return add_grid(
        (collide_grid_t){{-1, 0, 0}, {3, 1, 0}, {4, 4, 0}, .kinds = (uint8_t[]){WALL, 0, RAMP}});
}

static collide_id_t cell_id(collide_grid_id_t grid, int32_t x) {
    return collide_world_cell_id(world, grid, (aabb_cell_t){x, 0, 0});
}

TEST(a_cell_has_an_id_that_reads_but_does_not_edit) {
    const collide_grid_id_t grid = open_row();
    const collide_id_t wall = cell_id(grid, -1);
    collide_cell_t cell;
    assert_true(collide_world_find_cell(world, wall, &cell) && collide_world_has(world, wall));
    assert_true(cell.grid == grid && cell.at.x == -1 && cell.kind == WALL);
    assert_int_equal(collide_id_index(wall), COLLIDE_NO_INDEX);
    assert_box(box_of(wall), FLAT(-4, 0, 0, 4));
    assert_box(box_of(cell_id(grid, 0)), FLAT(0, 0, 4, 4));
    assert_int_equal(cell_id(grid, 2), COLLIDE_NONE);
    assert_int_equal(collide_world_count(world), 0);
    assert_refused(collide_world_remove(world, wall), COLLIDE_ERROR_ID, "is that of a cell");
    collide_world_clear(world);
    assert_false(collide_world_has(world, wall) || collide_world_find_cell(world, wall, NULL));
    assert_true(collide_world_get_tile(world, WALL, NULL));
    assert_refused(collide_world_remove_grid(world, grid), COLLIDE_ERROR_ID, "was removed");
    assert_true(add_grid((collide_grid_t){.count = {1, 1, 1}, .cell_size = {1, 1, 1}}) > grid);
}

/* Whether a query finds the cell by a box of no width, one float inside its face at `x`. */
static bool is_found_inside(collide_id_t cell, float x, float inward) {
    const float inside = nextafterf(x, inward);
    collide_id_t found[2] = {0};
    (void)collide_world_query_box(world, FLAT(inside, -1, inside, 1), NULL, found, 2, NULL);
    return inside == inward || found[0] == cell;
}

/* Finding a cell is hardest where a distant origin and a large `first` cancel. */
TEST(cells_are_found_at_their_very_faces_whatever_the_origin) {
    enum { COUNT = 4 };
    random_t rng = {.state = 1};
    open_with_tiles(2);
    for (int round = 0; round < 20000; round++) {
        const float size = ldexpf(random_between(&rng, 1, 2), (int)random_below(&rng, 60) - 40);
        const int32_t first =
            ((int32_t)random_below(&rng, INT32_MAX) - (1 << 30)) / (1 << random_below(&rng, 31));
        const double start = ldexp(random_between(&rng, -1, 1), (int)random_below(&rng, 22));
        const collide_grid_id_t grid =
            add_grid((collide_grid_t){{first, 0, 0},
                                      {COUNT, 1, 0},
                                      {size, 1, 0},
                                      .origin = {(start - first) * size},
                                      .kinds = (uint8_t[COUNT]){WALL, WALL, WALL, WALL}});
        if (round % 2) assert_ok(collide_world_shift(world, VEC((float)-start * size, 0, 0)));
        for (int32_t i = 0; i < COUNT; i++) {
            const collide_id_t cell = cell_id(grid, first + i);
            const aabb_box_t box = box_of(cell);
            assert_true(is_found_inside(cell, box.min.x, box.max.x));
            assert_true(is_found_inside(cell, box.max.x, box.min.x));
        }
        assert_ok(collide_world_remove_grid(world, grid));
    }
}

TEST(bad_grids_are_refused_and_change_nothing) {
    static const struct {
        collide_grid_t grid;
        collide_status_t status;
        const char *cause;
    } cases[] = {
        {{.count = {0, 1, 1}, .cell_size = {1, 1, 1}}, COLLIDE_ERROR_RANGE, "at least 1"},
        {{.count = {1025, 1024, 1024}, .cell_size = {1, 1, 1}}, COLLIDE_ERROR_LIMIT, "2^30"},
        {{.count = {1, 1, 1}, .cell_size = {1, 0, 1}}, COLLIDE_ERROR_RANGE, "positive"},
        {{.count = {1, 1, 1}, .cell_size = {1, NAN, 1}}, COLLIDE_ERROR_RANGE, "positive"},
        {{.count = {2, 1, 1}, .cell_size = {AABB_LIMIT, 1, 1}},
         COLLIDE_ERROR_RANGE,
         "a face beyond"},
        {{{INT32_MAX, 0, 0}, {2, 1, 1}, .cell_size = {1, 1, 1}}, COLLIDE_ERROR_RANGE, "int32_t"},
        {{.count = {1, 1, 1}, .cell_size = {1, 1, 1}, .origin = {NAN}},
         COLLIDE_ERROR_RANGE,
         "origin"},
        {{.reserved = {1}}, COLLIDE_ERROR_ARGUMENT, "reserved"}};
    open_with_tiles(3);
    const uint64_t checksum = collide_world_checksum(world);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(collide_world_add_grid(world, &cases[i].grid, NULL), cases[i].status,
                       cases[i].cause);
    assert_refused(collide_world_add_grid(world, NULL, NULL), COLLIDE_ERROR_ARGUMENT,
                   "grid is NULL");
    assert_refused(collide_world_set_cell(world, 9, (aabb_cell_t){0}, 1), COLLIDE_ERROR_ID,
                   "never issued");
    assert_int_equal(collide_world_checksum(world), checksum);
    const collide_grid_id_t grid = open_row();
    assert_refused(collide_world_set_cell(world, grid, (aabb_cell_t){2, 0, 0}, 1),
                   COLLIDE_ERROR_RANGE, "on x the grid has only -1 to 1");
    assert_refused(collide_world_set_cells(world, grid, (aabb_cell_t){0}, (aabb_cell_t){0}, NULL),
                   COLLIDE_ERROR_RANGE, "at least one cell");
    assert_refused(collide_world_get_grid(world, grid, NULL), COLLIDE_ERROR_ARGUMENT,
                   "grid is NULL");
}

TEST(bad_tiles_are_refused_and_change_nothing) {
    static const struct {
        collide_tile_t tile;
        collide_status_t status;
        const char *cause;
    } cases[] = {{{.box = {{0, 0, 0}, {1, 2, 1}}}, COLLIDE_ERROR_RANGE, "within 0 to 1"},
                 {{.slope = {{1, 1, 0}, 0}}, COLLIDE_ERROR_RANGE, "leaves nothing"},
                 {{.slope = {{1, NAN, 0}, 1}}, COLLIDE_ERROR_RANGE, "normal is NaN"},
                 {{.slope = {{1, 1, 0}, NAN}}, COLLIDE_ERROR_RANGE, "offset is NaN"},
                 {{.slope = {{1, 1, 1}, 1}}, COLLIDE_ERROR_ARGUMENT, "a component that is 0"},
                 {{.reserved = {1}}, COLLIDE_ERROR_ARGUMENT, "reserved"}};
    open_with_tiles(3);
    const uint64_t checksum = collide_world_checksum(world);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(collide_world_set_tile(world, WALL, &cases[i].tile), cases[i].status,
                       cases[i].cause);
    assert_refused(collide_world_set_tile(world, 0, NULL), COLLIDE_ERROR_ARGUMENT, "kind is 0");
    assert_int_equal(collide_world_checksum(world), checksum);
}

TEST(chunks_cost_little_more_than_a_byte_a_cell_and_are_found_in_order) {
    enum { SIDE = 16, CHUNKS = 300 };
    open_with_tiles(3);
    const size_t empty = collide_world_stats(world).bytes;
    for (int32_t i = 0; i < CHUNKS; i++) {
        const aabb_cell_t first = {i * 7 % CHUNKS * SIDE, 0, 0};
        const collide_grid_id_t grid =
            add_grid((collide_grid_t){first, {SIDE, SIDE, SIDE}, .cell_size = {1, 1, 1}});
        assert_ok(collide_world_set_cell(world, grid, first, WALL));
    }
    assert_in_range(collide_world_stats(world).bytes - empty, 1,
                    CHUNKS * SIDE * SIDE * SIDE * 5 / 4);
    collide_id_t ids[CHUNKS];
    assert_int_equal(
        collide_world_query_box(world, BOX(-1, -1, -1, 1e6f, 9, 9), NULL, ids, CHUNKS, NULL),
        CHUNKS);
    for (size_t i = 1; i < CHUNKS; i++) assert_true(ids[i - 1] < ids[i]);
    for (collide_grid_id_t grid = 1; grid < CHUNKS; grid++)
        assert_ok(collide_world_remove_grid(world, grid));
    assert_int_equal(collide_world_nearest(world, VEC(0, 0, 0), INFINITY, NULL, ids, 5), 1);
}

/* Fills one world with grids, and another with a collider for each cell. */
static void open_twins(random_t *rng, collide_world_t *twin) {
    open_world(3);
    const collide_tile_t tiles[] = {
        {.layers = SOLID},
        {.layers = TRIGGER},
        {.layers = SOLID, .box = {{0, 0, 0}, {1, 0.5f, 1}}},
        {.layers = ONE_WAY, .box = {{0.1f, 0.7f, 0.1f}, {0.9f, 1, 0.9f}}}};
    for (size_t i = 0; i < COUNT_OF(tiles); i++)
        assert_ok(collide_world_set_tile(world, (uint8_t)(i + 1), &tiles[i]));
    for (int32_t chunk = 0; chunk < 4; chunk++) {
        uint8_t kinds[4 * 8 * 8];
        for (size_t i = 0; i < sizeof kinds; i++)
            kinds[i] = random_one_in(rng, 4) ? (uint8_t)random_below(rng, 5) : 0;
        const collide_grid_id_t grid = add_grid((collide_grid_t){{4 * chunk - 8, -4, -4},
                                                                 {4, 8, 8},
                                                                 {0.7f, 0.9f, 1.1f},
                                                                 .origin = {0.1, 0, 0},
                                                                 .kinds = kinds});
        for (int32_t i = 0; i < (int32_t)sizeof kinds; i++) {
            const aabb_cell_t at = {4 * chunk - 8 + i % 4, i / 4 % 8 - 4, i / 32 - 4};
            collide_collider_t cell;
            assert_ok(collide_world_get(world, collide_world_cell_id(world, grid, at), &cell));
            assert_ok(collide_world_add(twin, &cell, NULL));
        }
    }
}

TEST(moves_among_cells_are_those_among_colliders) {
    random_t rng = {.state = 1};
    collide_world_t *twin = collide_world_create(NULL);
    open_twins(&rng, twin);
    collide_world_t *const worlds[2] = {world, twin};
    collide_id_t ids[2][9];
    for (size_t i = 0; i < COUNT_OF(ids[0]); i++) {
        const collide_collider_t crate = {
            aabb_from_center(random_vec(&rng, 3), VEC(0.6f, 0.8f, 0.5f)), CRATE, TRIGGER,
            .flags = COLLIDE_DYNAMIC};
        for (int w = 0; w < 2; w++) assert_ok(collide_world_add(worlds[w], &crate, &ids[w][i]));
    }
    collide_mover_t mover = walking;
    mover.pushes = CRATE;
    mover.nudge = 0.2f;
    size_t hit_count = 0;
    for (int turn = 0; turn < 9000; turn++) {
        const size_t i = random_below(&rng, COUNT_OF(ids[0]));
        const aabb_vec_t at = box_of(ids[0][i]).min, goal = random_vec(&rng, 4);
        const float share = random_one_in(&rng, 8) ? 1 : 0.1f;
        const aabb_vec_t delta = {(goal.x - at.x) * share, (goal.y - at.y) * share,
                                  (goal.z - at.z) * share};
        collide_move_t moves[2] = {0};
        aabb_vec_t pushes[2];
        for (int w = 0; w < 2; w++) {
            assert_ok(
                i ? collide_world_move(worlds[w], ids[w][i], delta, &mover, &moves[w], NULL, 0)
                  : collide_world_move_platform(worlds[w], ids[w][i], delta, CRATE, &walking, NULL,
                                                0, NULL));
            assert_ok(collide_world_push_out(worlds[w], ids[w][i], SOLID, &pushes[w]));
            moves[w].ground = moves[w].ground != COLLIDE_NONE;
            moves[w].blocker = moves[w].blocker != COLLIDE_NONE;
        }
        assert_memory_equal(&moves[0], &moves[1], sizeof *moves);
        assert_vec(pushes[0], pushes[1]);
        hit_count += moves[0].hit_total;
    }
    assert_true(hit_count > 3000);
    collide_world_destroy(twin);
}

TEST(a_move_passes_the_cells_that_it_ignores) {
    const collide_id_t wall = cell_id(open_row(), -1), player = add_on(PLAYER, RECT(1, 1, 1, 1));
    const collide_mover_t mover = {.solid = SOLID, .ignore = &wall, .ignore_count = 1};
    assert_near(-8, walk(player, &mover, XY(-9, 0), 1).box.min.x);
}

TEST(reasons_name_empty_cells_and_slopes) {
    const collide_grid_id_t grid = open_row();
    const collide_id_t player = add_on(PLAYER, RECT(3.5f, 2, 1.5f, 1));
    char text[200];
    assert_true(collide_world_explain(world, player, cell_id(grid, 0), text, sizeof text) &
                COLLIDE_WHY_DISABLED);
    assert_non_null(strstr(text, "b is an empty cell"));
    assert_int_equal(collide_world_explain(world, player, cell_id(grid, 1), text, sizeof text),
                     COLLIDE_WHY_APART);
    assert_non_null(strstr(text, "across b's slope by 0.707"));
    assert_ok(collide_world_set_box(world, player, RECT(-1, 1, 8, 1)));
    assert_int_equal(collide_world_explain(world, player, cell_id(grid, 1), NULL, 0),
                     COLLIDE_WHY_NOT_STEPPED);
    assert_ok(collide_world_step(world));
    for (int32_t x = -1; x < 2; x += 2)
        assert_int_equal(collide_world_explain(world, player, cell_id(grid, x), NULL, 0), 0);
    const collide_id_t wall = cell_id(grid, -1);
    assert_int_equal(collide_world_explain(world, wall, player, NULL, 0), COLLIDE_WHY_MASK);
    assert_ok(collide_world_remove_grid(world, grid));
    assert_int_equal(collide_world_explain(world, player, wall, NULL, 0), COLLIDE_WHY_BAD_ID);
}

typedef struct tally {
    int counts[COLLIDE_SHAPE_SLOPE + 1];
    aabb_box_t slope;
} tally_t;

static void count_shape(void *context, const collide_shape_t *shape) {
    tally_t *tally = context;
    tally->counts[shape->kind]++;
    if (shape->kind == COLLIDE_SHAPE_SLOPE)
        tally->slope =
            aabb_union((aabb_box_t){shape->from, shape->from}, (aabb_box_t){shape->to, shape->to});
}

TEST(pictures_show_cells_their_slopes_and_their_contacts) {
    (void)open_row();
    add_on(PLAYER, RECT(-1, 1, 8, 1));
    assert_ok(collide_world_step(world));
    tally_t tally = {0};
    assert_ok(collide_world_draw(world, NULL, count_shape, &tally));
    assert_memory_equal(tally.counts, ((int[]){2, 1, 0, 2, 2, 1}), sizeof tally.counts);
    assert_box(tally.slope, BOX(4, 0, 0, 8, 4, 0));
    const aabb_box_t region = RECT(5, 0, 2, 9);
    assert_ok(collide_world_draw(world, &(collide_picture_t){.layers = SOLID, .region = &region},
                                 count_shape, &tally));
    assert_box(tally.slope, BOX(5, 1, 0, 7, 3, 0));
    char text[8000];
    assert_in_range(collide_world_svg(world, NULL, text, sizeof text), 1, sizeof text - 1);
    assert_true(strstr(text, "(grid 1, cell -1 0 0), kind 1") && strstr(text, "class=\"slope\""));

    open_with_tiles(3);
    (void)add_grid(
        (collide_grid_t){.count = {1, 1, 1}, .cell_size = {1, 1, 1}, .kinds = (uint8_t[]){RAMP}});
    tally = (tally_t){0};
    assert_ok(collide_world_draw(world, NULL, count_shape, &tally));
    assert_int_equal(tally.counts[COLLIDE_SHAPE_SLOPE], 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_cell_has_an_id_that_reads_but_does_not_edit),
        WORLD_TEST(cells_are_found_at_their_very_faces_whatever_the_origin),
        WORLD_TEST(bad_grids_are_refused_and_change_nothing),
        WORLD_TEST(bad_tiles_are_refused_and_change_nothing),
        WORLD_TEST(chunks_cost_little_more_than_a_byte_a_cell_and_are_found_in_order),
        WORLD_TEST(moves_among_cells_are_those_among_colliders),
        WORLD_TEST(a_move_passes_the_cells_that_it_ignores),
        WORLD_TEST(reasons_name_empty_cells_and_slopes),
        WORLD_TEST(pictures_show_cells_their_slopes_and_their_contacts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
