/* Snapshots in memory. The checksum is written from docs/snapshots.md, not taken from the library.
 */
#ifndef TESTS_SAVED_H
#define TESTS_SAVED_H

#include <aabb/snapshot.h>

typedef struct saved {
    uint8_t *bytes; /* To be freed. */
    size_t size;
} saved_t;

saved_t save(const collide_world_t *world);
/* Whether saving the world gives these bytes. */
bool saves_as(const collide_world_t *world, saved_t saved);
/* Makes the last whole word the checksum of those before it. */
void reseal(saved_t saved);

#endif
