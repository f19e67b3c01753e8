/* The platformer's reader of Tiled maps. */
#include <aabb/query.h>
#include <stdio.h>

#include "level.h"
#include "test.h"

/* One tile of 16 pixels. What is given first wins over the same key later. */
static const char format[] =
    "{%s \"orientation\": \"orthogonal\", \"tilewidth\": 16, \"tileheight\": 16, \"tilesets\": "
    "[{\"firstgid\": 1, \"tiles\": [{\"id\": 0, \"type\": \"slope_low\"}, {\"id\": 1, \"class\": "
    "\"Ledge\"}, {\"id\": 2, \"type\": \"lava\"}]}], \"layers\": [{\"offsetx\": 16, \"layers\": "
    "[{\"type\": \"tilelayer\", \"name\": \"Ground\", \"width\": 1, \"height\": 1, \"data\": %s}]},"
    " {\"objects\": [%s]}]}";
static const char player[] = "{\"name\": \"player\", \"x\": 100, \"y\": 50}";

static collide_world_t *load(level_t *level, const char *keys, const char *data,
                             const char *objects) {
    char text[1024];
    const int size = snprintf(text, sizeof text, format, keys, data, objects);
    collide_world_t *loaded = collide_world_create(&(collide_options_t){.dimensions = 2});
    const bool ok = level_load(level, loaded, text, (size_t)size);
    assert_int_equal(ok, !*level->error);
    return loaded;
}

/* Tiled's rule, undone for a point of the cell: it mirrors last, so those are undone first. */
static bool is_filled(uint32_t tile, uint32_t flips, float x, float y) {
    if (flips & 4) x = 1 - x;
    if (flips & 2) y = 1 - y;
    const float across = flips & 1 ? y : x, down = flips & 1 ? x : y;
    return tile == 1 ? down > 1 - across / 2 : down < 0.1875f;
}

TEST(a_flipped_tile_flips_its_shape) {
    for (uint32_t i = 0; i < 16; i++) {
        const uint32_t tile = 1 + i / 8, flips = i % 8;
        char data[20];
        (void)snprintf(data, sizeof data, "[%lu]", (unsigned long)(flips << 29 | tile));
        level_t level;
        collide_world_t *loaded = load(&level, "", data, player);
        assert_string_equal(level.error, "");
        for (int row = 0; row < TILE; row++)
            for (int column = 0; column < TILE; column++) {
                const float x = (float)column + 0.5f, y = (float)row + 0.5f;
                collide_id_t id;
                assert_int_equal(collide_world_query_point(loaded, (aabb_vec_t){TILE + x, y, 0},
                                                           NULL, &id, 1, NULL),
                                 is_filled(tile, flips, x / TILE, y / TILE));
            }
        collide_world_destroy(loaded);
    }
}

TEST(objects_stand_where_tiled_shows_them) {
    level_t level;
    collide_world_t *loaded =
        load(&level, "", "[1]",
             "{\"type\": \"player\", \"x\": 100, \"y\": 50}, {\"type\": \"tree\"}, "
             "{\"type\": \"crate\", \"x\": 1, \"y\": 2, \"width\": 3, \"height\": 4}, "
             "{\"type\": \"crate\", \"gid\": 9, \"x\": 1, \"y\": 2, \"width\": 3, \"height\": 4}");
    assert_int_equal(collide_world_count(loaded), 3);
    const aabb_box_t *boxes = collide_world_view(loaded).boxes;
    assert_box(boxes[0], FLAT(190, 72, 210, 100));
    assert_box(boxes[1], FLAT(2, 4, 8, 12));
    assert_box(boxes[2], FLAT(2, -4, 8, 4));
    collide_world_destroy(loaded);
}

TEST(a_map_that_cannot_be_used_says_what_to_change_in_tiled) {
    static const char *const cases[][4] = {
        {"<", "[1]", player, "Export As"},
        {"\"orientation\": \"isometric\",", "[1]", player, "Orientation to Orthogonal"},
        {"\"infinite\": true,", "[1]", player, "untick Infinite"},
        {"\"tilesets\": [{\"source\": \"a.tsx\"}],", "[1]", player, "Embed Tileset"},
        {"", "\"AQAAAA==\"", player, "Tile Layer Format to CSV"},
        {"", "[1, 1]", player, "Save the map again"},
        {"", "[3]", player, "at 0, 0 in layer \"Ground\" has the class \"lava\""},
        {"", "[4]", player, "no tile can be stood on"},
        {"", "[1]", "", "there is no player"},
        {"", "[1]", "{\"name\": \"player\"}, {\"id\": 7, \"name\": \"player\"}", "object 7 is one"},
        {"", "[1]", "{\"template\": \"a.tx\"}", "Detach"},
        {"", "[1]", "{\"type\": \"crate\", \"rotation\": 45}", "Rotation to 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        level_t level;
        collide_world_destroy(load(&level, cases[i][0], cases[i][1], cases[i][2]));
        if (!strstr(level.error, cases[i][3]))
            fail_msg("\"%s\" lacks \"%s\"", level.error, cases[i][3]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flipped_tile_flips_its_shape),
        cmocka_unit_test(objects_stand_where_tiled_shows_them),
        cmocka_unit_test(a_map_that_cannot_be_used_says_what_to_change_in_tiled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
