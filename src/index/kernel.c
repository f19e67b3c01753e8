#include "index/kernel.h"

#include "base/cpu.h"

const aabbi_kernel_t *aabbi_kernel(uint32_t index) {
    const aabbi_kernel_t *usable[3];
    uint32_t count = 0;
#ifdef AABB_KERNEL_AVX2
    if (aabbi_cpu_has_avx2()) usable[count++] = &aabbi_kernel_avx2;
#endif
#ifdef AABB_KERNEL_SSE2
    usable[count++] = &aabbi_kernel_sse2;
#endif
#ifdef AABB_KERNEL_NEON
    usable[count++] = &aabbi_kernel_neon;
#endif
#ifdef AABB_KERNEL_SIMD128
    usable[count++] = &aabbi_kernel_simd128;
#endif
    usable[count++] = &aabbi_kernel_scalar;
    return index < count ? usable[index] : NULL;
}
