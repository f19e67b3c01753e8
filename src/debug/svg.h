/* An SVG in the making. */
#ifndef AABB_DEBUG_SVG_H
#define AABB_DEBUG_SVG_H

#include "debug/drawing.h"
#include "debug/text.h"

enum {
    AABB_SHAPE_KINDS = COLLIDE_SHAPE_HIT + 1,
    AABB_SVG_MARGIN = 16, /* Pixels. */
    AABB_LEGEND_WIDTH = 230
};

/* What is in the frame. */
typedef struct aabb_census {
    unsigned long shapes[AABB_SHAPE_KINDS];
    uint64_t lowest_layers;
    bool any_without_layer;
} aabb_census_t;

typedef struct aabb_svg {
    aabb_drawing_t drawing;
    aabb_text_t text;
    aabb_census_t census;
    int across, upright; /* The axes that show. */
    bool runs_up;
    double scale;       /* Pixels to one of the world's units. */
    long width, height; /* Of the plot, in pixels. */
} aabb_svg_t;

/* ---- svg_legend.c ---- */

/* Prints the legend, right of the plot, and returns its height. */
long aabb_print_legend(const aabb_svg_t *svg, aabb_text_t *text);

#endif
