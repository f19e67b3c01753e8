/* Finding a step's new pairs. A busy group is joined whole, with itself and with the others.
 * Between quiet groups, each changed collider is a probe.
 *
 * Pairs that overlapped at the last step are dropped at once, since the lists have them already. So
 * only the few that are new ever need sorting. */
#include "base/collector.h"
#include "broadphase/group.h"

/* With more exempt colliders than this, marking them costs more than the cull saves, and probing
 * for them costs more than a cache of pairs does. */
enum { MEMBERS_PER_CULL_EXEMPTION = 4, MEMBERS_PER_CACHE_EXEMPTION = 16 };

typedef struct search {
    aabbi_collector_t collector;
    aabbi_broadphase_t *broadphase;
    bool culls, may_cache; /* Whether joins use the persistent-pair cull, and the pair cache. */
    /* If a join is uniform, each side sees all of the other or none of it. */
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
        kept_count += ((uint32_t)!overlapped | is_dirty) != 0;
    }
    return (uint32_t)kept_count;
}

static uint32_t drop_grouped(const aabbi_colliders_t *colliders, uint64_t *overlaps,
                             uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t overlap = overlaps[kept] = overlaps[i];
        kept += !aabbi_share_group(colliders, aabbi_pair_self(overlap), (uint32_t)overlap);
    }
    return kept;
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

/* For a search in which each side of every pair is of one group. */
static void set_sides(search_t *search, const aabbi_group_t *const sides[2]) {
    search->is_uniform = !sides[0]->has_skipped && !sides[1]->has_skipped;
    for (int side = 0; side < 2; side++) {
        const aabbi_group_t *own = sides[side], *other = sides[!side];
        search->sees[side] = aabbi_sees_all(own, other);
        search->is_uniform &= search->sees[side] || !(own->any.mask & other->any.layers);
        search->key_bits[side] = own == &search->broadphase->groups[AABB_STATIC_GROUP]
                                     ? AABB_KEY_COLLIDER
                                     : AABB_KEY_COLLIDER | AABB_KEY_DYNAMIC;
    }
}

static bool collect(void *data, aabbi_pair_batch_t *batch) {
    search_t *search = data;
    const aabbi_colliders_t *colliders = search->broadphase->colliders;
    uint64_t overlaps[AABB_MAX_PAIR_BATCH], pairs[2 * AABB_MAX_PAIR_BATCH];
    uint32_t overlap_count = colliders->dirty_count ? keep_new(colliders, batch, true, overlaps)
                                                    : keep_new(colliders, batch, false, overlaps);
    if (colliders->grouped_count) overlap_count = drop_grouped(colliders, overlaps, overlap_count);
    const uint32_t count = search->is_uniform
                               ? direct_by_groups(search, overlaps, overlap_count, pairs)
                               : direct_by_filters(colliders, overlaps, overlap_count, pairs);
    return !count || aabbi_collector_add(&search->collector, pairs, count);
}

/* ---- Busy groups ---- */

/* A pair that overlaps by more than both can have moved must have overlapped before. */
static aabbi_persistent_cull_t cull_for(const aabbi_colliders_t *colliders, const aabbi_group_t *a,
                                        const aabbi_group_t *b) {
    aabbi_persistent_cull_t cull = {.has_exempt = colliders->exempt_count != 0};
    for (int axis = 0; axis < AABB_AXES; axis++)
        cull.depth[axis] = (a->step_margin[axis] + b->step_margin[axis]) * AABB_MARGIN_PADDING;
    return cull;
}

static bool join_groups(search_t *search, aabbi_group_t *a, aabbi_group_t *b) {
    const bool a_is_smaller = a->tree.item_count <= b->tree.item_count;
    const aabbi_group_t *const sides[2] = {a_is_smaller ? a : b, a_is_smaller ? b : a};
    set_sides(search, sides);
    const aabbi_persistent_cull_t cull = cull_for(search->broadphase->colliders, a, b);
    const aabbi_group_t *groups = search->broadphase->groups;
    aabbi_group_join_t request = {{(uint32_t)(sides[0] - groups), (uint32_t)(sides[1] - groups)},
                                  {.found = collect,
                                   .data = search,
                                   .cull = search->culls ? &cull : NULL,
                                   .layers = aabbi_layers_between(a, b)},
                                  search->may_cache};
    if (!aabbi_join_groups(search->broadphase, &request)) return false;
    a->last_work += request.join.work;
    if (b != a) b->last_work += request.join.work;
    return true;
}

/* ---- Quiet groups ---- */

static bool collect_probed(void *data, aabbi_pair_batch_t *batch) {
    aabbi_keep_each_pair_once(batch, ((const search_t *)data)->broadphase->colliders->changed);
    return collect(data, batch);
}

/* `probes` has room for every changed collider of the quiet groups. */
static bool probe_group(search_t *search, uint32_t target, uint32_t quiet_groups,
                        aabbi_bvh_item_t *probes) {
    const aabbi_broadphase_t *broadphase = search->broadphase;
    uint32_t probing_groups = 0, count = 0;
    uint64_t layers = 0;
    for (uint32_t rest = quiet_groups; rest; rest &= rest - 1) {
        const uint32_t number = aabbi_lowest_bit(rest);
        const aabbi_group_t *group = &broadphase->groups[number];
        if (!aabbi_group_changes(group) || !aabbi_groups_meet(broadphase, number, target)) continue;
        probing_groups |= 1U << number;
        if (aabbi_layers_between(group, &broadphase->groups[target]))
            layers = broadphase->groups[target].any.layers | broadphase->groups[target].any.mask;
    }
    if (!probing_groups) return true;
    const aabbi_group_t *const sides[2] = {&broadphase->groups[aabbi_lowest_bit(probing_groups)],
                                           &broadphase->groups[target]};
    set_sides(search, sides);
    search->is_uniform &= !(probing_groups & (probing_groups - 1));
    aabbi_bit_cursor_t changed = aabbi_changed_slots(broadphase->colliders);
    for (uint32_t slot; aabbi_bits_next(&changed, &slot);)
        if (probing_groups >> broadphase->group_of[slot] & 1)
            probes[count++] = aabbi_item_of_slot(broadphase->colliders, slot);
    aabbi_join_t join = {.found = collect_probed, .data = search, .layers = layers};
    return aabbi_bvh_probe(&broadphase->groups[target].tree, probes, count, &join);
}

static bool probe_groups(search_t *search, uint32_t quiet_groups, uint64_t change_count) {
    aabbi_arena_t *arena = &search->broadphase->context->arena;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    aabbi_bvh_item_t *probes = aabbi_take_scratch(arena, "probes", change_count * sizeof *probes);
    bool has_memory = probes != NULL;
    for (uint32_t targets = quiet_groups; has_memory && targets; targets &= targets - 1)
        has_memory = probe_group(search, aabbi_lowest_bit(targets), quiet_groups, probes);
    aabbi_close_scope(arena, scope);
    return has_memory;
}

/* ---- The search ---- */

static void set_exempt(const aabbi_broadphase_t *broadphase, bool is_exempt) {
    aabbi_bit_cursor_t exempt = aabbi_exempt_slots(broadphase->colliders);
    for (uint32_t slot; broadphase->colliders->exempt_count && aabbi_bits_next(&exempt, &slot);)
        if (aabbi_broadphase_has(broadphase, slot))
            aabbi_bvh_set_exempt(&broadphase->groups[broadphase->group_of[slot]].tree, slot,
                                 is_exempt);
}

/* Joins each busy group with itself and with all the others. */
static bool join_busy_groups(search_t *search, uint32_t quiet_groups, uint64_t member_count) {
    aabbi_broadphase_t *broadphase = search->broadphase;
    const uint32_t exempt_count = broadphase->colliders->exempt_count;
    search->culls = exempt_count < member_count / MEMBERS_PER_CULL_EXEMPTION;
    search->may_cache = exempt_count < member_count / MEMBERS_PER_CACHE_EXEMPTION;
    if (search->culls) set_exempt(broadphase, true);
    bool has_memory = true;
    for (uint32_t a = 0; a < broadphase->group_count; a++)
        for (uint32_t b = 0; b <= a && has_memory; b++)
            if (!(quiet_groups >> a & quiet_groups >> b & 1) && aabbi_groups_meet(broadphase, a, b))
                has_memory = join_groups(search, &broadphase->groups[a], &broadphase->groups[b]);
    if (search->culls) set_exempt(broadphase, false);
    return has_memory;
}

static bool search_groups(void *data) {
    search_t *search = data;
    aabbi_broadphase_t *broadphase = search->broadphase;
    uint64_t quiet_changes = 0, busy_members = 0;
    uint32_t quiet_groups = 0;
    for (uint32_t number = 0; number < broadphase->group_count; number++) {
        aabbi_group_t *group = &broadphase->groups[number];
        AABB_ASSERT(!aabbi_group_has_margin(group));
        group->last_work = 0;
        if (aabbi_group_is_busy(group)) {
            busy_members += group->tree.item_count;
        } else {
            quiet_groups |= 1U << number;
            quiet_changes += aabbi_group_changes(group);
        }
    }
    return (!busy_members || join_busy_groups(search, quiet_groups, busy_members)) &&
           (!quiet_changes || probe_groups(search, quiet_groups, quiet_changes));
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
