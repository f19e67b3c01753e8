#include "index/kernel.h"

#include "base/cpu.h"

const aabb_kernel_t *aabb_kernel(uint32_t index) {
    const aabb_kernel_t *usable[3];
    uint32_t count = 0;
#ifdef AABB_KERNEL_AVX2
    if (aabb_cpu_has_avx2()) usable[count++] = &aabb_kernel_avx2;
#endif
#ifdef AABB_KERNEL_SSE2
    usable[count++] = &aabb_kernel_sse2;
#endif
#ifdef AABB_KERNEL_NEON
    usable[count++] = &aabb_kernel_neon;
#endif
#ifdef AABB_KERNEL_SIMD128
    usable[count++] = &aabb_kernel_simd128;
#endif
    usable[count++] = &aabb_kernel_scalar;
    return index < count ? usable[index] : NULL;
}
