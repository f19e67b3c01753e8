/* A step's phases follow each other within microseconds, and waking a thread takes tens of them.
 * So a thread with nothing to do spins briefly, and only then sleeps. */
#include "base/pool.h"

#include <stdatomic.h>

#include "base/cpu.h"
#include "base/thread.h"

/* A few hundred microseconds: longer than a serial stretch of a step, far shorter than a frame. */
enum { SPINS_BEFORE_SLEEP = 10000 };

struct aabb_pool {
    aabb_buffer_t self;
    aabb_monitor_t monitor;
    aabb_job_fn *job;
    void *data;
    atomic_uint unclaimed, unfinished;
    atomic_bool closing;
    uint32_t thread_count;
    aabb_thread_t threads[AABB_MAX_WORKERS];
};

static bool has_news(aabb_pool_t *pool) { return pool->unclaimed || pool->closing; }
static bool is_finished(aabb_pool_t *pool) { return !pool->unfinished; }

static void await(aabb_pool_t *pool, bool (*condition)(aabb_pool_t *)) {
    for (uint32_t spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (condition(pool)) return;
        aabb_cpu_relax();
    }
    aabb_lock(&pool->monitor);
    while (!condition(pool)) aabb_wait(&pool->monitor);
    aabb_unlock(&pool->monitor);
}

/* Taking the lock ensures that no thread is between its last look and its sleep. */
static void announce(aabb_pool_t *pool) {
    aabb_lock(&pool->monitor);
    aabb_unlock(&pool->monitor);
    aabb_wake(&pool->monitor);
}

static void run_jobs(aabb_pool_t *pool) {
    for (unsigned left = pool->unclaimed; left;) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1)) continue;
        pool->job(pool->data, left - 1);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) announce(pool);
        left = pool->unclaimed;
    }
}

static aabb_thread_result_t AABB_THREAD_CALL serve(void *context) {
    aabb_pool_t *pool = context;
    while (!pool->closing) {
        await(pool, has_news);
        run_jobs(pool);
    }
    return 0;
}

void aabb_pool_run(void *context, aabb_job_fn *job, void *data, uint32_t count) {
    aabb_pool_t *pool = context;
    pool->job = job;
    pool->data = data;
    pool->unfinished = count;
    pool->unclaimed = count;
    announce(pool);
    run_jobs(pool);
    await(pool, is_finished);
}

aabb_pool_t *aabb_pool_create(aabb_allocator_t *allocator, uint32_t thread_count) {
    aabb_buffer_t self = {0};
    if (!aabb_buffer_resize(allocator, &self, sizeof(aabb_pool_t))) return NULL;
    aabb_pool_t *pool = self.data;
    *pool = (aabb_pool_t){.self = self};
    if (!aabb_monitor_init(&pool->monitor)) {
        aabb_buffer_free(allocator, &self);
        return NULL;
    }
    for (; pool->thread_count < thread_count; pool->thread_count++) {
        if (aabb_thread_start(&pool->threads[pool->thread_count], serve, pool)) continue;
        aabb_pool_destroy(allocator, pool);
        return NULL;
    }
    return pool;
}

void aabb_pool_destroy(aabb_allocator_t *allocator, aabb_pool_t *pool) {
    pool->closing = true;
    announce(pool);
    for (uint32_t i = 0; i < pool->thread_count; i++) aabb_thread_join(pool->threads[i]);
    aabb_monitor_destroy(&pool->monitor);
    aabb_buffer_free(allocator, &pool->self);
}
