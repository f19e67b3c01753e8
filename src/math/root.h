/* A square root, since programs that were written for release 1 link no maths library. */
#ifndef AABB_MATH_ROOT_H
#define AABB_MATH_ROOT_H

#include "base/compiler.h"

/* Of a finite number that is not negative, to within a rounding. Halving the exponent is right to
 * four bits, and each of Heron's steps doubles that. */
AABB_INLINE double aabbi_root(double square) {
    if (square == 0) return 0;
    uint64_t bits;
    memcpy(&bits, &square, sizeof bits);
    bits = (bits >> 1) + (UINT64_C(1023) << 51);
    double root;
    memcpy(&root, &bits, sizeof root);
    for (int step = 0; step < 4; step++) root = (root + square / root) / 2;
    return root;
}

#endif
