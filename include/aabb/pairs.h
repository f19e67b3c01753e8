/* The overlapping pairs among plain arrays of boxes, in one call and with no world.
 *
 * Boxes overlap as in aabb_overlaps, so touching does not count. Pairs go by `a`, then by `b`. The
 * first `capacity` of them are written, and `total`, which may be NULL, gets how many there are. A
 * call that fails writes no pair, and a total of 0.
 *
 * `options` may be NULL. Its dimensions, threads and hooks work as they do for a world. More pairs
 * than both `capacity` and max_contacts are an error, unless `capacity` is 0: that only counts.
 */
#ifndef AABB_PAIRS_H
#define AABB_PAIRS_H

#include <aabb/collide.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct collide_index_pair {
    uint32_t a, b;
} collide_index_pair_t;

/* Each pair once, with a < b. */
AABB_API collide_status_t collide_pairs_within(const aabb_box_t *boxes, size_t count,
                                               const collide_options_t *options,
                                               collide_index_pair_t *pairs, size_t capacity,
                                               size_t *total);

/* `a` indexes `a_boxes`, and `b` indexes `b_boxes`. */
AABB_API collide_status_t collide_pairs_between(const aabb_box_t *a_boxes, size_t a_count,
                                                const aabb_box_t *b_boxes, size_t b_count,
                                                const collide_options_t *options,
                                                collide_index_pair_t *pairs, size_t capacity,
                                                size_t *total);

#ifdef __cplusplus
}
#endif
#endif
