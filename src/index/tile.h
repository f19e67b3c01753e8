#ifndef AABB_INDEX_TILE_H
#define AABB_INDEX_TILE_H

#include "base/workers.h"
#include "index/entry.h"

/* Told that entries `first` to `end` - 1 of the output are final, while they are still in cache. */
typedef void aabbi_tiled_fn(void *context, uint32_t first, uint32_t end);

/* Writes `count` entries to `output`, ordered so that each eight in a row lie close together.
 * `input` is overwritten. */
void aabbi_tile(aabbi_entry_t *input, aabbi_entry_t *output, uint32_t count,
                const aabbi_workers_t *workers, aabbi_tiled_fn *tiled, void *context);

#endif
