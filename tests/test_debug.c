#include <aabb/debug.h>
#include <stdio.h>

#include "test.h"

#define assert_why(a, b, reasons, words)                                                           \
    do {                                                                                           \
        char text[300];                                                                            \
        assert_int_equal(collide_world_explain(world, a, b, text, sizeof text), reasons);          \
        assert_string_equal(text, words);                                                          \
    } while (0)

TEST(each_reason_is_put_in_words) {
    open_world(3);
    const collide_id_t a = add_dynamic(BOX(0, 0, 0, 1, 1, 1), 1, 2);
    const collide_id_t b = add_static(BOX(0, 1.3f, 0, 1, 2, 1), 2);
    assert_why(a, b, COLLIDE_WHY_APART, "they are apart on y by 0.3");
    assert_ok(collide_world_set_box(world, b, BOX(-1, 0, 0, 0, 1, 1)));
    assert_why(a, b, COLLIDE_WHY_TOUCHING, "they are only touching on x");
    assert_ok(collide_world_set_box(world, b, BOX(-1, 0, 0, 0.5f, 1, 1)));
    assert_why(a, b, COLLIDE_WHY_NOT_STEPPED,
               "they overlap, but the world has not stepped yet; the next step will list them");
    assert_ok(collide_world_step(world));
    assert_why(a, b, 0, "they collide: a lists b");
    assert_why(b, a, COLLIDE_WHY_MASK,
               "a's mask (0x0) shares no bit with b's layers (0x1), though b sees a");
    assert_ok(collide_world_set_enabled(world, b, false));
    assert_ok(collide_world_set_dynamic(world, a, false));
    assert_ok(collide_world_set_filter(world, a, 1, 1ULL << 40));
    assert_why(a, b, COLLIDE_WHY_DISABLED | COLLIDE_WHY_BOTH_STATIC | COLLIDE_WHY_MASK,
               "b is disabled; both are static (one needs COLLIDE_DYNAMIC); a's mask "
               "(0x10000000000) shares no bit with b's "
               "layers (0x2); but a lists b until the next step");
    assert_why(a, a, COLLIDE_WHY_BAD_ID, "a and b are the same collider");
    assert_ok(collide_world_remove(world, b));
    assert_why(b, COLLIDE_NONE, COLLIDE_WHY_BAD_ID, "a was removed; b is COLLIDE_NONE");
}

TEST(flat_boxes_in_a_3d_world_get_a_hint) {
    open_world(3);
    collide_collider_t flat = {
        .box = BOX(0, 0, 0, 1, 1, 0), .layers = 1, .flags = COLLIDE_SKIP_FIRST_STEP};
    collide_id_t a = add_dynamic(flat.box, 1, 1), b;
    assert_ok(collide_world_add(world, &flat, &b));
    assert_why(a, b, COLLIDE_WHY_SITTING_OUT | COLLIDE_WHY_TOUCHING,
               "b sits out the next step (COLLIDE_SKIP_FIRST_STEP); they are only touching on z, "
               "where both are flat (for 2D, set dimensions to 2)");
    char text[8];
    collide_world_explain(world, a, b, text, sizeof text);
    assert_string_equal(text, "b sits ");
}

TEST(no_reason_is_given_for_exactly_the_pairs_that_a_step_lists) {
    model_t model = open_model(20, 150, collide_kernel_name(0));
    assert_ok(collide_world_step(model.world));
    size_t colliding = 0;
    for (uint32_t i = 0; i < model.slot_count; i++)
        for (uint32_t j = 0; j < model.slot_count; j++)
            colliding +=
                !collide_world_explain(model.world, model.slots[i].id, model.slots[j].id, NULL, 0);
    assert_true(colliding > 50);
    assert_int_equal(colliding, collide_world_stats(model.world).contacts);
    model_close(&model);
}

/* A floor without end, two actors in it and in each other, a disabled box and a stray. */
static void build_scene(uint32_t dimensions) {
    open_world(dimensions);
    add_static(BOX(-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT, AABB_LIMIT, 0, AABB_LIMIT), 1);
    add_dynamic(BOX(0, -0.5f, 0, 2, 4, 3), 2, 3);
    add_dynamic(BOX(1, 1, 0, 16, 4, 3), 2, 2);
    assert_ok(collide_world_set_enabled(world, add_static(BOX(4, 5, 0, 5, 6, 1), 0), false));
    add_static(BOX(1e15f, 1, 0, 1e15f, 2, 1), 1ULL << 63);
    assert_ok(collide_world_remove(world, add_static(BOX(0, 0, 0, 1, 1, 1), 1)));
    assert_ok(collide_world_step(world));
}

TEST(counters_add_up) {
    build_scene(3);
    const collide_stats_t stats = collide_world_stats(world);
    assert_true(stats.colliders == 5 && stats.statics == 2 && stats.dynamics == 2 &&
                stats.disabled == 1);
    assert_true(stats.contacts == 3 && stats.events == 3 && stats.bytes == host.bytes);
    assert_string_equal(stats.kernel, collide_world_kernel(world));
}

typedef struct sketch {
    collide_shape_t shapes[16];
    size_t count;
} sketch_t;

static void keep_shape(void *context, const collide_shape_t *shape) {
    sketch_t *sketch = context;
    assert_true(sketch->count < COUNT_OF(sketch->shapes));
    sketch->shapes[sketch->count++] = *shape;
}

static sketch_t sketch_of(const collide_picture_t *picture) {
    sketch_t sketch = {0};
    assert_ok(collide_world_draw(world, picture, keep_shape, &sketch));
    return sketch;
}

TEST(shapes_are_framed_without_unbounded_faces_or_strays) {
    static const struct {
        uint32_t kind;
        aabb_box_t box;
    } want[] = {{COLLIDE_SHAPE_STATIC, {{-0.5f, -1, 0}, {16.5f, 0, 0}}},
                {COLLIDE_SHAPE_DYNAMIC, {{0, -0.5f, 0}, {2, 4, 0}}},
                {COLLIDE_SHAPE_DYNAMIC, {{1, 1, 0}, {16, 4, 0}}},
                {COLLIDE_SHAPE_DISABLED, {{4, 5, 0}, {5, 6, 0}}},
                {COLLIDE_SHAPE_OVERLAP, {{0, -0.5f, 0}, {2, 0, 0}}},
                {COLLIDE_SHAPE_HIT, {{1, -0.25f, 0}, {1, 0.25f, 0}}},
                {COLLIDE_SHAPE_OVERLAP, {{1, 1, 0}, {2, 4, 0}}},
                {COLLIDE_SHAPE_HIT, {{1.5f, 2.5f, 0}, {0.5f, 2.5f, 0}}},
                {COLLIDE_SHAPE_HIT, {{1.5f, 2.5f, 0}, {2.5f, 2.5f, 0}}}};
    build_scene(2);
    const sketch_t sketch = sketch_of(NULL);
    assert_int_equal(sketch.count, COUNT_OF(want));
    for (size_t i = 0; i < COUNT_OF(want); i++) {
        assert_int_equal(sketch.shapes[i].kind, want[i].kind);
        const aabb_box_t got = {sketch.shapes[i].from, sketch.shapes[i].to};
        assert_box(aabb_translate(got, VEC(0, 0, 0)), want[i].box);
    }
    assert_int_equal(sketch.shapes[5].id, sketch.shapes[1].id);
    assert_int_equal(sketch.shapes[5].other, sketch.shapes[0].id);
    assert_int_not_equal(sketch.shapes[0].color, sketch.shapes[1].color);
}

TEST(a_region_layers_and_later_edits_leave_shapes_out) {
    build_scene(3);
    const aabb_box_t region = BOX(3, 0.5f, 0, 9, AABB_LIMIT, 9);
    const sketch_t sketch = sketch_of(&(collide_picture_t){.region = &region});
    assert_int_equal(sketch.count, 2);
    assert_vec(sketch.shapes[0].from, VEC(3, 1, 0));
    assert_vec(sketch.shapes[0].to, VEC(9, 4, 3));
    assert_int_equal(sketch_of(&(collide_picture_t){.layers = 2}).count, 5);
    assert_ok(
        collide_world_set_box(world, collide_world_view(world).ids[2], BOX(8, 1, 0, 9, 2, 1)));
    assert_ok(collide_world_remove(world, collide_world_view(world).ids[0]));
    assert_int_equal(sketch_of(NULL).count, 3);
}

static char *svg_of(const collide_picture_t *picture) {
    const size_t length = collide_world_svg(world, picture, NULL, 0);
    char *text = malloc(length + 1);
    assert_int_equal(collide_world_svg(world, picture, text, length + 1), length);
    assert_int_equal(strlen(text), length);
    assert_string_equal(text + length - 7, "</svg>\n");
    return text;
}

static size_t count_in(const char *text, const char *words) {
    size_t count = 0;
    for (const size_t length = strlen(words); *text; text++)
        count += *text == *words && strncmp(text, words, length) == 0;
    return count;
}

static void assert_svg_says(const collide_picture_t *picture, const char *words) {
    char *text = svg_of(picture);
    if (count_in(text, words) != 1) fail_msg("\"%s\" is not once in %.3000s", words, text);
    free(text);
}

TEST(the_svg_has_hover_text_and_a_legend) {
    build_scene(3);
    assert_svg_says(NULL,
                    "<title>id 0x100000001 (index 1), dynamic\nlayers 0x2, mask 0x3, user 0x0\n"
                    "x 0 to 2\ny -0.5 to 4\nz 0 to 3</title>");
    /* 960 pixels of 32 steps span 17 units, and y runs up from 6.5. */
    assert_svg_says(NULL, "x=\"904\" y=\"4518\" width=\"3614\" height=\"8131\"");
    assert_svg_says(NULL, "1 more are out of the picture");
    assert_svg_says(NULL, ">3 contacts");
    assert_svg_says(NULL, ">no layer<");
    assert_svg_says(&(collide_picture_t){.flags = COLLIDE_PICTURE_FLIP}, "y runs down, -1 to 6.5");
    assert_svg_says(&(collide_picture_t){.axis = COLLIDE_ALONG_Y}, "z runs down, -0.5 to 3.5");
    assert_svg_says(&(collide_picture_t){.axis = COLLIDE_ALONG_X}, "z runs right");
    assert_svg_says(&(collide_picture_t){.region = &BOX(1, 1, 1, 1, 1, 1)}, ">2 dynamic");
    open_world(2);
    assert_svg_says(NULL, ">0 static");
}

TEST(a_crowd_keeps_the_svg_small) {
    open_world(2);
    for (int32_t i = 0; i < 100000; i++)
        add_static(aabb_from_cell(i % 400, i / 400, 0, VEC(1, 1, 0)), 1ULL << i / 2000);
    add_dynamic(BOX(10.5f, 10.5f, 0, 14, 14, 0), 1, COLLIDE_ALL);
    assert_ok(collide_world_step(world));
    char *text = svg_of(NULL);
    assert_int_equal(count_in(text, "<title>"), 20000);
    assert_int_equal(count_in(text, "), dynamic\n"), 1);
    assert_int_equal(count_in(text, "and more layers"), 1);
    assert_in_range(count_in(text, "<path"), 80000 / 128, 1000);
    assert_in_range(count_in(text, "z"), 80000, 81000);
    free(text);
}

TEST(the_file_holds_the_same_text) {
    build_scene(2);
    const char *path = "test_debug.svg";
    assert_ok(collide_world_save_svg(world, NULL, path));
    char *text = svg_of(NULL), read[8192] = "";
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(read, 1, sizeof read - 1, file), strlen(text));
    assert_true(fclose(file) == 0 && remove(path) == 0);
    assert_string_equal(read, text);
    free(text);
    assert_refused(collide_world_save_svg(world, NULL, "no/such/folder.svg"), COLLIDE_ERROR_FILE,
                   "cannot write \"no/such/folder.svg\": ");
}

TEST(a_bad_picture_is_refused_and_named) {
    static const aabb_box_t inverted = {{1, 0, 0}, {0, 0, 0}};
    static const struct {
        collide_picture_t picture;
        const char *cause;
    } cases[] = {
        {{.axis = 3}, "picture->axis is not"}, {{.axis = COLLIDE_ALONG_X}, "in a 2D world"},
        {{.flags = 2}, "unknown bits"},        {{.width = 99}, "width must be"},
        {{.width = 20001}, "width must be"},   {{.reserved = {0, 1}}, "reserved"}};
    open_world(2);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(collide_world_draw(world, &cases[i].picture, keep_shape, NULL),
                       COLLIDE_ERROR_ARGUMENT, cases[i].cause);
    char text[4] = "old";
    assert_int_equal(collide_world_svg(world, &(collide_picture_t){.region = &inverted}, text, 4),
                     0);
    assert_reported(COLLIDE_ERROR_RANGE, "picture->region is inverted");
    assert_string_equal(text, "");
    assert_int_equal(collide_world_svg(world, NULL, NULL, 4), 0);
    assert_reported(COLLIDE_ERROR_ARGUMENT, "text is NULL");
    assert_refused(collide_world_draw(world, NULL, NULL, NULL), COLLIDE_ERROR_ARGUMENT,
                   "draw is NULL");
    assert_refused(collide_world_save_svg(world, NULL, NULL), COLLIDE_ERROR_ARGUMENT,
                   "path is NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(each_reason_is_put_in_words),
        WORLD_TEST(flat_boxes_in_a_3d_world_get_a_hint),
        WORLD_TEST(no_reason_is_given_for_exactly_the_pairs_that_a_step_lists),
        WORLD_TEST(counters_add_up),
        WORLD_TEST(shapes_are_framed_without_unbounded_faces_or_strays),
        WORLD_TEST(a_region_layers_and_later_edits_leave_shapes_out),
        WORLD_TEST(the_svg_has_hover_text_and_a_legend),
        WORLD_TEST(a_crowd_keeps_the_svg_small),
        WORLD_TEST(the_file_holds_the_same_text),
        WORLD_TEST(a_bad_picture_is_refused_and_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
