/* A k-d ordering, from the top down. It is slower than the STR build, but nodes on one level barely
 * overlap, where STR level upon level makes each overlap more than the last.
 *
 * A run is cut at the node boundary nearest its middle, on whichever of the centre's coordinates or
 * the box's sizes varies most. */
#include "bvh/tree.h"

#include "bvh/bounds.h"

enum {
    MAX_TASKS = 16,
    /* A selection that has not ended by now has met hostile data, and is left roughly done. */
    MAX_ROUNDS = 40,
    SPREAD_SAMPLES = 64
};

typedef struct run {
    aabbi_entry_t *entries, *scratch;
    uint32_t count;
} run_t;

/* An entry's key is min + max_factor * -max: twice its centre, or minus its size. */
typedef struct key {
    int axis;
    float max_factor;
} sort_key_t;

AABB_INLINE float key_of(const aabbi_entry_t *entry, sort_key_t key) {
    return entry->min[key.axis] + key.max_factor * entry->negated_max[key.axis];
}

static sort_key_t choose_key(run_t run) {
    lanes_t lows[2] = {lanes_splat(INFINITY), lanes_splat(INFINITY)};
    lanes_t highs[2] = {lanes_splat(-INFINITY), lanes_splat(-INFINITY)};
    for (uint32_t i = 0, stride = run.count / SPREAD_SAMPLES + 1; i < run.count; i += stride) {
        const aabbi_bounds_t box = aabbi_bounds_load(&run.entries[i]);
        const lanes_t keys[2] = {lanes_sub(box.low, box.high), lanes_add(box.low, box.high)};
        for (int kind = 0; kind < 2; kind++) {
            lows[kind] = lanes_min(lows[kind], keys[kind]);
            highs[kind] = lanes_max(highs[kind], keys[kind]);
        }
    }
    sort_key_t best = {AABB_X, -1};
    float widest = 0, spreads[LANE_COUNT];
    for (int kind = 0; kind < 2; kind++) {
        lanes_store(spreads, lanes_sub(highs[kind], lows[kind]));
        for (int axis = 0; axis < AABB_AXES; axis++) {
            if (spreads[axis] > widest) best = (sort_key_t){axis, kind ? 1.0f : -1.0f};
            widest = AABB_MAX(spreads[axis], widest);
        }
    }
    return best;
}

/* Puts the entries with keys below the pivot first, and returns how many they are. */
static uint32_t partition(run_t run, sort_key_t key, float pivot) {
    size_t low_count = 0, high_count = 0;
    for (size_t i = 0; i < run.count; i++) {
        const size_t is_low = key_of(&run.entries[i], key) < pivot;
        const aabbi_bounds_t entry = aabbi_bounds_load(&run.entries[i]);
        aabbi_bounds_store(&run.entries[low_count], entry);
        aabbi_bounds_store(&run.scratch[high_count], entry);
        low_count += is_low;
        high_count += 1 - is_low;
    }
    memcpy(run.entries + low_count, run.scratch, high_count * sizeof *run.scratch);
    return (uint32_t)low_count;
}

static run_t head_of(run_t run, uint32_t count) { return (run_t){run.entries, run.scratch, count}; }

static run_t tail_of(run_t run, uint32_t first) {
    return (run_t){run.entries + first, run.scratch + first, run.count - first};
}

/* Puts the `cut` lowest first. Each pivot is interpolated, which on even data is nearly exact. */
static void select_lowest(run_t run, sort_key_t key, uint32_t cut) {
    for (int round = 0; round < MAX_ROUNDS && cut && cut < run.count; round++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < run.count; i++) {
            low = AABB_MIN(key_of(&run.entries[i], key), low);
            high = AABB_MAX(key_of(&run.entries[i], key), high);
        }
        if (low == high) return;
        /* Aim past the cut, so that the part which holds it is the short one. */
        const float share = ((float)cut / (float)run.count - 0.5f) * 0.875f + 0.5f;
        const float pivot = low + (high - low) * share;
        const uint32_t split = partition(run, key, pivot > low ? pivot : high);
        run = split < cut ? tail_of(run, split) : head_of(run, split);
        cut -= split < cut ? split : 0;
    }
}

/* Returns where it cut the run, which is longer than a node. */
static uint32_t halve(run_t run) {
    uint32_t unit = AABB_FANOUT;
    while (unit <= (run.count - 1) / AABB_FANOUT) unit *= AABB_FANOUT;
    const uint32_t cut = (run.count + unit) / (2 * unit) * unit;
    select_lowest(run, choose_key(run), cut);
    return cut;
}

static void order_run(run_t run) {
    while (run.count > AABB_FANOUT) {
        const uint32_t cut = halve(run);
        order_run(head_of(run, cut));
        run = tail_of(run, cut);
    }
}

static void order_task(void *runs, uint32_t task, uint32_t worker) {
    (void)worker;
    order_run(((const run_t *)runs)[task]);
}

void aabbi_kd_order(aabbi_entry_t *entries, aabbi_entry_t *scratch, uint32_t count,
                    const aabbi_workers_t *workers) {
    run_t runs[MAX_TASKS] = {{entries, scratch, count}};
    const uint32_t wanted = AABB_MIN(2 * aabbi_workers_for(workers, count), MAX_TASKS);
    uint32_t run_count = 1;
    for (; run_count < wanted; run_count++) {
        run_t *longest = runs;
        for (uint32_t i = 1; i < run_count; i++)
            longest = runs[i].count > longest->count ? &runs[i] : longest;
        if (longest->count <= AABB_FANOUT) break;
        const uint32_t cut = halve(*longest);
        runs[run_count] = tail_of(*longest, cut);
        longest->count = cut;
    }
    aabbi_workers_run(workers, count, order_task, runs, run_count);
}
