/* When a tree is packed anew. A pack costs time in proportion to the tree, so each rule waits for
 * changes in the same proportion: the cost is amortised, and never lands on a quiet step. */
#include "index/index.h"

enum {
    /* What packing one item costs, in nodes visited by a join. */
    PACK_WORK_PER_ITEM = 5,
    /* Edits alone may not pack a tree more often than this. */
    MIN_INSERTIONS_PER_PACK = 64,
    /* How much taller than a packed tree edits may make one. */
    SPARE_HEIGHT = 4,
    LEAF_SAMPLES = 16,
    NODES_PER_TASK = 512
};

/* Queries cannot report their work. This keeps a tree fit for them when no join needs it to be. */
static const float max_leaf_growth = 4;
/* A joined tree is packed sooner: this much growth makes a join several times dearer. */
static const float max_joined_leaf_growth = 1.75f;

/* The geometric mean of a sample, which a few huge leaves do not sway. */
static float typical_leaf_girth(const aabbi_tree_t *tree) {
    uint64_t log_sum = 0;
    uint32_t count = 0;
    for (uint32_t node = 1; node < tree->node_count; node += tree->node_count / LEAF_SAMPLES + 1) {
        if (tree->nodes[node].height != 1) continue;
        log_sum += aabbi_float_bits(fabsf(aabbi_entry_girth(&tree->entries[tree->parents[node]])));
        count++;
    }
    return count ? aabbi_bits_float((uint32_t)(log_sum / count)) : 0;
}

/* Half the thinnest node of 64 items, on each axis. Widened by that, a search meets only a few more
 * nodes, even where they are smallest. */
static lanes_t longest_drift(const aabbi_tree_t *tree) {
    lanes_t sides = aabbi_entry_sides(&tree->entries[AABB_ROOT]);
    for (uint32_t node = 1 + tree->item_count / AABB_FANOUT; node < tree->node_count; node++) {
        if (tree->nodes[node].height == 2 && tree->nodes[node].used_lanes == UINT8_MAX)
            sides = lanes_min(aabbi_entry_sides(&tree->entries[tree->parents[node]]), sides);
    }
    return aabbi_xyz(lanes_min(lanes_mul(sides, lanes_splat(0.5f)), lanes_splat(AABB_MAX_DRIFT)));
}

void aabbi_group_caught_up(aabbi_group_t *group) {
    lanes_store(group->drift, lanes_max(lanes_load(group->drift), lanes_load(group->lag)));
    lanes_store(group->lag, lanes_splat(0));
}

typedef struct catch_up {
    const aabbi_index_t *index;
    const aabbi_tree_t *tree;
} catch_up_t;

static void catch_up_nodes(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    const catch_up_t *job = data;
    const uint32_t first = task * NODES_PER_TASK;
    job->index->kernel->fit_leaves(job->tree, job->index->boxes, first,
                                   AABB_MIN(first + NODES_PER_TASK, job->tree->node_count));
}

/* Returns the height up to which it has fitted the tree. The rest must follow at once. */
static uint32_t catch_up(const aabbi_index_t *index, aabbi_group_t *group,
                         const aabbi_workers_t *workers) {
    if (!aabbi_group_lags(group)) return 0;
    catch_up_t job = {index, &group->tree};
    aabbi_workers_run(workers, group->tree.item_count, catch_up_nodes, &job,
                      (group->tree.node_count + NODES_PER_TASK - 1) / NODES_PER_TASK);
    aabbi_group_caught_up(group);
    return 1;
}

aabbi_entry_t *aabbi_index_begin_pack(aabbi_index_t *index, aabbi_group_t *group, uint32_t count) {
    const uint64_t size = aabbi_pack_room(count) * sizeof(aabbi_entry_t);
    const bool reserved = aabbi_tree_reserve_items(&group->tree, index->allocator, count) &&
                          aabbi_buffer_reserve(index->allocator, &index->scratch, size, size / 16);
    return reserved ? index->scratch.data : NULL;
}

void aabbi_index_pack(aabbi_index_t *index, aabbi_group_t *group, uint32_t count,
                      const aabbi_workers_t *workers) {
    const bool is_long_lived = !group->may_drift; /* One that drifts is soon packed again. */
    aabbi_tree_pack(&group->tree, index->scratch.data, count, is_long_lived, workers);
    /* Scenery is often most of a world, and seldom packed twice. */
    if (group == &index->groups[AABB_STATIC_GROUP] && is_long_lived)
        aabbi_buffer_free(index->allocator, &index->scratch);
    group->insertions = 0;
    group->count_before = count;
    group->total_work = group->last_work = group->rounds = 0;
    group->packed_leaf_girth = typical_leaf_girth(&group->tree);
    lanes_store(group->longest_drift, longest_drift(&group->tree));
}

static bool repack(aabbi_index_t *index, aabbi_group_t *group, const aabbi_workers_t *workers) {
    aabbi_entry_t *items = aabbi_index_begin_pack(index, group, group->tree.item_count);
    if (!items) return false;
    (void)catch_up(index, group, workers);
    aabbi_tree_gather(&group->tree, items);
    aabbi_index_pack(index, group, group->tree.item_count, workers);
    return true;
}

bool aabbi_index_reserve(aabbi_index_t *index, uint32_t group) {
    static const aabbi_workers_t alone = {.count = 1};
    aabbi_group_t *own = &index->groups[group];
    const uint32_t packed_height = (aabbi_bit_width(own->tree.item_count + 1) + 2) / 3;
    const bool is_due = own->insertions > own->count_before + MIN_INSERTIONS_PER_PACK ||
                        own->tree.height > packed_height + SPARE_HEIGHT;
    return (!is_due || repack(index, own, &alone)) &&
           aabbi_tree_reserve(&own->tree, index->allocator);
}

/* Joins get dearer as items drift. The mean cost of a round, the pack's included, is least if the
 * tree is packed as soon as a round costs more than that mean. */
static bool pack_would_pay(const aabbi_group_t *group) {
    const uint64_t pack_work = (uint64_t)group->tree.item_count * PACK_WORK_PER_ITEM;
    return group->last_work * group->rounds > group->total_work + pack_work;
}

/* The last round's work does not show what this round's moves have done, and a join over leaves
 * that have suddenly grown can cost many packs. */
static bool leaves_have_grown(const aabbi_group_t *group) {
    const bool is_joined = group->last_work > group->tree.item_count / 2;
    return typical_leaf_girth(&group->tree) >
           (is_joined ? max_joined_leaf_growth : max_leaf_growth) * group->packed_leaf_girth;
}

bool aabbi_index_refresh(aabbi_index_t *index, aabbi_group_t *group,
                         const aabbi_workers_t *workers) {
    const bool is_new = !group->rounds && group->insertions;
    if (is_new || group->insertions > group->tree.item_count / 4 || pack_would_pay(group))
        return repack(index, group, workers);
    aabbi_tree_refit(&group->tree, catch_up(index, group, workers), workers);
    return !leaves_have_grown(group) || repack(index, group, workers);
}

void aabbi_index_end_round(aabbi_index_t *index) {
    for (uint32_t number = 0; number < index->group_count; number++) {
        aabbi_group_t *group = &index->groups[number];
        if (aabbi_group_is_busy(group)) {
            group->total_work += group->last_work;
            group->rounds++;
        }
        group->may_drift = group->moves > group->tree.item_count / AABB_BUSY_RATIO;
        lanes_store(group->drift, lanes_splat(0));
        group->has_sitters = false;
        group->moves = group->other_changes = group->insertions = 0;
        group->count_before = group->tree.item_count;
    }
}
