// One uniform grid, for AVX2. A box goes in the one cell of its min corner, by a counting sort into
// columns. Cells along x are contiguous, so a row of them is tested 8 boxes at a time.
#ifndef BENCH_GRID_HPP
#define BENCH_GRID_HPP

#include <immintrin.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "scenes.h"

struct Settings {
    enum : uint32_t {
        FIXED = 1, // Always visit the same neighbouring rows.
        FLAT = 2,  // One layer of cells in y.
        FLIP = 4   // Of two grids, the larger does the looking.
    };
    float across = 1, along = 1; // A cell's sides, across and along a row, in mean spacings.
    uint32_t flags = 0, crowds = 1;
};

template <int D>
struct Grid {
    std::vector<uint32_t> members, starts, cells, order;
    std::vector<float> store;
    float *lows[3] = {}, *highs[3] = {};
    float from[3] = {1e30f, 1e30f, 1e30f}, to[3] = {-1e30f, -1e30f, -1e30f};
    float extent[3] = {}, inverse[3] = {}, base[3] = {};
    int counts[3] = {1, 1, 1};
    uint64_t layers = 0, mask = 0;
    bool is_static = false, is_fixed = false, is_sorted = false, is_target = false;

    void include(const scene_t *scene, uint32_t i) {
        members.push_back(i);
        layers = scene->layers[i], mask = scene->mask[i], is_static = i < scene->statics;
        for (int k = 0; k < D; k++) {
            from[k] = std::min(from[k], scene->range[i].min[k]);
            to[k] = std::max(to[k], scene->range[i].max[k]);
            extent[k] = std::max(extent[k], scene->size[i][k]);
        }
    }

    void shape(const Settings &settings, size_t expected, size_t room) {
        double volume = 1;
        for (int k = 0; k < D; k++) {
            extent[k] += 1e-3f + 4e-7f * std::max(std::fabs(from[k]), std::fabs(to[k]));
            volume *= to[k] - from[k] + extent[k];
        }
        const auto spacing = float(std::pow(volume / double(expected), 1.0 / D));
        size_t cell_count = 1;
        for (int k = 0; k < D; k++) {
            float side = k ? std::max(extent[k] * 1.001f, spacing * settings.across)
                           : spacing * settings.along;
            if (expected <= 16 || (k == 1 && settings.flags & Settings::FLAT))
                side = 2 * (to[k] - from[k] + extent[k]);
            // An empty border, so that neighbouring rows always exist.
            inverse[k] = 1 / side, base[k] = from[k] - (k ? side * 1.001f : 0);
            counts[k] = at(to[k], k) + (k ? 2 : 1);
            cell_count *= size_t(counts[k]);
        }
        is_fixed = settings.flags & Settings::FIXED;
        starts.resize(cell_count + 2), cells.resize(room);
        const size_t stride = (room + 1023) / 1024 * 1024 + 80; // Out of step in the cache.
        store.assign(stride * 2 * D, 0);
        for (size_t k = 0; k < D; k++)
            lows[k] = &store[2 * k * stride], highs[k] = lows[k] + stride;
    }

    int at(float value, int k) const { return int((value - base[k]) * inverse[k]); }
    int clamped(float value, int k) const {
        return std::min(std::max(at(value, k), k ? 1 : 0), counts[k] - (k ? 2 : 1));
    }

    void sort(const scene_box_t *boxes) {
        std::fill(starts.begin(), starts.end(), 0);
        uint32_t *__restrict first = starts.data(), *__restrict cell = cells.data();
        const size_t count = members.size(), cell_count = starts.size();
        const int nx = counts[0], ny = counts[1];
        for (size_t m = 0; m < count; m++) {
            const float *p = boxes[members[m]].min;
            cell[m] = uint32_t(at(p[0], 0) + nx * (at(p[1], 1) + (D == 3 ? ny * at(p[2], 2) : 0)));
            first[cell[m] + 2]++;
        }
        size_t c = 0;
        for (__m128i carry = _mm_setzero_si128(); c + 4 <= cell_count; c += 4) {
            auto *four = reinterpret_cast<__m128i *>(first + c);
            __m128i sums = _mm_loadu_si128(four);
            sums = _mm_add_epi32(sums, _mm_slli_si128(sums, 4));
            sums = _mm_add_epi32(sums, _mm_slli_si128(sums, 8));
            _mm_storeu_si128(four, _mm_add_epi32(sums, carry));
            carry = _mm_add_epi32(carry, _mm_shuffle_epi32(sums, 255));
        }
        for (; c < cell_count; c++) first[c] += first[c - 1];
        order.resize(count);
        for (size_t m = 0; m < count; m++) order[first[cell[m] + 1]++] = members[m];
        for (size_t j = 0; j < count; j++) {
            const scene_box_t &box = boxes[order[j]];
            for (int k = 0; k < D; k++) lows[k][j] = box.min[k], highs[k][j] = box.max[k];
        }
        is_sorted = true;
    }

    scene_box_t box_at(size_t j) const {
        scene_box_t box = {};
        for (int k = 0; k < D; k++) box.min[k] = lows[k][j], box.max[k] = highs[k][j];
        return box;
    }

    struct Probe {
        __m256 lows[3], highs[3];
        explicit Probe(const scene_box_t &box) {
            for (int k = 0; k < 3; k++)
                lows[k] = _mm256_set1_ps(box.min[k]), highs[k] = _mm256_set1_ps(box.max[k]);
        }
    };

    size_t row(const Probe &probe, uint32_t j, uint32_t end) const {
        size_t hits = 0;
        do {
            __m256 all = _mm256_castsi256_ps(_mm256_set1_epi32(-1));
            for (int k = 0; k < D; k++) {
                const __m256 low = _mm256_loadu_ps(lows[k] + j);
                const __m256 high = _mm256_loadu_ps(highs[k] + j);
                all = _mm256_and_ps(all,
                                    _mm256_and_ps(_mm256_cmp_ps(probe.highs[k], low, _CMP_GT_OQ),
                                                  _mm256_cmp_ps(probe.lows[k], high, _CMP_LT_OQ)));
            }
            const uint32_t lanes =
                _bzhi_u32(uint32_t(_mm256_movemask_ps(all)), std::min(end - j, 8U));
            hits += size_t(__builtin_popcount(lanes));
        } while ((j += 8) < end);
        return hits;
    }

    bool reaches(const scene_box_t &box) const {
        bool all = true;
        for (int k = 0; k < D; k++) all &= box.max[k] > from[k] && box.min[k] < to[k] + extent[k];
        return all;
    }

    size_t query(const scene_box_t &box) const {
        int first[3] = {}, last[3] = {};
        for (int k = 0; k < D; k++)
            first[k] = clamped(box.min[k] - extent[k], k), last[k] = clamped(box.max[k], k);
        const Probe probe(box);
        size_t hits = 0;
        for (int z = first[2]; z <= last[2]; z++) {
            for (int y = first[1]; y <= last[1]; y++) {
                const uint32_t *r = &starts[size_t(counts[0]) * size_t(y + counts[1] * z)];
                hits += row(probe, r[first[0]], r[last[0] + 1]);
            }
        }
        return hits;
    }

    size_t within() const {
        size_t hits = 0;
        const int dy = counts[0], dz = counts[0] * counts[1];
        for (uint32_t j = 0, count = uint32_t(members.size()); j < count; j++) {
            const scene_box_t box = box_at(j);
            const Probe probe(box);
            const int x0 = clamped(box.min[0] - extent[0], 0), x1 = clamped(box.max[0], 0) + 1;
            const int y = at(box.min[1], 1), z = D == 3 ? at(box.min[2], 2) : 0;
            const int first_cell = y * dy + z * dz;
            const uint32_t *r = starts.data() + first_cell;
            hits += row(probe, j + 1, r[x1]);
            const bool up = is_fixed || at(box.max[1], 1) > y;
            if (up) hits += row(probe, r[dy + x0], r[dy + x1]);
            if (D == 2 || !(is_fixed || at(box.max[2], 2) > z)) continue;
            r += dz;
            hits += row(probe, r[x0], r[x1]);
            if (up) hits += row(probe, r[dy + x0], r[dy + x1]);
            if (is_fixed || at(box.min[1] - extent[1], 1) < y)
                hits += row(probe, r[x0 - dy], r[x1 - dy]);
        }
        return hits;
    }

    size_t against(const Grid &target, const scene_box_t *boxes) const {
        size_t hits = 0;
        if (is_sorted) {
            for (size_t j = 0; j < members.size(); j++) hits += target.query(box_at(j));
        } else {
            for (const uint32_t i : members) hits += target.query(boxes[i]);
        }
        return hits;
    }

    bool meets(const Grid &other) const {
        for (int k = 0; k < D; k++)
            if (from[k] >= other.to[k] + other.extent[k] || other.from[k] >= to[k] + extent[k])
                return false;
        return !(is_static && other.is_static) && ((mask & other.layers) || (other.mask & layers));
    }
};

#endif
