/* Keeping the blocks above a grid's cells. */
#include "base/bytes.h"
#include "grid/levels.h"

enum { BLOCK_SIDE = 1 << AABB_BLOCK_SHIFT };

uint64_t aabbi_lay_out_levels(aabbi_grid_t *grid) {
    uint64_t size = 0;
    for (grid->level_count = 1;; grid->level_count++) {
        const uint32_t level = grid->level_count - 1;
        AABB_ASSERT(level < AABB_MAX_LEVELS);
        uint64_t count = 1;
        bool is_top = true;
        for (int axis = 0; axis < AABB_AXES; axis++) {
            count *= (uint64_t)aabbi_level_size(grid, level, axis);
            is_top &= aabbi_level_size(grid, level, axis) <= BLOCK_SIDE;
        }
        grid->level_starts[level] = (uint32_t)size;
        size += count;
        if (is_top) return size;
    }
}

/* Levels are mostly long runs of one kind, so a row of cells is first compared with the last. */
static uint32_t bits_in(const aabbi_grid_t *grid, uint32_t level, aabbi_cell_range_t range) {
    const int32_t length = range.high[AABB_X] - range.low[AABB_X] + 1;
    const size_t stride = (size_t)aabbi_level_size(grid, level, AABB_X);
    uint32_t bits = 0;
    uint64_t last = 0;
    for (int32_t z = range.low[AABB_Z]; z <= range.high[AABB_Z]; z++) {
        const uint8_t *first =
            aabbi_level_row(grid, level, range.low[AABB_Y], z) + range.low[AABB_X];
        for (int32_t y = 0; y <= range.high[AABB_Y] - range.low[AABB_Y]; y++) {
            const uint8_t *row = first + (size_t)y * stride;
            if (length == BLOCK_SIDE) {
                const uint64_t word = aabbi_read_u64(row);
                if (!word || word == last) continue;
                last = word;
            }
            for (int32_t x = 0; x < length; x++) bits |= level ? row[x] : aabbi_kind_bit(row[x]);
        }
    }
    return bits;
}

void aabbi_update_blocks(const aabbi_grid_t *grid, aabbi_cell_range_t cells) {
    for (uint32_t level = 1; level < grid->level_count; level++) {
        const aabbi_cell_range_t blocks = aabbi_blocks_over(cells, level);
        int32_t at[AABB_AXES];
        for (at[AABB_Z] = blocks.low[AABB_Z]; at[AABB_Z] <= blocks.high[AABB_Z]; at[AABB_Z]++) {
            for (at[AABB_Y] = blocks.low[AABB_Y]; at[AABB_Y] <= blocks.high[AABB_Y]; at[AABB_Y]++) {
                uint8_t *row = aabbi_level_row(grid, level, at[AABB_Y], at[AABB_Z]);
                for (at[AABB_X] = blocks.low[AABB_X]; at[AABB_X] <= blocks.high[AABB_X];
                     at[AABB_X]++)
                    row[at[AABB_X]] =
                        (uint8_t)bits_in(grid, level - 1, aabbi_block_contents(grid, level, at));
            }
        }
    }
}

bool aabbi_may_have_kind(const aabbi_grid_t *grid, uint8_t kind) {
    const uint32_t top = grid->level_count - 1;
    return bits_in(grid, top, aabbi_blocks_over(aabbi_range_of_grid(&grid->shape), top)) &
           aabbi_kind_bit(kind);
}
