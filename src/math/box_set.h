/* Types shared by the spatial indexes: how boxes are passed to them, and how their searches and
 * joins return results. */
#ifndef AABB_MATH_BOX_SET_H
#define AABB_MATH_BOX_SET_H

#include <math.h>

#include "base/context.h"
#include "math/box.h"

/* A subset of an array of boxes. The boxes must be valid, and the float just past each must be
 * readable, for vector loads. */
typedef struct aabbi_box_set {
    const aabb_box_t *boxes; /* The whole array, indexed by id. */
    const uint32_t *ids;     /* The boxes in the subset. Each id is below AABB_MAX_SLOTS. */
    uint32_t count;
} aabbi_box_set_t;

/* A distance on each of x, y and z. The fourth float is 0, and pads it to a SIMD vector. */
typedef struct aabbi_margin {
    float on[4];
} aabbi_margin_t;

/* A margin is computed by float subtraction, and may have rounded down. Multiplying by this puts it
 * above the exact value. */
#define AABB_MARGIN_SAFETY 1.001f

/* Collision filter: one collider detects another if its mask shares a bit with the other's
 * layers. */
typedef struct aabbi_filter_bits {
    uint64_t layers, mask;
} aabbi_filter_bits_t;

/* ---- Searches ---- */

/* What a search looks along: a moving box, with 1 / delta on each axis. For a nearest search the
 * box is a point and `inverse_delta` is 0. Each fourth float pads its row to a SIMD vector. */
typedef struct aabbi_aim {
    float faces[AABB_SIDES][4], inverse_delta[4];
} aabbi_aim_t;

/* Receives a batch of ids that a search found, and may overwrite them. Returns false to stop. */
typedef bool aabbi_visit_fn(void *data, uint32_t *ids, uint32_t count);

/* Moves the ids that pass a test to the front, and returns how many. Nothing branches on a result.
 * The results are gathered before any id is stored, since some CPUs let no load pass a store whose
 * address is still unknown, and would then run the tests one at a time. */
AABB_INLINE uint32_t aabbi_keep_ids(uint32_t *ids, uint32_t count,
                                    bool (*passes)(const void *data, uint32_t id),
                                    const void *data) {
    size_t kept = 0;
    for (const uint32_t *run = ids; run < ids + count; run += AABB_MIN(ids + count - run, 64)) {
        const size_t length = (size_t)AABB_MIN(ids + count - run, 64);
        uint64_t passed = 0;
        for (size_t i = 0; i < length; i++) passed |= (uint64_t)passes(data, run[i]) << i;
        for (size_t i = 0; i < length; i++, passed /= 2) {
            ids[kept] = run[i];
            kept += passed % 2;
        }
    }
    return (uint32_t)kept;
}

/* Receives a candidate that may be within `limit`, which is a time of impact for a cast, and a
 * squared distance for a nearest search. Returns the limit, lowered if the search can narrow. */
typedef float aabbi_meet_fn(void *data, uint32_t id, const aabb_box_t *box, float limit);

/* ---- Joins: finding the overlapping pairs of two sets of boxes ---- */

/* The spare pairs let a whole vector be stored at the end of a nearly full batch. */
enum { AABB_MAX_PAIR_BATCH = 256, AABB_SPARE_PAIRS = 8 };

typedef struct aabbi_pair_batch {
    _Alignas(AABB_CACHE_LINE) uint32_t sides[2][AABB_MAX_PAIR_BATCH + AABB_SPARE_PAIRS];
    uint32_t count;
} aabbi_pair_batch_t;

/* Receives a batch of pairs that a join found, and may overwrite them. Returns false to stop. */
typedef bool aabbi_found_fn(void *data, aabbi_pair_batch_t *pairs);

/* The settings of a search for overlapping pairs. `found` gets each pair of boxes that overlap, or
 * are closer than `padding`, exactly once. It gets some false positives too, so it must test the
 * boxes itself. */
typedef struct aabbi_join {
    aabbi_found_fn *found; /* Runs on the context's workers, unless the join is serial. */
    void *data;
    aabbi_margin_t padding;
    bool is_serial;
    bool swaps_sides; /* Puts the query box's id second in each pair, and the index's box first. */
    /* If not NULL, the join may skip boxes whose layers miss this filter's mask, and whose mask
     * also misses its layers. */
    const aabbi_filter_bits_t *filter;
} aabbi_join_t;

/* Buffers the pairs that one task of a join finds, until they are passed to the join's `found`. */
typedef struct aabbi_pair_output {
    aabbi_pair_batch_t batch;
    const aabbi_join_t *join;
    /* Set once `found` returns false, to stop all of the join's tasks. */
    aabbi_atomic_t *has_ended;
} aabbi_pair_output_t;

/* Starts a task's output with an empty batch. False if the join has been stopped already. */
AABB_INLINE bool aabbi_begin_output(aabbi_pair_output_t *output, const aabbi_join_t *join,
                                    aabbi_atomic_t *has_ended) {
    output->batch.count = 0;
    output->join = join;
    output->has_ended = has_ended;
    return !aabbi_atomic_load(has_ended);
}

/* Makes room for `count` more pairs, by flushing the batch to `found` if need be. False if it
 * flushes and finds that the join has been stopped. */
AABB_INLINE bool aabbi_make_room(aabbi_pair_output_t *output, uint32_t count) {
    if (output->batch.count + count <= AABB_MAX_PAIR_BATCH) return true;
    if (!aabbi_atomic_load(output->has_ended) &&
        !output->join->found(output->join->data, &output->batch))
        aabbi_atomic_store(output->has_ended, true);
    output->batch.count = 0;
    return !aabbi_atomic_load(output->has_ended);
}

AABB_INLINE void aabbi_end_output(aabbi_pair_output_t *output) {
    (void)aabbi_make_room(output, AABB_MAX_PAIR_BATCH);
}

#endif
