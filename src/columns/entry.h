/* The format of an entry (one box's record in one of the columns that space is cut into), and the
 * inner loops that make and test entries. */
#ifndef AABB_COLUMNS_ENTRY_H
#define AABB_COLUMNS_ENTRY_H

#include "columns/columns.h"
#include "simd/dispatch.h"

enum {
    AABB_STEP_BITS = 7,
    AABB_STEPS = 1 << AABB_STEP_BITS,
    AABB_LAST_STEP = AABB_STEPS - 1,
    AABB_MAX_SPAN = 4, /* The most columns of space that a box may span on one axis. */
    AABB_WINDOW = 16,  /* How many entries are tested at once. */
    /* Vector loads may read this many elements past the end of `faces` and of `owners`. */
    AABB_SPARE_FACES = 2 * AABB_WINDOW
};

/* The largest quantized coordinate, so that the difference of any two fits 32 bits. */
#define AABB_MAX_STEP 0x1p29f

/* A `faces` word holds a box's extent, quantized to 0..127, on the two axes that it is not sorted
 * along, a byte each: min 1, min 2, 127 - max 1, 127 - max 2. Add another box's word with its
 * halves swapped, and a byte's top bit is set exactly if the two are apart on that side. These are
 * the top bits. */
#define AABB_CARRIES 0x80808080U

AABB_INLINE uint32_t aabbi_swap_halves(uint32_t faces) { return faces << 16 | faces >> 16; }

typedef struct aabbi_owner {
    /* A box has one of these entries in each column of space that it touches. This is the box's id,
     * plus `AABB_CONTINUES << axis` for each axis on which it began in an earlier column. Two
     * entries that share such a flag have already been paired in that earlier column. */
    uint32_t id;
    /* The low byte is where the box ends in this column, quantized, on the axis that boxes are
     * sorted along. The rest is the sum of each column coordinate times aabbi_place_stride(), which
     * tells apart columns of space that share a row of the table. */
    uint32_t place;
} aabbi_owner_t;

/* `place` has 8 bits for each axis, so it tells apart the columns of a region only if that spans at
 * most this many on each. */
enum { AABB_MAX_SEARCHED_SPAN = 256 - 2 * AABB_MAX_SPAN };

#define AABB_CONTINUES AABB_MAX_SLOTS
#define AABB_ID_BITS (AABB_MAX_SLOTS - 1)

AABB_INLINE uint32_t aabbi_place_stride(int axis) { return 256U << 8 * axis; }

/* Whether to report two overlapping boxes, given an entry of each (a box has one per column of
 * space that it touches). Both must be for the same column, and that must be the first that the
 * boxes share, so that the pair is reported once. */
AABB_INLINE bool aabbi_meet_here(aabbi_owner_t a, aabbi_owner_t b) {
    return ((a.place ^ b.place) | (a.id & b.id & ~AABB_ID_BITS)) < AABB_STEPS;
}

/* The unsorted entries of a few boxes: one for each column of space that a box touches. */
enum { AABB_CHUNK_BOXES = 128, AABB_CHUNK_ENTRIES = 4 * AABB_CHUNK_BOXES };

typedef struct aabbi_entry_chunk {
    /* The sort keys: column number * AABB_STEPS + the box's quantized start within that column. */
    _Alignas(AABB_CACHE_LINE) uint32_t keys[AABB_CHUNK_ENTRIES + AABB_WINDOW];
    uint32_t faces[AABB_CHUNK_ENTRIES + AABB_WINDOW], ids[AABB_CHUNK_ENTRIES + AABB_WINDOW];
    uint32_t places[AABB_CHUNK_ENTRIES + AABB_WINDOW];
    uint32_t left_out[AABB_CHUNK_BOXES];
    uint32_t count, left_out_count;
} aabbi_entry_chunk_t;

/* The bounds and largest size of some boxes. `high` and `size` are stored negated, so that all
 * three are merged by taking minimums. */
typedef struct aabbi_extremes {
    float low[AABB_AXES], high[AABB_AXES], size[AABB_AXES];
} aabbi_extremes_t;

/* A search region in quantized coordinates, AABB_STEPS to a column, with the axes in the order of
 * the layout's `axes`. `first` wraps modulo 2^32, and `last` is counted from the start of the
 * region's first column. */
typedef struct aabbi_steps {
    uint32_t first[AABB_AXES], last[AABB_AXES];
    /* How far before `first[0]` a box may start and still reach the region. */
    uint32_t look_back;
} aabbi_steps_t;

enum { AABB_VISIT_BATCH = 64 };

typedef struct aabbi_columns_kernel {
    /* Fills `chunk` with an entry for each column that each box touches, for up to AABB_CHUNK_BOXES
     * boxes. Extends `extremes` to cover them, except those left out as too large or distant. */
    void (*make_entries)(const aabbi_columns_t *columns, aabbi_box_set_t set,
                         aabbi_entry_chunk_t *chunk, aabbi_extremes_t *extremes);
    /* Outputs the candidate pairs within each column from `first` up to, but not including,
     * `end`. */
    void (*sweep)(const aabbi_columns_t *columns, uint32_t first, uint32_t end,
                  aabbi_pair_output_t *output);
    /* Calls `visit` with the ids of the boxes that may touch the region `steps`. False if `visit`
     * ended the search. */
    bool (*visit_region)(const aabbi_columns_t *columns, const aabbi_steps_t *steps,
                         aabbi_visit_fn *visit, void *data);
} aabbi_columns_kernel_t;

/* A machine with AVX-512 runs the AVX2 kernel. */
#define aabbi_columns_kernel_avx512 aabbi_columns_kernel_avx2

#define AABB_DECLARE_COLUMNS_KERNEL(name, is_usable)                                               \
    extern const aabbi_columns_kernel_t aabbi_columns_kernel_##name;
AABB_KERNELS(AABB_DECLARE_COLUMNS_KERNEL)

#define AABB_COLUMNS_KERNEL_ADDRESS(name, is_usable) &aabbi_columns_kernel_##name,

AABB_INLINE const aabbi_columns_kernel_t *aabbi_columns_kernel(const aabbi_columns_t *columns) {
    static const aabbi_columns_kernel_t *const kernels[] = {
        AABB_KERNELS(AABB_COLUMNS_KERNEL_ADDRESS)};
    return kernels[columns->context->kernel];
}

#endif
