/* Random moves on slopes, held to what movement.md promises. AABB_WALK_ROUNDS makes them longer. */
#include <aabb/grid.h>

#include "level.h"

static random_t rng;

static int round_count(void) {
    const char *text = getenv("AABB_WALK_ROUNDS");
    return text ? (int)strtol(text, NULL, 10) : 1;
}

static float *on(aabb_vec_t *vec, int axis) {
    return axis ? axis == 1 ? &vec->y : &vec->z : &vec->x;
}
static int32_t *cell_on(aabb_cell_t *cell, int axis) {
    return axis ? axis == 1 ? &cell->y : &cell->z : &cell->x;
}

/* ---- Hills ---- */

enum { COLUMNS = 120, ROWS = 16, FULL = 1, FIRST_RAMP = 2 };

/* A row of hills along one axis, and which way it lies. Heights are in cells. */
typedef struct hills {
    int along, up, side;
    float sign; /* Of up. */
    bool is_one_way;
    collide_grid_t grid;
    double heights[COLUMNS + 1];
} hills_t;

/* A ramp's height at its start and its end. */
static const float ramps[][2] = {{0, 1}, {1, 0}, {0, 0.5f}, {0.5f, 1}, {1, 0.5f}, {0.5f, 0}};

static void set_ramps(const hills_t *hills) {
    const uint64_t layers = hills->is_one_way ? ONE_WAY : SOLID;
    assert_ok(collide_world_set_tile(world, FULL, &(collide_tile_t){.layers = layers}));
    for (size_t i = 0; i < COUNT_OF(ramps); i++) {
        collide_tile_t tile = {.layers = layers};
        *on(&tile.slope.normal, hills->along) = ramps[i][0] - ramps[i][1];
        *on(&tile.slope.normal, hills->up) = hills->sign;
        tile.slope.offset = ramps[i][0] - (hills->sign < 0 ? 1.0f : 0.0f);
        assert_ok(collide_world_set_tile(world, (uint8_t)(FIRST_RAMP + i), &tile));
    }
}

static void put(const hills_t *hills, collide_grid_id_t grid, int column, int row, size_t kind) {
    aabb_cell_t cell = {0, 0, 0};
    *cell_on(&cell, hills->along) = column;
    *cell_on(&cell, hills->up) = hills->sign > 0 ? row : -1 - row;
    assert_ok(collide_world_set_cell(world, grid, cell, (uint8_t)kind));
}

static void raise_hills(hills_t *hills) {
    collide_grid_id_t grid;
    assert_ok(collide_world_add_grid(world, &hills->grid, &grid));
    hills->heights[0] = ROWS / 2.0;
    for (int x = 0; x < COLUMNS;) {
        const double height = hills->heights[x];
        const size_t which = random_below(&rng, COUNT_OF(ramps) + 1);
        const bool is_flat = which == COUNT_OF(ramps);
        const double base = height - (is_flat ? 1 : ramps[which][0]);
        if (base != floor(base) || base < 1 || base > ROWS - 2) continue;
        put(hills, grid, x, (int)base, is_flat ? FULL : FIRST_RAMP + which);
        for (int row = 0; row < (int)base && !hills->is_one_way; row++)
            put(hills, grid, x, row, FULL);
        hills->heights[++x] = is_flat ? height : base + ramps[which][1];
    }
}

static hills_t open_hills(void) {
    static const float sizes[] = {1, 16, 0.32f, 0.7f};
    const uint32_t dimensions = 2 + random_below(&rng, 2);
    open_world(dimensions);
    hills_t hills = {.along = (int)random_below(&rng, dimensions), .grid.count = {1, 1, 1}};
    hills.up = (hills.along + 1 + (int)random_below(&rng, dimensions - 1)) % (int)dimensions;
    hills.side = 3 - hills.along - hills.up;
    hills.sign = random_one_in(&rng, 2) ? 1 : -1;
    hills.is_one_way = random_one_in(&rng, 4);
    const float size = sizes[random_below(&rng, COUNT_OF(sizes))];
    *on(&hills.grid.cell_size, hills.along) = size;
    *on(&hills.grid.cell_size, hills.up) =
        random_one_in(&rng, 2) ? size : size * random_between(&rng, 0.1f, 3);
    *on(&hills.grid.cell_size, hills.side) = 4000 * size;
    *cell_on(&hills.grid.count, hills.along) = COLUMNS;
    *cell_on(&hills.grid.count, hills.up) = ROWS;
    *cell_on(&hills.grid.first, hills.up) = hills.sign > 0 ? 0 : -ROWS;
    hills.grid.origin[hills.side] = -2000.0 * size;
    for (int i = 0; i < 2 && random_one_in(&rng, 2); i++)
        hills.grid.origin[i ? hills.up : hills.along] = random_between(&rng, -300, 300) * size;
    set_ramps(&hills);
    raise_hills(&hills);
    return hills;
}

/* Where the feet of a box from `low` to `high` rest. */
static double rest_height(const hills_t *hills, double low, double high) {
    double highest = 0;
    for (int i = (int)low; i <= (int)high; i++) {
        const double rise = hills->heights[i + 1] - hills->heights[i];
        const double at = rise > 0 ? fmin(high, i + 1) : fmax(low, i);
        highest = fmax(highest, hills->heights[i] + rise * (at - i));
    }
    return highest;
}

static double in_cells(hills_t *hills, aabb_vec_t point, int axis) {
    return (*on(&point, axis) - hills->grid.origin[axis]) / *on(&hills->grid.cell_size, axis);
}

static collide_id_t drop_walker(hills_t *hills, const collide_mover_t *mover) {
    const float width = *on(&hills->grid.cell_size, hills->along);
    const float height = *on(&hills->grid.cell_size, hills->up);
    aabb_vec_t center = {0, 0, 0}, half = {width, width, width}, fall = {0, 0, 0};
    *on(&center, hills->along) = (float)hills->grid.origin[hills->along] + 9 * width;
    *on(&center, hills->up) =
        (float)hills->grid.origin[hills->up] + hills->sign * (ROWS + 3) * height;
    *on(&half, hills->along) = width * random_between(&rng, 0.2f, 1.5f);
    *on(&half, hills->up) = height * random_between(&rng, 0.2f, 1.5f);
    *on(&fall, hills->up) = -hills->sign * 2 * ROWS * height;
    const collide_id_t id = add_on(PLAYER, aabb_from_center(center, half));
    assert_true(walk(id, mover, fall, 1).ground != COLLIDE_NONE);
    return id;
}

static void walk_hills(hills_t *hills) {
    const int along = hills->along, up = hills->up;
    const float width = *on(&hills->grid.cell_size, along),
                height = *on(&hills->grid.cell_size, up);
    collide_mover_t mover = {.solid = SOLID, .one_way = ONE_WAY, .max_slope = height / width};
    *on(&mover.up, up) = hills->sign;
    mover.step_height = random_one_in(&rng, 2) ? height / 2 : 0;
    mover.snap = random_one_in(&rng, 2) ? height / 2 : 0;
    const collide_id_t id = drop_walker(hills, &mover);
    for (int frame = 0, way = 1; frame < 1500; frame++) {
        aabb_box_t before = box_of(id);
        const double from = in_cells(hills, before.min, along);
        way = from < 40 ? 1 : from > COLUMNS - 40 || random_one_in(&rng, 100) ? -1 : way;
        const float fastest = random_one_in(&rng, 50) ? 35 : random_one_in(&rng, 9) ? 3 : 0.3f;
        const float stride =
            random_one_in(&rng, 9) ? 0 : (float)way * random_between(&rng, 0, fastest);
        aabb_vec_t delta = {0, 0, 0};
        *on(&delta, along) = stride * width;
        *on(&delta, hills->side) = stride == 0 ? 0 : random_between(&rng, -0.3f, 0.3f) * width;
        *on(&delta, up) =
            random_one_in(&rng, 9) ? 0 : -hills->sign * random_between(&rng, 0, 0.3f) * height;
        collide_move_t move = walk(id, &mover, delta, 1);
        const double low = in_cells(hills, move.box.min, along),
                     high = in_cells(hills, move.box.max, along);
        const double feet =
            hills->sign * in_cells(hills, hills->sign > 0 ? move.box.min : move.box.max, up);
        assert_true(fabs(low - from - stride) < 1e-4);
        assert_near(rest_height(hills, low, high), feet);
        assert_true(move.ground != COLLIDE_NONE && !move.flags && !solids_in(move.box));
        assert_true(*on(&move.normal, along) == 0 && *on(&move.normal, hills->side) == 0);
        if (*on(&delta, up) * hills->sign < -0.01f * height) assert_vec(move.normal, mover.up);
        if (stride == 0) assert_true(*on(&move.box.min, along) == *on(&before.min, along));
    }
}

TEST(a_walker_follows_hills_that_lie_any_way) {
    for (int seed = 0; seed < 60 * round_count(); seed++) {
        rng.state = (uint64_t)seed;
        hills_t hills = open_hills();
        walk_hills(&hills);
    }
}

/* ---- Caves: slopes of every kind, in no order ---- */

enum { CAVE_KINDS = 24, CAVE_SIDE = 12 };

static collide_tile_t random_slope(uint32_t dimensions, bool is_steep) {
    static const float parts[] = {1, 1, 1, 0.5f, 2, 0.37f, 3};
    collide_tile_t tile = {.layers = random_one_in(&rng, 8) ? ONE_WAY : SOLID};
    const int first = (int)random_below(&rng, dimensions);
    const int axes[2] = {first, (first + 1) % (int)dimensions};
    for (int i = 0; i < 2; i++) {
        float part = parts[random_below(&rng, COUNT_OF(parts))];
        if (is_steep) part = axes[i] == 1 ? 0.3f : part;
        *on(&tile.slope.normal, axes[i]) = random_one_in(&rng, 2) ? part : -part;
        tile.slope.offset += *on(&tile.slope.normal, axes[i]) / 2;
    }
    return tile;
}

/* Its outer cells are whole. */
static void open_cave(float size, bool is_steep) {
    const uint32_t dimensions = 2 + random_below(&rng, 2);
    open_world(dimensions);
    assert_ok(collide_world_set_tile(world, FULL, &(collide_tile_t){.layers = SOLID}));
    for (int kind = FIRST_RAMP; kind < CAVE_KINDS; kind++) {
        const collide_tile_t tile = random_slope(dimensions, is_steep);
        assert_ok(collide_world_set_tile(world, (uint8_t)kind, &tile));
    }
    uint8_t kinds[CAVE_SIDE * CAVE_SIDE * CAVE_SIDE];
    for (int i = 0; i < (int)sizeof kinds; i++) {
        const int at[3] = {i % CAVE_SIDE, i / CAVE_SIDE % CAVE_SIDE, i / CAVE_SIDE / CAVE_SIDE};
        kinds[i] = random_one_in(&rng, 3) ? (uint8_t)(1 + random_below(&rng, CAVE_KINDS - 1)) : 0;
        for (uint32_t axis = 0; axis < dimensions; axis++)
            if (at[axis] % (CAVE_SIDE - 1) == 0) kinds[i] = FULL;
    }
    const collide_grid_t grid = {.count = {CAVE_SIDE, CAVE_SIDE, CAVE_SIDE},
                                 .cell_size = {size, size, size},
                                 .kinds = kinds};
    assert_ok(collide_world_add_grid(world, &grid, NULL));
}

static aabb_box_t box_in_cave(float size) {
    const aabb_vec_t at = random_vec(&rng, 4 * size), half = random_vec(&rng, 0.2f * size);
    return aabb_from_center(VEC(at.x + 6 * size, at.y + 6 * size, at.z + 6 * size),
                            VEC(half.x + 0.3f * size, half.y + 0.3f * size, half.z + 0.3f * size));
}

static collide_id_t add_in_cave(float size, uint64_t layers) {
    aabb_box_t box = box_in_cave(size);
    while (solids_in(box)) box = box_in_cave(size);
    return add_on(layers, box);
}

static void assert_kept(aabb_box_t box, aabb_vec_t size, float cell) {
    assert_int_equal(solids_in(box), 0);
    assert_true(box.min.x >= cell && box.min.y >= cell && box.max.x < CAVE_SIDE * cell &&
                box.max.y < CAVE_SIDE * cell);
    assert_float_equal(aabb_size(box).x, size.x, size.x / 200);
    assert_float_equal(aabb_size(box).y, size.y, size.y / 200);
    assert_float_equal(aabb_size(box).z, size.z, size.z / 200);
}

/* The core of a mover that stops has a free path. */
static void assert_did_not_tunnel(aabb_box_t from, aabb_box_t to, float cell) {
    const aabb_box_t core = aabb_expand(from, VEC(-cell / 100, -cell / 100, -cell / 100));
    const aabb_vec_t way = {to.min.x - from.min.x, to.min.y - from.min.y, to.min.z - from.min.z};
    assert_false(collide_world_sweep(world, core, way, &(collide_filter_t){.mask = SOLID}, NULL));
}

static aabb_vec_t random_stride(float size) {
    aabb_vec_t delta = random_vec(&rng, size * (random_one_in(&rng, 8) ? 6 : 0.3f));
    for (int axis = 0; axis < 3; axis++)
        if (random_one_in(&rng, 4)) *on(&delta, axis) = 0;
    if (random_one_in(&rng, 2)) delta.y = -fabsf(delta.y);
    return delta;
}

TEST(a_mover_in_a_cave_never_ends_inside_nor_wears_down) {
    size_t sloped_hits = 0;
    for (int seed = 0; seed < 100 * round_count(); seed++) {
        rng.state = (uint64_t)seed;
        const float cell = seed % 2 ? 1 : 0.37f;
        open_cave(cell, false);
        const collide_id_t id = add_in_cave(cell, PLAYER);
        const aabb_vec_t size = aabb_size(box_of(id));
        collide_mover_t mover = {.solid = SOLID};
        if (seed % 5)
            mover = (collide_mover_t){
                .solid = SOLID, .one_way = ONE_WAY, .up = {0, seed % 3 ? 1 : -1, 0}};
        if (seed % 5 > 2) mover.step_height = mover.snap = mover.nudge = cell / 3;
        aabb_vec_t delta = {0, 0, 0};
        for (int frame = 0; frame < 600; frame++) {
            if (random_one_in(&rng, 5)) delta = random_stride(cell);
            mover.response = random_one_in(&rng, 6) ? random_below(&rng, 3) : COLLIDE_SLIDE;
            mover.flags = random_one_in(&rng, 20) ? COLLIDE_DROP : 0;
            const aabb_box_t before = box_of(id);
            collide_move_t move;
            collide_cast_t hits[8];
            assert_ok(collide_world_move(world, id, delta, &mover, &move, hits, COUNT_OF(hits)));
            assert_kept(move.box, size, cell);
            assert_false(move.flags & COLLIDE_STARTED_INSIDE);
            if (mover.response != COLLIDE_BOUNCE) assert_false(move.flags & COLLIDE_TRUNCATED);
            if (mover.response == COLLIDE_STOP && !move.flags)
                assert_did_not_tunnel(before, move.box, cell);
            for (uint32_t i = 0; i < move.hit_count; i++)
                sloped_hits += fabsf(hits[i].hit.normal.x * hits[i].hit.normal.y) > 0;
        }
    }
    assert_true(sloped_hits > 2000);
}

TEST(steep_slopes_never_lift_a_mover_more_than_its_delta) {
    for (int seed = 0; seed < 40 * round_count(); seed++) {
        rng.state = (uint64_t)seed;
        open_cave(1, true);
        const collide_id_t id = add_in_cave(1, PLAYER);
        const collide_mover_t mover = {.solid = SOLID, .one_way = ONE_WAY, .up = {0, 1, 0}};
        for (int frame = 0; frame < 600; frame++) {
            const aabb_vec_t delta = random_stride(1);
            const float before = box_of(id).min.y;
            assert_true(walk(id, &mover, delta, 1).box.min.y <= before + fmaxf(delta.y, 0) + 2e-3f);
        }
    }
}

TEST(a_push_out_of_slopes_frees_and_is_no_longer_than_any_hit_that_does) {
    size_t freed = 0;
    for (int seed = 0; seed < 40 * round_count(); seed++) {
        rng.state = (uint64_t)seed;
        open_cave(1, false);
        const collide_id_t id = add_on(PLAYER, box_in_cave(1));
        for (int i = 0; i < 100; i++) {
            assert_ok(collide_world_set_box(world, id, box_in_cave(1)));
            assert_ok(collide_world_step(world));
            aabb_vec_t push;
            assert_ok(collide_world_push_out(world, id, SOLID, &push));
            const float length = sqrtf(push.x * push.x + push.y * push.y + push.z * push.z);
            const aabb_box_t moved = aabb_translate(box_of(id), push);
            if (length > 0)
                assert_int_equal(solids_in(aabb_expand(moved, VEC(-1.1e-3f, -1.1e-3f, -1.1e-3f))),
                                 0);
            freed += length > 0 && !solids_in(moved);
            const collide_contacts_t contacts = collide_world_contacts(world, id);
            for (size_t k = 0; k < contacts.count; k++) {
                const aabb_vec_t hit = contacts.items[k].hit;
                if (solids_in(aabb_translate(box_of(id), hit))) continue;
                assert_true(length <= sqrtf(hit.x * hit.x + hit.y * hit.y + hit.z * hit.z) + 4e-3f);
                assert_true(length > 0 ||
                            !solids_in(aabb_expand(moved, VEC(-1.1e-3f, -1.1e-3f, -1.1e-3f))));
            }
        }
    }
    assert_true(freed > 1000);
}

TEST(what_is_pushed_through_a_cave_stays_out_of_its_slopes) {
    size_t rider_count = 0;
    for (int seed = 0; seed < 40 * round_count(); seed++) {
        rng.state = (uint64_t)seed;
        open_cave(1, false);
        collide_id_t ids[12];
        aabb_vec_t sizes[COUNT_OF(ids)];
        for (size_t i = 0; i < COUNT_OF(ids); i++)
            sizes[i] = aabb_size(box_of(ids[i] = add_in_cave(1, CRATE)));
        const collide_id_t platform = add_static(BOX(4, 4, 4, 7, 6, 8), 64);
        const collide_mover_t mover = {
            .solid = SOLID | CRATE, .one_way = ONE_WAY, .up = {0, 1, 0}, .pushes = CRATE};
        for (int frame = 0; frame < 200; frame++) {
            aabb_vec_t delta = random_stride(1);
            const collide_id_t id = ids[random_below(&rng, COUNT_OF(ids))];
            (void)walk(id, &mover, delta, 1);
            const aabb_vec_t center = aabb_center(box_of(platform)), goal = aabb_center(box_of(id));
            delta = VEC((goal.x - center.x) / 4, (goal.y - center.y) / 4, (goal.z - center.z) / 4);
            size_t total;
            assert_ok(collide_world_move_platform(world, platform, delta, CRATE, &mover, NULL, 0,
                                                  &total));
            rider_count += total;
            for (size_t i = 0; i < COUNT_OF(ids); i++) assert_kept(box_of(ids[i]), sizes[i], 1);
        }
    }
    assert_true(rider_count > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_walker_follows_hills_that_lie_any_way),
        WORLD_TEST(a_mover_in_a_cave_never_ends_inside_nor_wears_down),
        WORLD_TEST(steep_slopes_never_lift_a_mover_more_than_its_delta),
        WORLD_TEST(a_push_out_of_slopes_frees_and_is_no_longer_than_any_hit_that_does),
        WORLD_TEST(what_is_pushed_through_a_cave_stays_out_of_its_slopes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
