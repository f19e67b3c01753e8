#include "simd/dispatch.h"

#include <aabb/collide.h>

#define NAME(name, is_usable) #name,
#define IS_USABLE(name, is_usable) is_usable,

uint32_t aabbi_fastest_kernel(void) {
    const bool is_usable[] = {AABB_KERNELS(IS_USABLE)};
    uint32_t kernel = 0;
    while (!is_usable[kernel]) kernel++;
    return kernel;
}

const char *aabbi_kernel_name(uint64_t kernel) {
    static const char *const names[] = {AABB_KERNELS(NAME)};
    return kernel < sizeof names / sizeof *names ? names[kernel] : NULL;
}

const char *collide_kernel_name(uint32_t index) {
    return aabbi_kernel_name((uint64_t)aabbi_fastest_kernel() + index);
}
