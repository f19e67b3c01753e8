#include "index/kernel.h"

#ifdef AABB_KERNEL_NEON
#include "base/lanes_neon.h"
#include "index/node_narrow.h"

#include "index/kernel_body.h"

const aabbi_kernel_t aabbi_kernel_neon = KERNEL("neon");
#endif
