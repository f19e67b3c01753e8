/* Keeps the lowest of the slots that it is offered, and lists their ids in order, in linear time
 * and with no memory but the caller's buffer. An id has room for two slots, so half of that buffer
 * is free for a radix sort, or to hold slots until there are enough to be worth a selection. */
#ifndef AABB_QUERY_LOWEST_H
#define AABB_QUERY_LOWEST_H

#include "colliders/colliders.h"

enum { AABB_OWN_SLOTS = 256 };

typedef struct aabbi_lowest {
    collide_id_t *ids;
    size_t capacity, total;
    char *slots; /* `own`, or the ids if those have more room. */
    size_t count, room;
    uint32_t limit; /* No higher slot can be among the lowest. */
    uint32_t own[AABB_OWN_SLOTS];
} aabbi_lowest_t;

AABB_INLINE void aabbi_lowest_init(aabbi_lowest_t *lowest, collide_id_t *ids, size_t capacity) {
    const bool is_short = capacity <= AABB_OWN_SLOTS / 2;
    lowest->ids = ids;
    lowest->capacity = capacity;
    lowest->total = lowest->count = 0;
    lowest->slots = is_short ? (char *)lowest->own : (char *)ids;
    lowest->room = is_short ? AABB_OWN_SLOTS : 2 * AABB_MIN(capacity, SIZE_MAX / 2);
    lowest->limit = UINT32_MAX;
}

/* No slot is offered twice. */
void aabbi_lowest_offer(aabbi_lowest_t *lowest, const uint32_t *slots, uint32_t count);
/* Writes their ids, and returns how many they are. */
size_t aabbi_lowest_finish(aabbi_lowest_t *lowest, const aabbi_colliders_t *colliders);

#endif
