/* Sort-tile-recursive (STR) ordering, with counting sorts and a cell size taken from the data.
 *
 * A run is a range of the points (box centres), and a cell is the cube that would hold one node's
 * worth of them if they were evenly spread. One pass sorts a run into slices a cell thick along its
 * longest axis, and each slice is then a run of its own. Evenly spread points take one pass for
 * each axis; a cluster takes more, with its own cell size. Every cut is at a multiple of the node
 * size, so nodes come out full. */
#include "bvh/order.h"
#include "simd/lanes.h"

enum {
    MAX_SLICES = 128,
    POINTS_AT_ONCE = 256,
    /* Box centres are bucket-sorted along one axis, and the array is then split into slices of this
     * many buckets. Each split is rounded to a multiple of the node size, which moves a few centres
     * to a neighbouring slice. Buckets finer than slices ensure that those are the nearest ones. */
    BUCKETS_PER_SLICE = 8,
    /* Limits the depth of recursion. Only box centres that span dozens of orders of magnitude reach
     * it. They are then left partly unsorted, which only makes looser nodes. */
    MAX_PASSES = 32,
    /* The sizes of the boxes being sorted are estimated from a sample of SAMPLE_COUNT, and only if
     * there are at least MIN_SAMPLED_RUN boxes, to repay the cost. */
    SAMPLE_COUNT = 32,
    MIN_SAMPLED_RUN = 1024,
    /* A sheet is a thin layer, such as a floor, that holds at least half of the boxes being sorted,
     * so trying SHEET_TRIES boxes will find one in it. It is split off only if the centres of all
     * the boxes span at least SHEETS_PER_RUN times its thickness. */
    SHEET_TRIES = 6,
    SHEETS_PER_RUN = 4
};

/* A box counts as long, and may be sorted apart from the others, if it exceeds this many cells. A
 * cell is the expected width of a leaf, if the boxes were evenly spread points. */
static const float long_cells = 1.5f;
/* Look for a sheet (a thin layer of boxes, such as a floor) only on an axis where the box centres
 * span under this many cells (expected leaf widths). Over a wider span, the ordinary sort along
 * that axis already separates it. */
static const float sheet_cells = 3;
/* If box centres span under this many cells (expected leaf widths) on two axes, they form a single
 * column of leaves, and one more sort along the third axis finishes them. */
static const float column_cells = 1.45f;

typedef struct run {
    uint32_t first, count;
    uint32_t side, passes;
    /* Factors for the extent of this range of box centres on each axis, so that it is split less
     * often on an axis along which its boxes are long. */
    float weights[AABB_AXES];
} run_t;

/* How to bucket-sort one range of points (box centres). A point's bucket is (key - origin) * scale,
 * clamped. The key is the point's coordinate on `axis`, or if `is_by_size`, its box's size on that
 * axis. */
typedef struct plan {
    int axis;
    float origin, scale;
    uint32_t slice_count;
    bool is_by_size, is_column;
} plan_t;

typedef struct slices {
    const aabbi_str_order_t *order;
    run_t run;
    uint32_t count;
    uint32_t cuts[MAX_SLICES + 1];
    bool is_final[MAX_SLICES];
} slices_t;

/* A positive float's bits, read as an integer, are a scaled and biased log2, to within 0.1. That is
 * accurate enough to estimate a leaf's width, and sums of logarithms do not overflow as products
 * would. */
static int64_t logarithm(float value) { return aabbi_float_bits(value); }
static float exponential(int64_t log) { return aabbi_bits_float((uint32_t)AABB_MAX(log, 1 << 23)); }

static void sort_axes(const float extents[AABB_AXES], int axes[AABB_AXES]) {
    const int wider = extents[AABB_Y] > extents[AABB_X] ? AABB_Y : AABB_X, other = 1 - wider;
    axes[0] = extents[AABB_Z] > extents[wider] ? AABB_Z : wider;
    axes[2] = extents[AABB_Z] > extents[other] ? other : AABB_Z;
    axes[1] = axes[0] == AABB_Z ? wider : axes[2] == AABB_Z ? other : AABB_Z;
}

/* The side of the cube that holds `node_size` of `count` points spread evenly over `extents`. An
 * axis thinner than that cube should not count, so this takes the largest of the answers for the
 * longest one, two and three axes. */
static float cell_size(const float extents[AABB_AXES], uint32_t count, uint32_t node_size) {
    int axes[AABB_AXES];
    sort_axes(extents, axes);
    int64_t volume = logarithm((float)node_size) - logarithm((float)count), largest = 0;
    for (int dimensions = 1; dimensions <= AABB_AXES; dimensions++) {
        volume += logarithm(extents[axes[dimensions - 1]]);
        largest = AABB_MAX(largest, volume / dimensions);
    }
    return exponential(largest);
}

static void measure(const aabbi_point_t *points, uint32_t count, float origins[LANE_COUNT],
                    float extents[LANE_COUNT]) {
    /* Scan the two halves of the array together, which halves the dependency chain of min and
     * max. */
    lanes_t lows[2] = {lanes_splat(INFINITY), lanes_splat(INFINITY)};
    lanes_t highs[2] = {lanes_splat(-INFINITY), lanes_splat(-INFINITY)};
    for (size_t i = 0, half = count / 2; i < count - half; i++) {
        for (size_t end = 0; end < 2; end++) {
            lows[end] = lanes_min(lows[end], lanes_load(&points[i + end * half]));
            highs[end] = lanes_max(highs[end], lanes_load(&points[i + end * half]));
        }
    }
    const lanes_t low = lanes_xyz(lanes_min(lows[0], lows[1]));
    const lanes_t high = lanes_xyz(lanes_max(highs[0], highs[1]));
    lanes_store(origins, low);
    lanes_store(extents, lanes_mul(lanes_sub(high, low), lanes_splat(0.5f)));
}

AABB_INLINE float size_of(const aabb_box_t *box, int axis) {
    return aabbi_on(&box->max, axis) - aabbi_on(&box->min, axis);
}

static const aabbi_point_t *sample_of(const aabbi_point_t *points, const run_t *run,
                                      uint32_t number) {
    return &points[(uint64_t)(number * 0x9E3779B9U) * run->count >> 32];
}

/* Checks whether most of the boxes in `run` lie in one thin layer on `axis`, as a floor's tiles do.
 * If so, writes a plan that sorts that layer apart from what stands on it, and returns true. Mixed
 * together, every node would be as tall as the standing boxes. */
static bool plan_by_sheet(const aabbi_str_order_t *order, const run_t *run, int axis, float origin,
                          float extent, plan_t *plan) {
    const aabbi_point_t *points = order->sides[run->side] + run->first;
    for (uint32_t i = 0; i < SHEET_TRIES; i++) {
        const aabbi_point_t *own = sample_of(points, run, i);
        const float thickness = size_of(&order->boxes[own->id], axis);
        const float low = own->at[axis] - thickness, high = own->at[axis] + thickness;
        uint32_t below = 0, above = 0;
        for (uint32_t other = 0; other < SAMPLE_COUNT; other++) {
            below += sample_of(points, run, other)->at[axis] < low;
            above += sample_of(points, run, other)->at[axis] > high;
        }
        const float cut = (above > below ? high : low) - origin;
        if (below + above > SAMPLE_COUNT / 2 || below + above < 2 ||
            extent < SHEETS_PER_RUN * thickness || cut < 1 / AABB_LIMIT)
            continue;
        *plan = (plan_t){axis, origin, (float)BUCKETS_PER_SLICE / cut, 2, false, false};
        return true;
    }
    return false;
}

/* Samples the sizes of the boxes in `run`. Returns true, with a plan that splits them in two, if
 * many but not all are long on one axis (mixed in, they would stretch nearly every node), or if
 * most form a thin layer such as a floor. Otherwise sets `run->weights` and returns false. */
static bool plan_by_shape(const aabbi_str_order_t *order, run_t *run,
                          const float origins[AABB_AXES], const float extents[AABB_AXES],
                          plan_t *plan) {
    const aabbi_point_t *points = order->sides[run->side] + run->first;
    const float cell = cell_size(extents, run->count, order->node_size);
    const float long_size = long_cells * cell;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        uint32_t long_count = 0;
        float total = 0;
        for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
            const float size = size_of(&order->boxes[sample_of(points, run, i)->id], axis);
            long_count += size > long_size;
            total += AABB_MIN(size, 2 * long_size);
        }
        if (long_count >= SAMPLE_COUNT / 8 && long_count <= SAMPLE_COUNT - SAMPLE_COUNT / 8) {
            /* Boxes shorter than `long_size` go in the first slice, and the rest in the second. */
            *plan = (plan_t){axis, 0, (float)BUCKETS_PER_SLICE / long_size, 2, true, false};
            return true;
        }
        if (!run->passes && extents[axis] < sheet_cells * cell &&
            plan_by_sheet(order, run, axis, origins[axis], extents[axis], plan))
            return true;
        run->weights[axis] = cell / (cell + total / (float)SAMPLE_COUNT);
    }
    return false;
}

/* Chooses the axis on which to sort the box centres in `run`, and how many slices (consecutive
 * parts) to split them into. False if the centres all but coincide, so there is nothing to sort. */
static bool make_plan(const aabbi_str_order_t *order, run_t *run, plan_t *plan) {
    float origins[LANE_COUNT], extents[LANE_COUNT], weighted[AABB_AXES];
    measure(order->sides[run->side] + run->first, run->count, origins, extents);
    if (extents[AABB_X] + extents[AABB_Y] + extents[AABB_Z] < 1 / AABB_LIMIT) return false;
    if (run->count >= MIN_SAMPLED_RUN && plan_by_shape(order, run, origins, extents, plan))
        return true;

    for (int axis = 0; axis < AABB_AXES; axis++)
        weighted[axis] = extents[axis] * run->weights[axis];
    int axes[AABB_AXES];
    sort_axes(weighted, axes);
    const int axis = axes[0];
    const float cell = cell_size(weighted, run->count, order->node_size);
    const uint32_t node_count = (run->count + order->node_size - 1) / order->node_size;
    const bool is_column = weighted[axes[1]] < column_cells * cell && node_count <= MAX_SLICES;
    const float wanted = is_column ? (float)node_count : weighted[axis] / cell + 0.5f;
    const float slice_count = (float)(uint32_t)AABB_MAX(AABB_MIN(wanted, (float)MAX_SLICES), 2);
    const float scale = slice_count * (float)BUCKETS_PER_SLICE / (2 * extents[axis]);
    *plan = (plan_t){axis, origins[axis], scale, (uint32_t)slice_count, false, is_column};
    return true;
}

/* Writes the buckets of up to POINTS_AT_ONCE points, and returns how many. Finding them ahead of
 * their use matters on a CPU that lets no load pass a store whose address is still unknown. */
AABB_INLINE size_t find_buckets(const aabbi_point_t *points, size_t count, const aabb_box_t *sized,
                                plan_t plan, uint32_t *buckets) {
    const float last_bucket = (float)(plan.slice_count * BUCKETS_PER_SLICE - 1);
    float keys[POINTS_AT_ONCE + LANE_COUNT];
    count = AABB_MIN(count, (size_t)POINTS_AT_ONCE);
    AABB_UNROLL
    for (size_t i = 0; i < count; i++)
        keys[i] = sized ? size_of(&sized[points[i].id], plan.axis) : points[i].at[plan.axis];
    lanes_store(keys + count, lanes_splat(plan.origin));
    /* No key is below the origin. With min's arguments in this order, NaN gives the last bucket. */
    for (size_t i = 0; i < count; i += LANE_COUNT) {
        const lanes_t exact = lanes_mul(lanes_sub(lanes_load(keys + i), lanes_splat(plan.origin)),
                                        lanes_splat(plan.scale));
        lanes_store(buckets + i, lanes_truncate(lanes_min(exact, lanes_splat(last_bucket))));
    }
    return count;
}

/* Counting sort of the points into buckets: by the size of their boxes in `sized`, or by position
 * if that is NULL. Leaves each bucket's end in `ends`, and returns the size of the fullest. */
AABB_INLINE uint32_t sort_points(const aabbi_point_t *from, aabbi_point_t *to, uint32_t count,
                                 const aabb_box_t *sized, plan_t plan, uint32_t *ends) {
    const uint32_t bucket_count = plan.slice_count * BUCKETS_PER_SLICE;
    uint32_t fullest = 0, buckets[POINTS_AT_ONCE];
    memset(ends, 0, bucket_count * sizeof *ends);
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        const size_t found = find_buckets(from + first, count - first, sized, plan, buckets);
        AABB_UNROLL
        for (size_t i = 0; i < found; i++) ends[buckets[i]]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket < bucket_count; bucket++) {
        const uint32_t size = ends[bucket];
        fullest = AABB_MAX(fullest, size);
        ends[bucket] = start;
        start += size;
    }
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        const size_t found = count <= POINTS_AT_ONCE
                                 ? count
                                 : find_buckets(from + first, count - first, sized, plan, buckets);
        for (size_t i = 0; i < found; i++) {
            aabbi_point_t *place = &to[ends[buckets[i]]++];
            AABB_PREFETCH_PAST(place, AABB_CACHE_LINE);
            *place = from[first + i];
        }
    }
    return fullest;
}

static void cut_at(slices_t *slices, uint32_t position, bool is_final) {
    if (position <= slices->cuts[slices->count]) return;
    slices->is_final[slices->count] = is_final;
    slices->cuts[++slices->count] = position;
}

/* Splits the bucket-sorted points into up to `slice_count` consecutive slices of BUCKETS_PER_SLICE
 * buckets, rounding each boundary to a multiple of the node size. `ends` has the position at which
 * each bucket ends. */
static void cut_slices(slices_t *slices, const uint32_t *ends, uint32_t slice_count) {
    const uint32_t size = slices->order->node_size;
    const uint32_t last_cut = (slices->run.count - 1) / size * size;
    for (uint32_t slice = 1; slice < slice_count; slice++) {
        const uint32_t nearest = (ends[slice * BUCKETS_PER_SLICE - 1] + size / 2) / size * size;
        cut_at(slices, AABB_MIN(AABB_MAX(nearest, size), last_cut), false);
    }
    cut_at(slices, slices->run.count, false);
}

/* Sorts the box centres in `run` along one axis, into the other of the two point buffers, and
 * records in `slices` the consecutive parts that they split into. Not inlined, so that the large
 * `ends` array stays out of the recursive caller's stack frame. */
static AABB_NOINLINE void deal(const aabbi_str_order_t *order, run_t run, slices_t *slices) {
    const aabbi_point_t *from = order->sides[run.side] + run.first;
    aabbi_point_t *to = order->sides[!run.side] + run.first;
    slices->order = order;
    slices->run = run;
    slices->count = slices->cuts[0] = 0;
    plan_t plan;
    if (run.count <= order->node_size || run.passes == MAX_PASSES ||
        !make_plan(order, &run, &plan)) {
        cut_at(slices, run.count, true);
        return;
    }

    uint32_t ends[MAX_SLICES * BUCKETS_PER_SLICE];
    const uint32_t fullest = plan.is_by_size
                                 ? sort_points(from, to, run.count, order->boxes, plan, ends)
                                 : sort_points(from, to, run.count, NULL, plan, ends);
    run.side = !run.side;
    run.passes++;
    slices->run = run;
    if (plan.is_column && fullest <= order->node_size) {
        cut_at(slices, run.count, true);
    } else {
        cut_slices(slices, ends, plan.slice_count);
    }
}

static void order_slice(void *data, uint32_t slice, uint32_t worker) {
    const slices_t *slices = data;
    const aabbi_str_order_t *order = slices->order;
    run_t run = slices->run;
    run.first += slices->cuts[slice];
    run.count = slices->cuts[slice + 1] - slices->cuts[slice];
    if (slices->is_final[slice]) {
        order->ordered(order->data, order->sides[run.side] + run.first, run.first, run.count);
        return;
    }
    slices_t inner;
    deal(order, run, &inner);
    for (uint32_t i = 0; i < inner.count; i++) order_slice(&inner, i, worker);
}

void aabbi_str_order(const aabbi_str_order_t *order, uint32_t count,
                     const aabbi_workers_t *workers) {
    slices_t slices;
    deal(order, (run_t){.count = count, .weights = {1, 1, 1}}, &slices);
    aabbi_workers_run(workers, count, order_slice, &slices, slices.count);
}
