/* Runs a phase's tasks on the user's job system, on the pool, or on the calling thread. */
#ifndef AABB_BASE_WORKERS_H
#define AABB_BASE_WORKERS_H

#include "base/pool.h"

typedef struct aabb_workers {
    uint32_t count; /* At least 1. */
    void (*parallel_for)(void *context, aabb_job_fn *job, void *data, uint32_t count);
    void *context;
} aabb_workers_t;

/* No two tasks run at once under one `worker`, so it can index scratch space. */
typedef void aabb_task_fn(void *data, uint32_t task, uint32_t worker);

/* How many workers a phase over `item_count` boxes or contacts is worth. */
uint32_t aabb_workers_for(const aabb_workers_t *workers, uint64_t item_count);

/* Runs tasks 0 to task_count - 1 in any order, all in the calling thread's float mode. */
void aabb_workers_run(const aabb_workers_t *workers, uint64_t item_count, aabb_task_fn *task,
                      void *data, uint32_t task_count);

#endif
