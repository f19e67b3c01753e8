#include "index/kernel.h"

#ifdef AABB_KERNEL_NEON
#include "base/lanes_neon.h"
#include "index/node_narrow.h"

#include "index/kernel_body.h"

const aabb_kernel_t aabb_kernel_neon = KERNEL("neon");
#endif
