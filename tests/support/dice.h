/* A source of choices: a seeded generator, or a fuzzer's bytes. It gives the same choices on every
 * platform, as long as no two rolls share an expression, whose order C leaves open. */
#ifndef TESTS_DICE_H
#define TESTS_DICE_H

#include <aabb/aabb.h>

typedef struct dice {
    uint64_t state;
    const uint8_t *bytes; /* Used up first. */
    size_t byte_count;
} dice_t;

uint64_t roll_bits(dice_t *dice);
uint32_t roll_below(dice_t *dice, uint32_t limit);
bool roll_one_in(dice_t *dice, uint32_t odds);
float roll_between(dice_t *dice, float low, float high);
aabb_vec_t roll_vec(dice_t *dice, float reach);

/* The kinds of coordinates that break collision code. */
typedef enum terrain {
    TERRAIN_SMOOTH,  /* Any float. */
    TERRAIN_GRID,    /* Halves, so boxes touch, tie and are flat. */
    TERRAIN_DISTANT, /* Near 1e5, where floats are coarse. */
    TERRAIN_WILD,    /* Any magnitude: signed zeros, denormals, unbounded and 2D boxes. */
    TERRAIN_COUNT
} terrain_t;

/* Within about `reach` of the terrain's centre. */
aabb_vec_t roll_point(dice_t *dice, terrain_t terrain, float reach);
aabb_vec_t roll_delta(dice_t *dice, terrain_t terrain, float reach);
aabb_box_t roll_box(dice_t *dice, terrain_t terrain, float reach);

#endif
