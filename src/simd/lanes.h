/* Four floats at a time, on the vector unit that every CPU of the target has.
 *
 * Each lanes_*.h gives the same operations the same meaning, to the bit; lanes_scalar.h states it.
 * A kernel that wants another one includes it before this file. */
#ifndef AABB_SIMD_LANES_H
#define AABB_SIMD_LANES_H

#include "base/compiler.h"

#if defined(LANES_FN)
#elif defined(AABB_X86)
#include "simd/lanes_sse2.h"
#elif defined(AABB_ARM64)
#include "simd/lanes_neon.h"
#elif defined(__wasm_simd128__)
#include "simd/lanes_simd128.h"
#else
#include "simd/lanes_scalar.h"
#endif

#endif
