/* A library as the benchmarks drive it. It leaves NULL what it cannot do. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include <aabb/collide.h>

#include "scenes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A set of pairs, in a form that ignores their order. A peer that only counts has no sum. */
typedef struct tally {
    uint64_t count, sum;
} tally_t;

typedef struct peer {
    const char *name;
    uint32_t most_boxes; /* 0 for any number. */
    /* Takes in every box, and gets ready to answer. It may keep the pointer. */
    void *(*open)(const scene_t *scene);
    void (*close)(void *state);
    /* Takes in the scene's last changes, and finds the pairs. */
    void (*frame)(void *state);
    /* The last frame's pairs. Not timed. */
    tally_t (*pairs)(void *state);
    /* How many boxes overlap this one. */
    size_t (*query)(void *state, aabb_box_t box);
    /* The fraction of the first hit, or -1. */
    float (*cast)(void *state, aabb_vec_t origin, aabb_vec_t delta);
} peer_t;

extern const peer_t peer_aabb, peer_loop, peer_bullet, peer_bullet_deferred, peer_cgal, peer_fcl,
    peer_embree, peer_grid;

/* libaabb first, then those that were found when configuring, then NULL. */
extern const peer_t *const peers[];

/* ---- For libaabb's own benchmarks ---- */

typedef struct stage {
    const scene_t *scene;
    collide_world_t *world;
    collide_id_t *ids;
} stage_t;

collide_collider_t collider_in(const scene_t *scene, uint32_t i);
void require_ok(collide_status_t status);

stage_t *stage_open(const scene_t *scene, uint32_t threads);
void stage_edit(const stage_t *stage);
void stage_step(const stage_t *stage);

/* ---- What every peer means by a pair and a hit ---- */

static inline aabb_box_t box_in(const scene_t *scene, uint32_t i) {
    const scene_box_t *box = &scene->box[i];
    const aabb_box_t result = {{box->min[0], box->min[1], box->min[2]},
                               {box->max[0], box->max[1], box->max[2]}};
    return result;
}

static inline bool boxes_overlap(aabb_box_t a, aabb_box_t b) {
    return a.min.x < b.max.x && b.min.x < a.max.x && a.min.y < b.max.y && b.min.y < a.max.y &&
           a.min.z < b.max.z && b.min.z < a.max.z;
}

static inline bool may_pair(const scene_t *scene, uint32_t a, uint32_t b) {
    return (a >= scene->statics || b >= scene->statics) &&
           ((scene->mask[a] & scene->layers[b]) || (scene->mask[b] & scene->layers[a]));
}

static inline void tally_add(tally_t *tally, uint64_t a, uint64_t b) {
    const uint64_t key = (a < b ? a << 32 | b : b << 32 | a) * 0x9E3779B97F4A7C15U;
    tally->count++;
    tally->sum += key ^ key >> 29;
}

static inline void tally_if_pair(tally_t *tally, const scene_t *scene, uint32_t a, uint32_t b) {
    if (boxes_overlap(box_in(scene, a), box_in(scene, b)) && may_pair(scene, a, b))
        tally_add(tally, a, b);
}

/* The slab test, for peers that leave it to their user. Returns `limit` for no earlier hit. */
static inline float entry_fraction(const scene_box_t *box, const float origin[3],
                                   const float inverse_delta[3], float limit) {
    float entry = 0, exit = limit;
    for (int axis = 0; axis < 3; axis++) {
        const float a = (box->min[axis] - origin[axis]) * inverse_delta[axis];
        const float b = (box->max[axis] - origin[axis]) * inverse_delta[axis];
        const float first = a < b ? a : b, last = a < b ? b : a;
        entry = first > entry ? first : entry;
        exit = last < exit ? last : exit;
    }
    return entry <= exit ? entry : limit;
}

#ifdef __cplusplus
}
#endif
#endif
