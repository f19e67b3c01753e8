/* What a call needs from its host: memory, threads and somewhere to send errors. A world holds a
 * context, and a call with no world makes its own. */
#ifndef AABB_BASE_CONTEXT_H
#define AABB_BASE_CONTEXT_H

#include <aabb/collide.h>

#include "base/arena.h"
#include "base/assert.h"
#include "base/workers.h"

/* Of the colliders in a world, and of the boxes in an array. */
#define AABB_MAX_SLOTS (1U << 28)

typedef struct aabbi_context {
    aabbi_allocator_t allocator;
    aabbi_arena_t arena;
    aabbi_workers_t workers;
    aabbi_atomic_t workers_are_taken;
    aabbi_pool_t *pool; /* NULL unless the context has started threads of its own. */
    void (*on_error)(void *context, collide_status_t status, const char *message);
    uint32_t max_contacts;
    uint32_t kernel; /* As simd/dispatch.h numbers them. */
} aabbi_context_t;

/* Checks the options, and reports for `function` if they are bad. Allocates nothing, and the
 * context may still be copied. */
collide_status_t aabbi_context_init(aabbi_context_t *context, const collide_options_t *options,
                                    const char *function);
/* Makes it ready for use where it now lies, and starts its threads. */
collide_status_t aabbi_context_start(aabbi_context_t *context, const char *function);
void aabbi_context_free(aabbi_context_t *context);

#endif
