/* Runs a phase's tasks on the user's job system, on the pool, or on the calling thread. */
#ifndef AABB_BASE_WORKERS_H
#define AABB_BASE_WORKERS_H

#include "base/atomic.h"
#include "base/pool.h"

typedef struct aabbi_workers {
    uint32_t count; /* At least 1. */
    void (*parallel_for)(void *context, aabbi_job_fn *job, void *data, uint32_t count);
    void *context;
    aabbi_atomic_t *are_taken; /* By a call that others may run beside. */
} aabbi_workers_t;

/* No two tasks run at once under one `worker`, so it can index scratch space. */
typedef void aabbi_task_fn(void *data, uint32_t task, uint32_t worker);

/* How many workers a phase over `item_count` boxes or contacts is worth. */
uint32_t aabbi_workers_for(const aabbi_workers_t *workers, uint64_t item_count);

/* Runs tasks 0 to task_count - 1 in any order, all in the calling thread's float mode. */
void aabbi_workers_run(const aabbi_workers_t *workers, uint64_t item_count, aabbi_task_fn *task,
                       void *data, uint32_t task_count);

/* The same for a call that others may run beside. If one of those has the workers, this one does
 * without. */
void aabbi_workers_try_run(const aabbi_workers_t *workers, uint64_t item_count, aabbi_task_fn *task,
                           void *data, uint32_t task_count);

#endif
