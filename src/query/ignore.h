/* Whether an id is on a filter's list of those to ignore.
 *
 * A short list is scanned. A long one gets an index once it has been scanned a few times, and with
 * no allocation: the list is cut into 64 blocks, each with a Bloom filter, and these are
 * interleaved so that one word has a bit of each. A lookup then scans only the blocks that may have
 * the id. */
#ifndef AABB_QUERY_IGNORE_H
#define AABB_QUERY_IGNORE_H

#include <aabb/collide.h>

#include "base/compiler.h"

enum { AABB_IGNORE_HASH_BITS = 10 };

typedef struct aabbi_ignore_list {
    const collide_id_t *ids;
    size_t count;
    uint32_t scans_left; /* Before it is indexed, which it is at 0. */
    uint64_t blocks_by_hash[1 << AABB_IGNORE_HASH_BITS];
} aabbi_ignore_list_t;

AABB_INLINE void aabbi_ignore_init(aabbi_ignore_list_t *list, const collide_id_t *ids,
                                   size_t count) {
    list->ids = ids;
    list->count = count;
    list->scans_left = 8; /* About what indexing costs. */
}

/* After this, lookups write nothing, and threads may share the list. */
void aabbi_ignore_index(aabbi_ignore_list_t *list);
bool aabbi_ignore_has(aabbi_ignore_list_t *list, collide_id_t id);

#endif
