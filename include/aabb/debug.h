/* Seeing what a world holds: pictures, reasons and counters. Nothing here changes the world or
 * calls its allocator.
 *
 * A function that makes text works like snprintf: it writes at most `capacity` bytes, the last of
 * them a zero, and `text` may be NULL with a capacity of 0.
 */
#ifndef AABB_DEBUG_H
#define AABB_DEBUG_H

#include <aabb/collide.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Pictures ---- */

enum {
    COLLIDE_ALONG_Z = 0, /* x runs right and y up. */
    COLLIDE_ALONG_Y = 1, /* x runs right and z down: a map, if y is up. */
    COLLIDE_ALONG_X = 2  /* z runs right and y up. */
};

enum {
    COLLIDE_PICTURE_FLIP = 1 << 0 /* Upside down, for a game whose y runs down the screen. */
};

/* Zero is the default for every field, and NULL for all of them. */
typedef struct collide_picture {
    uint64_t layers; /* Shows only colliders on one of these. By default, all colliders. */
    /* What to show; boxes are cut to it. By default that is everything but unbounded faces, and
     * strays so distant that the rest would shrink to a dot. */
    const aabb_box_t *region;
    /* The rest is for an SVG. */
    uint32_t axis;      /* To look along. A 2D world has only COLLIDE_ALONG_Z. */
    uint32_t flags;     /* COLLIDE_PICTURE_FLIP */
    uint32_t width;     /* Of the longer side, in pixels: 100 to 20,000. Default 960. */
    uint32_t max_hover; /* Boxes with hover text, dynamics first. Default 20,000. */
    uint32_t reserved[9];
} collide_picture_t;

/* Colliders as they are now, and the last step's contacts between those that still overlap. */
AABB_API collide_status_t collide_world_save_svg(const collide_world_t *world,
                                                 const collide_picture_t *picture,
                                                 const char *path);
/* The same as text. Returns its whole length, without the zero, or 0 on bad input. */
AABB_API size_t collide_world_svg(const collide_world_t *world, const collide_picture_t *picture,
                                  char *text, size_t capacity);

enum {
    /* Boxes, from their min corner to their max. */
    COLLIDE_SHAPE_STATIC = 0,
    COLLIDE_SHAPE_DYNAMIC = 1,
    COLLIDE_SHAPE_DISABLED = 2,
    COLLIDE_SHAPE_OVERLAP = 3, /* What a colliding pair shares. */
    /* A line from the middle of an overlap, along the hit that pushes `id` out of `other`. */
    COLLIDE_SHAPE_HIT = 4,
    COLLIDE_SHAPE_SLOPE = 5 /* A line along an edge of a cell's sloped face. */
};

typedef struct collide_shape {
    aabb_vec_t from, to;    /* In world space. If all boxes are 2D, z is 0. */
    collide_id_t id, other; /* `other` is COLLIDE_NONE for a collider's box. */
    uint32_t kind;
    uint32_t color; /* 0xRRGGBB, as in the SVG. A collider's follows its lowest layer. */
    uint32_t reserved[4];
} collide_shape_t;

/* Hands the picture's shapes to your own renderer: the cells and colliders by rising index, and
 * then the contacts. A sloped cell is its bounds and then its slope. `draw` may read the world but
 * not change it. */
AABB_API collide_status_t
collide_world_draw(const collide_world_t *world, const collide_picture_t *picture,
                   void (*draw)(void *context, const collide_shape_t *shape), void *context);

/* ---- Why do these two not collide? ---- */

enum {
    COLLIDE_WHY_BAD_ID = 1 << 0, /* One was removed or never issued, or they are the same. */
    COLLIDE_WHY_DISABLED = 1 << 1,
    COLLIDE_WHY_BOTH_STATIC = 1 << 2,
    COLLIDE_WHY_MASK = 1 << 3, /* a's mask shares no bit with b's layers. */
    COLLIDE_WHY_APART = 1 << 4,
    COLLIDE_WHY_TOUCHING = 1 << 5,
    COLLIDE_WHY_SITTING_OUT = 1 << 6, /* COLLIDE_SKIP_FIRST_STEP */
    COLLIDE_WHY_NOT_STEPPED = 1 << 7, /* Nothing else is in the way: the next step will list it. */
    COLLIDE_WHY_GROUP = 1 << 8        /* They share one. */
};

/* Every reason that keeps `b` out of a's contacts as things stand, as bits, and in words for a
 * person. Returns 0 if they do collide. A bad id is an answer here, and no error. */
AABB_API uint32_t collide_world_explain(const collide_world_t *world, collide_id_t a,
                                        collide_id_t b, char *text, size_t capacity);

/* ---- Counters ---- */

typedef struct collide_stats {
    size_t colliders;                   /* The sum of the next three. */
    size_t statics, dynamics, disabled; /* A disabled collider counts only as that. */
    size_t contacts, events;            /* Of the last step. */
    size_t bytes;                       /* Held from the allocator. */
    const char *kernel;
    size_t reserved[8];
} collide_stats_t;

/* Takes constant time. */
AABB_API collide_stats_t collide_world_stats(const collide_world_t *world);

#ifdef __cplusplus
}
#endif
#endif
