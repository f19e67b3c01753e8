/* A step's phases follow each other within microseconds, and waking a thread takes tens of them.
 * So a thread with nothing to do spins briefly, and only then sleeps. */
#include "base/pool.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/thread.h"

/* A few hundred microseconds: longer than a serial stretch of a step, far shorter than a frame. */
enum { SPINS_BEFORE_SLEEP = 10000 };

struct aabbi_pool {
    aabbi_buffer_t self;
    aabbi_monitor_t monitor;
    aabbi_job_fn *job;
    void *data;
    atomic_uint unclaimed, unfinished;
    atomic_bool closing;
    uint32_t thread_count;
    aabbi_thread_t threads[AABB_MAX_WORKERS];
};

static bool has_news(aabbi_pool_t *pool) { return pool->unclaimed || pool->closing; }
static bool is_finished(aabbi_pool_t *pool) { return !pool->unfinished; }

static void await(aabbi_pool_t *pool, bool (*condition)(aabbi_pool_t *)) {
    for (uint32_t spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (condition(pool)) return;
        aabbi_cpu_relax();
    }
    aabbi_lock(&pool->monitor);
    while (!condition(pool)) aabbi_wait(&pool->monitor);
    aabbi_unlock(&pool->monitor);
}

/* Taking the lock ensures that no thread is between its last look and its sleep. */
static void announce(aabbi_pool_t *pool) {
    aabbi_lock(&pool->monitor);
    aabbi_unlock(&pool->monitor);
    aabbi_wake(&pool->monitor);
}

static void run_jobs(aabbi_pool_t *pool) {
    for (unsigned left = pool->unclaimed; left;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->job(pool->data, left - 1);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) announce(pool);
        left = pool->unclaimed;
    }
}

static aabbi_thread_result_t AABB_THREAD_CALL serve(void *context) {
    aabbi_pool_t *pool = context;
    while (!pool->closing) {
        await(pool, has_news);
        run_jobs(pool);
    }
    return 0;
}

void aabbi_pool_run(void *context, aabbi_job_fn *job, void *data, uint32_t count) {
    aabbi_pool_t *pool = context;
    pool->job = job;
    pool->data = data;
    pool->unfinished = count;
    pool->unclaimed = count;
    announce(pool);
    run_jobs(pool);
    await(pool, is_finished);
}

aabbi_pool_t *aabbi_pool_create(aabbi_allocator_t *allocator, uint32_t thread_count) {
    aabbi_buffer_t self = {0};
    if (!aabbi_buffer_resize(allocator, &self, sizeof(aabbi_pool_t))) return NULL;
    aabbi_pool_t *pool = self.data;
    *pool = (aabbi_pool_t){.self = self};
    if (!aabbi_monitor_init(&pool->monitor)) {
        aabbi_buffer_free(allocator, &self);
        return NULL;
    }
    for (; pool->thread_count < thread_count; pool->thread_count++) {
        if (aabbi_thread_start(&pool->threads[pool->thread_count], serve, pool)) continue;
        aabbi_pool_destroy(allocator, pool);
        return NULL;
    }
    return pool;
}

void aabbi_pool_destroy(aabbi_allocator_t *allocator, aabbi_pool_t *pool) {
    pool->closing = true;
    announce(pool);
    for (uint32_t i = 0; i < pool->thread_count; i++) aabbi_thread_join(pool->threads[i]);
    aabbi_monitor_destroy(&pool->monitor);
    aabbi_buffer_free(allocator, &pool->self);
}
