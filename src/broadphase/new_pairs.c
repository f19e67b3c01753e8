/* Finding a step's new pairs. A busy group is joined whole, with itself and with the others.
 * Between quiet groups, each changed collider is a probe.
 *
 * Pairs that overlapped at the last step are dropped at once, since the lists have them already. So
 * only the few that are new ever need sorting. */
#include "base/collector.h"
#include "broadphase/group.h"

typedef struct search {
    aabbi_collector_t collector;
    aabbi_broadphase_t *broadphase;
    /* If the join is uniform, then on each side either all see all of the other, or none sees any.
     */
    bool is_uniform, sees[2];
    uint32_t key_bits[2]; /* For each side, what makes a slot a sort key. */
} search_t;

/* ---- From overlaps to new pairs ---- */

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */

/* Copies the overlaps that the past does not vouch for. */
AABB_INLINE uint32_t keep_new(const aabbi_colliders_t *colliders, const aabbi_pair_batch_t *batch,
                              bool any_dirty, uint64_t *kept) {
    const uint8_t *marks = colliders->marks;
    const uint32_t *firsts = batch->sides[0], *seconds = batch->sides[1];
    const size_t count = batch->count;
    const aabb_box_t *pasts[AABB_MAX_PAIR_BATCH][2];
    for (size_t i = 0; i < count; i++) {
        aabbi_prefetch_box(pasts[i][0] = aabbi_past_box(colliders, firsts[i]));
        aabbi_prefetch_box(pasts[i][1] = aabbi_past_box(colliders, seconds[i]));
    }
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = firsts[i], b = seconds[i];
        const bool overlapped =
            aabbi_corners_overlap(aabbi_load_corners(pasts[i][0]), aabbi_load_corners(pasts[i][1]));
        const uint32_t is_dirty = any_dirty ? (marks[a] | marks[b]) & AABB_DIRTY : 0;
        kept[kept_count] = aabbi_pair(a, b);
        kept_count += (uint32_t)!overlapped | is_dirty;
    }
    return (uint32_t)kept_count;
}

/* Makes a pair for each of the two that sees the other. */
static uint32_t direct_by_filters(const aabbi_colliders_t *colliders, const uint64_t *overlaps,
                                  uint32_t overlap_count, uint64_t *pairs) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < overlap_count; i++) {
        const uint32_t a = aabbi_pair_self(overlaps[i]), b = (uint32_t)overlaps[i];
        if ((colliders->flags[a] | colliders->flags[b]) & COLLIDE_SKIP_FIRST_STEP) continue;
        pairs[count] = aabbi_pair(a, aabbi_sort_key(colliders, b));
        count += aabbi_sees(colliders, a, b);
        pairs[count] = aabbi_pair(b, aabbi_sort_key(colliders, a));
        count += aabbi_sees(colliders, b, a);
    }
    return count;
}

/* The same for a uniform join, which saves six cache misses a pair. */
static uint32_t direct_by_groups(const search_t *search, const uint64_t *overlaps,
                                 uint32_t overlap_count, uint64_t *pairs) {
    const uint32_t sees[2] = {search->sees[0], search->sees[1]};
    const uint32_t key_bits[2] = {search->key_bits[0], search->key_bits[1]};
    uint32_t count = 0;
    for (uint32_t i = 0; i < overlap_count; i++) {
        pairs[count] = overlaps[i] | key_bits[1];
        count += sees[0];
        pairs[count] = overlaps[i] << 32 | overlaps[i] >> 32 | key_bits[0];
        count += sees[1];
    }
    return count;
}

/* NOLINTEND(clang-analyzer-core.*) */

static bool collect(void *data, aabbi_pair_batch_t *batch) {
    search_t *search = data;
    const aabbi_colliders_t *colliders = search->broadphase->colliders;
    uint64_t overlaps[AABB_MAX_PAIR_BATCH], pairs[2 * AABB_MAX_PAIR_BATCH];
    const uint32_t overlap_count = colliders->dirty_count
                                       ? keep_new(colliders, batch, true, overlaps)
                                       : keep_new(colliders, batch, false, overlaps);
    const uint32_t count = search->is_uniform
                               ? direct_by_groups(search, overlaps, overlap_count, pairs)
                               : direct_by_filters(colliders, overlaps, overlap_count, pairs);
    return !count || aabbi_collector_add(&search->collector, pairs, count);
}

/* ---- Busy groups ---- */

/* A pair that overlaps by more than both can have moved must have overlapped before. */
static aabbi_persistent_cull_t cull_for(const aabbi_colliders_t *colliders, const aabbi_group_t *a,
                                        const aabbi_group_t *b) {
    aabbi_persistent_cull_t cull = {.marks = colliders->marks};
    if (colliders->dirty_count || colliders->any_jumped) cull.exempt = AABB_DIRTY | AABB_JUMPED;
    for (int axis = 0; axis < AABB_AXES; axis++)
        cull.depth[axis] = (a->step_margin[axis] + b->step_margin[axis]) * AABB_MARGIN_PADDING;
    return cull;
}

static bool join_groups(search_t *search, aabbi_group_t *a, aabbi_group_t *b) {
    const bool a_is_smaller = a->tree.item_count <= b->tree.item_count;
    const aabbi_group_t *const sides[2] = {a_is_smaller ? a : b, a_is_smaller ? b : a};
    const bool has_skipped = a->has_skipped || b->has_skipped;
    search->is_uniform = !has_skipped;
    for (int side = 0; side < 2; side++) {
        const aabbi_group_t *own = sides[side], *other = sides[!side];
        /* Some bit is in every mask of the one, and among the layers of each of the other. */
        search->sees[side] = (~own->missed.mask & ~other->missed.layers) != 0;
        search->is_uniform &= search->sees[side] || !(own->any.mask & other->any.layers);
        search->key_bits[side] =
            own == &search->broadphase->groups[AABB_STATIC_GROUP] ? 0 : AABB_KEY_DYNAMIC;
    }
    const aabbi_persistent_cull_t cull = cull_for(search->broadphase->colliders, a, b);
    aabbi_join_t join = {.found = collect,
                         .data = search,
                         .cull = &cull,
                         .ignores_filters = (search->sees[0] || search->sees[1]) && !has_skipped};
    if (!aabbi_bvh_join(&sides[0]->tree, &sides[1]->tree, &join)) return false;
    a->last_work += join.work;
    if (b != a) b->last_work += join.work;
    return true;
}

/* ---- Quiet groups ---- */

/* A probe finds itself, and two that have both changed find each other. */
static bool collect_probed(void *data, aabbi_pair_batch_t *batch) {
    const aabbi_colliders_t *colliders = ((const search_t *)data)->broadphase->colliders;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < batch->count; i++) {
        const uint32_t probe = batch->sides[0][i], other = batch->sides[1][i];
        batch->sides[0][kept] = probe;
        batch->sides[1][kept] = other;
        kept += (uint32_t)(probe < other) | (uint32_t)!aabbi_has_changed(colliders, other);
    }
    batch->count = kept;
    return collect(data, batch);
}

/* `probes` has room for every changed collider of the quiet groups. */
static bool probe_group(search_t *search, uint32_t target, uint32_t quiet_groups,
                        aabbi_bvh_item_t *probes) {
    const aabbi_broadphase_t *broadphase = search->broadphase;
    uint32_t probing_groups = 0, count = 0;
    for (uint32_t group = 0; group < broadphase->group_count; group++)
        if (aabbi_group_changes(&broadphase->groups[group]) &&
            aabbi_groups_meet(broadphase, group, target))
            probing_groups |= quiet_groups & 1U << group;
    aabbi_bit_cursor_t changed = aabbi_changed_slots(broadphase->colliders);
    for (uint32_t slot; probing_groups && aabbi_bits_next(&changed, &slot);)
        if (probing_groups >> broadphase->group_of[slot] & 1)
            probes[count++] = aabbi_item_of_slot(broadphase->colliders, slot);
    aabbi_join_t join = {.found = collect_probed, .data = search};
    return aabbi_bvh_probe(&broadphase->groups[target].tree, probes, count, &join);
}

static bool probe_groups(search_t *search, uint32_t quiet_groups, uint64_t change_count) {
    aabbi_arena_t *arena = &search->broadphase->context->arena;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    aabbi_bvh_item_t *probes = aabbi_take_scratch(arena, "probes", change_count * sizeof *probes);
    bool has_memory = probes != NULL;
    search->is_uniform = false;
    for (uint32_t targets = quiet_groups; has_memory && targets; targets &= targets - 1)
        has_memory = probe_group(search, aabbi_lowest_bit(targets), quiet_groups, probes);
    aabbi_close_scope(arena, scope);
    return has_memory;
}

/* ---- The search ---- */

static bool search_groups(void *data) {
    search_t *search = data;
    aabbi_broadphase_t *broadphase = search->broadphase;
    uint64_t quiet_changes = 0;
    uint32_t quiet_groups = 0;
    for (uint32_t a = 0; a < broadphase->group_count; a++) {
        aabbi_group_t *group = &broadphase->groups[a];
        AABB_ASSERT(!aabbi_group_has_margin(group));
        const bool is_busy = aabbi_group_is_busy(group);
        group->last_work = 0;
        quiet_groups |= (uint32_t)!is_busy << a;
        quiet_changes += is_busy ? 0 : aabbi_group_changes(group);
        for (uint32_t b = 0; b <= a; b++) {
            if ((is_busy || !(quiet_groups >> b & 1)) && aabbi_groups_meet(broadphase, a, b) &&
                !join_groups(search, group, &broadphase->groups[b]))
                return false;
        }
    }
    return !quiet_changes || probe_groups(search, quiet_groups, quiet_changes);
}

collide_status_t aabbi_broadphase_find_new_pairs(aabbi_broadphase_t *broadphase, uint64_t expected,
                                                 aabbi_new_pairs_t *pairs) {
    aabbi_context_t *context = broadphase->context;
    search_t search = {.collector = {.limit = context->max_contacts}, .broadphase = broadphase};
    const collide_status_t status =
        aabbi_collect(&search.collector, &context->arena, expected, search_groups, &search);
    *pairs = (aabbi_new_pairs_t){search.collector.keys, (uint32_t)search.collector.count};
    return status;
}
