/* What the processor can do, and the mode that its float unit is in. */
#ifndef AABB_BASE_CPU_H
#define AABB_BASE_CPU_H

#include "base/compiler.h"

#ifdef AABB_X86
/* The widest vectors that the CPU has and the OS saves. */
enum { AABB_CPU_SSE2 = 1, AABB_CPU_AVX2, AABB_CPU_AVX512 };
int aabbi_cpu_vectors(void);
#endif

/* This thread's rounding and denormal settings. */
uint64_t aabbi_float_mode(void);
void aabbi_set_float_mode(uint64_t mode);

/* Whether that mode treats denormals as zero. */
bool aabbi_flushes_denormals(void);

/* A hint that the thread is spinning. */
void aabbi_cpu_relax(void);

#endif
