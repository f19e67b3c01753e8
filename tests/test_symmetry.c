/* A scene must end alike under every swap and mirror of the axes, in any order of adding, and with
 * its solids cut into pieces. Its numbers are random floats, so it has no exact ties. */
#include "level.h"

enum { BLOCKS = 40, CRATES = 7, BODIES = CRATES + 2, PLATFORM = CRATES, HERO, FRAMES = 6 };

typedef enum play { WALKS, PUSHES, RIDES } play_t;

typedef struct scene {
    aabb_box_t boxes[BODIES + BLOCKS];
    uint64_t layers[BODIES + BLOCKS];
    aabb_vec_t deltas[FRAMES];
    collide_mover_t mover;
} scene_t;

typedef struct view {
    int axes[3];
    float signs[3];
    bool is_cut;
    uint32_t stride; /* Of the order of adding. */
} view_t;

static aabb_vec_t vec_in(const view_t *view, aabb_vec_t vec) {
    float values[3];
    for (int i = 0; i < 3; i++) values[view->axes[i]] = view->signs[i] * (float)component(vec, i);
    return VEC(values[0], values[1], values[2]);
}

static aabb_box_t box_in(const view_t *view, aabb_box_t box) {
    const aabb_vec_t a = vec_in(view, box.min), b = vec_in(view, box.max);
    return aabb_union((aabb_box_t){a, a}, (aabb_box_t){b, b});
}

static bool is_free(const scene_t *scene, int count, aabb_box_t box) {
    for (int i = 0; i < count && i < BODIES; i++)
        if (aabb_overlaps(box, scene->boxes[i])) return false;
    return true;
}

/* Low enough to be stepped on, or not. Many stand on the platform, or on each other. */
static aabb_box_t random_block(random_t *rng, const scene_t *scene, int count) {
    for (;;) {
        aabb_vec_t min = random_vec(rng, count < BODIES ? 2 : 4);
        const aabb_vec_t size = random_vec(rng, 0.6f);
        min.y = random_one_in(rng, 4) ? min.y + 3 : 0;
        if (count && count < CRATES && random_one_in(rng, 3))
            min.y = scene->boxes[random_below(rng, (uint32_t)count)].max.y;
        const aabb_box_t box = {min,
                                {min.x + size.x + 1, min.y + size.y + 0.7f, min.z + size.z + 1}};
        if (is_free(scene, count, box)) return box;
    }
}

static scene_t random_scene(random_t *rng, play_t play) {
    static const uint64_t layers[] = {SOLID, SOLID, SOLID, ONE_WAY};
    scene_t scene = {.mover = walking};
    for (int i = 0; i < BODIES + BLOCKS; i++) {
        scene.boxes[i] =
            i == PLATFORM ? BOX(-3, -1, -3, 3.3f, 0, 3.1f) : random_block(rng, &scene, i);
        scene.layers[i] = i < CRATES ? CRATE : i == HERO ? PLAYER : layers[(i - PLATFORM) % 4];
    }
    for (int frame = 0; frame < FRAMES; frame++) {
        scene.deltas[frame] = random_vec(rng, frame % 2 ? 0.3f : 1.5f);
        if (play != RIDES && frame != 3) scene.deltas[frame].y = -fabsf(scene.deltas[frame].y) / 4;
    }
    scene.mover.solid |= CRATE;
    scene.mover.pushes = play == PUSHES ? CRATE : 0;
    scene.mover.nudge = random_one_in(rng, 2) ? 0.2f : 0;
    scene.mover.response = play == WALKS && random_one_in(rng, 3) ? random_below(rng, 3) : 0;
    return scene;
}

static void add_in_pieces(const view_t *view, aabb_box_t box, uint64_t layers) {
    const aabb_vec_t middle = aabb_center(box);
    for (int i = 0; i < 8; i++) {
        aabb_box_t piece = box;
        *(i & 1 ? &piece.min.x : &piece.max.x) = middle.x;
        *(i & 2 ? &piece.min.y : &piece.max.y) = middle.y;
        *(i & 4 ? &piece.min.z : &piece.max.z) = middle.z;
        add_on(layers, box_in(view, piece));
    }
}

static void play_scene(const scene_t *scene, const view_t *view, play_t play,
                       aabb_box_t ends[BODIES]) {
    collide_id_t ids[BODIES + BLOCKS];
    open_world(3);
    for (uint32_t turn = 0; turn < COUNT_OF(ids); turn++) {
        const uint32_t i = turn * view->stride % (uint32_t)COUNT_OF(ids);
        if (view->is_cut && i >= BODIES && scene->layers[i] == SOLID) {
            add_in_pieces(view, scene->boxes[i], SOLID);
        } else {
            ids[i] = add_on(scene->layers[i], box_in(view, scene->boxes[i]));
        }
    }
    collide_mover_t mover = scene->mover;
    mover.up = vec_in(view, mover.up);
    for (int frame = 0; frame < FRAMES; frame++) {
        const aabb_vec_t delta = vec_in(view, scene->deltas[frame]);
        if (play == RIDES) {
            assert_ok(collide_world_move_platform(world, ids[PLATFORM], delta, CRATE | PLAYER,
                                                  &mover, NULL, 0, NULL));
        } else {
            walk(ids[HERO], &mover, delta, 1);
        }
    }
    for (int i = 0; i < BODIES; i++) ends[i] = box_of(ids[i]);
}

static view_t random_view(random_t *rng) {
    const int first = (int)random_below(rng, 3), turn = 1 + (int)random_below(rng, 2);
    view_t view = {.axes = {first, (first + turn) % 3, (first + 2 * turn) % 3}};
    for (int i = 0; i < 3; i++) view.signs[i] = random_one_in(rng, 2) ? 1 : -1;
    view.is_cut = random_one_in(rng, 2);
    view.stride = 1 + random_below(rng, 6); /* None shares a factor with the 49 boxes. */
    return view;
}

static void compare_views(play_t play) {
    static const view_t plain = {{0, 1, 2}, {1, 1, 1}, false, 1};
    const char *rounds = getenv("AABB_WALK_ROUNDS");
    size_t moved_count = 0;
    for (uint64_t seed = 0; seed < 300 * (rounds ? strtoull(rounds, NULL, 10) : 1); seed++) {
        random_t rng = {.state = seed};
        const scene_t scene = random_scene(&rng, play);
        aabb_box_t wanted[BODIES], ends[BODIES];
        play_scene(&scene, &plain, play, wanted);
        for (int i = 0; i < BODIES; i++) moved_count += !same_box(wanted[i], scene.boxes[i]);
        for (int turn = 0; turn < 6; turn++) {
            const view_t view = random_view(&rng);
            play_scene(&scene, &view, play, ends);
            for (int i = 0; i < BODIES; i++) {
                const aabb_box_t want =
                    aabb_expand(box_in(&view, wanted[i]), VEC(4e-3f, 4e-3f, 4e-3f));
                if (!aabb_contains(want, ends[i]))
                    fail_msg("seed %d, view %d, body %d", (int)seed, turn, i);
            }
        }
    }
    assert_true(moved_count > (play == WALKS ? 250 : 350));
}

TEST(a_walker_ends_alike) { compare_views(WALKS); }
TEST(what_it_pushes_ends_alike) { compare_views(PUSHES); }
TEST(riders_end_alike) { compare_views(RIDES); }

int main(void) {
    const struct CMUnitTest tests[] = {
        WORLD_TEST(a_walker_ends_alike),
        WORLD_TEST(what_it_pushes_ends_alike),
        WORLD_TEST(riders_end_alike),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
