/* Sort-tile-recursive (STR) ordering, with counting sorts and a cell size taken from the data.
 *
 * The bounds of a run of entries give the size of a cell that would hold eight. One pass deals the
 * run into slices a cell thick, along its longest axis, and each slice is then a run of its own. An
 * even crowd takes one pass an axis; a clump just takes more, with its own cell size. Every cut is
 * at a multiple of eight, so nodes come out full. */
#include "bvh/tree.h"

#include "bvh/bounds.h"

enum {
    MAX_SLICES = 128,
    /* Rounding a cut moves a few entries across it. Sorting finer than the slices makes those the
     * nearest ones. */
    BUCKETS_PER_SLICE = 8,
    /* Bounds the stack. Only a crowd that spans dozens of orders of magnitude gets here, and what
     * is left of it is merely ordered badly. */
    MAX_PASSES = 32,
    /* Shapes are judged from a sample, and only in runs long enough to repay it. */
    SAMPLE_COUNT = 32,
    MIN_SAMPLED_RUN = 1024
};

/* An entry longer than this many cells would stretch its node by more than the node's own size. */
static const float long_cells = 1.5f;
/* A run no wider than this many cells is a column: one more pass cuts it into nodes. */
static const float column_cells = 1.45f;

typedef struct ordering {
    aabbi_entry_t *sides[2]; /* The output, and the input as scratch. */
    aabbi_ordered_fn *ordered;
    void *context;
} ordering_t;

typedef struct run {
    uint32_t first, count;
    uint32_t side, passes;
    float weights[AABB_AXES]; /* Cells are longer on an axis on which the entries are. */
} run_t;

/* An entry's bucket is (min + max_factor * -max - origin) * scale on one axis, clamped. */
typedef struct plan {
    int axis;
    float max_factor, origin, scale;
    uint32_t slice_count;
    bool is_column;
} plan_t;

typedef struct slices {
    const ordering_t *ordering;
    run_t run;
    uint32_t count;
    uint32_t cuts[MAX_SLICES + 1];
    bool is_final[MAX_SLICES];
} slices_t;

/* A float's bits are its logarithm to within a tenth, which is enough here and cannot overflow. */
static int64_t logarithm(float value) { return aabbi_float_bits(value); }
static float exponential(int64_t log) { return aabbi_bits_float((uint32_t)AABB_MAX(log, 1 << 23)); }

static void sort_axes(const float extents[AABB_AXES], int axes[AABB_AXES]) {
    const int wider = extents[AABB_Y] > extents[AABB_X] ? AABB_Y : AABB_X, other = 1 - wider;
    axes[0] = extents[AABB_Z] > extents[wider] ? AABB_Z : wider;
    axes[2] = extents[AABB_Z] > extents[other] ? other : AABB_Z;
    axes[1] = axes[0] == AABB_Z ? wider : axes[2] == AABB_Z ? other : AABB_Z;
}

/* The side of a node's cell. An axis thinner than a cell does not count, so the answer is the
 * largest of those for one, two and three dimensions. */
static float cell_size(const float extents[AABB_AXES], uint32_t count) {
    int axes[AABB_AXES];
    sort_axes(extents, axes);
    int64_t volume = logarithm(AABB_FANOUT) - logarithm((float)count), largest = 0;
    for (int dimensions = 1; dimensions <= AABB_AXES; dimensions++) {
        volume += logarithm(extents[axes[dimensions - 1]]);
        largest = AABB_MAX(largest, volume / dimensions);
    }
    return exponential(largest);
}

static void measure(const aabbi_entry_t *entries, uint32_t count, float origins[LANE_COUNT],
                    float extents[LANE_COUNT]) {
    lanes_t low = lanes_splat(INFINITY), high = lanes_splat(-INFINITY);
    for (uint32_t i = 0; i < count; i++) {
        const aabbi_bounds_t box = aabbi_bounds_load(&entries[i]);
        low = lanes_min(low, lanes_sub(box.low, box.high));
        high = lanes_max(high, lanes_sub(box.low, box.high));
    }
    lanes_store(origins, low);
    lanes_store(extents, lanes_mul(lanes_sub(high, low), lanes_splat(0.5f)));
}

/* Sets the run's weights. Or, if many entries but not all are long on one axis, plans to part them
 * from the rest, since nearly every node would get one. A few long ones do less harm mixed in. */
static bool plan_by_shape(const aabbi_entry_t *entries, run_t *run, const float extents[AABB_AXES],
                          plan_t *plan) {
    const float cell = cell_size(extents, run->count), long_size = long_cells * cell;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        uint32_t long_count = 0;
        float total = 0;
        for (uint32_t i = 0; i < SAMPLE_COUNT; i++) {
            const uint32_t scattered = (uint32_t)((uint64_t)(i * 0x9E3779B9U) * run->count >> 32);
            const float size = aabbi_entry_size(&entries[scattered], axis);
            long_count += size > long_size;
            total += AABB_MIN(size, 2 * long_size);
        }
        if (long_count >= SAMPLE_COUNT / 8 && long_count <= SAMPLE_COUNT - SAMPLE_COUNT / 8) {
            /* The key is minus the size, and the two slices meet at the long size. */
            *plan = (plan_t){axis, 1, -2 * long_size, BUCKETS_PER_SLICE / long_size, 2, false};
            return true;
        }
        run->weights[axis] = cell / (cell + total / SAMPLE_COUNT);
    }
    return false;
}

/* False if the centres are as good as equal. */
static bool make_plan(const aabbi_entry_t *entries, run_t *run, plan_t *plan) {
    float origins[LANE_COUNT], extents[LANE_COUNT], weighted[AABB_AXES];
    measure(entries, run->count, origins, extents);
    if (extents[AABB_X] + extents[AABB_Y] + extents[AABB_Z] < 1 / AABB_LIMIT) return false;
    if (run->count >= MIN_SAMPLED_RUN && plan_by_shape(entries, run, extents, plan)) return true;

    for (int axis = 0; axis < AABB_AXES; axis++)
        weighted[axis] = extents[axis] * run->weights[axis];
    int axes[AABB_AXES];
    sort_axes(weighted, axes);
    const int axis = axes[0];
    const float cell = cell_size(weighted, run->count);
    const uint32_t node_count = (run->count + AABB_FANOUT - 1) / AABB_FANOUT;
    const bool is_column = weighted[axes[1]] < column_cells * cell && node_count <= MAX_SLICES;
    const float wanted = is_column ? (float)node_count : weighted[axis] / cell + 0.5f;
    const float slice_count = (float)(uint32_t)AABB_MAX(AABB_MIN(wanted, MAX_SLICES), 2);
    const float scale = slice_count * BUCKETS_PER_SLICE / (2 * extents[axis]);
    *plan = (plan_t){axis, -1, origins[axis], scale, (uint32_t)slice_count, is_column};
    return true;
}

AABB_INLINE uint32_t bucket_of(const aabbi_entry_t *entry, plan_t plan, float last_bucket) {
    const float key = entry->min[plan.axis] + plan.max_factor * entry->negated_max[plan.axis];
    float bucket = (key - plan.origin) * plan.scale;
    bucket = AABB_MAX(bucket, 0.0f);
    return (uint32_t)(int32_t)AABB_MIN(bucket, last_bucket);
}

static void cut_at(slices_t *slices, uint32_t position, bool is_final) {
    if (position <= slices->cuts[slices->count]) return;
    slices->is_final[slices->count] = is_final;
    slices->cuts[++slices->count] = position;
}

/* `ends` has the end of each bucket. */
static void cut_slices(slices_t *slices, const uint32_t *ends, uint32_t slice_count) {
    const uint32_t last_cut = (slices->run.count - 1) / AABB_FANOUT * AABB_FANOUT;
    for (uint32_t slice = 1; slice < slice_count; slice++) {
        const uint32_t end = ends[slice * BUCKETS_PER_SLICE - 1];
        const uint32_t nearest = (end + AABB_FANOUT / 2) / AABB_FANOUT * AABB_FANOUT;
        cut_at(slices, AABB_MIN(AABB_MAX(nearest, AABB_FANOUT), last_cut), false);
    }
    cut_at(slices, slices->run.count, false);
}

/* Deals a run to the other side and cuts it. Not inlined, so the recursion holds no counts. */
static AABB_NOINLINE void deal(const ordering_t *ordering, run_t run, slices_t *slices) {
    const aabbi_entry_t *from = ordering->sides[run.side] + run.first;
    aabbi_entry_t *to = ordering->sides[!run.side] + run.first;
    slices->ordering = ordering;
    slices->run = run;
    slices->count = slices->cuts[0] = 0;
    plan_t plan;
    if (run.count <= AABB_FANOUT || run.passes == MAX_PASSES || !make_plan(from, &run, &plan)) {
        cut_at(slices, run.count, true);
        return;
    }

    const uint32_t bucket_count = plan.slice_count * BUCKETS_PER_SLICE;
    const float last_bucket = (float)(bucket_count - 1);
    uint32_t next[MAX_SLICES * BUCKETS_PER_SLICE], fullest = 0;
    memset(next, 0, bucket_count * sizeof *next);
    for (uint32_t i = 0; i < run.count; i++) next[bucket_of(&from[i], plan, last_bucket)]++;
    for (uint32_t bucket = 0, start = 0; bucket < bucket_count; bucket++) {
        const uint32_t size = next[bucket];
        fullest = AABB_MAX(fullest, size);
        next[bucket] = start;
        start += size;
    }
    for (uint32_t i = 0; i < run.count; i++)
        to[next[bucket_of(&from[i], plan, last_bucket)]++] = from[i];

    run.side = !run.side;
    run.passes++;
    slices->run = run;
    if (plan.is_column && fullest <= AABB_FANOUT) {
        cut_at(slices, run.count, true);
    } else {
        cut_slices(slices, next, plan.slice_count);
    }
}

static void order_slice(void *data, uint32_t slice, uint32_t worker) {
    const slices_t *slices = data;
    const ordering_t *ordering = slices->ordering;
    run_t run = slices->run;
    run.first += slices->cuts[slice];
    run.count = slices->cuts[slice + 1] - slices->cuts[slice];
    if (slices->is_final[slice]) {
        if (run.side)
            memcpy(ordering->sides[0] + run.first, ordering->sides[1] + run.first,
                   run.count * sizeof(aabbi_entry_t));
        ordering->ordered(ordering->context, run.first, run.first + run.count);
        return;
    }
    slices_t inner;
    deal(ordering, run, &inner);
    for (uint32_t i = 0; i < inner.count; i++) order_slice(&inner, i, worker);
}

void aabbi_str_order(aabbi_entry_t *input, aabbi_entry_t *output, uint32_t count,
                     const aabbi_workers_t *workers, aabbi_ordered_fn *ordered, void *context) {
    const ordering_t ordering = {{output, input}, ordered, context};
    slices_t slices;
    deal(&ordering, (run_t){.count = count, .side = 1, .weights = {1, 1, 1}}, &slices);
    aabbi_workers_run(workers, count, order_slice, &slices, slices.count);
}
