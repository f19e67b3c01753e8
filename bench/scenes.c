#include "scenes.h"

#include <stdlib.h>
#include <string.h>

enum { TERRAIN = 1, ACTOR = 2, BULLET = 4 };

static uint64_t next(scene_t *s) {
    uint64_t z = s->random += 0x9e3779b97f4a7c15U;
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9U;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebU;
    return z ^ (z >> 31);
}

static float uniform(scene_t *s, float low, float high) {
    return low + (high - low) * ((float)(next(s) >> 40) / 16777216.0f);
}

/* The side of a square or cube of this volume, by bisection: cbrt() differs between platforms. */
static float side_of(double volume, int dims) {
    double low = 0, high = 1e6;
    for (int i = 0; i < 60; i++) {
        double mid = (low + high) / 2;
        *((dims == 2 ? mid * mid : mid * mid * mid) < volume ? &low : &high) = mid;
    }
    return (float)high;
}

static uint32_t scaled(uint32_t count, double scale) {
    return count * scale < 1 ? 1 : (uint32_t)(count * scale);
}

static void allocate(scene_t *s, int dims, uint32_t statics, uint32_t dynamics) {
    uint32_t n = statics + dynamics;
    s->dims = dims;
    s->statics = statics;
    s->movers = dynamics;
    s->box = calloc(n, sizeof *s->box);
    s->range = calloc(n, sizeof *s->range);
    s->size = calloc(n, sizeof *s->size);
    s->velocity = calloc(n, sizeof *s->velocity);
    s->layers = calloc(n, sizeof *s->layers);
    s->mask = calloc(n, sizeof *s->mask);
    s->moved = calloc(n, sizeof *s->moved);
    s->respawned = calloc(n, sizeof *s->respawned);
    if (!s->box || !s->range || !s->size || !s->velocity || !s->layers || !s->mask || !s->moved ||
        !s->respawned)
        abort();
}

static void scatter(scene_t *s, uint32_t i) {
    for (int k = 0; k < 3; k++) {
        s->box[i].min[k] = k < s->dims ? uniform(s, s->range[i].min[k], s->range[i].max[k]) : 0;
        s->box[i].max[k] = s->box[i].min[k] + s->size[i][k];
    }
}

/* Appends a box of `size` whose min corner stays in `range`. */
static void put(scene_t *s, scene_box_t range, const float size[3], float speed, uint64_t layers,
                uint64_t mask) {
    uint32_t i = s->count++;
    s->range[i] = range;
    s->layers[i] = layers;
    s->mask[i] = mask;
    for (int k = 0; k < 3; k++) {
        s->size[i][k] = k < s->dims ? size[k] : 1;
        s->velocity[i][k] = k < s->dims ? uniform(s, -speed, speed) : 0;
    }
    scatter(s, i);
}

/* Appends `n` boxes whose sides are 0.5 to 1.5 times `size`. */
static void put_many(scene_t *s, uint32_t n, scene_box_t range, float size, float speed,
                     uint64_t layers, uint64_t mask) {
    while (n--) {
        float sides[3];
        for (int k = 0; k < 3; k++) sides[k] = size * uniform(s, 0.5f, 1.5f);
        put(s, range, sides, speed, layers, mask);
    }
}

static scene_box_t room(float x, float y, float z) {
    return (scene_box_t){{-x / 2, -y / 2, -z / 2}, {x / 2, y / 2, z / 2}};
}

/* Boxes of side about 1, each with `volume` of space to itself. */
static void gas(scene_t *s, int dims, uint32_t n, double volume, float speed) {
    float side = side_of(n * volume, dims);
    allocate(s, dims, 0, n);
    put_many(s, n, room(side, side, side), 1, speed, ACTOR, ACTOR);
}

/* A floor of flush tiles with props on it, one ground slab below, and actors that roam it. */
static void level(scene_t *s, uint32_t statics, uint32_t actors) {
    uint32_t tiles = (uint32_t)side_of(statics * 0.8, 2);
    float side = 2.0f * (float)tiles;
    allocate(s, 3, statics, actors);
    for (uint32_t i = 0; i < tiles * tiles; i++) {
        const uint32_t row = i / tiles;
        const float x = 2.0f * (float)(i % tiles), z = 2.0f * (float)row;
        put(s, (scene_box_t){{x, -1, z}, {x, -1, z}}, (float[]){2, 1, 2}, 0, TERRAIN, 0);
    }
    put(s, (scene_box_t){{0, -9, 0}, {0, -9, 0}}, (float[]){side, 8, side}, 0, TERRAIN, 0);
    put_many(s, statics - s->count, (scene_box_t){{0, 0, 0}, {side, 6, side}}, 2, 0, TERRAIN, 0);
    put_many(s, actors, (scene_box_t){{0, -0.5f, 0}, {side, 2, side}}, 1, 0.1f, ACTOR,
             TERRAIN | ACTOR);
}

/* Sides double from 0.5 to 128, and each size is a quarter as common as the last. */
static void mixed(scene_t *s, uint32_t n) {
    float side = side_of(n * 100.0, 3);
    allocate(s, 3, 0, n);
    while (s->count < n) {
        float size = 0.5f;
        while (size < 128 && next(s) % 4 == 0) size *= 2;
        put_many(s, 1, room(side, side, side), size, 0.1f, ACTOR, ACTOR);
    }
}

/* Beams 40 long and 0.25 thick, along each axis in turn. */
static void rods(scene_t *s, uint32_t n) {
    float side = side_of(n * 400.0, 3);
    allocate(s, 3, 0, n);
    for (uint32_t i = 0; i < n; i++) {
        float size[3] = {0.25f, 0.25f, 0.25f};
        size[i % 3] = 40;
        put(s, room(side, side, side), size, 0.1f, ACTOR, ACTOR);
    }
}

/* Sixteen crowds, tens of kilometres apart. */
static void clusters(scene_t *s, uint32_t each) {
    float side = side_of(each * 8.0, 3);
    allocate(s, 3, 0, 16 * each);
    for (int c = 0; c < 16; c++) {
        scene_box_t range;
        for (int k = 0; k < 3; k++) {
            range.min[k] = uniform(s, -30000, 30000);
            range.max[k] = range.min[k] + side;
        }
        put_many(s, each, range, 1, 0.1f, ACTOR, ACTOR);
    }
}

/* 2D: bullets crowd over each other unseen; only the ships see them. */
static void bullets(scene_t *s, uint32_t n) {
    uint32_t ships = n / 250 + 1;
    float side = side_of(n * 0.25, 2);
    allocate(s, 2, 0, ships + n);
    put_many(s, ships, room(side, side, 0), 2, 0.1f, ACTOR, ACTOR | BULLET);
    put_many(s, n, room(side, side, 0), 1, 1, BULLET, 0);
}

const char *const scene_names[] = {"small", "level",    "swarm",   "flat",   "pile",  "mixed",
                                   "rods",  "clusters", "bullets", "asleep", "churn", NULL};

const char *const awkward_scene_names[] = {"line", "sorted", "teleport", "cover", "stray", NULL};

static bool is(const scene_t *s, const char *name) { return strcmp(s->name, name) == 0; }

static int compare_by_x(const void *a, const void *b) {
    const float first = ((const scene_box_t *)a)->min[0], second = ((const scene_box_t *)b)->min[0];
    return (first > second) - (first < second);
}

static void pin(scene_t *s, uint32_t i, float min, float size) {
    s->range[i] = (scene_box_t){{min, min, min}, {min, min, min}};
    for (int k = 0; k < 3; k++) s->size[i][k] = size;
    scatter(s, i);
}

/* Each is `swarm` with a twist. */
static void awkward(scene_t *s, uint32_t n) {
    gas(s, 3, n, 8, 0.1f);
    const float side = 2 * s->range[0].max[0];
    for (uint32_t i = 0; is(s, "line") && i < n; i++) {
        s->range[i] = room(2 * (float)n, 0, 0);
        scatter(s, i);
    }
    if (is(s, "line") || is(s, "sorted")) qsort(s->box, n, sizeof *s->box, compare_by_x);
    if (is(s, "cover")) pin(s, n / 2, -side, 2 * side);
    if (is(s, "stray")) pin(s, n / 2, 1e15f, 1e9f);
    s->teleports = is(s, "teleport");
}

scene_t *scene_create(const char *name, double scale, uint64_t seed) {
    scene_t *s = calloc(1, sizeof *s);
    if (!s) abort();
    s->name = name;
    s->random = seed;

    for (int i = 0; awkward_scene_names[i]; i++)
        if (is(s, awkward_scene_names[i])) awkward(s, scaled(100000, scale));
    if (is(s, "small")) level(s, scaled(1000, scale) + 8, scaled(100, scale));
    if (is(s, "level")) level(s, scaled(200000, scale) + 8, scaled(5000, scale));
    if (is(s, "swarm")) gas(s, 3, scaled(100000, scale), 8, 0.1f);
    if (is(s, "flat")) gas(s, 2, scaled(100000, scale), 4, 0.1f);
    if (is(s, "pile")) gas(s, 3, scaled(20000, scale), 0.8, 0.01f);
    if (is(s, "mixed")) mixed(s, scaled(50000, scale));
    if (is(s, "rods")) rods(s, scaled(20000, scale));
    if (is(s, "clusters")) clusters(s, scaled(3000, scale));
    if (is(s, "bullets")) bullets(s, scaled(50000, scale));
    if (is(s, "asleep")) {
        gas(s, 3, scaled(100000, scale), 8, 0.1f);
        s->movers = s->count / 100 + 1;
    }
    if (is(s, "churn")) {
        gas(s, 3, scaled(20000, scale), 8, 0.1f);
        s->respawns = s->count / 10;
    }
    if (s->count) return s;
    scene_destroy(s);
    return NULL;
}

static void move(scene_t *s, uint32_t i) {
    for (int k = 0; k < s->dims; k++) {
        float at = s->box[i].min[k] + s->velocity[i][k];
        if (at < s->range[i].min[k] || at > s->range[i].max[k]) {
            s->velocity[i][k] = -s->velocity[i][k];
            continue;
        }
        s->box[i].min[k] = at;
        s->box[i].max[k] = at + s->size[i][k];
    }
}

/* The movers are a window over the dynamic boxes that slides a tenth of its width a frame; the
 * respawns are a window over the movers that slides its whole width. */
void scene_advance(scene_t *s) {
    uint64_t dynamics = s->count - s->statics, frame = s->frame++;
    uint64_t first = s->movers < dynamics ? frame * (s->movers / 10) : 0;
    uint64_t first_respawn = frame * s->respawns % s->movers;
    s->moved_count = s->respawned_count = 0;
    for (uint64_t m = 0; m < s->movers; m++) {
        uint32_t i = s->statics + (uint32_t)((first + m) % dynamics);
        if ((m + s->movers - first_respawn) % s->movers < s->respawns) {
            scatter(s, i);
            s->respawned[s->respawned_count++] = i;
        } else {
            (s->teleports ? scatter : move)(s, i);
            s->moved[s->moved_count++] = i;
        }
    }
}

void scene_destroy(scene_t *s) {
    if (!s) return;
    free(s->box);
    free(s->range);
    free(s->size);
    free(s->velocity);
    free(s->layers);
    free(s->mask);
    free(s->moved);
    free(s->respawned);
    free(s);
}
