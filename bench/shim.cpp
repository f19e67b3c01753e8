#include "shim.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <string>
#ifdef __GLIBC__
#include <malloc.h>
#endif

struct bench {
    benchmark::State &state;
};

static bool any_failed = false;

void bench_add(const char *topic, const char *variant, bench_fn *run, bench_case_t of,
               int iterations) {
    const std::string name = std::string(topic) + "/" + of.scene + "/" + variant;
    const auto body = [=](benchmark::State &state) {
        bench_t bench{state};
        run(&bench, of);
    };
    // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the registry owns it.
    auto *added = benchmark::RegisterBenchmark(name.c_str(), body);
    added->Iterations(iterations)->UseManualTime()->Unit(benchmark::kMillisecond);
}

int bench_run_all(int argc, char **argv) {
    benchmark::Initialize(&argc, argv);
    if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
    const size_t count = benchmark::RunSpecifiedBenchmarks();
    benchmark::Shutdown();
    return any_failed || count == 0;
}

bool bench_next(bench_t *bench) { return bench->state.KeepRunning(); }

double bench_now(void) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
}

void bench_lap(bench_t *bench, double seconds) { bench->state.SetIterationTime(seconds); }

void bench_count(bench_t *bench, const char *name, double value) {
    bench->state.counters[name] = value;
}

void bench_require(bench_t *bench, bool condition, const char *message) {
    if (condition) return;
    any_failed = true;
    bench->state.SkipWithError(message);
}

double bench_heap_bytes(void) {
#if defined(__GLIBC__) && (__GLIBC__ > 2 || __GLIBC_MINOR__ >= 33)
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<double>(heap.uordblks + heap.hblkhd);
#else
    return 0;
#endif
}
