#include "index/kernel.h"

#ifdef AABB_KERNEL_AVX2
#include "index/node_avx2.h"

#include "index/kernel_body.h"

const aabbi_kernel_t aabbi_kernel_avx2 = KERNEL("avx2");
#endif
