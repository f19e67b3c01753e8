/* The broad phase of a step: asking the index which pairs are new.
 *
 * A busy group is joined whole, with itself and with the others. Between quiet groups, each changed
 * collider is a probe. Pairs that overlapped at the last step are dropped at once, since the lists
 * have them already; so only the few that are new ever need sorting. */
#include <stdatomic.h>

#include "index/join.h"
#include "world/step.h"

/* Small enough to sit on the stack, large enough to keep the kernel fed. */
enum { PROBE_BATCH = 128 };

typedef struct search {
    collide_world_t *world;
    const aabb_tree_t *tree, *other_tree;
    uint32_t frontiers_each, quiet_groups;
    bool all_meet;
    /* On each side, either all see all of the other, or none sees any. */
    bool is_plain, sees[2];
    uint32_t ranks[2];
    aabb_sieve_t sieve;
    aabb_branches_t branches; /* Also keeps the counters off the cache line of the fields above. */
    /* Edges are counted on past the end of their buffer, so that one more try will do. */
    atomic_ullong edge_count;
    atomic_ullong work;
} search_t;

/* Copies the pairs that the past does not vouch for. */
AABB_INLINE uint32_t find_unknown_pairs(const collide_world_t *world, const aabb_frontier_t *pairs,
                                        bool any_restated, uint64_t *unknown) {
    const uint8_t *marks = world->marks;
    const uint32_t *firsts = pairs->sides[0], *seconds = pairs->sides[1];
    const size_t count = pairs->count;
    const aabb_box_t *pasts[AABB_BATCH + AABB_BATCH_SLACK][2];
    for (size_t i = 0; i < count; i++) {
        aabb_prefetch_box(pasts[i][0] = aabb_past_box(world, firsts[i]));
        aabb_prefetch_box(pasts[i][1] = aabb_past_box(world, seconds[i]));
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const uint32_t a = firsts[i], b = seconds[i];
        const aabb_box_t *first = pasts[i][0], *second = pasts[i][1];
        const lanes_t overlapped =
            lanes_and(lanes_less(lanes_load(&first->min), lanes_load(&second->max)),
                      lanes_less(lanes_load(&second->min), lanes_load(&first->max)));
        const uint32_t restated = any_restated ? (marks[a] | marks[b]) & AABB_RESTATED : 0;
        unknown[kept] = aabb_edge(a, b);
        kept += ((~lanes_mask(overlapped) & AABB_XYZ) | restated) != 0;
    }
    return (uint32_t)kept;
}

/* False once there are too many. */
static bool add_edges(search_t *search, const uint64_t *edges, uint32_t count) {
    const collide_world_t *world = search->world;
    const uint64_t first =
        atomic_fetch_add_explicit(&search->edge_count, count, memory_order_relaxed);
    if (first + count <= world->staged.size / sizeof *edges)
        memcpy((uint64_t *)world->staged.data + first, edges, count * sizeof *edges);
    return first + count <= world->host.max_contacts;
}

/* NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of a branchless append. */
static uint32_t filtered_edges(const collide_world_t *world, const uint64_t *pairs,
                               uint32_t pair_count, uint64_t *edges) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < pair_count; i++) {
        const uint32_t a = aabb_edge_self(pairs[i]), b = (uint32_t)pairs[i];
        if ((world->flags[a] | world->flags[b]) & COLLIDE_SKIP_FIRST_STEP) continue;
        edges[count] = aabb_edge(a, aabb_rank(world, b));
        count += aabb_sees(world, a, b);
        edges[count] = aabb_edge(b, aabb_rank(world, a));
        count += aabb_sees(world, b, a);
    }
    return count;
}

/* The same, where the groups say who sees whom. That spares six cache misses a pair. */
static uint32_t plain_edges(const search_t *search, const uint64_t *pairs, uint32_t pair_count,
                            uint64_t *edges) {
    const uint32_t sees[2] = {search->sees[0], search->sees[1]};
    const uint32_t ranks[2] = {search->ranks[0], search->ranks[1]};
    uint32_t count = 0;
    for (uint32_t i = 0; i < pair_count; i++) {
        edges[count] = pairs[i] | ranks[1];
        count += sees[0];
        edges[count] = pairs[i] << 32 | pairs[i] >> 32 | ranks[0];
        count += sees[1];
    }
    return count;
}

/* NOLINTEND(clang-analyzer-core.*) */

static bool keep_fresh_edges(void *context, aabb_frontier_t *pairs) {
    search_t *search = context;
    const collide_world_t *world = search->world;
    uint64_t unknown[AABB_BATCH + AABB_BATCH_SLACK], edges[2 * (AABB_BATCH + AABB_BATCH_SLACK)];
    const uint32_t pair_count = world->restated_count
                                    ? find_unknown_pairs(world, pairs, true, unknown)
                                    : find_unknown_pairs(world, pairs, false, unknown);
    const uint32_t count = search->is_plain ? plain_edges(search, unknown, pair_count, edges)
                                            : filtered_edges(world, unknown, pair_count, edges);
    return !count || add_edges(search, edges, count);
}

/* A probe finds itself, and two that have both changed find each other. */
static bool keep_probed_edges(void *context, aabb_frontier_t *pairs) {
    const collide_world_t *world = ((search_t *)context)->world;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        const uint32_t probe = pairs->sides[0][i], other = pairs->sides[1][i];
        pairs->sides[0][kept] = probe;
        pairs->sides[1][kept] = other;
        kept += (uint32_t)(probe < other) | (uint32_t)!aabb_bits_has(world->changed, other);
    }
    pairs->count = kept;
    return keep_fresh_edges(context, pairs);
}

static aabb_join_t begin_join(search_t *search, uint32_t worker, aabb_found_fn *found) {
    const collide_world_t *world = search->world;
    aabb_frontier_t *frontiers = world->frontiers.data;
    return (aabb_join_t){.kernel = world->index.kernel,
                         .frontiers = frontiers + (size_t)worker * search->frontiers_each,
                         .found = found,
                         .context = search,
                         .ended = atomic_load_explicit(&search->edge_count, memory_order_relaxed) >
                                  world->host.max_contacts};
}

/* ---- Busy groups ---- */

static void join_branch(void *data, uint32_t task, uint32_t worker) {
    search_t *search = data;
    aabb_join_t join = begin_join(search, worker, keep_fresh_edges);
    join.all_meet = search->all_meet;
    join.sieve = &search->sieve;
    aabb_join_task(&join, search->tree, &search->branches, task, search->other_tree);
    atomic_fetch_add_explicit(&search->work, join.work, memory_order_relaxed);
}

/* A pair that overlaps by more than both can have drifted must have overlapped before. */
static aabb_sieve_t sieve_for(const collide_world_t *world, const aabb_group_t *a,
                              const aabb_group_t *b) {
    aabb_sieve_t sieve = {.marks = world->marks};
    if (world->restated_count || world->any_jumped) sieve.spared = AABB_RESTATED | AABB_JUMPED;
    for (int axis = 0; axis < AABB_AXES; axis++)
        sieve.depth[axis] = (a->drift[axis] + b->drift[axis]) * AABB_DRIFT_PADDING;
    return sieve;
}

static void join_groups(search_t *search, aabb_group_t *a, aabb_group_t *b) {
    const aabb_workers_t *workers = &search->world->host.workers;
    const aabb_group_t *sides[2] = {a, b};
    if (a->tree.item_count > b->tree.item_count) sides[0] = b, sides[1] = a;
    search->tree = &sides[0]->tree;
    search->other_tree = &sides[1]->tree;
    search->is_plain = !a->has_sitters && !b->has_sitters;
    for (int side = 0; side < 2; side++) {
        const aabb_group_t *own = sides[side], *other = sides[!side];
        /* Some bit is in every mask of the one, and among the layers of each of the other. */
        search->sees[side] = (~own->masks_missed & ~other->layers_missed) != 0;
        search->is_plain &= search->sees[side] || !(own->masks & other->layers);
        search->ranks[side] =
            own == &search->world->index.groups[AABB_STATIC_GROUP] ? 0 : AABB_RANK_DYNAMIC;
    }
    search->all_meet = (search->sees[0] || search->sees[1]) && !a->has_sitters && !b->has_sitters;
    search->sieve = sieve_for(search->world, a, b);
    atomic_init(&search->work, 0);
    const uint32_t size = search->tree->item_count;
    aabb_tree_branches(search->tree, aabb_workers_for(workers, size), &search->branches);
    aabb_workers_run(workers, size, join_branch, search, search->branches.count);
    a->last_work += search->work;
    if (b != a) b->last_work += search->work;
}

/* ---- Quiet groups ---- */

/* Makes the slot's probe against a group, if it needs one. */
typedef bool make_probe_fn(const search_t *search, uint32_t slot, uint32_t group,
                           aabb_entry_t *probe);

AABB_INLINE void probe_group(const search_t *search, aabb_join_t *join, aabb_bit_cursor_t slots,
                             uint32_t group, make_probe_fn *make_probe) {
    const aabb_tree_t *tree = &search->world->index.groups[group].tree;
    aabb_entry_t probes[PROBE_BATCH];
    for (bool more = tree->item_count; more && !join->ended;) {
        uint32_t count = 0, slot;
        while (count < PROBE_BATCH && (more = aabb_bits_next(&slots, &slot)))
            count += make_probe(search, slot, group, &probes[count]);
        aabb_join_probes(join, probes, count, tree);
    }
}

static bool make_present_probe(const search_t *search, uint32_t slot, uint32_t group,
                               aabb_entry_t *probe) {
    const collide_world_t *world = search->world;
    const uint32_t own = world->group_of[slot];
    if (!(search->quiet_groups >> own & 1) || !aabb_groups_meet(&world->index, own, group))
        return false;
    *probe = aabb_entry_of_slot(world, slot);
    return true;
}

static void probe_part(void *data, uint32_t part, uint32_t worker) {
    search_t *search = data;
    if (!search->world->changed[part].used_words) return;
    const aabb_bit_cursor_t slots = aabb_bits_cursor(search->world->changed, part, part + 1);
    aabb_join_t join = begin_join(search, worker, keep_probed_edges);
    for (uint32_t groups = search->quiet_groups; groups; groups &= groups - 1)
        probe_group(search, &join, slots, aabb_lowest_bit(groups), make_present_probe);
}

/* ---- The search ---- */

static uint32_t frontiers_each(const aabb_index_t *index) {
    uint32_t dynamic = 1;
    for (uint32_t group = AABB_STATIC_GROUP + 1; group < index->group_count; group++)
        dynamic = AABB_MAX(dynamic, index->groups[group].tree.height);
    return aabb_join_depth(dynamic,
                           AABB_MAX(dynamic, index->groups[AABB_STATIC_GROUP].tree.height));
}

static void search_index(search_t *search, uint32_t part_count) {
    collide_world_t *world = search->world;
    aabb_index_t *index = &world->index;
    uint64_t quiet_changes = 0;
    atomic_init(&search->edge_count, 0);
    search->quiet_groups = 0;
    for (uint32_t a = 0; a < index->group_count; a++) {
        aabb_group_t *group = &index->groups[a];
        const bool is_busy = aabb_group_is_busy(group);
        group->last_work = 0;
        search->quiet_groups |= (uint32_t)!is_busy << a;
        quiet_changes += is_busy ? 0 : aabb_group_changes(group);
        for (uint32_t b = 0; b <= a; b++) {
            if ((is_busy || aabb_group_is_busy(&index->groups[b])) && aabb_groups_meet(index, a, b))
                join_groups(search, group, &index->groups[b]);
        }
    }
    search->is_plain = false;
    if (quiet_changes)
        aabb_workers_run(&world->host.workers, quiet_changes * AABB_BUSY_RATIO, probe_part, search,
                         part_count);
}

static void deal_to_parts(const aabb_step_t *step) {
    const collide_world_t *world = step->world;
    const uint64_t *found = world->staged.data;
    uint64_t *edges = world->edges.data;
    aabb_part_t *parts = world->parts;
    const uint32_t count = step->fresh_count;
    for (uint32_t i = 0; i < count; i++)
        parts[aabb_edge_self(found[i]) / AABB_PAGE_SIZE].fresh_count++;
    for (uint32_t part = 0, end = 0; part < step->part_count; part++)
        parts[part].fresh_first = end += parts[part].fresh_count;
    for (uint32_t i = 0; i < count; i++)
        edges[--parts[aabb_edge_self(found[i]) / AABB_PAGE_SIZE].fresh_first] = found[i];
}

collide_status_t aabb_find_fresh_edges(aabb_step_t *step) {
    collide_world_t *world = step->world;
    aabb_allocator_t *allocator = &world->host.allocator;
    search_t search;
    search.world = world;
    search.frontiers_each = frontiers_each(&world->index);
    const uint64_t worker_count = aabb_workers_for(&world->host.workers, world->slot_count);
    if (!aabb_buffer_reserve(allocator, &world->frontiers,
                             worker_count * search.frontiers_each * sizeof(aabb_frontier_t), 0))
        return COLLIDE_ERROR_MEMORY;

    /* The edges are gathered where the lists will be staged, which is larger and idle. */
    uint64_t room = AABB_MAX(world->contact_count, step->change_count / 16) *
                    (uint64_t)sizeof(collide_contact_t);
    uint64_t size;
    do {
        if (!aabb_buffer_reserve(allocator, &world->staged, room, aabb_headroom(room)))
            return COLLIDE_ERROR_MEMORY;
        search_index(&search, step->part_count);
        if (search.edge_count > world->host.max_contacts) return COLLIDE_ERROR_LIMIT;
        size = search.edge_count * sizeof(uint64_t);
        room = search.edge_count * sizeof(collide_contact_t);
    } while (size > world->staged.size);

    if (!aabb_buffer_reserve(allocator, &world->edges, size, aabb_headroom(size)))
        return COLLIDE_ERROR_MEMORY;
    step->fresh_count = (uint32_t)search.edge_count;
    deal_to_parts(step);
    return COLLIDE_OK;
}

/* ---- Who saw a collider that has changed ---- */

/* Its own list names those that it saw too. Any other watcher that has not changed is still where
 * it overlapped the collider's past box. */
static bool make_past_probe(const search_t *search, uint32_t slot, uint32_t group,
                            aabb_entry_t *probe) {
    const collide_world_t *world = search->world;
    const aabb_group_t *watchers = &world->index.groups[group];
    const bool saw_all =
        !(world->marks[slot] & AABB_RESTATED) && world->masks[slot] & ~watchers->layers_missed;
    if (saw_all || world->list_ids[slot] == COLLIDE_NONE ||
        !(watchers->masks & world->past_layers[slot]) ||
        (group == AABB_STATIC_GROUP && !(world->marks[slot] & AABB_WAS_DYNAMIC)))
        return false;
    *probe = aabb_entry(&world->past_boxes[slot], slot, aabb_sight(world->past_layers[slot], 0));
    return true;
}

static bool touch_found(void *context, aabb_frontier_t *pairs) {
    collide_world_t *world = ((search_t *)context)->world;
    for (uint32_t i = 0; i < pairs->count; i++) aabb_touch(world, pairs->sides[1][i]);
    return true;
}

void aabb_touch_watchers(aabb_step_t *step) {
    collide_world_t *world = step->world;
    const collide_contact_t *contacts = world->contacts.data;
    aabb_bit_cursor_t changed = aabb_changed_slots(world);
    for (uint32_t slot; aabb_bits_next(&changed, &slot);) {
        const collide_range_t list = world->lists[slot];
        for (uint32_t i = list.first; i < list.first + list.count; i++) {
            const uint32_t other = aabb_slot_of(contacts[i].other);
            if (world->masks[other] & world->past_layers[slot]) aabb_touch(world, other);
        }
    }
    search_t search;
    search.world = world;
    search.frontiers_each = 0;
    atomic_init(&search.edge_count, 0);
    aabb_join_t join = begin_join(&search, 0, touch_found);
    for (uint32_t group = 0; group < world->index.group_count; group++)
        probe_group(&search, &join, aabb_changed_slots(world), group, make_past_probe);
}
