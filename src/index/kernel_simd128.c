#include "index/kernel.h"

#ifdef AABB_KERNEL_SIMD128
#include "base/lanes_simd128.h"
#include "index/node_narrow.h"

#include "index/kernel_body.h"

const aabbi_kernel_t aabbi_kernel_simd128 = KERNEL("simd128");
#endif
