/* The body of an aabbi_hit_kernel_fn. The including file first defines HIT_KERNEL as the function's
 * name, and includes the simd/lanes_*.h of one instruction set. */
#ifndef AABB_CONTACTS_KERNEL_BODY_H
#define AABB_CONTACTS_KERNEL_BODY_H

#include "contacts/kernel.h"
#include "math/penetration_lanes.h"
#include "simd/list_bits.h"

enum {
    WORD_ROWS = 16, /* Each contact gives four result bits, so this many fill a 64-bit word. */
    RUN_VECTORS = 4,
    RUN_ROWS = RUN_VECTORS * QUAD_COUNT
};

_Static_assert(WORD_ROWS % RUN_ROWS == 0, "a word is whole runs");

LANES_FN size_t row_at(aabbi_row_batch_t batch, size_t i) {
    return batch.listed ? batch.listed[i] : batch.first + i;
}

/* Computes the penetration vectors of RUN_ROWS contacts from `first` on, repeating the last if
 * `count` is fewer. Returns four bits for each contact, all 0 if it needs the exact scalar test.
 * Depths and vectors are separate loops: in one, each dependency chain would be too long for the
 * CPU to overlap with the next. */
LANES_FN uint64_t find_run_of_hits(const aabb_box_t *boxes, const uint64_t *pairs,
                                   collide_contact_t *items, aabbi_row_batch_t batch, size_t first,
                                   size_t count) {
    lanes_depths_t depths[RUN_VECTORS];
    AABB_UNROLL
    for (size_t done = 0; done < RUN_ROWS; done += QUAD_COUNT) {
        const void *selves[QUAD_COUNT], *others[QUAD_COUNT];
        AABB_UNROLL
        for (size_t i = 0; i < QUAD_COUNT; i++) {
            const uint64_t pair = pairs[row_at(batch, first + AABB_MIN(done + i, count - 1))];
            selves[i] = &boxes[aabbi_pair_self(pair)];
            others[i] = &boxes[aabbi_pair_other(pair)];
        }
        depths[done / QUAD_COUNT] = lanes_depths(selves, others);
    }
    uint64_t decided = 0;
    AABB_UNROLL
    for (size_t done = 0; done < RUN_ROWS; done += QUAD_COUNT) {
        void *hits[QUAD_COUNT];
        AABB_UNROLL
        for (size_t i = 0; i < QUAD_COUNT; i++)
            hits[i] = (char *)&items[row_at(batch, first + AABB_MIN(done + i, count - 1))] +
                      offsetof(collide_contact_t, hit);
        lanes_t found;
        decided |= (uint64_t)lanes_penetration(depths[done / QUAD_COUNT], &found) << 4 * done;
        lanes_store_quads(hits, found);
    }
    return decided;
}

/* Computes the penetration vectors of up to WORD_ROWS contacts. Bit 4 * i of the result is set if
 * contact i needs the exact scalar test. */
LANES_FN uint64_t find_word_of_hits(const aabb_box_t *boxes, const uint64_t *pairs,
                                    collide_contact_t *items, aabbi_row_batch_t batch, size_t first,
                                    size_t count) {
    uint64_t decided = 0;
    AABB_UNROLL
    for (size_t done = 0; done < WORD_ROWS; done += RUN_ROWS) {
        if (done >= count) break;
        decided |= find_run_of_hits(boxes, pairs, items, batch, first + done, count - done)
                   << 4 * done;
    }
    const uint64_t lowest_bits = 0x1111111111111111U >> 4 * (WORD_ROWS - count);
    return ~(decided | decided >> 1 | decided >> 2) & lowest_bits;
}

/* Packs bits 0, 4, 8, ... 60 of a word into its low 16 bits. */
LANES_FN uint32_t squeeze(uint64_t bits) {
    bits = (bits | bits >> 3) & 0x0303030303030303U;
    bits = (bits | bits >> 6) & 0x000F000F000F000FU;
    return (uint32_t)(bits * 0x0001001001001000U >> 48);
}

/* Prefetches WORD_ROWS elements of an array, which may lie past its end. */
LANES_FN void prefetch_rows(const void *array, size_t row_size, size_t first) {
    AABB_UNROLL
    for (size_t offset = 0; offset < WORD_ROWS * row_size; offset += AABB_CACHE_LINE)
        AABB_PREFETCH_TO(1, AABB_PAST(array, first * row_size + offset));
}

LANES_FN void prefetch_word(const aabb_box_t *boxes, const aabbi_contact_rows_t *rows,
                            aabbi_row_batch_t batch, size_t first) {
    if (batch.is_cold && first + WORD_ROWS <= batch.readable) {
        AABB_UNROLL
        for (size_t i = first; i < first + WORD_ROWS; i++)
            aabbi_prefetch_box(&boxes[aabbi_pair_other(rows->pairs[row_at(batch, i)])]);
    }
    if (batch.listed) return;
    /* The pairs go farther ahead, as the prefetching of boxes reads them early. */
    prefetch_rows(rows->items, sizeof *rows->items, batch.first + first + 3 * (size_t)WORD_ROWS);
    prefetch_rows(rows->pairs, sizeof *rows->pairs, batch.first + first + 8 * (size_t)WORD_ROWS);
}

LANES_FN uint32_t find_all_hits(const aabb_box_t *boxes, const aabbi_contact_rows_t *storage,
                                aabbi_row_batch_t batch, uint32_t *undecided) {
    const uint64_t *pairs = storage->pairs;
    collide_contact_t *items = storage->items;
    uint64_t words[AABB_HIT_BATCH / WORD_ROWS];
    size_t word_count = 0, count = 0, kept = 0;
    for (; word_count < batch.count / WORD_ROWS; word_count++) {
        prefetch_word(boxes, storage, batch, (word_count + 2) * WORD_ROWS);
        words[word_count] =
            find_word_of_hits(boxes, pairs, items, batch, word_count * WORD_ROWS, WORD_ROWS);
    }
    if (batch.count % WORD_ROWS) {
        words[word_count] = find_word_of_hits(boxes, pairs, items, batch, word_count * WORD_ROWS,
                                              batch.count % WORD_ROWS);
        word_count++;
    }
    for (uint32_t word = 0; word < word_count; word++)
        count += lanes_list_bits(undecided + count, word * WORD_ROWS, squeeze(words[word]));
    for (size_t i = 0; i < count; i++) {
        const size_t row = row_at(batch, undecided[i]);
        undecided[kept] = (uint32_t)row;
        kept += pairs[row] != AABB_HOLE;
    }
    return (uint32_t)kept;
}

LANES_TARGET uint32_t HIT_KERNEL(const aabb_box_t *boxes, const aabbi_contact_rows_t *rows,
                                 aabbi_row_batch_t batch, uint32_t *undecided) {
    if (batch.listed) return find_all_hits(boxes, rows, batch, undecided);
    batch.listed = NULL; /* Lets the compiler specialise this call for adjacent contacts. */
    return find_all_hits(boxes, rows, batch, undecided);
}

#endif
