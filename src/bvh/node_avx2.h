/* The operations of node_narrow.h where a register holds a whole entry. */
#ifndef AABB_BVH_NODE_AVX2_H
#define AABB_BVH_NODE_AVX2_H

#include "bvh/entry.h"
#include "simd/lanes_avx2.h"

enum { INTEGER_LANES = 0x88 };

typedef struct probe {
    lanes_t limits, keep;
} probe_t;

LANES_FN probe_t probe_of(const aabbi_entry_t *entry) {
    enum { SWAP_LAST_HALVES = _MM_SHUFFLE(2, 3, 1, 0) };
    const lanes_t own = lanes_load(entry);
    const lanes_t turned = lanes_xor(_mm256_permute2f128_ps(own, own, 1), lanes_splat(-0.0f));
    const lanes_t fixed =
        _mm256_setr_ps(0, 0, 0, INFINITY, 0, 0, 0, aabbi_bits_float(AABB_NO_FILTER_BITS));
    const __m256i wanted = _mm256_shufflehi_epi16(_mm256_castps_si256(own), SWAP_LAST_HALVES);
    const __m256i rest = _mm256_setr_epi32(-1, -1, -1, -1, -1, -1, -1, 0);
    return (probe_t){_mm256_blend_ps(turned, fixed, INTEGER_LANES),
                     _mm256_castsi256_ps(_mm256_or_si256(wanted, rest))};
}

/* Packs four comparisons into a byte a lane. */
LANES_FN __m256i pack_truths(const __m256i truths[4]) {
    return _mm256_packs_epi16(_mm256_packs_epi32(truths[0], truths[1]),
                              _mm256_packs_epi32(truths[2], truths[3]));
}

LANES_FN uint32_t node_meets(const aabbi_entry_t *node, probe_t probe, int first_child,
                             bool filters) {
    __m256i truths[AABB_FANOUT];
    AABB_UNROLL
    for (int child = 0; child < AABB_FANOUT; child++) {
        const lanes_t own = lanes_load(&node[child]);
        const lanes_t truth =
            _mm256_cmp_ps(probe.limits, filters ? lanes_and(own, probe.keep) : own, _CMP_GT_OQ);
        truths[child] = child < first_child ? _mm256_setzero_si256() : _mm256_castps_si256(truth);
    }
    const __m256i first = pack_truths(truths), last = pack_truths(truths + 4);
    const __m256i both_halves = _mm256_and_si256(_mm256_blend_epi32(first, last, 0xF0),
                                                 _mm256_permute2x128_si256(first, last, 0x21));
    return lanes_mask(_mm256_castsi256_ps(_mm256_cmpeq_epi32(both_halves, _mm256_set1_epi32(-1))));
}

/* For each mask, the numbers of its set bits, a byte each. */
#define PUSH_LANE(mask, child, rest)                                                               \
    ((uint64_t)(rest) << 8 * ((mask) >> (child)&1) | ((mask) >> (child)&1 ? (child) : 0))
#define SET_LANES(m)                                                                               \
    PUSH_LANE(                                                                                     \
        m, 0U,                                                                                     \
        PUSH_LANE(                                                                                 \
            m, 1U,                                                                                 \
            PUSH_LANE(                                                                             \
                m, 2U,                                                                             \
                PUSH_LANE(                                                                         \
                    m, 3U,                                                                         \
                    PUSH_LANE(m, 4U, PUSH_LANE(m, 5U, PUSH_LANE(m, 6U, PUSH_LANE(m, 7U, 0))))))))
#define SET_LANES_4(m) SET_LANES(m), SET_LANES((m) + 1), SET_LANES((m) + 2), SET_LANES((m) + 3)
#define SET_LANES_16(m)                                                                            \
    SET_LANES_4(m), SET_LANES_4((m) + 4), SET_LANES_4((m) + 8), SET_LANES_4((m) + 12)
#define SET_LANES_64(m)                                                                            \
    SET_LANES_16(m), SET_LANES_16((m) + 16), SET_LANES_16((m) + 32), SET_LANES_16((m) + 48)

LANES_FN uint32_t append_pairs(uint32_t *probes, uint32_t *entries, uint32_t probe, uint32_t first,
                               uint32_t mask) {
    static const uint64_t set_lanes[256] = {SET_LANES_64(0), SET_LANES_64(64), SET_LANES_64(128),
                                            SET_LANES_64(192)};
    const __m256i child_mask =
        _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)&set_lanes[mask]));
    lanes_store(probes, lanes_splat_bits(probe));
    lanes_store(entries, lanes_add_bits(_mm256_castsi256_ps(child_mask), lanes_splat_bits(first)));
    return (uint32_t)_mm_popcnt_u32(mask);
}

LANES_FN void fit_leaf(aabbi_entry_t *leaf, const aabb_box_t *boxes, aabbi_entry_t *above) {
    const __m256i spread = _mm256_setr_epi32(0, 1, 2, 2, 3, 4, 5, 5);
    const lanes_t signs = _mm256_setr_ps(0, 0, 0, 0, -0.0f, -0.0f, -0.0f, 0);
    const lanes_t kept_from =
        _mm256_blend_ps(lanes_splat(INFINITY), lanes_splat(-INFINITY), INTEGER_LANES);
    lanes_t all = lanes_splat(INFINITY);
    AABB_UNROLL
    for (int child = 0; child < AABB_FANOUT; child++) {
        const lanes_t old = lanes_load(&leaf[child]),
                      box = lanes_load(&boxes[aabbi_target(&leaf[child])]);
        const lanes_t entry =
            _mm256_blendv_ps(lanes_xor(_mm256_permutevar8x32_ps(box, spread), signs), old,
                             lanes_at_most(kept_from, old));
        lanes_store(&leaf[child], entry);
        all = lanes_min(all, entry);
    }
    lanes_store(above, _mm256_blend_ps(all, lanes_load(above), INTEGER_LANES));
}

LANES_FN uint32_t best_child(const aabbi_entry_t *node, const aabbi_entry_t *item,
                             float gap_weight) {
    lanes_t rows[AABB_FANOUT];
    AABB_UNROLL
    for (int child = 0; child < AABB_FANOUT; child++) {
        const lanes_t overshoot = lanes_sub(lanes_load(&node[child]), lanes_load(item));
        rows[child] = lanes_max(overshoot, lanes_mul(overshoot, lanes_splat(-gap_weight)));
    }
    AABB_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = lanes_add(_mm256_blend_ps(rows[i], rows[i + 4], 0xF0),
                            _mm256_permute2f128_ps(rows[i], rows[i + 4], 0x21));
    lanes_transpose(rows);
    const lanes_t costs = lanes_add(lanes_add(rows[AABB_X], rows[AABB_Y]), rows[AABB_Z]);
    lanes_t least = lanes_min(costs, _mm256_permute2f128_ps(costs, costs, 1));
    least = lanes_min(least, _mm256_permute_ps(least, _MM_SHUFFLE(1, 0, 3, 2)));
    least = lanes_min(least, _mm256_permute_ps(least, _MM_SHUFFLE(2, 3, 0, 1)));
    return aabbi_lowest_bit(lanes_mask(lanes_equal(costs, least)));
}

LANES_FN void load_columns(const void *const rows[LANE_COUNT], size_t offset, lanes_t columns[4]) {
    AABB_UNROLL
    for (int i = 0; i < 4; i++) {
        const void *low = (const char *)rows[i] + offset,
                   *high = (const char *)rows[i + 4] + offset;
        columns[i] =
            _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
    }
    lanes_transpose(columns);
}

#endif
