/* Operations that follow from the basic ones wherever a vector has four lanes. The file for each
 * such instruction set includes this one last. */
#ifndef AABB_SIMD_DERIVED_NARROW_H
#define AABB_SIMD_DERIVED_NARROW_H

#include "simd/derived.h"

/* Each of a vector's quads has an address of its own. */
LANES_FN lanes_t lanes_load_quads(const void *const from[1], size_t offset) {
    return lanes_load((const char *)from[0] + offset);
}

LANES_FN void lanes_store_quads(void *const to[1], lanes_t value) { lanes_store(to[0], value); }

enum { AABB_XYZ = 7 }; /* The first three lanes, in a lanes_mask(). */

/* Clears the fourth lane. */
LANES_FN lanes_t lanes_xyz(lanes_t value) {
    return lanes_and(value, lanes_set_bits(UINT32_MAX, UINT32_MAX, UINT32_MAX, 0));
}

#endif
