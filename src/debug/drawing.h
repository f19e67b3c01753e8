/* What the SVG and a game's own renderer share: a frame, and the shapes in it. */
#ifndef AABB_DEBUG_DRAWING_H
#define AABB_DEBUG_DRAWING_H

#include <aabb/debug.h>

#include "world/errors.h"

enum { AABB_CONTACT_COLOR = 0xE5243B };

typedef struct aabb_drawing {
    const collide_world_t *world;
    collide_picture_t picture; /* With its defaults filled in. */
    aabb_box_t frame;
} aabb_drawing_t;

typedef void aabb_draw_fn(void *context, const collide_shape_t *shape);

/* Whether the slot has a collider on the picture's layers, in the frame or not. */
AABB_INLINE bool aabb_is_pictured(const aabb_drawing_t *drawing, uint32_t slot) {
    return drawing->world->ids[slot] != COLLIDE_NONE &&
           (!drawing->picture.layers || drawing->picture.layers & drawing->world->layers[slot]);
}

/* ---- frame.c ---- */

/* The frame for a picture that has no region. */
aabb_box_t aabb_choose_frame(const aabb_drawing_t *drawing);

/* ---- draw.c ---- */

/* Checks the world and the picture, and settles the frame. */
collide_status_t aabb_begin_drawing(aabb_drawing_t *drawing, const collide_world_t *world,
                                    const char *function, const collide_picture_t *picture);
void aabb_draw_colliders(const aabb_drawing_t *drawing, aabb_draw_fn *draw, void *context);
void aabb_draw_contacts(const aabb_drawing_t *drawing, aabb_draw_fn *draw, void *context);
uint32_t aabb_layer_color(uint64_t layers);

#endif
