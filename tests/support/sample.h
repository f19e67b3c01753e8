/* The worlds that the fixtures of format 2 hold. */
#ifndef TESTS_SAMPLE_H
#define TESTS_SAMPLE_H

#include <aabb/grid.h>

/* For a new world. This is the baseline of the fixture of changes. */
void sample_level(collide_world_t *world);
/* For that level. It leaves a record in every section. */
void sample_game(collide_world_t *world);

#endif
