/* A hash of values, to the bit. It does no float arithmetic, so no compiler flag changes it. */
#ifndef TESTS_DIGEST_H
#define TESTS_DIGEST_H

#include <aabb/query.h>

void digest_word(uint64_t *digest, uint64_t word);
void digest_float(uint64_t *digest, float value);
void digest_vec(uint64_t *digest, aabb_vec_t vec);
void digest_box(uint64_t *digest, aabb_box_t box);
void digest_hit(uint64_t *digest, aabb_hit_t hit);
void digest_casts(uint64_t *digest, const collide_cast_t *casts, size_t count);

/* All that the view, the events and the first pairs show. */
uint64_t digest_of_world(const collide_world_t *world);

#endif
