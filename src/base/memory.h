/* Allocation through the user's hook. Byte counts are 64-bit until checked, so none can overflow
 * on a 32-bit machine. */
#ifndef AABB_BASE_MEMORY_H
#define AABB_BASE_MEMORY_H

#include "base/compiler.h"

enum { AABB_CACHE_LINE = 64 };

typedef void *aabb_allocate_fn(void *context, void *block, size_t old_size, size_t new_size);

typedef struct aabb_allocator {
    aabb_allocate_fn *allocate; /* NULL for the C library's. */
    void *context;
    size_t bytes_held;
} aabb_allocator_t;

/* A block that starts on a cache line. All zeros is an empty one. */
typedef struct aabb_buffer {
    void *data;
    size_t size;
    void *block; /* As the allocator gave it. */
} aabb_buffer_t;

/* Resizes to exactly `size`, keeping the contents. On failure nothing changes. */
bool aabb_buffer_resize(aabb_allocator_t *allocator, aabb_buffer_t *buffer, uint64_t size);

/* Makes scratch space of at least `size`, with `headroom` more if it has to allocate. The contents
 * are lost, even on failure: the old block goes first, to keep the peak low. */
bool aabb_buffer_reserve(aabb_allocator_t *allocator, aabb_buffer_t *buffer, uint64_t size,
                         uint64_t headroom);

void aabb_buffer_free(aabb_allocator_t *allocator, aabb_buffer_t *buffer);

AABB_INLINE void aabb_buffer_swap(aabb_buffer_t *a, aabb_buffer_t *b) {
    const aabb_buffer_t held = *a;
    *a = *b;
    *b = held;
}

#endif
