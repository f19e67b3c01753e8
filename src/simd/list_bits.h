/* Turning a mask into a list with no branch, on whichever lanes have been included. */
#ifndef AABB_SIMD_LIST_BITS_H
#define AABB_SIMD_LIST_BITS_H

/* Writes `first` plus the number of each of the mask's 16 bits that is set, and returns how many
 * that is. It may write all 16 places. */
LANES_FN size_t lanes_list_bits(uint32_t *list, uint32_t first, uint32_t mask) {
    size_t count = 0;
    AABB_UNROLL
    for (uint32_t bit = 0; bit < 16; bit += LANE_COUNT) {
        const uint32_t own = mask >> bit & ((1U << LANE_COUNT) - 1);
        lanes_store(list + count,
                    lanes_add_bits(lanes_numbers_in(own), lanes_splat_bits(first + bit)));
        count += lanes_count_in(own);
    }
    return count;
}

#endif
