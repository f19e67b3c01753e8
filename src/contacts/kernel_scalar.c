#include "simd/lanes_scalar.h"

#define HIT_KERNEL aabbi_hit_kernel_scalar
#include "contacts/kernel_body.h"
