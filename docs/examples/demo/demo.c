/* Moves boxes about, and prints their contacts and the time that each step takes. The boxes are a
 * level with a crowd in it, or those of a file. It also draws them, as they start. */
#include <aabb/debug.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "box_file.h"

enum { FLOOR = 1, ACTOR = 2, PILLAR = 4 };
enum {
    TILES_A_SIDE = 200,
    PILLARS = 2000,
    ACTORS = 5000,
    FRAMES = 120,
    FRAMES_A_LINE = 20,
    PAIRS_SHOWN = 5
};

typedef struct mover {
    collide_id_t id;
    aabb_box_t box;
    aabb_vec_t velocity;
} mover_t;

typedef struct demo {
    collide_world_t *world;
    mover_t *movers;
    size_t mover_count;
} demo_t;

static float between(float low, float high) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return low + (high - low) * (float)(state >> 8) / (1 << 24);
}

static double milliseconds(void) { return 1000.0 * (double)clock() / CLOCKS_PER_SEC; }

static bool open_demo(demo_t *demo, uint32_t dimensions, size_t mover_count) {
    demo->world = collide_world_create(&(collide_options_t){.dimensions = dimensions});
    demo->movers = calloc(mover_count, sizeof *demo->movers);
    return demo->world && demo->movers;
}

static bool add_static(const demo_t *demo, aabb_box_t box, uint64_t layers) {
    const collide_collider_t collider = {
        .box = box, .layers = layers, .user = collide_world_count(demo->world) + 1};
    return collide_world_add(demo->world, &collider, NULL) == COLLIDE_OK;
}

static bool add_mover(demo_t *demo, aabb_box_t box, aabb_vec_t velocity) {
    const collide_collider_t collider = {.box = box,
                                         .layers = ACTOR,
                                         .mask = COLLIDE_ALL,
                                         .user = collide_world_count(demo->world) + 1,
                                         .flags = COLLIDE_DYNAMIC};
    mover_t *mover = &demo->movers[demo->mover_count++];
    *mover = (mover_t){COLLIDE_NONE, box, velocity};
    return collide_world_add(demo->world, &collider, &mover->id) == COLLIDE_OK;
}

static bool build_level(demo_t *demo) {
    bool ok = open_demo(demo, 3, ACTORS);
    for (int32_t i = 0; ok && i < TILES_A_SIDE * TILES_A_SIDE; i++)
        ok = add_static(
            demo, aabb_from_cell(i % TILES_A_SIDE, -1, i / TILES_A_SIDE, (aabb_vec_t){1, 1, 1}),
            FLOOR);
    for (int i = 0; ok && i < PILLARS + ACTORS; i++) {
        const aabb_vec_t spot = {between(0, TILES_A_SIDE), 1, between(0, TILES_A_SIDE)};
        const aabb_vec_t velocity = {between(-0.1f, 0.1f), 0, between(-0.1f, 0.1f)};
        ok = i < PILLARS
                 ? add_static(demo, aabb_from_center(spot, (aabb_vec_t){1.5f, 6, 1.5f}), PILLAR)
                 : add_mover(demo, aabb_from_center(spot, (aabb_vec_t){0.8f, 2, 0.8f}), velocity);
    }
    return ok;
}

static bool load_file(demo_t *demo, const char *path, const char *columns) {
    box_file_t file;
    if (!box_file_read(path, columns, &file)) {
        (void)fprintf(stderr, "%s: %s\n", path, file.error);
        return false;
    }
    puts(file.layout);
    bool ok = open_demo(demo, file.dimensions, file.count);
    for (size_t i = 0; ok && i < file.count; i++) {
        /* A hundredth of its size a frame, unless that would take it out of range. */
        const aabb_vec_t size = aabb_size(file.boxes[i]);
        const float pace = size.x + size.y < 1e9f ? (size.x + size.y) / 200 : 0;
        ok = add_mover(demo, file.boxes[i],
                       (aabb_vec_t){between(-pace, pace), between(-pace, pace), 0});
    }
    free(file.boxes);
    return ok;
}

static void print_pairs(const collide_world_t *world) {
    collide_pair_t pairs[PAIRS_SHOWN];
    size_t total;
    const size_t count = collide_world_pairs(world, pairs, PAIRS_SHOWN, &total);
    printf("%lu boxes, %lu pairs, on the %s kernel\n", (unsigned long)collide_world_count(world),
           (unsigned long)total, collide_world_kernel(world));
    for (size_t i = 0; i < count; i++)
        printf("  box %lu overlaps box %lu; (%g, %g, %g) pushes it out\n",
               (unsigned long)pairs[i].a_user, (unsigned long)pairs[i].b_user, pairs[i].hit.x,
               pairs[i].hit.y, pairs[i].hit.z);
}

/* A file whole, or a corner of the level from above. */
static bool draw(const collide_world_t *world, bool is_level, const char *path) {
    const aabb_box_t corner = {{0, -1, 0}, {36, 4, 20}};
    const collide_picture_t map = {.region = &corner, .axis = COLLIDE_ALONG_Y};
    if (collide_world_save_svg(world, is_level ? &map : NULL, path) != COLLIDE_OK) return false;
    printf("Open %s in a browser to see them.\n", path);
    return true;
}

static bool play_frame(const demo_t *demo) {
    for (mover_t *mover = demo->movers; mover < demo->movers + demo->mover_count; mover++) {
        mover->box = aabb_translate(mover->box, mover->velocity);
        if (collide_world_set_box(demo->world, mover->id, mover->box) != COLLIDE_OK) return false;
    }
    return collide_world_step(demo->world) == COLLIDE_OK;
}

static void print_frame(const collide_world_t *world, int frame, double time) {
    const collide_view_t view = collide_world_view(world);
    const collide_events_t events = collide_world_events(world);
    unsigned long contacts = 0, began = 0;
    for (size_t slot = 0; slot < view.slots; slot++) contacts += view.lists[slot].count;
    for (size_t i = 0; i < events.count; i++) began += events.items[i].kind == COLLIDE_BEGAN;
    printf("%5d %9lu %6lu %6lu %12.3f\n", frame, contacts, began,
           (unsigned long)events.count - began, time);
}

static bool play(const demo_t *demo) {
    printf("\nNow %lu of them move. The time includes setting their boxes.\n",
           (unsigned long)demo->mover_count);
    printf("frame  contacts  began  ended  ms per step\n");
    for (int frame = FRAMES_A_LINE; frame <= FRAMES; frame += FRAMES_A_LINE) {
        const double start = milliseconds();
        for (int i = 0; i < FRAMES_A_LINE; i++)
            if (!play_frame(demo)) return false;
        print_frame(demo->world, frame, (milliseconds() - start) / (double)FRAMES_A_LINE);
    }
    return true;
}

typedef struct arguments {
    const char *picture, *columns, *file;
} arguments_t;

static bool read_arguments(char **words, arguments_t *arguments) {
    for (; *words; words++) {
        if (strcmp(*words, "--svg") == 0 && words[1])
            arguments->picture = *++words;
        else if (strcmp(*words, "--columns") == 0 && words[1])
            arguments->columns = *++words;
        else if (strncmp(*words, "--columns=", 10) == 0)
            arguments->columns = *words + 10;
        else if (**words != '-' && !arguments->file)
            arguments->file = *words;
        else
            return false;
    }
    return arguments->file || !arguments->columns;
}

int main(int argc, char **argv) {
    arguments_t arguments = {.picture = "aabb_demo.svg"};
    if (argc < 1 || !read_arguments(argv + 1, &arguments)) {
        puts("usage: aabb_demo [--svg PICTURE] [--columns NAMES] [FILE]\n"
             "FILE has a box a line. Its header names the columns, or NAMES does, as in\n"
             "name,min_x,min_y,max_x,max_y. With neither, six numbers are min and max, and four\n"
             "are x, y, width and height.");
        return 2;
    }
    demo_t demo = {0};
    bool ok = (arguments.file ? load_file(&demo, arguments.file, arguments.columns)
                              : build_level(&demo)) &&
              collide_world_step(demo.world) == COLLIDE_OK;
    if (ok) print_pairs(demo.world);
    const bool is_drawn = ok && draw(demo.world, !arguments.file, arguments.picture);
    ok = ok && play(&demo) && is_drawn;
    collide_world_destroy(demo.world);
    free(demo.movers);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
