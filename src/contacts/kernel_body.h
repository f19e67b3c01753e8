/* An aabbi_hit_kernel_fn called HIT_KERNEL, over the lanes that its file has included. */
#ifndef AABB_CONTACTS_KERNEL_BODY_H
#define AABB_CONTACTS_KERNEL_BODY_H

#include "contacts/kernel.h"
#include "math/penetration_lanes.h"

/* Handles one vector of rows, of which only the first `count` differ. Returns the new number of
 * undecided rows. */
LANES_FN size_t find_hits(const aabb_box_t *boxes, const uint64_t *pairs, collide_contact_t *items,
                          const uint32_t rows[QUAD_COUNT], size_t count, uint32_t *undecided,
                          size_t undecided_count) {
    const void *selves[QUAD_COUNT], *others[QUAD_COUNT];
    void *hits[QUAD_COUNT];
    uint64_t own_pairs[QUAD_COUNT];
    AABB_UNROLL
    for (size_t i = 0; i < QUAD_COUNT; i++) {
        own_pairs[i] = pairs[rows[i]];
        selves[i] = &boxes[aabbi_pair_self(own_pairs[i])];
        others[i] = &boxes[aabbi_pair_other(own_pairs[i])];
        hits[i] = (char *)&items[rows[i]] + offsetof(collide_contact_t, hit);
    }
    lanes_t found;
    const uint32_t decided = lanes_penetration(selves, others, &found);
    lanes_store_quads(hits, found);
    AABB_UNROLL
    for (size_t i = 0; i < count; i++) {
        undecided[undecided_count] = rows[i];
        undecided_count += (size_t)(!(decided & 15U << 4 * i) & (own_pairs[i] != AABB_HOLE));
    }
    return undecided_count;
}

LANES_FN uint32_t find_all_hits(const aabb_box_t *boxes, const aabbi_contact_rows_t *storage,
                                aabbi_row_batch_t batch, uint32_t *undecided) {
    const uint64_t *pairs = storage->pairs;
    collide_contact_t *items = storage->items;
    size_t undecided_count = 0;
    uint32_t rows[QUAD_COUNT], next = 0;
    for (; next + QUAD_COUNT <= batch.count; next += QUAD_COUNT) {
        AABB_UNROLL
        for (uint32_t i = 0; i < QUAD_COUNT; i++)
            rows[i] = batch.listed ? batch.listed[next + i] : batch.first + next + i;
        undecided_count =
            find_hits(boxes, pairs, items, rows, QUAD_COUNT, undecided, undecided_count);
    }
    for (; next < batch.count; next++) {
        AABB_UNROLL
        for (uint32_t i = 0; i < QUAD_COUNT; i++)
            rows[i] = batch.listed ? batch.listed[next] : batch.first + next;
        undecided_count = find_hits(boxes, pairs, items, rows, 1, undecided, undecided_count);
    }
    return (uint32_t)undecided_count;
}

LANES_TARGET uint32_t HIT_KERNEL(const aabb_box_t *boxes, const aabbi_contact_rows_t *rows,
                                 aabbi_row_batch_t batch, uint32_t *undecided) {
    if (batch.listed) return find_all_hits(boxes, rows, batch, undecided);
    return find_all_hits(boxes, rows, (aabbi_row_batch_t){NULL, batch.first, batch.count},
                         undecided);
}

#endif
