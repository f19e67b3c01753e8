#include "index/kernel.h"

#ifdef AABB_KERNEL_SSE2
#include "base/lanes_sse2.h"
#include "index/node_narrow.h"

#include "index/kernel_body.h"

const aabbi_kernel_t aabbi_kernel_sse2 = KERNEL("sse2");
#endif
