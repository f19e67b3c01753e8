/* A join descends both sides together, a batch of overlapping pairs at a time. Each turn opens one
 * side of every pair, and the survivors are taken all the way down before more are made. So the
 * kernel sees long batches, and the scratch space is one batch a level. */
#include "bvh/kernel.h"

enum {
    SIZE_SAMPLES = 4,
    WORK_PER_NODE = 12, /* What pairing up its entries costs, in tests of one probe. */
    CACHED_HEIGHT = 3   /* A branch this high is still cached once its leaves have been joined. */
};

/* Enough to keep the kernel fed, and no more than a frontier holds. */
enum { PROBES_PER_TASK = AABB_BATCH };

/* A worker's scratch memory. */
typedef struct workspace {
    aabbi_pair_batch_t pairs;
    aabbi_frontier_t frontiers[]; /* One for each level, and then the nodes for any probes. */
} workspace_t;

/* One task of a join. */
typedef struct descent {
    const aabbi_join_t *request;
    const aabbi_bvh_kernel_t *kernel;
    aabbi_node_table_t tables[2];
    aabbi_pair_batch_t *pairs;
    uint64_t work;
    bool ended, is_cold, is_2d;
} descent_t;

/* What a frontier's pairs are. */
typedef struct level {
    uint32_t heights[2];
    int probing_side;
} level_t;

/* For opening one side to reach a level. */
static aabbi_pair_test_t test_for(const descent_t *join, int side, level_t below,
                                  bool opens_probes) {
    const bool has_items = !below.heights[0] && !below.heights[1];
    return (aabbi_pair_test_t){.layers = join->request->layers,
                               .cull = has_items ? join->request->cull : NULL,
                               .padding = join->request->padding,
                               .table = join->tables[side],
                               .opens_probes = opens_probes,
                               .is_2d = join->is_2d,
                               .is_cold = join->is_cold && !below.heights[side]};
}

static float size_of(aabbi_entry_address_t entry) {
    const aabb_box_t box = aabbi_box_of(entry);
    return aabbi_half_perimeter(&box);
}

/* The side with the larger boxes: opening it culls more. */
static int side_to_open(const descent_t *join, const aabbi_frontier_t *frontier, level_t level) {
    if (!level.heights[0] || !level.heights[1] || join->tables[0] == join->tables[1])
        return level.heights[1] >= level.heights[0];
    uint32_t votes = 0;
    for (uint32_t sample = 0; sample < SIZE_SAMPLES; sample++) {
        const uint32_t pair = frontier->pairs[sample * frontier->pair_count / SIZE_SAMPLES];
        votes += size_of(aabbi_probe_of(frontier, pair)) > size_of(aabbi_entry_of(frontier, pair));
    }
    return 2 * votes > SIZE_SAMPLES ? level.probing_side : !level.probing_side;
}

static void report(descent_t *join, const aabbi_frontier_t *frontier, level_t level) {
    uint32_t *probes = join->pairs->sides[level.probing_side];
    uint32_t *entries = join->pairs->sides[!level.probing_side];
    for (size_t i = 0, count = frontier->pair_count; i < count; i++) {
        const uint32_t pair = frontier->pairs[i];
        probes[i] = *aabbi_probe_of(frontier, pair) & ~AABB_EXEMPT;
        entries[i] = *aabbi_entry_of(frontier, pair) & ~AABB_EXEMPT;
    }
    join->pairs->count = frontier->pair_count;
    join->ended = !join->request->found(join->request->data, join->pairs);
}

static void descend(descent_t *join, aabbi_frontier_t *frontier, level_t level) {
    if (!frontier->pair_count) return;
    if (!level.heights[0] && !level.heights[1]) {
        report(join, frontier, level);
        return;
    }
    const int opened = side_to_open(join, frontier, level);
    const level_t below = {{level.heights[0] - !opened, level.heights[1] - !!opened}, !opened};
    const aabbi_pair_test_t test = test_for(join, opened, below, opened == level.probing_side);
    join->work += frontier->pair_count;
    for (uint32_t next = 0; next < frontier->pair_count && !join->ended;) {
        next = join->kernel->open(frontier, next, &test, frontier + 1);
        descend(join, frontier + 1, below);
    }
}

/* ---- A tree with itself ---- */

/* The pairs whose items are under different entries of one of these nodes. */
static void join_children(descent_t *join, const uint32_t *nodes, uint32_t count, uint32_t height,
                          aabbi_frontier_t *frontier) {
    const level_t below = {{height - 1, height - 1}, 0};
    const aabbi_pair_test_t test = test_for(join, 0, below, false);
    join->work += (uint64_t)count * WORK_PER_NODE;
    join->is_cold = height > CACHED_HEIGHT;
    for (uint32_t done = 0; done < count && !join->ended;) {
        done += join->kernel->pair_up(nodes + done, count - done, &test, frontier);
        descend(join, frontier, below);
    }
}

/* Lists the children of a node below which some item may see another. */
static uint32_t list_branches(const descent_t *join, const aabbi_node_t *node, uint32_t *list) {
    const bool has_filters = join->request->layers;
    size_t count = 0;
    for (uint32_t entry = 0; entry < AABB_FANOUT; entry++) {
        list[count] = node->children[entry];
        if (has_filters) {
            const aabbi_filter_bits_t filter = aabbi_node_filter(node, entry);
            count += (filter.layers & filter.mask) != 0;
        } else {
            count += node->children[entry] != 0;
        }
    }
    return (uint32_t)count;
}

/* All the pairs under each of these nodes. */
static void join_branches(descent_t *join, const uint32_t *nodes, uint32_t count, uint32_t height,
                          aabbi_frontier_t *frontier) {
    /* Few nodes at a time, so that what the lower levels load is still cached for this one. */
    const uint32_t stride = height == 1 ? count : height == 2 ? AABB_FANOUT : 1;
    for (uint32_t done = 0; done < count && !join->ended; done += stride) {
        const uint32_t taken = AABB_MIN(stride, count - done);
        uint32_t child_count = 0;
        for (uint32_t i = done; height > 1 && i < done + taken; i++)
            child_count += list_branches(join, aabbi_table_node(join->tables[0], nodes[i]),
                                         frontier->pairs + child_count);
        if (child_count)
            join_branches(join, frontier->pairs, child_count, height - 1, frontier + 1);
        join_children(join, nodes + done, taken, height, frontier);
    }
}

/* ---- The driver ---- */

/* What a probe costs beside an item of a tree that is joined whole. */
enum { ITEMS_PER_PROBE = 8 };

typedef struct driver {
    aabbi_join_t *request;
    const aabbi_bvh_t *trees[2]; /* The first is NULL if there are probes. */
    const aabbi_bvh_item_t *probes;
    uint32_t probe_count, depth;
    char *workspaces;
    size_t workspace_size;
    aabbi_branches_t branches; /* Also keeps what follows off the cache line of the above. */
    aabbi_atomic_t work;
    aabbi_atomic_t ended;
} driver_t;

/* Pairs an entry with the root of the second tree. */
static void add_probe(const driver_t *driver, aabbi_entry_address_t probe, uint32_t number,
                      aabbi_frontier_t *frontier) {
    frontier->probes[number] = probe;
    frontier->nodes[number] = aabbi_node_at(driver->trees[1], AABB_ROOT);
    frontier->pairs[number] = number * AABB_FANOUT + AABB_ROOT;
    frontier->pair_count = frontier->test_count = number + 1;
}

static void join_branch(const driver_t *driver, descent_t *join, uint32_t task,
                        aabbi_frontier_t *frontiers) {
    const aabbi_bvh_t *tree = driver->trees[0], *other = driver->trees[1];
    const uint32_t at = driver->branches.at[task];
    const uint32_t *node = &aabbi_node_at(tree, at)->children[at % AABB_FANOUT];
    const uint32_t height = aabbi_info(tree, *node)->height;
    const bool is_trunk = task < driver->branches.trunk_count;
    if (tree == other) {
        (is_trunk ? join_children : join_branches)(join, node, 1, height, frontiers);
    } else if (!is_trunk) {
        add_probe(driver, node, 0, frontiers);
        descend(join, frontiers, (level_t){{height, other->height}, 0});
    }
}

static void join_probes(const driver_t *driver, descent_t *join, uint32_t task,
                        aabbi_frontier_t *frontiers) {
    const uint32_t first = task * PROBES_PER_TASK;
    aabbi_node_t *nodes = (void *)(frontiers + driver->depth);
    for (uint32_t i = 0; i < AABB_MIN(driver->probe_count - first, PROBES_PER_TASK); i++) {
        aabbi_node_t *node = &nodes[i / AABB_FANOUT];
        aabbi_node_set_entry(node, i % AABB_FANOUT, &driver->probes[first + i]);
        add_probe(driver, &node->children[i % AABB_FANOUT], i, frontiers);
    }
    descend(join, frontiers, (level_t){{0, driver->trees[1]->height}, 0});
}

static void run_task(void *data, uint32_t task, uint32_t worker) {
    driver_t *driver = data;
    if (aabbi_atomic_load(&driver->ended)) return;
    const aabbi_bvh_t *a = driver->trees[0], *b = driver->trees[1];
    workspace_t *workspace = (void *)(driver->workspaces + worker * driver->workspace_size);
    descent_t join = {.request = driver->request,
                      .kernel = aabbi_bvh_kernel(b),
                      .tables = {a ? a->node_table : NULL, b->node_table},
                      .pairs = &workspace->pairs,
                      .is_cold = b->node_count > AABB_CACHED_NODES,
                      .is_2d = b->is_2d};
    (a ? join_branch : join_probes)(driver, &join, task, workspace->frontiers);
    aabbi_atomic_add(&driver->work, join.work);
    if (join.ended) aabbi_atomic_store(&driver->ended, true);
}

static bool drive(const aabbi_bvh_t *a, const aabbi_bvh_item_t *probes, uint32_t probe_count,
                  const aabbi_bvh_t *b, aabbi_join_t *request) {
    AABB_ASSERT(!(a && a->buffer) && !b->buffer);
    if (!(a ? a->item_count : probe_count) || !b->item_count) return true;
    aabbi_context_t *context = b->context;
    const uint64_t size = request->is_serial ? 0
                          : a                ? a->item_count
                                             : (uint64_t)probe_count * ITEMS_PER_PROBE;
    const uint32_t worker_count = aabbi_workers_for(&context->workers, size);
    driver_t driver;
    driver.request = request;
    driver.trees[0] = a;
    driver.trees[1] = b;
    driver.probes = probes;
    driver.probe_count = probe_count;
    driver.depth = (a ? a->height : 0) + b->height + 1;
    driver.workspace_size = sizeof(workspace_t) + driver.depth * sizeof(aabbi_frontier_t) +
                            (a ? 0 : PROBES_PER_TASK / AABB_FANOUT * sizeof(aabbi_node_t));
    aabbi_atomic_store(&driver.work, 0);
    aabbi_atomic_store(&driver.ended, false);
    if (a) aabbi_tree_branches(a, worker_count, &driver.branches);

    const aabbi_scope_t scope = aabbi_open_scope(&context->arena);
    driver.workspaces = aabbi_take_scratch(&context->arena, "join frontiers",
                                           (uint64_t)worker_count * driver.workspace_size);
    if (!driver.workspaces) return false;
    aabbi_workers_run(&context->workers, size, run_task, &driver,
                      a ? driver.branches.count
                        : (probe_count + PROBES_PER_TASK - 1) / PROBES_PER_TASK);
    request->work += aabbi_atomic_load(&driver.work);
    aabbi_close_scope(&context->arena, scope);
    return true;
}

void aabbi_bvh_set_exempt(const aabbi_bvh_t *tree, uint32_t id, bool is_exempt) {
    const uint32_t at = tree->leaf_indices[id];
    aabbi_node_at(tree, at)->children[at % AABB_FANOUT] = id | (is_exempt ? AABB_EXEMPT : 0);
}

bool aabbi_bvh_join(const aabbi_bvh_t *a, const aabbi_bvh_t *b, aabbi_join_t *join) {
    return drive(a, NULL, 0, b, join);
}

bool aabbi_bvh_probe(const aabbi_bvh_t *tree, const aabbi_bvh_item_t *probes, uint32_t count,
                     aabbi_join_t *join) {
    return drive(NULL, probes, count, tree, join);
}
