/* The nested loop that most games start with. */
#include <stdlib.h>

#include "peer.h"

typedef struct loop {
    const scene_t *scene;
    tally_t tally;
} loop_t;

static void frame(void *state) {
    loop_t *loop = state;
    const scene_t *scene = loop->scene;
    tally_t tally = {0, 0};
    for (uint32_t a = scene->statics; a < scene->count; a++)
        for (uint32_t b = 0; b < a; b++) tally_if_pair(&tally, scene, a, b);
    loop->tally = tally;
}

static void *open_loop(const scene_t *scene) {
    loop_t *loop = malloc(sizeof *loop);
    if (!loop) exit(EXIT_FAILURE);
    loop->scene = scene;
    frame(loop);
    return loop;
}

static tally_t pairs(void *state) { return ((loop_t *)state)->tally; }

const peer_t peer_loop = {"loop", 5000, open_loop, free, frame, pairs, NULL, NULL};
