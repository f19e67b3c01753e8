/* Makes one search for pairs (a join) serve several steps, as a Verlet list does.
 *
 * Each step knows the farthest that a collider has moved. A join padded by a few steps' worth of
 * that distance finds every pair that can begin to overlap in those steps. The cache keeps these
 * pairs, less the ones that overlap too deeply to part, and the next steps test only them. A
 * collider that jumped or was otherwise edited (an "exempt" one) can be anywhere, so its pairs are
 * removed from the cache and searched for again.
 *
 * More padding means fewer joins but more pairs. The pair count of the last fill is used to choose
 * the padding. For fast or dense colliders the best is none, and nothing is cached. */
#include "broadphase/partition.h"

enum {
    MAX_PLANNED_STEPS = 15,
    /* The most steps to go without a cache, after it repeatedly fails to save time. */
    MAX_WAIT = 31,
    /* The most pairs to cache per collider in the smaller of the two sets being paired. This bounds
     * the memory. */
    PAIRS_PER_MEMBER = 4,
    SPARE_PAIRS = 64,
    /* No cache is used if more than one collider in this many has jumped or been otherwise edited:
     * looking each of those up would cost as much as searching for all the pairs again. */
    MEMBERS_PER_EXEMPT = 12,
    PAIRS_PER_TASK = 16 * AABB_MAX_PAIR_BATCH,
    CACHED_BOXES = 1 << 15 /* More boxes than this do not fit the CPU's L2 cache. */
};

/* Nanoseconds to recheck one cached pair, when the boxes fit the CPU's cache and when they do
 * not. */
static const float cost_per_pair = 1.3f, cost_per_cold_pair = 3;
/* Nanoseconds to find and test a candidate that is not worth caching. In a pile, where most pairs
 * overlap deeply, these are most of a search's cost. */
static const float cost_per_passed_over = 8;
/* Extra padding for cached pairs, in world steps' worth of movement, as moves are never quite the
 * same twice. */
static const float spare_steps = 0.125f;

typedef struct pass {
    aabbi_broadphase_t *broadphase;
    const uint32_t *numbers;
    const aabbi_join_t *join;
    aabbi_pair_cache_t *cache; /* NULL unless pairs are to be stored or reused. */
    aabbi_margin_t travel;
    aabbi_atomic_t count; /* Pairs offered to the cache. Above its capacity, it has overflowed. */
    aabbi_atomic_t passed_over; /* Candidates that were not offered to it. */
} pass_t;

static const aabbi_partition_t *partition_on(const pass_t *pass, int side) {
    return &pass->broadphase->partitions[pass->numbers[side]];
}

static bool is_cold(const pass_t *pass) {
    return partition_on(pass, 0)->count + partition_on(pass, 1)->count > CACHED_BOXES;
}

/* ---- Testing candidate pairs on their true boxes ---- */

/* Drops the pairs flagged as deep, which overlap by more than one step's movement and so overlapped
 * at the last step too. Keeps one if either collider is in `exempt`, the set of those that may have
 * jumped or been edited. Clears the flags. */
static void keep_shallow_or_exempt(const aabbi_bit_page_t *exempt, aabbi_pair_batch_t *batch) {
    size_t kept = 0;
    for (size_t i = 0, count = batch->count; i < count; i++) {
        const uint32_t flagged = batch->sides[0][i];
        const uint32_t a = batch->sides[0][kept] = flagged & ~AABB_PAIR_FLAG;
        const uint32_t b = batch->sides[1][kept] = batch->sides[1][i];
        kept += (uint32_t)(a == flagged) | aabbi_bits_has(exempt, a) | aabbi_bits_has(exempt, b);
    }
    batch->count = (uint32_t)kept;
}

/* Starts to load the boxes on one side of some pairs, if its partition is too large for the CPU's
 * cache. Far more of these loads can be in flight at once than of the sieve's own. */
AABB_INLINE void prefetch_side(const pass_t *pass, int side, const uint32_t *slots, size_t count) {
    if (partition_on(pass, side)->count <= CACHED_BOXES) return;
    const aabb_box_t *boxes = pass->broadphase->colliders->boxes;
    for (size_t i = 0; i < count; i++) aabbi_prefetch_box(&boxes[slots[i] & ~AABB_PAIR_FLAG]);
}

/* Tests candidate pairs on their true boxes, and passes the overlaps that may be new to the
 * caller's callback. If there is a cache, appends the pairs that are within its margin of
 * touching. */
static bool sift_pairs(void *data, aabbi_pair_batch_t *batch) {
    pass_t *pass = data;
    const aabbi_broadphase_t *broadphase = pass->broadphase;
    const aabbi_pair_cache_t *cache = pass->cache;
    const aabbi_sieve_t sieve = {{broadphase->colliders->boxes, broadphase->colliders->boxes},
                                 pass->travel,
                                 partition_on(pass, 0)->exempt_count ||
                                     partition_on(pass, 1)->exempt_count,
                                 cache ? cache->margin : pass->travel};
    const uint32_t candidate_count = batch->count;
    aabbi_pair_batch_t close;
    for (int side = 0; side < 2; side++)
        prefetch_side(pass, side, batch->sides[side], batch->count);
    aabbi_sieve_kernel(broadphase->context)->sift(&sieve, batch, cache ? &close : NULL);
    if (sieve.keeps_deep) keep_shallow_or_exempt(broadphase->exempt, batch);
    const uint64_t at = cache ? aabbi_atomic_add(&pass->count, close.count) : 0;
    if (cache) (void)aabbi_atomic_add(&pass->passed_over, candidate_count - close.count);
    for (int side = 0; cache && at + close.count <= cache->capacity && side < 2; side++)
        memcpy(aabbi_cached_slots(cache, side) + at, close.sides[side],
               close.count * sizeof(uint32_t));
    return !batch->count || pass->join->found(pass->join->data, batch);
}

static aabbi_join_t sifting_join(pass_t *pass) {
    aabbi_join_t join = {.found = sift_pairs, .data = pass};
    if (pass->cache) join.padding = pass->cache->margin;
    return join;
}

/* ---- Filling the cache ---- */

/* Exponential backoff, in world steps, before the pair cache is next filled. One burst of motion
 * causes only a short wait, while colliders that are always too fast cause few wasted fills. */
static void back_off(aabbi_pair_cache_t *cache) {
    cache->wait = cache->next_wait;
    cache->next_wait = AABB_MIN(2 * cache->next_wait + 1, MAX_WAIT);
}

static float distance_per_step(const pass_t *pass) {
    return pass->travel.on[AABB_X] + pass->travel.on[AABB_Y] + pass->travel.on[AABB_Z] +
           1 / AABB_LIMIT;
}

/* How many more pairs the cache is expected to hold for each further world step that it must serve,
 * or 0 if not yet measured. */
static float pairs_per_step(const pass_t *pass) {
    return (float)AABB_MIN((double)pass->cache->pairs_per_unit * distance_per_step(pass),
                           AABB_MAX_SLOTS);
}

static uint32_t most_pairs(const pass_t *pass) {
    return PAIRS_PER_MEMBER * AABB_MIN(partition_on(pass, 0)->count, partition_on(pass, 1)->count) +
           SPARE_PAIRS;
}

/* Chooses how many later world steps, n, should reuse the pairs that one padded search caches. The
 * mean cost of a step is join_cost / (n + 1) + n * cost_per_step, so n grows while that falls and
 * the pairs and padding stay within limits. */
static uint32_t best_plan(const pass_t *pass) {
    const aabbi_pair_cache_t *cache = pass->cache;
    const float join_cost = aabbi_join_cost(pass->broadphase, pass->numbers) +
                            cost_per_passed_over * (float)cache->passed_over;
    const float cost_per_step =
        pairs_per_step(pass) * (is_cold(pass) ? cost_per_cold_pair : cost_per_pair);
    const lanes_t max_padding = lanes_add(lanes_load(&partition_on(pass, 0)->max_move),
                                          lanes_load(&partition_on(pass, 1)->max_move));
    uint32_t steps = 0;
    for (; steps < AABB_MIN(2 * cache->planned_steps + 1, MAX_PLANNED_STEPS); steps++) {
        const float next = (float)steps + 1;
        const lanes_t padding = lanes_mul(lanes_load(&pass->travel), lanes_splat(next));
        if (join_cost < cost_per_step * next * (next + 1) ||
            pairs_per_step(pass) * (next + 0.5f) > (float)most_pairs(pass) ||
            lanes_mask(lanes_less(lanes_add(max_padding, lanes_splat(1 / AABB_LIMIT)), padding)))
            break;
    }
    return steps;
}

/* Makes room for 1.5 times the expected number of pairs, up to most_pairs(). */
static bool reserve_pairs(const pass_t *pass) {
    aabbi_pair_cache_t *cache = pass->cache;
    const float expected = pairs_per_step(pass) > 0
                               ? pairs_per_step(pass) * ((float)cache->planned_steps + 1)
                               : (float)most_pairs(pass) / 4;
    const uint64_t count = AABB_MIN((uint64_t)(1.5f * expected) + SPARE_PAIRS, most_pairs(pass));
    if (count <= cache->capacity) return true;
    const uint64_t capacity = count + count / 4;
    if (!aabbi_buffer_resize(&pass->broadphase->context->allocator, &cache->buffer,
                             2 * (capacity + AABB_SPARE_PAIRS) * sizeof(uint32_t)))
        return false;
    cache->capacity = (uint32_t)capacity;
    return true;
}

static void note_count(pass_t *pass) {
    const uint64_t count = aabbi_atomic_load(&pass->count);
    pass->cache->is_valid = count <= pass->cache->capacity;
    pass->cache->count = pass->cache->is_valid ? (uint32_t)count : 0;
}

static bool fill(pass_t *pass) {
    aabbi_pair_cache_t *cache = pass->cache;
    const float steps = (float)cache->planned_steps + spare_steps;
    lanes_store(&cache->margin, lanes_mul(lanes_load(&pass->travel), lanes_splat(steps)));
    const aabbi_join_t join = sifting_join(pass);
    if (!aabbi_join_partitions(pass->broadphase, pass->numbers, &join)) return false;
    cache->pairs_per_unit =
        ((float)aabbi_atomic_load(&pass->count) + 1) / (steps * distance_per_step(pass));
    cache->passed_over = (uint32_t)AABB_MIN(aabbi_atomic_load(&pass->passed_over), UINT32_MAX);
    /* Delay the next fill, in case these pairs are never reused. reuse() cancels the delay. */
    back_off(cache);
    note_count(pass);
    return true;
}

/* ---- Reusing the cached pairs ---- */

static void strike_out_exempt(const pass_t *pass) {
    const aabbi_bit_page_t *exempt = pass->broadphase->exempt;
    uint32_t *firsts = aabbi_cached_slots(pass->cache, 0),
             *seconds = aabbi_cached_slots(pass->cache, 1);
    size_t kept = 0;
    for (size_t i = 0, count = pass->cache->count; i < count; i++) {
        const uint32_t a = (firsts[kept] = firsts[i]) & ~AABB_PAIR_FLAG;
        const uint32_t b = seconds[kept] = seconds[i];
        kept += !((uint32_t)aabbi_bits_has(exempt, a) | aabbi_bits_has(exempt, b));
    }
    pass->cache->count = (uint32_t)kept;
}

static void check_some(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    enum { STRIDE = AABB_MAX_PAIR_BATCH / 2 };
    const pass_t *pass = data;
    const uint32_t first = task * PAIRS_PER_TASK,
                   end = AABB_MIN(first + PAIRS_PER_TASK, pass->cache->count);
    aabbi_pair_batch_t batch;
    batch.count = 0;
    for (uint32_t next = first; next < end; next += STRIDE) {
        const uint32_t count = AABB_MIN(end - next, STRIDE);
        for (int side = 0; side < 2; side++)
            prefetch_side(pass, side, aabbi_cached_slots(pass->cache, side) + next + count,
                          AABB_MIN(end - next - count, STRIDE));
        aabbi_sieve_kernel(pass->broadphase->context)
            ->recheck(pass->broadphase->colliders->boxes, aabbi_cached_slots(pass->cache, 0) + next,
                      aabbi_cached_slots(pass->cache, 1) + next, count, &batch);
        if (!batch.count || (batch.count < STRIDE && next + count < end)) continue;
        if (!pass->join->found(pass->join->data, &batch)) return;
        batch.count = 0;
    }
}

static bool reuse(pass_t *pass) {
    aabbi_broadphase_t *broadphase = pass->broadphase;
    aabbi_pair_cache_t *cache = pass->cache;
    cache->wait = cache->next_wait = 0;
    const uint32_t counts[2] = {partition_on(pass, 0)->exempt_count,
                                partition_on(pass, 1)->exempt_count};
    /* Drop the cached pairs of colliders that jumped or were edited. Test the world's count of
     * those, since `counts` omits any that have left both partitions. */
    if (broadphase->exempt_count) strike_out_exempt(pass);
    for (int side = 0; side < 2; side++)
        memset(aabbi_cached_slots(cache, side) + cache->count, 0,
               AABB_SPARE_PAIRS * sizeof(uint32_t));
    aabbi_workers_run(&broadphase->context->workers, cache->count, check_some, pass,
                      (cache->count + PAIRS_PER_TASK - 1) / PAIRS_PER_TASK);
    if (!counts[0] && !counts[1]) return true;
    if (!aabbi_build_if_needed(broadphase, pass->numbers[0])) return false;
    aabbi_atomic_store(&pass->count, cache->count);
    const aabbi_join_t join = sifting_join(pass);
    if (!aabbi_join_subset(broadphase, pass->numbers, broadphase->exempt, counts, &join))
        return false;
    note_count(pass);
    return true;
}

/* ---- Choosing whether to reuse the cache, refill it, or do without ---- */

/* Returns the cache for these partitions, or else claims a spare one. NULL if none is free. */
static aabbi_pair_cache_t *find_cache(aabbi_broadphase_t *broadphase, const uint32_t numbers[2]) {
    aabbi_pair_cache_t *spare = NULL;
    for (aabbi_pair_cache_t *cache = broadphase->caches;
         cache < broadphase->caches + broadphase->cache_count; cache++) {
        if (cache->partitions[0] == numbers[0] && cache->partitions[1] == numbers[1]) return cache;
        if (!cache->is_valid && !cache->is_used) spare = cache;
    }
    if (broadphase->cache_count < AABB_MAX_PAIR_CACHES)
        spare = &broadphase->caches[broadphase->cache_count++];
    if (spare)
        *spare = (aabbi_pair_cache_t){{(uint8_t)numbers[0], (uint8_t)numbers[1]},
                                      .capacity = spare->capacity,
                                      .buffer = spare->buffer};
    return spare;
}

/* Subtracts this step's movement from the cache's margin. False if too little margin is left, so
 * that the cache cannot be reused. */
static bool spend_margin(aabbi_pair_cache_t *cache, aabbi_margin_t travel) {
    const lanes_t margin =
        lanes_mul(lanes_load(&cache->margin), lanes_splat(1 / AABB_MARGIN_SAFETY));
    if (!aabbi_all_below(lanes_load(&travel), margin)) return false;
    lanes_store(&cache->margin, lanes_sub(margin, lanes_load(&travel)));
    return true;
}

/* Decides whether to refill an invalid cache in this step. If so, sets `planned_steps` and reserves
 * room for the pairs. */
static bool plans_fill(const pass_t *pass) {
    aabbi_pair_cache_t *cache = pass->cache;
    if (cache->wait) {
        cache->wait--;
        return false;
    }
    cache->planned_steps = best_plan(pass);
    if (cache->planned_steps && reserve_pairs(pass)) return true;
    back_off(cache);
    /* At the longest wait, forget the estimate, so that the next try measures it again. */
    if (cache->wait == MAX_WAIT) cache->pairs_per_unit = 0;
    return false;
}

bool aabbi_join_changes(aabbi_broadphase_t *broadphase, const uint32_t numbers[2],
                        const aabbi_join_t *join) {
    const aabbi_partition_t *a = &broadphase->partitions[numbers[0]],
                            *b = &broadphase->partitions[numbers[1]];
    pass_t pass = {broadphase, numbers, join, .travel = aabbi_travel_between(a, b)};
    const aabbi_join_t uncached = sifting_join(&pass);
    if (!aabbi_is_busy(a) && !aabbi_is_busy(b)) {
        const uint32_t counts[2] = {a->change_count, b->change_count};
        return aabbi_build_if_needed(broadphase, numbers[0]) &&
               aabbi_join_subset(broadphase, numbers, broadphase->colliders->changed, counts,
                                 &uncached);
    }
    const bool has_few_exempt =
        a->exempt_count + b->exempt_count <=
        (a == b ? 2 * a->count : AABB_MIN(a->count, b->count)) / MEMBERS_PER_EXEMPT;
    aabbi_pair_cache_t *cache = pass.cache =
        has_few_exempt ? find_cache(broadphase, numbers) : NULL;
    if (cache) {
        /* If a step repeats its search, the first pass has already updated the cache's overlap
         * flags, so a second reuse would miss the new pairs. */
        const bool may_reuse = cache->is_valid && !cache->is_used;
        cache->is_used = true;
        if (may_reuse && spend_margin(cache, pass.travel)) return reuse(&pass);
        cache->is_valid = false;
        if (plans_fill(&pass)) return fill(&pass);
    }
    pass.cache = NULL;
    return aabbi_join_partitions(broadphase, numbers, &uncached);
}

void aabbi_expire_pair_caches(aabbi_broadphase_t *broadphase, bool is_committed) {
    for (aabbi_pair_cache_t *cache = broadphase->caches;
         cache < broadphase->caches + broadphase->cache_count; cache++) {
        cache->is_valid &= is_committed && cache->is_used;
        cache->is_used = false;
    }
}
