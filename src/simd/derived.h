/* Operations that follow from the basic ones wherever a comparison gives a vector. The file for
 * each such instruction set includes this one last. */
#ifndef AABB_SIMD_DERIVED_H
#define AABB_SIMD_DERIVED_H

/* The outcome of a comparison. Code that is also compiled for instruction sets with mask registers
 * uses only these operations and lanes_mask() on it. */
typedef lanes_t truths_t;

LANES_FN truths_t truths_and(truths_t a, truths_t b) { return lanes_and(a, b); }

LANES_FN truths_t truths_and_soon(truths_t a, truths_t b) { return lanes_and(a, b); }

/* `value` where true, and 0 elsewhere. */
LANES_FN lanes_t lanes_keep(truths_t truths, lanes_t value) { return lanes_and(truths, value); }

/* high - low, rounded up if it is positive. Knuth's TwoSum finds the error of the subtraction. */
LANES_FN lanes_t lanes_sub_up(lanes_t high, lanes_t low) {
    const lanes_t rounded = lanes_sub(high, low), low_part = lanes_sub(high, rounded);
    const lanes_t error =
        lanes_add(lanes_sub(high, lanes_add(rounded, low_part)), lanes_sub(low_part, low));
    return lanes_add_bits(rounded,
                          lanes_and(lanes_less(lanes_splat(0), error), lanes_splat_bits(1)));
}

#endif
