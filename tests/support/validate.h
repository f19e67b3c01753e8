/* The library's validators, which look inside a world. */
#ifndef TESTS_VALIDATE_H
#define TESTS_VALIDATE_H

#include <aabb/collide.h>

/* Requires all of the world's invariants to hold. */
void validate(const collide_world_t *world);

/* The same after an edit. A large world is validated only after every so many, or filling one would
 * take quadratic time. What an edit breaks stays broken, and is found by the next validation. */
void validate_edit(const collide_world_t *world);

#endif
