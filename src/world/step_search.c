/* The broad phase of a step: asking the index which pairs are new.
 *
 * A busy group is joined whole, with itself and with the others. Between quiet groups, each changed
 * collider is a probe. */
#include "world/step_search.h"

typedef struct search {
    collide_world_t *world;
    aabbi_edge_maker_t maker;
    aabbi_sieve_t sieve;
    const aabbi_tree_t *tree, *other_tree;
    uint32_t frontiers_each, quiet_groups;
    bool all_meet;
    aabbi_branches_t branches; /* Also keeps the counters off the cache line of the fields above. */
    atomic_ullong edge_count, work;
} search_t;

static aabbi_join_t begin_join(search_t *search, uint32_t worker, aabbi_found_fn *found) {
    const collide_world_t *world = search->world;
    aabbi_frontier_t *frontiers = world->frontiers.data;
    return (aabbi_join_t){.kernel = world->index.kernel,
                          .frontiers = frontiers + (size_t)worker * search->frontiers_each,
                          .found = found,
                          .context = &search->maker,
                          .ended = atomic_load_explicit(&search->edge_count, memory_order_relaxed) >
                                   world->host.max_contacts};
}

/* ---- Busy groups ---- */

static void join_branch(void *data, uint32_t task, uint32_t worker) {
    search_t *search = data;
    aabbi_join_t join = begin_join(search, worker, aabbi_make_edges);
    join.all_meet = search->all_meet;
    join.sieve = &search->sieve;
    aabbi_join_task(&join, search->tree, &search->branches, task, search->other_tree);
    atomic_fetch_add_explicit(&search->work, join.work, memory_order_relaxed);
}

/* A pair that overlaps by more than both can have drifted must have overlapped before. */
static aabbi_sieve_t sieve_for(const collide_world_t *world, const aabbi_group_t *a,
                               const aabbi_group_t *b) {
    aabbi_sieve_t sieve = {.marks = world->marks};
    if (world->restated_count || world->any_jumped) sieve.spared = AABB_RESTATED | AABB_JUMPED;
    for (int axis = 0; axis < AABB_AXES; axis++)
        sieve.depth[axis] = (a->drift[axis] + b->drift[axis]) * AABB_DRIFT_PADDING;
    return sieve;
}

static void join_groups(search_t *search, aabbi_group_t *a, aabbi_group_t *b) {
    const aabbi_workers_t *workers = &search->world->host.workers;
    aabbi_edge_maker_t *maker = &search->maker;
    const bool a_is_smaller = a->tree.item_count <= b->tree.item_count;
    const aabbi_group_t *const sides[2] = {a_is_smaller ? a : b, a_is_smaller ? b : a};
    search->tree = &sides[0]->tree;
    search->other_tree = &sides[1]->tree;
    maker->is_plain = !a->has_sitters && !b->has_sitters;
    for (int side = 0; side < 2; side++) {
        const aabbi_group_t *own = sides[side], *other = sides[!side];
        /* Some bit is in every mask of the one, and among the layers of each of the other. */
        maker->sees[side] = (~own->masks_missed & ~other->layers_missed) != 0;
        maker->is_plain &= maker->sees[side] || !(own->masks & other->layers);
        maker->ranks[side] =
            own == &search->world->index.groups[AABB_STATIC_GROUP] ? 0 : AABB_RANK_DYNAMIC;
    }
    search->all_meet = (maker->sees[0] || maker->sees[1]) && !a->has_sitters && !b->has_sitters;
    search->sieve = sieve_for(search->world, a, b);
    atomic_init(&search->work, 0);
    const uint32_t size = search->tree->item_count;
    aabbi_tree_branches(search->tree, aabbi_workers_for(workers, size), &search->branches);
    aabbi_workers_run(workers, size, join_branch, search, search->branches.count);
    a->last_work += search->work;
    if (b != a) b->last_work += search->work;
}

/* ---- Quiet groups ---- */

/* A probe finds itself, and two that have both changed find each other. */
static bool keep_probed_edges(void *context, aabbi_frontier_t *pairs) {
    const collide_world_t *world = ((const aabbi_edge_maker_t *)context)->world;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pairs->count; i++) {
        const uint32_t probe = pairs->sides[0][i], other = pairs->sides[1][i];
        pairs->sides[0][kept] = probe;
        pairs->sides[1][kept] = other;
        kept += (uint32_t)(probe < other) | (uint32_t)!aabbi_bits_has(world->changed, other);
    }
    pairs->count = kept;
    return aabbi_make_edges(context, pairs);
}

static bool make_probe(const collide_world_t *world, uint32_t slot, uint32_t group,
                       aabbi_entry_t *probe) {
    const uint32_t own = world->group_of[slot];
    if (aabbi_group_is_busy(&world->index.groups[own]) ||
        !aabbi_groups_meet(&world->index, own, group))
        return false;
    *probe = aabbi_entry_of_slot(world, slot);
    return true;
}

static void probe_part(void *data, uint32_t part, uint32_t worker) {
    search_t *search = data;
    if (!search->world->changed[part].used_words) return;
    const aabbi_bit_cursor_t slots = aabbi_bits_cursor(search->world->changed, part, part + 1);
    aabbi_join_t join = begin_join(search, worker, keep_probed_edges);
    for (uint32_t groups = search->quiet_groups; groups; groups &= groups - 1)
        aabbi_probe_group(search->world, &join, slots, aabbi_lowest_bit(groups), make_probe);
}

/* ---- The search ---- */

static uint32_t frontiers_each(const aabbi_index_t *index) {
    uint32_t dynamic = 1;
    for (uint32_t group = AABB_STATIC_GROUP + 1; group < index->group_count; group++)
        dynamic = AABB_MAX(dynamic, index->groups[group].tree.height);
    return aabbi_join_depth(dynamic,
                            AABB_MAX(dynamic, index->groups[AABB_STATIC_GROUP].tree.height));
}

static void search_index(search_t *search, uint32_t part_count) {
    collide_world_t *world = search->world;
    aabbi_index_t *index = &world->index;
    uint64_t quiet_changes = 0;
    atomic_init(&search->edge_count, 0);
    search->quiet_groups = 0;
    for (uint32_t a = 0; a < index->group_count; a++) {
        aabbi_group_t *group = &index->groups[a];
        const bool is_busy = aabbi_group_is_busy(group);
        group->last_work = 0;
        search->quiet_groups |= (uint32_t)!is_busy << a;
        quiet_changes += is_busy ? 0 : aabbi_group_changes(group);
        for (uint32_t b = 0; b <= a; b++) {
            if ((is_busy || aabbi_group_is_busy(&index->groups[b])) &&
                aabbi_groups_meet(index, a, b))
                join_groups(search, group, &index->groups[b]);
        }
    }
    search->maker.is_plain = false;
    if (quiet_changes)
        aabbi_workers_run(&world->host.workers, quiet_changes * AABB_BUSY_RATIO, probe_part, search,
                          part_count);
}

static void deal_to_parts(const aabbi_step_t *step) {
    const collide_world_t *world = step->world;
    const uint64_t *found = world->staged.data;
    uint64_t *edges = world->edges.data;
    aabbi_part_t *parts = world->parts;
    const uint32_t count = step->fresh_count;
    for (uint32_t i = 0; i < count; i++)
        parts[aabbi_edge_self(found[i]) / AABB_PAGE_SIZE].fresh_count++;
    for (uint32_t part = 0, end = 0; part < step->part_count; part++)
        parts[part].fresh_first = end += parts[part].fresh_count;
    for (uint32_t i = 0; i < count; i++)
        edges[--parts[aabbi_edge_self(found[i]) / AABB_PAGE_SIZE].fresh_first] = found[i];
}

collide_status_t aabbi_find_fresh_edges(aabbi_step_t *step) {
    collide_world_t *world = step->world;
    aabbi_allocator_t *allocator = &world->host.allocator;
    search_t search;
    search.world = world;
    search.maker = (aabbi_edge_maker_t){.world = world, .count = &search.edge_count};
    search.frontiers_each = frontiers_each(&world->index);
    const uint64_t worker_count = aabbi_workers_for(&world->host.workers, world->slot_count);
    if (!aabbi_buffer_reserve(allocator, &world->frontiers,
                              worker_count * search.frontiers_each * sizeof(aabbi_frontier_t), 0))
        return COLLIDE_ERROR_MEMORY;

    /* The edges are gathered where the lists will be staged, which is larger and idle. */
    uint64_t room = AABB_MAX(world->contact_count, step->change_count / 16) *
                    (uint64_t)sizeof(collide_contact_t);
    uint64_t size;
    do {
        if (!aabbi_buffer_reserve(allocator, &world->staged, room, aabbi_headroom(room)))
            return COLLIDE_ERROR_MEMORY;
        search_index(&search, step->part_count);
        if (search.edge_count > world->host.max_contacts) return COLLIDE_ERROR_LIMIT;
        size = search.edge_count * sizeof(uint64_t);
        room = search.edge_count * sizeof(collide_contact_t);
    } while (size > world->staged.size);

    if (!aabbi_buffer_reserve(allocator, &world->edges, size, aabbi_headroom(size)))
        return COLLIDE_ERROR_MEMORY;
    step->fresh_count = (uint32_t)search.edge_count;
    deal_to_parts(step);
    return COLLIDE_OK;
}
