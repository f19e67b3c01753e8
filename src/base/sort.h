#ifndef AABB_BASE_SORT_H
#define AABB_BASE_SORT_H

#include "base/compiler.h"

/* Sorts `keys` into rising order, in linear time. `scratch` has room for as many. */
void aabbi_sort(uint64_t *keys, uint64_t *scratch, uint32_t count);

#endif
