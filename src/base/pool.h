/* The threads that a world starts when its user brings no job system. */
#ifndef AABB_BASE_POOL_H
#define AABB_BASE_POOL_H

#include "base/memory.h"

enum { AABB_MAX_WORKERS = 64 };

typedef struct aabb_pool aabb_pool_t;
typedef void aabb_job_fn(void *data, uint32_t index);

/* Returns NULL, with nothing left behind, if memory or a thread is refused. */
aabb_pool_t *aabb_pool_create(aabb_allocator_t *allocator, uint32_t thread_count);
void aabb_pool_destroy(aabb_allocator_t *allocator, aabb_pool_t *pool);

/* A parallel_for whose context is the pool. The calling thread takes jobs too. */
void aabb_pool_run(void *context, aabb_job_fn *job, void *data, uint32_t count);

#endif
