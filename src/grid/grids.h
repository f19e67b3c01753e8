/* Tiles, and the grids whose cells they fill. Each cell is one byte, its kind, which indexes the
 * table of tiles. A grid is one item in a tree of grids. Inside a grid, candidate cells are found
 * by arithmetic that is widened for rounding, and are then tested exactly.
 *
 * Above a grid's cells are levels of bricks, each covering 8 of the level below on every axis. A
 * brick is a mask of the kinds in it, so searches skip what is empty or on other layers. A kind is
 * given its bit on first use, and shares the bit of any kind that then has the same layers. */
#ifndef AABB_GRID_GRIDS_H
#define AABB_GRID_GRIDS_H

#include <aabb/grid.h>

#include "bvh/bvh.h"
#include "colliders/colliders.h"
#include "math/slope.h"

enum {
    AABB_KIND_COUNT = 256,
    AABB_MAX_CELLS = 1 << AABB_CELL_NUMBER_BITS,
    AABB_BRICK_SHIFT = 3,
    AABB_MAX_LEVELS = AABB_CELL_NUMBER_BITS / AABB_BRICK_SHIFT,
    AABB_KIND_BITS = 32,
    AABB_MAX_GRIDS = 1 << 26
};

/* The definition of one kind of cell. All zeros means that cells of this kind are empty. */
typedef struct aabbi_tile {
    collide_tile_t given;
    aabbi_faces_t part; /* The bounds of the tile's solid part, from 0 to 1 within its cell. */
    bool is_defined, is_sloped;
    /* The bit that stands for this tile in bricks (masks of the tiles in a cube of cells), or 0 if
     * none is assigned yet. */
    uint32_t bit;
} aabbi_tile_t;

/* Where a grid's cells are. In 2D, z has one cell of size 1 at 0. */
typedef struct aabbi_grid_shape {
    double origin[AABB_AXES];
    int32_t first[AABB_AXES], count[AABB_AXES];
    float cell_size[AABB_AXES];
} aabbi_grid_shape_t;

typedef struct aabbi_grid {
    aabbi_grid_shape_t shape;
    double per_unit[AABB_AXES];         /* Cells per world unit: 1 / cell_size. */
    double zero[AABB_AXES][AABB_SIDES]; /* Each aabbi_zero_in_cells(). */
    uint8_t *kinds; /* A byte for each cell, then 8 bytes of padding for word reads. */
    uint32_t *bricks;
    uint32_t id; /* If this element of `places` is free, the index of the next free one. */
    uint32_t entry;
    /* Level 0 is the cells. Each higher level has a brick, a mask of the tiles present, for every 8
     * x 8 x 8 of the level below, and begins at bricks[level_starts[level]]. */
    uint32_t level_count, level_starts[AABB_MAX_LEVELS];
    /* Whether the baseline (the saved state that snapshots of changes are relative to) has a grid
     * of this id and shape. The world sets this. */
    bool is_in_baseline;
    aabbi_buffer_t buffer;
} aabbi_grid_t;

#define AABB_NO_PLACE UINT32_MAX

typedef struct aabbi_grid_entry {
    uint32_t id, place; /* `place` indexes `places`, or is AABB_NO_PLACE if the grid was removed. */
} aabbi_grid_entry_t;

typedef struct aabbi_grids {
    uint64_t layers; /* The union of all the tiles' layers. */
    uint32_t count, last_id;
    bool is_2d, has_slopes;
    /* By kind (a cell's byte). NULL until the first tile or grid is added. */
    aabbi_tile_t *tiles;
    uint32_t bits_by_layer[64]; /* For each layer, the union of the `bit` of every tile on it. */
    /* How many times a tile has been given a new `bit`. Past AABB_KIND_BITS, bits are reused in
     * turn. */
    uint32_t given_bit_count;
    aabbi_grid_entry_t *entries; /* Maps grid ids to indices in `places`, sorted by id. */
    uint32_t entry_count;

    /* The remaining fields are private to src/grid. A grid's "place" is its index in `places` and
     * `bounds`, and also its item id in `tree`. */
    aabbi_grid_t *places;
    aabb_box_t *bounds;
    uint32_t place_count, capacity, first_free, free_count;
    aabbi_bvh_t tree;
    aabbi_buffer_t tile_buffer, entry_buffer, place_buffer, bounds_buffer, leaf_index_buffer;
} aabbi_grids_t;

/* One cell, with its shape in world coordinates, as a search reports it. */
typedef struct aabbi_cell {
    aabbi_ref_t ref;
    const aabbi_tile_t *tile;
    aabb_box_t box;      /* The bounds of the cell's solid part. */
    aabbi_slope_t slope; /* Set only if the tile is sloped. */
} aabbi_cell_t;

AABB_INLINE const aabbi_slope_t *aabbi_cell_slope(const aabbi_cell_t *cell) {
    return cell->tile->is_sloped ? &cell->slope : NULL;
}

/* The cells from `low` to `high` inclusive, where the grid's first cell is 0 on each axis. */
typedef struct aabbi_cell_range {
    int32_t low[AABB_AXES], high[AABB_AXES];
} aabbi_cell_range_t;

AABB_INLINE uint64_t aabbi_cell_count(const aabbi_grid_shape_t *shape) {
    return (uint64_t)shape->count[AABB_X] * (uint64_t)shape->count[AABB_Y] *
           (uint64_t)shape->count[AABB_Z];
}

AABB_INLINE aabbi_cell_range_t aabbi_range_of_cell(const aabbi_grid_t *grid, uint32_t number) {
    const int32_t *count = grid->shape.count, n = (int32_t)number;
    const int32_t x = n % count[AABB_X], y = n / count[AABB_X] % count[AABB_Y],
                  z = n / count[AABB_X] / count[AABB_Y];
    return (aabbi_cell_range_t){{x, y, z}, {x, y, z}};
}

AABB_INLINE aabbi_cell_range_t aabbi_range_of_grid(const aabbi_grid_shape_t *shape) {
    const int32_t *count = shape->count;
    return (aabbi_cell_range_t){{0, 0, 0},
                                {count[AABB_X] - 1, count[AABB_Y] - 1, count[AABB_Z] - 1}};
}

AABB_INLINE uint32_t aabbi_number_at(const aabbi_grid_t *grid, const int32_t at[AABB_AXES]) {
    const int32_t *count = grid->shape.count;
    return (uint32_t)(at[AABB_X] + count[AABB_X] * (at[AABB_Y] + count[AABB_Y] * at[AABB_Z]));
}

/* ---- tiles.c ---- */

/* Returns NULL if the tile is valid. Otherwise returns an error message that starts with the name
 * of the bad field, and sets `status` to the error code. */
const char *aabbi_tile_fault(const collide_tile_t *tile, bool is_2d, collide_status_t *status);
bool aabbi_grids_reserve_tiles(aabbi_grids_t *grids);
/* Sets the tile of all cells whose byte is `kind`, or makes them empty if `tile` is NULL.
 * aabbi_grids_reserve_tiles() must have succeeded, and the tile must be valid. */
void aabbi_grids_set_tile(aabbi_grids_t *grids, uint8_t kind, const collide_tile_t *tile);

/* Assigns `tiles[kind].bit`, which must still be 0. That bit stands for the tile in the masks by
 * which searches skip cubes of cells that hold nothing of interest. */
void aabbi_give_kind_a_bit(aabbi_grids_t *grids, uint8_t kind);

/* The tile as the user defined it, or NULL if the kind is empty. */
AABB_INLINE const collide_tile_t *aabbi_given_tile(const aabbi_grids_t *grids, uint32_t kind) {
    return grids->tiles && grids->tiles[kind].is_defined ? &grids->tiles[kind].given : NULL;
}

/* Whether two tiles are bit for bit the same, comparing `user` only if `with_users`. Either may be
 * NULL. */
bool aabbi_same_tile(const collide_tile_t *a, const collide_tile_t *b, bool with_users);

/* ---- grids.c ---- */

void aabbi_grids_init(aabbi_grids_t *grids, aabbi_context_t *context, bool is_2d);
void aabbi_grids_free(aabbi_grids_t *grids);

/* Returns NULL if the shape is valid. Otherwise returns an error message that starts with the name
 * of the bad field, and sets `status` to the error code. */
const char *aabbi_shape_fault(const aabbi_grid_shape_t *shape, collide_status_t *status);
bool aabbi_same_shape(const aabbi_grid_shape_t *a, const aabbi_grid_shape_t *b);

/* The index in `entries` of the first with this id or a higher one, or `entry_count` if none. */
uint32_t aabbi_first_entry_from(const aabbi_grids_t *grids, uint64_t id);
/* This and aabbi_find_grid() return NULL for a grid that is removed or unknown. The pointer is
 * valid only until the next aabbi_grids_prepare(), which may reallocate the grids. */
AABB_INLINE aabbi_grid_t *aabbi_grid_of_entry(const aabbi_grids_t *grids, uint32_t entry) {
    const uint32_t place = grids->entries[entry].place;
    return place == AABB_NO_PLACE ? NULL : &grids->places[place];
}

aabbi_grid_t *aabbi_find_grid(const aabbi_grids_t *grids, uint32_t id);

/* Does every part of adding a grid that can fail. Returns its index in `places`, or AABB_NO_PLACE
 * if out of memory. NULL `kinds` makes every cell empty. Before any search, follow this with
 * aabbi_grids_add(), giving an unused id, or with aabbi_grids_cancel(). */
uint32_t aabbi_grids_prepare(aabbi_grids_t *grids, const aabbi_grid_shape_t *shape,
                             const uint8_t *kinds);
void aabbi_grids_cancel(aabbi_grids_t *grids, uint32_t place);
aabbi_grid_t *aabbi_grids_add(aabbi_grids_t *grids, uint32_t place, uint32_t id);
void aabbi_grids_remove(aabbi_grids_t *grids, uint32_t id);
/* Moves every grid by `delta`. The caller has checked that each moved shape is still valid. */
void aabbi_grids_shift(aabbi_grids_t *grids, aabb_vec_t delta);

/* ---- bricks.c ---- */

/* Lays out the bricks by which searches skip empty space. A brick is a mask of the tiles in 8 cells
 * on a side (level 1), 64 (level 2), and so on. Sets the grid's `level_count` and `level_starts`,
 * and returns the total number of bricks. */
uint32_t aabbi_lay_out_levels(aabbi_grid_t *grid);
/* Call after changing `cells`. Recomputes the bricks that cover them: the masks of which tiles each
 * cube of cells holds, by which searches skip empty space. */
void aabbi_update_bricks(aabbi_grids_t *grids, const aabbi_grid_t *grid, aabbi_cell_range_t cells);
/* Whether a cell of the grid may hold the tile numbered `kind`. False is certain; true is not. */
bool aabbi_may_have_kind(const aabbi_grids_t *grids, const aabbi_grid_t *grid, uint8_t kind);

/* ---- cells.c ---- */

/* The bounds of some whole cells. */
aabb_box_t aabbi_range_box(const aabbi_grid_shape_t *shape, aabbi_cell_range_t cells, bool is_2d);
/* Fills in `cell` from its id, or returns false if no such cell exists. An empty cell's box is the
 * whole cell. */
bool aabbi_find_cell(const aabbi_grids_t *grids, collide_id_t id, aabbi_cell_t *cell);
/* The tile of the cell that `ref` refers to. The cell must exist. */
const aabbi_tile_t *aabbi_tile_of_ref(const aabbi_grids_t *grids, aabbi_ref_t ref);

AABB_INLINE collide_collider_t aabbi_cell_as_collider(const aabbi_cell_t *cell) {
    return (collide_collider_t){.box = cell->box,
                                .layers = cell->tile->given.layers,
                                .user = cell->tile->given.user,
                                .flags = cell->tile->is_defined ? 0 : COLLIDE_DISABLED,
                                .only_faces = cell->tile->given.only_faces};
}

AABB_INLINE bool aabbi_cell_overlaps(const aabbi_cell_t *cell, const aabb_box_t *box) {
    return aabbi_boxes_overlap(&cell->box, box) &&
           (!cell->tile->is_sloped || aabbi_slope_meets(&cell->slope, &cell->box, box));
}

AABB_INLINE double aabbi_cell_distance_squared(const aabbi_cell_t *cell, aabb_vec_t point) {
    return cell->tile->is_sloped ? aabbi_slope_distance_squared(&cell->slope, &cell->box, point)
                                 : aabbi_distance_squared(&cell->box, point);
}

/* The vector that pushes `box` out of the cell, which it must overlap. */
AABB_INLINE aabb_vec_t aabbi_cell_hit(const aabbi_cell_t *cell, const aabb_box_t *box) {
    return cell->tile->is_sloped ? aabbi_slope_hit(&cell->slope, &cell->box, box)
                                 : aabbi_hit_between(box, &cell->box, true);
}

/* ---- Searches: region_cells.c, cell_casts.c and nearest_cells.c ----
 *
 * Each reports only cells that are on one of `layers`. */

AABB_INLINE bool aabbi_has_cells_on(const aabbi_grids_t *grids, uint64_t layers) {
    return layers & grids->layers && grids->count;
}

/* Receives each cell that a search finds. Returns false to end the search. */
typedef bool aabbi_visit_cell_fn(void *data, const aabbi_cell_t *cell);
/* Callbacks for a cast and for a nearest search. Each returns the search's limit (a fraction of the
 * delta, or a squared distance), and may lower it to cut the search short. */
typedef float aabbi_meet_cell_fn(void *data, const aabbi_cell_t *cell, float limit);
typedef double aabbi_near_cell_fn(void *data, const aabbi_cell_t *cell);

/* Visits the cells whose bounds overlap the box, by grid id and then by cell number. False if
 * `visit` ended the search. */
bool aabbi_grids_overlap(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                         aabbi_visit_cell_fn *visit, void *data);

typedef struct aabbi_cell_list {
    aabbi_cell_t *items;
    uint32_t count, capacity;
} aabbi_cell_list_t;

/* Appends the cells whose bounds overlap the box to `list`. aabbi_has_cells_on() must be true for
 * `layers`. False if the list filled up, so cells may be missing. */
bool aabbi_grids_gather(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                        aabbi_cell_list_t *list);
/* Visits the cells whose bounds overlap the box, leaving out most of those whose bounds miss the
 * volume. False if `visit` ended the search. */
bool aabbi_grids_select(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                        const aabbi_volume_t *volume, aabbi_visit_cell_fn *visit, void *data);
/* Visits every non-empty cell whose bounds overlap the box, even one that is on no layer. False if
 * `visit` ended the search. */
bool aabbi_grids_overlap_any(const aabbi_grids_t *grids, const aabb_box_t *box,
                             aabbi_visit_cell_fn *visit, void *data);
/* Counts the cells that the box overlaps, allowing for slopes. It may stop early once the count
 * exceeds `most`. */
uint64_t aabbi_grids_count(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                           uint64_t most);
/* These call `meet` for the cells that a moving box may touch, and for those around a point. The
 * cast's limit is a fraction of the delta. The other limit is a squared distance, in a double
 * because from far away a float cannot tell one cell's distance from another's. */
void aabbi_grids_cast(const aabbi_grids_t *grids, uint64_t layers, const aabb_box_t *box,
                      aabb_vec_t delta, float limit, aabbi_meet_cell_fn *meet, void *data);
void aabbi_grids_nearest(const aabbi_grids_t *grids, uint64_t layers, aabb_vec_t point,
                         double limit, aabbi_near_cell_fn *meet, void *data);

/* ---- validate.c, for tests ---- */

void aabbi_grids_validate(const aabbi_grids_t *grids, aabbi_verify_fn *verify);

#endif
