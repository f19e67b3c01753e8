#include "base/cpu.h"

#if defined(AABB_X86)

#include <emmintrin.h>
#include <stdatomic.h>

enum { EAX, EBX, ECX, EDX };

#if defined(_MSC_VER) && !defined(__clang__)
static void identify(uint32_t leaf, uint32_t words[4]) { __cpuidex((int *)words, (int)leaf, 0); }
static uint32_t saved_registers(void) { return (uint32_t)_xgetbv(0); }
#else
#include <cpuid.h>

/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes it. */
static void identify(uint32_t leaf, uint32_t words[4]) {
    __cpuid_count(leaf, 0, words[EAX], words[EBX], words[ECX], words[EDX]);
}

static uint32_t saved_registers(void) {
    uint32_t low, high;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}
#endif

static bool detect_avx2(void) {
    const uint32_t popcnt = 1U << 23, osxsave = 1U << 27, avx = 1U << 28, avx2 = 1U << 5;
    const uint32_t features = popcnt | osxsave | avx, xmm_and_ymm = 6;
    uint32_t words[4];
    identify(0, words);
    if (words[EAX] < 7) return false;
    identify(1, words);
    if ((words[ECX] & features) != features) return false;
    if ((saved_registers() & xmm_and_ymm) != xmm_and_ymm) return false;
    identify(7, words);
    return words[EBX] & avx2;
}

bool aabbi_cpu_has_avx2(void) {
    /* Remembered, because CPUID takes tens of microseconds under a hypervisor. */
    enum { UNKNOWN, ABSENT, PRESENT };
    static atomic_int answer;
    if (answer == UNKNOWN) answer = detect_avx2() ? PRESENT : ABSENT;
    return answer == PRESENT;
}

uint64_t aabbi_float_mode(void) { return _mm_getcsr(); }
void aabbi_set_float_mode(uint64_t mode) { _mm_setcsr((uint32_t)mode); }
bool aabbi_flushes_denormals(void) { return _mm_getcsr() & 0x8040; /* FTZ and DAZ */ }
void aabbi_cpu_relax(void) { _mm_pause(); }

#elif defined(__aarch64__)

uint64_t aabbi_float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

void aabbi_set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
bool aabbi_flushes_denormals(void) { return aabbi_float_mode() >> 24 & 1; /* FZ */ }
void aabbi_cpu_relax(void) { __asm__ volatile("yield"); }

#else /* WebAssembly has one mode. On other CPUs, workers keep the one that they started with. */

uint64_t aabbi_float_mode(void) { return 0; }
void aabbi_set_float_mode(uint64_t mode) { (void)mode; }
bool aabbi_flushes_denormals(void) { return false; }
void aabbi_cpu_relax(void) {}

#endif
