#include "base/lanes_scalar.h"
#include "index/node_narrow.h"

#include "index/kernel_body.h"

const aabbi_kernel_t aabbi_kernel_scalar = KERNEL("scalar");
