#ifndef AABB_INDEX_NEST_H
#define AABB_INDEX_NEST_H

#include "base/workers.h"
#include "index/entry.h"

/* Reorders entries so that each 8 in a row lie close together, and so does each 64, each 512 and so
 * on. `scratch` has room for as many. */
void aabbi_nest(aabbi_entry_t *entries, aabbi_entry_t *scratch, uint32_t count,
                const aabbi_workers_t *workers);

#endif
