/* Those operations of lanes_scalar.h that kernels use, on eight lanes of AVX2. */
#ifndef AABB_SIMD_LANES_AVX2_H
#define AABB_SIMD_LANES_AVX2_H

#include <immintrin.h>

#include "base/compiler.h"

/* By attribute, since a per-file -mavx2 breaks universal macOS builds. Never with FMA. */
#if defined(__GNUC__) || defined(__clang__)
#define LANES_TARGET __attribute__((target("avx2,popcnt")))
#else
#define LANES_TARGET
#endif
#define LANES_FN AABB_INLINE LANES_TARGET

enum { LANE_COUNT = 8 };

typedef __m256 lanes_t;

LANES_FN lanes_t lanes_add(lanes_t a, lanes_t b) { return _mm256_add_ps(a, b); }
LANES_FN lanes_t lanes_sub(lanes_t a, lanes_t b) { return _mm256_sub_ps(a, b); }
LANES_FN lanes_t lanes_mul(lanes_t a, lanes_t b) { return _mm256_mul_ps(a, b); }
LANES_FN lanes_t lanes_min(lanes_t a, lanes_t b) { return _mm256_min_ps(a, b); }
LANES_FN lanes_t lanes_max(lanes_t a, lanes_t b) { return _mm256_max_ps(a, b); }
LANES_FN lanes_t lanes_less(lanes_t a, lanes_t b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
LANES_FN lanes_t lanes_at_most(lanes_t a, lanes_t b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
LANES_FN lanes_t lanes_equal(lanes_t a, lanes_t b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
LANES_FN lanes_t lanes_and(lanes_t a, lanes_t b) { return _mm256_and_ps(a, b); }
LANES_FN lanes_t lanes_or(lanes_t a, lanes_t b) { return _mm256_or_ps(a, b); }
LANES_FN lanes_t lanes_xor(lanes_t a, lanes_t b) { return _mm256_xor_ps(a, b); }
LANES_FN lanes_t lanes_without(lanes_t a, lanes_t b) { return _mm256_andnot_ps(b, a); }

LANES_FN lanes_t lanes_add_bits(lanes_t a, lanes_t b) {
    return _mm256_castsi256_ps(_mm256_add_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
}

LANES_FN lanes_t lanes_splat(float value) { return _mm256_set1_ps(value); }

LANES_FN lanes_t lanes_splat_bits(uint32_t bits) {
    return _mm256_castsi256_ps(_mm256_set1_epi32((int)bits));
}

LANES_FN lanes_t lanes_load(const void *from) { return _mm256_loadu_ps(from); }
LANES_FN void lanes_store(void *to, lanes_t value) { _mm256_storeu_ps(to, value); }
LANES_FN uint32_t lanes_mask(lanes_t truths) { return (uint32_t)_mm256_movemask_ps(truths); }

/* Transposes each half by itself. */
LANES_FN void lanes_transpose(lanes_t rows[4]) {
    const lanes_t ab_low = _mm256_unpacklo_ps(rows[0], rows[1]);
    const lanes_t ab_high = _mm256_unpackhi_ps(rows[0], rows[1]);
    const lanes_t cd_low = _mm256_unpacklo_ps(rows[2], rows[3]);
    const lanes_t cd_high = _mm256_unpackhi_ps(rows[2], rows[3]);
    rows[0] = _mm256_shuffle_ps(ab_low, cd_low, _MM_SHUFFLE(1, 0, 1, 0));
    rows[1] = _mm256_shuffle_ps(ab_low, cd_low, _MM_SHUFFLE(3, 2, 3, 2));
    rows[2] = _mm256_shuffle_ps(ab_high, cd_high, _MM_SHUFFLE(1, 0, 1, 0));
    rows[3] = _mm256_shuffle_ps(ab_high, cd_high, _MM_SHUFFLE(3, 2, 3, 2));
}

LANES_FN lanes_t lanes_rotate_xyz(lanes_t value) {
    return _mm256_permute_ps(value, _MM_SHUFFLE(3, 0, 2, 1));
}

LANES_FN lanes_t lanes_load_quads(const void *const from[2], size_t offset) {
    const void *low = (const char *)from[0] + offset, *high = (const char *)from[1] + offset;
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}

LANES_FN void lanes_store_quads(void *const to[2], lanes_t value) {
    _mm_storeu_ps(to[0], _mm256_castps256_ps128(value));
    _mm_storeu_ps(to[1], _mm256_extractf128_ps(value, 1));
}

#include "simd/derived.h"

#endif
