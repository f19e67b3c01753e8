/* Random walks through tiled rooms, which require every promise at the top of move.h. */
#ifndef TESTS_WALKER_H
#define TESTS_WALKER_H

#include <aabb/move.h>

#include "random.h"

/* How often each thing happened, so that a caller can tell that the walks were not idle. */
typedef struct walk_tally {
    size_t moves, blocked, stepped, snapped, nudged, pushed, grounded, crossed, carried, crushed;
} walk_tally_t;

/* The seed chooses the dimensions, `up`, the tiles' size and place, whether they are flush, and
 * whether the caller rebuilds its box each frame. Every 2 * 2 * 2 * 3 * 2 * 3 seeds cover them all.
 */
enum { WALK_KINDS = 144 };

/* Among blocks, ledges, one-way platforms and triggers, with every response. */
void walk_in_clutter(uint64_t seed, uint32_t move_count, walk_tally_t *tally);
/* Along a floor and a wall, which must never catch it or lose it. */
void walk_on_seams(uint64_t seed, uint32_t move_count, walk_tally_t *tally);
/* Stacks of crates on a platform that wanders among blocks. */
void ride_platform(uint64_t seed, uint32_t move_count, walk_tally_t *tally);
/* A walker that pushes crates about a room, and crouches and stands. */
void push_crates(uint64_t seed, uint32_t move_count, walk_tally_t *tally);

#endif
