/* What the processor can do, and the mode that its float unit is in. */
#ifndef AABB_BASE_CPU_H
#define AABB_BASE_CPU_H

#include "base/compiler.h"

#ifdef AABB_X86
/* The CPU has AVX2 and POPCNT, and the OS saves the wide registers. */
bool aabbi_cpu_has_avx2(void);
#endif

/* This thread's rounding and denormal settings. */
uint64_t aabbi_float_mode(void);
void aabbi_set_float_mode(uint64_t mode);

/* Whether that mode treats denormals as zero. */
bool aabbi_flushes_denormals(void);

/* A hint that the thread is spinning. */
void aabbi_cpu_relax(void);

#endif
