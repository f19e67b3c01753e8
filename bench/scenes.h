/* Deterministic moving-box scenes for benchmarks and differential tests.
 *
 * A scene owns its boxes and knows nothing of any collision library. Each call of
 * scene_advance() moves it one frame and lists what changed. Only + - * / on floats are used,
 * so with contraction off (-ffp-contract=off) every platform produces the same frames.
 */
#ifndef SCENES_H
#define SCENES_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct scene_box {
    float min[3], max[3];
} scene_box_t;

typedef struct scene {
    const char *name;
    int dims;         /* 2 or 3. A 2D scene's boxes all span z = 0..1. */
    uint32_t count;   /* All boxes. */
    uint32_t statics; /* Boxes [0, statics) are static, the rest dynamic. */
    scene_box_t *box;
    uint64_t *layers, *mask;

    /* What the last scene_advance() changed. No index is in both lists. */
    uint32_t *moved, moved_count;
    uint32_t *respawned, respawned_count; /* To be removed, then added anew with its new box. */

    /* Private. */
    float (*velocity)[3], (*size)[3];
    scene_box_t *range;
    uint32_t movers, respawns, frame;
    bool teleports;
    uint64_t random;
} scene_t;

/* The standard scenes' names, ending in NULL. */
extern const char *const scene_names[];
/* Scenes that break naive indexes, likewise. */
extern const char *const awkward_scene_names[];

/* `scale` multiplies the number of boxes and keeps their density; 1 is the standard size.
 * `name` must outlive the scene. Returns NULL if it is unknown. */
scene_t *scene_create(const char *name, double scale, uint64_t seed);
void scene_advance(scene_t *scene);
void scene_destroy(scene_t *scene);

#ifdef __cplusplus
}
#endif
#endif
