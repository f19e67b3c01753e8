/* Finds the cells that overlap a box, in order of grid id and then of cell number. */
#include "grid/levels.h"

enum {
    /* A range of up to this many cells is read directly, with no attempt to skip empty space. */
    MAX_PLAIN_CELLS = 512,
    COUNTED_LEVEL = 3, /* Counting takes a row of cells in pieces of up to 8^COUNTED_LEVEL. */
    /* The size, in units of AABB_PAGE_SIZE bits, of the bit set that sorts the grids found. */
    PAGES_AT_ONCE = 8
};

typedef struct region {
    const aabbi_grids_t *grids;
    uint64_t layers; /* 0 takes every cell that is not empty. */
    const aabb_box_t *box;
    aabbi_visit_cell_fn *visit;
    void *data;
    const aabbi_volume_t *volume; /* May be NULL. */
    struct tally *tally;          /* If not NULL, cells are counted and not visited. */
    aabbi_cell_list_t *list;      /* If not NULL, cells are appended here and not visited. */
} region_t;

typedef struct tally {
    uint64_t count, most;
} tally_t;

/* ---- In one grid ---- */

static bool overlaps_cell(const region_t *region, const aabbi_grid_t *grid,
                          const aabbi_tile_t *tile, const int32_t at[AABB_AXES]) {
    aabbi_cell_t cell;
    aabbi_make_cell(region->grids, grid, at, tile, &cell);
    return aabbi_cell_overlaps(&cell, region->box);
}

/* Counts the cells that the box overlaps in a run with the same tile, from `at` to `last` along x.
 * If the box overlaps two it overlaps all between them, so only the ends of the run are tested. */
static uint32_t count_in_run(const region_t *region, const aabbi_grid_t *grid,
                             const aabbi_tile_t *tile, int32_t at[AABB_AXES], int32_t last) {
    while (at[AABB_X] <= last && !overlaps_cell(region, grid, tile, at)) at[AABB_X]++;
    const int32_t first = at[AABB_X];
    for (at[AABB_X] = last; at[AABB_X] > first && !overlaps_cell(region, grid, tile, at);)
        at[AABB_X]--;
    return (uint32_t)(at[AABB_X] - first + 1);
}

static int32_t end_of_run(const uint8_t *row, int32_t first, int32_t limit) {
    int32_t end = first + 1;
    while (end + 8 <= limit && !memcmp(row + end - 1, row + end, 8)) end += 8;
    while (end < limit && row[end] == row[first]) end++;
    return end;
}

static bool count_cells(const region_t *region, const aabbi_grid_t *grid,
                        const aabbi_cell_range_t *cells) {
    for (int32_t z = cells->low[AABB_Z]; z <= cells->high[AABB_Z]; z++) {
        for (int32_t y = cells->low[AABB_Y]; y <= cells->high[AABB_Y]; y++) {
            const uint8_t *row = aabbi_cell_row(grid, y, z);
            for (int32_t x = cells->low[AABB_X], end; x <= cells->high[AABB_X]; x = end) {
                const aabbi_tile_t *tile = &region->grids->tiles[row[x]];
                end = end_of_run(row, x, cells->high[AABB_X] + 1);
                if (tile->given.layers & region->layers)
                    region->tally->count +=
                        count_in_run(region, grid, tile, (int32_t[]){x, y, z}, end - 1);
            }
            if (region->tally->count > region->tally->most) return false;
        }
    }
    return true;
}

/* Appends the overlapping cells to the region's list; false if that fills. Every move near a grid
 * runs this, so each cell is built directly in the list to save a copy. */
AABB_INLINE bool list_cells(const region_t *region, const aabbi_grid_t *grid,
                            const aabbi_cell_range_t *cells) {
    const aabbi_tile_t *tiles = region->grids->tiles;
    const uint64_t layers = region->layers;
    aabbi_cell_list_t *list = region->list;
    for (int32_t z = cells->low[AABB_Z]; z <= cells->high[AABB_Z]; z++) {
        for (int32_t y = cells->low[AABB_Y]; y <= cells->high[AABB_Y]; y++) {
            const uint8_t *row = aabbi_cell_row(grid, y, z);
            for (int32_t x = cells->low[AABB_X]; x <= cells->high[AABB_X]; x++) {
                if (!row[x] || !(tiles[row[x]].given.layers & layers)) continue;
                if (list->count == list->capacity) return false;
                aabbi_cell_t *cell = &list->items[list->count];
                aabbi_make_cell(region->grids, grid, (int32_t[]){x, y, z}, &tiles[row[x]], cell);
                list->count += aabbi_boxes_overlap(&cell->box, region->box);
            }
        }
    }
    return true;
}

static bool visit_cells(const region_t *region, const aabbi_grid_t *grid,
                        const aabbi_cell_range_t *cells) {
    if (region->list) return list_cells(region, grid, cells);
    if (AABB_UNLIKELY(region->tally)) return count_cells(region, grid, cells);
    const aabbi_tile_t *tiles = region->grids->tiles;
    for (int32_t z = cells->low[AABB_Z]; z <= cells->high[AABB_Z]; z++) {
        for (int32_t y = cells->low[AABB_Y]; y <= cells->high[AABB_Y]; y++) {
            const uint8_t *row = aabbi_cell_row(grid, y, z);
            for (int32_t x = cells->low[AABB_X]; x <= cells->high[AABB_X]; x++) {
                if (!(region->layers ? tiles[row[x]].given.layers & region->layers
                                     : tiles[row[x]].is_defined))
                    continue;
                aabbi_cell_t cell;
                aabbi_make_cell(region->grids, grid, (int32_t[]){x, y, z}, &tiles[row[x]], &cell);
                if (aabbi_boxes_overlap(&cell.box, region->box) &&
                    !region->visit(region->data, &cell))
                    return false;
            }
        }
    }
    return true;
}

static bool any_brick_has(const aabbi_grid_t *grid, uint32_t level, aabbi_cell_range_t cells,
                          uint32_t bits) {
    const aabbi_cell_range_t bricks = aabbi_bricks_over(cells, level);
    for (int32_t z = bricks.low[AABB_Z]; z <= bricks.high[AABB_Z]; z++) {
        for (int32_t y = bricks.low[AABB_Y]; y <= bricks.high[AABB_Y]; y++) {
            const uint32_t *row = aabbi_brick_row(grid, level, y, z);
            for (int32_t x = bricks.low[AABB_X]; x <= bricks.high[AABB_X]; x++)
                if (row[x] & bits) return true;
        }
    }
    return false;
}

static bool misses_volume(const region_t *region, const aabbi_grid_t *grid,
                          aabbi_cell_range_t cells) {
    if (!region->volume) return false;
    const aabb_box_t bounds = aabbi_range_box(&grid->shape, cells, region->grids->is_2d);
    return !aabbi_volume_meets(region->volume, &bounds);
}

/* Visits `cells` in order, skipping empty space. Cuts them into slices 8^level cells thick along
 * `axis`, and recurses into those that may hold a tile in the mask `bits`. A slice one cell thick
 * is then cut along the next axis, from the coarsest level again. */
static bool visit_slices(const region_t *region, const aabbi_grid_t *grid, aabbi_cell_range_t cells,
                         int axis, uint32_t level, uint32_t bits) {
    if (axis == AABB_X && level <= (region->tally ? COUNTED_LEVEL : 0U))
        return visit_cells(region, grid, &cells);
    const int32_t last = cells.high[axis], mask = (1 << AABB_BRICK_SHIFT * level) - 1;
    for (; cells.low[axis] <= last; cells.low[axis] = cells.high[axis] + 1) {
        cells.high[axis] = AABB_MIN(cells.low[axis] | mask, last);
        if (misses_volume(region, grid, cells) ||
            (level && !any_brick_has(grid, level, cells, bits)))
            continue;
        if (!(level ? visit_slices(region, grid, cells, axis, level - 1, bits)
                    : visit_slices(region, grid, cells, axis - 1, grid->level_count - 1, bits)))
            return false;
    }
    return true;
}

AABB_INLINE bool search_grid(const region_t *region, const aabbi_grid_t *grid) {
    const aabbi_grid_shape_t *shape = &grid->shape;
    aabbi_cell_range_t cells = {{0, 0, 0}, {0, 0, 0}};
    int32_t count = 1;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == AABB_Z && region->grids->is_2d) break;
        const double min = aabbi_on(&region->box->min, axis),
                     max = aabbi_on(&region->box->max, axis);
        const double low = aabbi_in_cells(grid, axis, AABB_LOW, min, fabs(min));
        const double high = aabbi_in_cells(grid, axis, AABB_HIGH, max, fabs(max));
        cells.low[axis] = aabbi_floor_within(low, 0, shape->count[axis]);
        cells.high[axis] = aabbi_floor_within(high, -1, shape->count[axis] - 1);
        if (cells.low[axis] > cells.high[axis]) return true;
        count *= cells.high[axis] - cells.low[axis] + 1;
    }
    if (region->list && count <= MAX_PLAIN_CELLS) return list_cells(region, grid, &cells);
    if (misses_volume(region, grid, cells)) return true;
    if (count <= MAX_PLAIN_CELLS) return visit_cells(region, grid, &cells);
    return visit_slices(region, grid, cells, AABB_Z, grid->level_count - 1,
                        region->layers ? aabbi_bits_on(region->grids, region->layers) : UINT32_MAX);
}

static AABB_NOINLINE bool visit_grid(const region_t *region, const aabbi_grid_t *grid) {
    return search_grid(region, grid);
}

/* ---- The grids, by rising id ---- */

/* A bit set of the grids that the tree search found, by index in `entries`, so that they can be
 * visited by rising id without allocating. It covers a fixed span of entries, so with more grids
 * than that the search is repeated for each span that has any. */
typedef struct found_grids {
    const aabbi_grid_t *places;
    /* Indices in the grids' `entries`: the first that `pages` covers, and the lowest found beyond
     * what it covers. */
    uint32_t first, next;
    uint32_t page_count; /* Pages in use. In each, words not marked in `used_words` are garbage. */
    aabbi_bit_page_t pages[PAGES_AT_ONCE];
} found_grids_t;

/* NOLINTNEXTLINE(readability-non-const-parameter): it is an aabbi_visit_fn. */
static bool note_grids(void *data, uint32_t *places, uint32_t count) {
    found_grids_t *found = data;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t entry = found->places[places[i]].entry, at = entry - found->first;
        if (entry < found->first) continue;
        if (at >= PAGES_AT_ONCE * AABB_PAGE_SIZE) {
            found->next = AABB_MIN(found->next, entry);
            continue;
        }
        while (found->page_count <= at / AABB_PAGE_SIZE)
            found->pages[found->page_count++].used_words = 0;
        aabbi_bit_page_t *page = &found->pages[at / AABB_PAGE_SIZE];
        const uint32_t word = at / 64 % 64;
        const uint64_t bits = page->used_words >> word & 1 ? page->words[word] : 0;
        aabbi_bits_set_word(page, word, bits | (uint64_t)1 << at % 64);
    }
    return true;
}

static bool visit_grids(const region_t *region) {
    const aabbi_grids_t *grids = region->grids;
    if (grids->entry_count <= AABB_FEW_GRIDS || (region->volume && !region->volume->is_sphere)) {
        for (uint32_t entry = 0; entry < grids->entry_count; entry++) {
            const uint32_t place = grids->entries[entry].place;
            if (place != AABB_NO_PLACE && !visit_grid(region, &grids->places[place])) return false;
        }
        return true;
    }
    found_grids_t found;
    found.places = grids->places;
    for (found.first = 0; found.first < grids->entry_count; found.first = found.next) {
        found.next = UINT32_MAX;
        found.page_count = 0;
        (void)aabbi_bvh_overlap(&grids->tree, region->box, 0, note_grids, &found);
        aabbi_bit_cursor_t entries = aabbi_bits_cursor(found.pages, 0, found.page_count);
        for (uint32_t at; aabbi_bits_next(&entries, &at);)
            if (!visit_grid(region, aabbi_grid_of_entry(grids, found.first + at))) return false;
    }
    return true;
}

bool aabbi_grids_overlap(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                         aabbi_visit_cell_fn *visit, void *data) {
    return !aabbi_has_cells_on(grids, layers) ||
           visit_grids(&(region_t){grids, layers, box, visit, .data = data});
}

bool aabbi_grids_gather(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                        aabbi_cell_list_t *list) {
    const region_t region = {grids, layers, box, .list = list};
    return grids->entry_count == 1 ? search_grid(&region, aabbi_grid_of_entry(grids, 0))
                                   : visit_grids(&region);
}

bool aabbi_grids_select(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                        const aabbi_volume_t *volume, aabbi_visit_cell_fn *visit, void *data) {
    return !aabbi_has_cells_on(grids, layers) ||
           visit_grids(&(region_t){grids, layers, box, visit, data, .volume = volume});
}

bool aabbi_grids_overlap_any(const aabbi_grids_t *grids, const aabb_box_t *box,
                             aabbi_visit_cell_fn *visit, void *data) {
    return !grids->count || visit_grids(&(region_t){grids, 0, box, visit, .data = data});
}

uint64_t aabbi_grids_count(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                           uint64_t most) {
    tally_t tally = {0, most};
    if (aabbi_has_cells_on(grids, layers))
        (void)visit_grids(&(region_t){grids, layers, box, .tally = &tally});
    return tally.count;
}
