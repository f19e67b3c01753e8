#include "simd/lanes_scalar.h"

#include "bvh/kernel_body.h"

const aabbi_bvh_kernel_t aabbi_bvh_kernel_scalar = KERNEL;
