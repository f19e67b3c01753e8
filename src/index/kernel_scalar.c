#include "base/lanes_scalar.h"
#include "index/node_narrow.h"

#include "index/kernel_body.h"

const aabb_kernel_t aabb_kernel_scalar = KERNEL("scalar");
