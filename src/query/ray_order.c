/* A counting sort of the rays' midpoints by cell. The cells come from halving the midpoints' bounds
 * again and again, each time on the longest axis, and each halving gives a bit of a cell's number.
 */
#include "query/ray_order.h"

enum { CELL_BITS = 8, CELL_COUNT = 1 << CELL_BITS };

typedef struct cells {
    lanes_t origin, scale, last;
    uint8_t bits[AABB_AXES][CELL_COUNT]; /* What a place on each axis adds to a cell's number. */
} cells_t;

AABB_INLINE lanes_t midpoint_of(const aabbi_box_form_t *form, const aabb_vec_t *origin,
                                const aabb_vec_t *delta) {
    const lanes_t half = lanes_mul(lanes_load3(delta), lanes_splat(0.5f));
    return lanes_and(lanes_add(lanes_load3(origin), half), lanes_load(form->kept_bits));
}

static void make_cells(lanes_t low, lanes_t high, cells_t *cells) {
    float sides[LANE_COUNT], counts[LANE_COUNT] = {1, 1, 1, 1}, scales[LANE_COUNT] = {0};
    lanes_store(sides, lanes_sub(high, low));
    for (int axis = 0; axis < AABB_AXES; axis++) cells->bits[axis][0] = 0;
    for (uint32_t bit = CELL_COUNT / 2; bit; bit /= 2) {
        const int wider = sides[AABB_Y] > sides[AABB_X] ? AABB_Y : AABB_X;
        const int axis = sides[AABB_Z] > sides[wider] ? AABB_Z : wider;
        uint8_t *bits = cells->bits[axis];
        for (size_t place = 2 * (size_t)counts[axis]; place--;)
            bits[place] = (uint8_t)(bits[place / 2] | place % 2 * bit);
        counts[axis] *= 2;
        sides[axis] /= 2;
        scales[axis] = 1 / AABB_MAX(sides[axis], FLT_MIN);
    }
    cells->origin = low;
    cells->scale = lanes_load(scales);
    cells->last = lanes_sub(lanes_load(counts), lanes_splat(1));
}

AABB_INLINE uint8_t cell_of(const cells_t *cells, lanes_t point) {
    float places[LANE_COUNT];
    const lanes_t place = lanes_mul(lanes_sub(point, cells->origin), cells->scale);
    /* This way round, a NaN takes the first place. */
    lanes_store(places, lanes_min(lanes_max(place, lanes_splat(0)), cells->last));
    return (uint8_t)(cells->bits[AABB_X][(int)places[AABB_X]] |
                     cells->bits[AABB_Y][(int)places[AABB_Y]] |
                     cells->bits[AABB_Z][(int)places[AABB_Z]]);
}

void aabbi_order_rays(const aabbi_box_form_t *form, const aabb_vec_t *origins,
                      const aabb_vec_t *deltas, uint32_t count, uint16_t *order) {
    AABB_ASSERT(count <= AABB_MAX_ORDERED_RAYS);
    lanes_t low = lanes_splat(INFINITY), high = lanes_splat(-INFINITY);
    for (size_t ray = 0; ray < count; ray++) {
        const lanes_t point = midpoint_of(form, &origins[ray], &deltas[ray]);
        low = lanes_min(point, low);
        high = lanes_max(point, high);
    }
    cells_t cells;
    make_cells(low, high, &cells);
    uint8_t numbers[AABB_MAX_ORDERED_RAYS];
    uint16_t starts[CELL_COUNT + 1] = {0};
    for (size_t ray = 0; ray < count; ray++) {
        numbers[ray] = cell_of(&cells, midpoint_of(form, &origins[ray], &deltas[ray]));
        starts[numbers[ray] + 1]++;
    }
    for (size_t cell = 1; cell < CELL_COUNT; cell++)
        starts[cell] = (uint16_t)(starts[cell] + starts[cell - 1]);
    for (size_t ray = 0; ray < count; ray++) order[starts[numbers[ray]]++] = (uint16_t)ray;
}
