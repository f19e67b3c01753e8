/* Google Benchmark for C. A benchmark times itself, so that it can leave its own work out. */
#ifndef BENCH_SHIM_H
#define BENCH_SHIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct bench bench_t;

typedef struct bench_case {
    const char *scene;
    const struct peer *peer;
    double scale;
    uint32_t threads;
} bench_case_t;

typedef void bench_fn(bench_t *bench, bench_case_t of);

/* Registers topic/scene/variant. */
void bench_add(const char *topic, const char *variant, bench_fn *run, bench_case_t of,
               int iterations);
int bench_run_all(int argc, char **argv);

/* Loop while it is true, and call bench_lap() once each time. */
bool bench_next(bench_t *bench);
double bench_now(void); /* Seconds. */
void bench_lap(bench_t *bench, double seconds);

void bench_count(bench_t *bench, const char *name, double value);
/* Marks the result as wrong, and the whole run as failed. */
void bench_require(bench_t *bench, bool condition, const char *message);

/* The C library's heap in use, or 0 where it does not say. */
double bench_heap_bytes(void);

#ifdef __cplusplus
}
#endif
#endif
