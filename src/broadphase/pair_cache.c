/* Making one join serve several steps.
 *
 * Each step knows how far a deferred move can have gone. A join that is padded by a few steps'
 * worth of that finds every pair that can begin to overlap in those steps, and the cull drops the
 * pairs that cannot cease to. The steps after it then only look at those few. An exempt collider
 * can be anywhere, so its pairs are struck out, and found again by a probe.
 *
 * More padding means fewer joins but more pairs. The last join's counts say what is best, which in
 * a fast or dense crowd is none. */
#include "broadphase/group.h"

enum {
    MAX_HORIZON = 12,
    FAILURE_WAIT = 16,    /* Steps without a cache, after one was filled in vain. */
    PAIRS_PER_MEMBER = 3, /* Of the smaller group. Checking more would be no quicker than a join. */
    MIN_CACHED_JOIN = 64, /* In nodes visited. A shorter one is not worth the bookkeeping. */
    PAIRS_PER_TASK = 8 * AABB_MAX_PAIR_BATCH
};

/* What checking a pair costs, in nodes visited by a join. */
static const float work_per_pair = 1;
/* Padding, as a share of a leaf's side. More would make the join itself much dearer. */
static const float max_padding = 0.3f;

/* Padding beyond the horizon, as moves are never quite the same twice. */
static const float spare_steps = 0.25f;
/* Stands for no motion at all, and leaves slack that is never a denormal. */
static const float least_travel = 64 * FLT_MIN;

typedef struct cached_pair {
    uint32_t slots[2];
} cached_pair_t;

/* Added to the first slot if the two overlapped at the last step, and to the second once the pair
 * has been struck out. */
#define FLAG 0x80000000U

typedef struct pass {
    aabbi_broadphase_t *broadphase;
    const aabbi_group_join_t *request;
    aabbi_pair_cache_t *cache;
    cached_pair_t *pairs;
    uint32_t capacity;
    uint32_t old_count; /* The pairs that earlier steps found. */
    int probing_side;
    aabbi_atomic_t count;
} pass_t;

static aabbi_group_t *group_on(const pass_t *pass, int side) {
    return &pass->broadphase->groups[pass->request->groups[side]];
}

/* ---- Finding pairs ---- */

static bool store(void *data, aabbi_pair_batch_t *batch) {
    pass_t *pass = data;
    const uint64_t first = aabbi_atomic_add(&pass->count, batch->count);
    if (first + batch->count > pass->capacity) return false;
    cached_pair_t *pairs = pass->pairs + first;
    const uint32_t *firsts = batch->sides[pass->probing_side],
                   *seconds = batch->sides[!pass->probing_side];
    for (size_t i = 0, count = batch->count; i < count; i++)
        pairs[i] = (cached_pair_t){{firsts[i], seconds[i]}};
    return true;
}

static bool store_probed(void *data, aabbi_pair_batch_t *batch) {
    const aabbi_colliders_t *colliders = ((const pass_t *)data)->broadphase->colliders;
    aabbi_keep_each_pair_once(batch, colliders->exempt);
    return store(data, batch);
}

static bool probe_for_exempt(pass_t *pass) {
    const aabbi_colliders_t *colliders = pass->broadphase->colliders;
    aabbi_arena_t *arena = &pass->broadphase->context->arena;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    aabbi_bvh_item_t *probes = aabbi_take_scratch(
        arena, "exempt probes", (uint64_t)colliders->exempt_count * sizeof *probes);
    aabbi_join_t join = {.found = store_probed,
                         .data = pass,
                         .padding = pass->cache->slack,
                         .layers = pass->request->join.layers};
    const uint32_t *groups = pass->request->groups;
    bool has_memory = probes != NULL;
    for (int side = 0; has_memory && side < (groups[0] == groups[1] ? 1 : 2); side++) {
        uint32_t count = 0;
        aabbi_bit_cursor_t exempt = aabbi_exempt_slots(colliders);
        for (uint32_t slot; aabbi_bits_next(&exempt, &slot);)
            if (pass->broadphase->group_of[slot] == groups[side])
                probes[count++] = aabbi_item_of_slot(colliders, slot);
        pass->probing_side = side;
        has_memory = aabbi_bvh_probe(&group_on(pass, !side)->tree, probes, count, &join);
    }
    aabbi_close_scope(arena, scope);
    return has_memory;
}

static bool fill(pass_t *pass) {
    aabbi_pair_cache_t *cache = pass->cache;
    aabbi_persistent_cull_t cull = *pass->request->join.cull;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        cull.depth[axis] =
            (cull.depth[axis] + least_travel) * ((float)cache->horizon + spare_steps);
        cache->slack[axis] = cull.depth[axis];
    }
    aabbi_join_t join = {.found = store,
                         .data = pass,
                         .cull = &cull,
                         .padding = cache->slack,
                         .layers = pass->request->join.layers};
    const bool has_memory =
        aabbi_bvh_join(&group_on(pass, 0)->tree, &group_on(pass, 1)->tree, &join);
    cache->work = join.work;
    cache->found = aabbi_atomic_load(&pass->count);
    return has_memory;
}

/* ---- Checking them ---- */

static void strike_exempt(const aabbi_colliders_t *colliders, cached_pair_t *pairs, size_t count) {
    const aabbi_bit_page_t *exempt = colliders->exempt;
    for (size_t i = 0; i < count; i++) {
        const uint32_t is_struck = (uint32_t)aabbi_bits_has(exempt, pairs[i].slots[0] & ~FLAG) |
                                   (uint32_t)aabbi_bits_has(exempt, pairs[i].slots[1] & ~FLAG);
        pairs[i].slots[1] |= is_struck * FLAG;
    }
}

/* Appends those that overlap, and were not known to. */
AABB_INLINE void check_pairs(const aabb_box_t *boxes, cached_pair_t *pairs, size_t count,
                             size_t readable, bool is_cold, aabbi_pair_batch_t *batch) {
    enum { PAIRS_AHEAD = 24 };
    size_t kept = batch->count;
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; is_cold && i + PAIRS_AHEAD < readable && side < 2; side++)
            aabbi_prefetch_box(&boxes[pairs[i + PAIRS_AHEAD].slots[side] & ~FLAG]);
        const cached_pair_t pair = pairs[i];
        const uint32_t a = pair.slots[0] & ~FLAG, b = pair.slots[1] & ~FLAG;
        const uint32_t overlap =
            aabbi_corners_overlap(aabbi_load_corners(&boxes[a]), aabbi_load_corners(&boxes[b]));
        pairs[i].slots[0] = a | overlap * FLAG;
        batch->sides[0][kept] = a;
        batch->sides[1][kept] = b;
        kept += overlap > (pair.slots[0] | pair.slots[1]) / FLAG;
    }
    batch->count = (uint32_t)kept;
}

static void check_task(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    enum { STRIDE = AABB_MAX_PAIR_BATCH / 2, CACHED_BOXES = 1 << 15 };
    const pass_t *pass = data;
    const aabbi_colliders_t *colliders = pass->broadphase->colliders;
    const aabbi_join_t *join = &pass->request->join;
    const uint32_t first = task * PAIRS_PER_TASK,
                   end = AABB_MIN(first + PAIRS_PER_TASK, pass->cache->count);
    if (colliders->exempt_count && first < pass->old_count)
        strike_exempt(colliders, pass->pairs + first, AABB_MIN(end, pass->old_count) - first);
    aabbi_pair_batch_t batch;
    batch.count = 0;
    for (uint32_t next = first; next < end; next += STRIDE) {
        const uint32_t count = AABB_MIN(end - next, STRIDE);
        if (colliders->slot_count > CACHED_BOXES) {
            check_pairs(colliders->boxes, pass->pairs + next, count, end - next, true, &batch);
        } else {
            check_pairs(colliders->boxes, pass->pairs + next, count, end - next, false, &batch);
        }
        if (batch.count < STRIDE && next + count < end) continue;
        if (!join->found(join->data, &batch)) return;
        batch.count = 0;
    }
}

/* ---- Deciding ---- */

/* The cache that the last step used for these groups, or one that it did not use, or NULL. */
static aabbi_pair_cache_t *find_cache(aabbi_broadphase_t *broadphase, const uint32_t groups[2]) {
    aabbi_pair_cache_t *unused = NULL;
    for (size_t i = AABB_MAX_PAIR_CACHES; i--;) {
        aabbi_pair_cache_t *cache = &broadphase->caches[i];
        if (cache->groups[0] == groups[0] && cache->groups[1] == groups[1]) {
            /* A step that failed may have left anything in it. */
            if (cache->next_step != broadphase->step_count) cache->horizon = 0;
            return cache;
        }
        if (cache->next_step < broadphase->step_count) unused = cache;
    }
    if (unused) *unused = (aabbi_pair_cache_t){{groups[0], groups[1]}, .buffer = unused->buffer};
    return unused;
}

/* Takes this step's moves out of the slack, if there is enough. */
static bool use_slack(aabbi_pair_cache_t *cache, const float travel[AABB_AXES]) {
    bool has_slack = cache->horizon;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        cache->slack[axis] = cache->slack[axis] / AABB_MARGIN_PADDING - travel[axis];
        has_slack &= cache->slack[axis] >= FLT_MIN;
    }
    return has_slack;
}

/* How many pairs a fill is likely to find for each step of its padding. A plain join finds those of
 * half a step: the ones just inside the boxes' faces. */
static float pairs_per_step(const aabbi_pair_cache_t *cache) {
    return (float)cache->found / (cache->horizon ? (float)cache->horizon + spare_steps : 0.5f);
}

static uint32_t most_pairs(const pass_t *pass) {
    return PAIRS_PER_MEMBER * group_on(pass, 0)->tree.item_count;
}

/* With a horizon of h, a step costs about work / (h + 1) for joins, and h times some constant for
 * pairs. */
static uint32_t best_horizon(const pass_t *pass) {
    const aabbi_pair_cache_t *cache = pass->cache;
    const float rate = pairs_per_step(cache);
    const float *travel = pass->request->join.cull->depth, *sides = group_on(pass, 0)->leaf_sides;
    const int axis_count = group_on(pass, 0)->tree.is_2d ? 2 : AABB_AXES;
    uint32_t horizon = 0;
    for (; horizon < AABB_MIN(2 * cache->horizon + 1, MAX_HORIZON); horizon++) {
        const float next = (float)horizon + 1;
        bool pays = (float)cache->work > work_per_pair * rate * next * (next + 1) &&
                    rate * (next + 2 * spare_steps) < (float)most_pairs(pass);
        for (int axis = 0; axis < axis_count; axis++)
            pays &= travel[axis] * next <= max_padding * sides[axis] + least_travel;
        if (!pays) break;
    }
    return horizon;
}

/* Makes room for half as many pairs again as are expected. */
static bool reserve_pairs(pass_t *pass, float expected) {
    enum { SPARE_PAIRS = 64 };
    aabbi_buffer_t *buffer = &pass->cache->buffer;
    const uint64_t most = most_pairs(pass), count = (uint64_t)expected + SPARE_PAIRS;
    if (AABB_MIN(count + count / 2, most) > buffer->size / sizeof *pass->pairs &&
        !aabbi_buffer_resize(&pass->broadphase->context->allocator, buffer,
                             AABB_MIN(3 * count, most + most / 8) * sizeof *pass->pairs))
        return false;
    pass->pairs = buffer->data;
    pass->capacity = (uint32_t)(buffer->size / sizeof *pass->pairs);
    return true;
}

/* Whether the cache now has every pair that can be new. It does without memory that it cannot get.
 */
static bool update_cache(pass_t *pass) {
    aabbi_pair_cache_t *cache = pass->cache;
    if (use_slack(cache, pass->request->join.cull->depth)) {
        cache->wait = 0;
        pass->old_count = cache->count;
        aabbi_atomic_store(&pass->count, cache->count);
        if (reserve_pairs(pass, 0) &&
            (!pass->broadphase->colliders->exempt_count || probe_for_exempt(pass)) &&
            aabbi_atomic_load(&pass->count) <= pass->capacity)
            return true;
    }
    if (cache->wait) {
        cache->wait--;
        return false;
    }
    const float rate = pairs_per_step(cache);
    cache->horizon = cache->work < MIN_CACHED_JOIN ? 0 : best_horizon(pass);
    if (!cache->horizon) return false;
    cache->wait = FAILURE_WAIT; /* Until a step has made use of it. */
    pass->old_count = 0;
    aabbi_atomic_store(&pass->count, 0);
    pass->probing_side = 0;
    return reserve_pairs(pass, rate * ((float)cache->horizon + spare_steps)) && fill(pass) &&
           aabbi_atomic_load(&pass->count) <= pass->capacity;
}

static bool count_and_pass_on(void *data, aabbi_pair_batch_t *batch) {
    pass_t *pass = data;
    aabbi_atomic_add(&pass->count, batch->count);
    return pass->request->join.found(pass->request->join.data, batch);
}

bool aabbi_join_groups(aabbi_broadphase_t *broadphase, aabbi_group_join_t *request) {
    pass_t pass = {.broadphase = broadphase, .request = request};
    const aabbi_bvh_t *trees[2] = {&group_on(&pass, 0)->tree, &group_on(&pass, 1)->tree};
    aabbi_pair_cache_t *cache = request->may_cache ? find_cache(broadphase, request->groups) : NULL;
    if (!cache) return aabbi_bvh_join(trees[0], trees[1], &request->join);

    pass.cache = cache;
    cache->next_step = broadphase->step_count + 1;
    if (update_cache(&pass)) {
        cache->count = (uint32_t)aabbi_atomic_load(&pass.count);
        request->join.work = cache->work / (cache->horizon + 1);
        aabbi_workers_run(&broadphase->context->workers, cache->count, check_task, &pass,
                          (cache->count + PAIRS_PER_TASK - 1) / PAIRS_PER_TASK);
        return true;
    }
    aabbi_join_t join = request->join;
    join.found = count_and_pass_on;
    join.data = &pass;
    cache->horizon = 0;
    aabbi_atomic_store(&pass.count, 0);
    const bool has_memory = aabbi_bvh_join(trees[0], trees[1], &join);
    request->join.work = cache->work = join.work;
    cache->found = aabbi_atomic_load(&pass.count);
    return has_memory;
}
