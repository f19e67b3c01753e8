/* A join descends both sides together, a batch of overlapping pairs at a time. Each turn opens one
 * side of every pair, and the survivors are taken all the way down before more are made. So the
 * kernel sees long batches, and the scratch space is one batch a level. */
#include "bvh/kernel.h"

#include <stdatomic.h>

#include "bvh/bounds.h"

enum {
    SIZE_SAMPLES = 4,
    CACHED_NODES = 2048, /* Half a megabyte. A tree with more has its lower levels prefetched. */
    CACHED_HEIGHT = 3    /* A branch this high is still cached once its leaves have been joined. */
};

/* One task of a join. */
typedef struct descent {
    const aabbi_join_t *request;
    const aabbi_bvh_kernel_t *kernel;
    uint64_t work;
    bool ended, is_cold;
} descent_t;

static uint32_t hints_for(const descent_t *join, aabbi_side_t targets) {
    return (join->request->ignores_filters ? AABB_IGNORES_FILTERS : 0U) |
           (join->is_cold && targets.height <= 2 ? AABB_COLD_NODES : 0U);
}

static const aabbi_entry_t *entry_of(aabbi_side_t side, uint32_t i) {
    return &side.entries[side.at[i]];
}

static aabbi_side_t skip(aabbi_side_t side, uint32_t count) {
    side.at += count;
    return side;
}

/* The side with the larger boxes: opening it culls more. */
static int side_to_open(const aabbi_side_t sides[2], uint32_t count) {
    if (!sides[0].height || !sides[1].height || sides[0].entries == sides[1].entries)
        return sides[1].height >= sides[0].height;
    uint32_t votes = 0;
    for (uint32_t sample = 0; sample < SIZE_SAMPLES; sample++) {
        const uint32_t i = sample * count / SIZE_SAMPLES;
        votes += aabbi_entry_half_perimeter(entry_of(sides[1], i)) >
                 aabbi_entry_half_perimeter(entry_of(sides[0], i));
    }
    return 2 * votes >= SIZE_SAMPLES;
}

AABB_INLINE uint32_t cull_pairs(const aabbi_persistent_cull_t *cull, uint8_t exempt,
                                const aabbi_side_t sides[2], size_t count,
                                aabbi_pair_batch_t *pairs) {
    const aabbi_side_t first = sides[0], second = sides[1];
    const uint8_t *marks = cull->marks;
    const lanes_t deep =
        lanes_set(-cull->depth[AABB_X], -cull->depth[AABB_Y], -cull->depth[AABB_Z], -INFINITY);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const aabbi_entry_t *a = &first.entries[first.at[i]], *b = &second.entries[second.at[i]];
        const aabbi_bounds_t own = aabbi_bounds_load(a), other = aabbi_bounds_load(b);
        const lanes_t gap =
            lanes_max(lanes_add(own.low, other.high), lanes_add(own.high, other.low));
        const uint32_t a_item = aabbi_target(a), b_item = aabbi_target(b);
        const uint32_t is_exempt = exempt ? (marks[a_item] | marks[b_item]) & exempt : 0;
        pairs->sides[0][kept] = a_item;
        pairs->sides[1][kept] = b_item;
        kept += ((lanes_mask(lanes_at_most(deep, gap)) & AABB_XYZ) | is_exempt) != 0;
    }
    return (uint32_t)kept;
}

static void report(descent_t *join, const aabbi_side_t sides[2], uint32_t count,
                   aabbi_pair_batch_t *pairs) {
    static const aabbi_persistent_cull_t keeps_all = {.depth = {INFINITY, INFINITY, INFINITY}};
    const aabbi_persistent_cull_t *cull = join->request->cull ? join->request->cull : &keeps_all;
    pairs->count = cull->exempt ? cull_pairs(cull, cull->exempt, sides, count, pairs)
                                : cull_pairs(cull, 0, sides, count, pairs);
    join->ended = !join->request->found(join->request->data, pairs);
}

static void descend(descent_t *join, const aabbi_side_t sides[2], uint32_t count,
                    aabbi_pair_batch_t *frontier) {
    if (!count) return;
    if (!sides[0].height && !sides[1].height) {
        report(join, sides, count, frontier);
        return;
    }
    const int opened = side_to_open(sides, count);
    const aabbi_side_t probes = sides[!opened], targets = sides[opened];
    aabbi_side_t below[2];
    below[!opened] = (aabbi_side_t){probes.entries, frontier->sides[0], probes.height};
    below[opened] = (aabbi_side_t){targets.entries, frontier->sides[1], targets.height - 1};
    join->work += count;
    for (uint32_t done = 0; done < count && !join->ended;) {
        done += join->kernel->open(skip(probes, done), skip(targets, done), count - done,
                                   hints_for(join, targets), frontier);
        descend(join, below, frontier->count, frontier + 1);
    }
}

/* The pairs whose items are under different entries of one of these nodes. */
static void join_children(descent_t *join, aabbi_side_t nodes, uint32_t count,
                          aabbi_pair_batch_t *frontier) {
    const aabbi_side_t children[2] = {{nodes.entries, frontier->sides[0], nodes.height - 1},
                                      {nodes.entries, frontier->sides[1], nodes.height - 1}};
    join->is_cold = nodes.height > CACHED_HEIGHT + 1;
    for (uint32_t done = 0; done < count && !join->ended;) {
        done += join->kernel->pair_up(skip(nodes, done), count - done, hints_for(join, nodes),
                                      frontier);
        descend(join, children, frontier->count, frontier + 1);
    }
}

static bool sees_own_kind(const aabbi_entry_t *entry) {
    return (entry->filter_bits & aabbi_wanted_bits(entry->filter_bits)) != AABB_NO_FILTER_BITS;
}

static void join_branches(descent_t *join, aabbi_side_t nodes, uint32_t count,
                          aabbi_pair_batch_t *frontier) {
    /* Few nodes at a time, so that what the lower levels load is still cached for this one. */
    const uint32_t stride = nodes.height > 3   ? 1
                            : nodes.height > 2 ? AABB_FANOUT
                                               : AABB_BATCH / AABB_FANOUT;
    const aabbi_side_t children = {nodes.entries, frontier->sides[0], nodes.height - 1};
    if (!children.height) {
        join_children(join, nodes, count, frontier);
        return;
    }
    for (uint32_t done = 0; done < count && !join->ended; done += stride) {
        const uint32_t taken = AABB_MIN(stride, count - done);
        uint32_t child_count = 0;
        for (uint32_t i = done; i < done + taken; i++) {
            const uint32_t first = aabbi_target(entry_of(nodes, i)) * AABB_FANOUT;
            for (uint32_t at = first; at < first + AABB_FANOUT; at++) {
                frontier->sides[0][child_count] = at;
                child_count += sees_own_kind(&nodes.entries[at]);
            }
        }
        join_branches(join, children, child_count, frontier + 1);
        join_children(join, skip(nodes, done), taken, frontier);
    }
}

static aabbi_side_t single(const aabbi_bvh_t *tree, const uint32_t *at) {
    return (aabbi_side_t){tree->entries, at, tree->nodes[aabbi_target(&tree->entries[*at])].height};
}

/* ---- The driver ---- */

enum { PROBES_PER_TASK = 128 }; /* Small enough for the stack, and enough to keep the kernel fed. */

/* What a probe costs beside an item of a tree that is joined whole. */
enum { ITEMS_PER_PROBE = 8 };

typedef struct driver {
    aabbi_join_t *request;
    const aabbi_bvh_t *trees[2]; /* The first is NULL if there are probes. */
    const aabbi_bvh_item_t *probes;
    uint32_t probe_count;
    aabbi_pair_batch_t *frontiers; /* For each worker, `depth` of them. */
    uint32_t depth;
    aabbi_branches_t branches; /* Also keeps what follows off the cache line of the above. */
    atomic_ullong work;
    atomic_bool ended;
} driver_t;

static void join_branch(const driver_t *driver, descent_t *join, uint32_t task,
                        aabbi_pair_batch_t *frontiers) {
    const aabbi_bvh_t *tree = driver->trees[0], *other = driver->trees[1];
    const uint32_t root = AABB_ROOT;
    const aabbi_side_t sides[2] = {single(tree, &driver->branches.at[task]), single(other, &root)};
    const bool is_trunk = task < driver->branches.trunk_count;
    if (tree == other) {
        (is_trunk ? join_children : join_branches)(join, sides[0], 1, frontiers);
    } else if (!is_trunk) {
        descend(join, sides, 1, frontiers);
    }
}

static AABB_NOINLINE void join_probes(const driver_t *driver, descent_t *join, uint32_t task,
                                      aabbi_pair_batch_t *frontiers) {
    const uint32_t first = task * PROBES_PER_TASK,
                   count = AABB_MIN(driver->probe_count - first, PROBES_PER_TASK);
    aabbi_entry_t probes[PROBES_PER_TASK];
    for (uint32_t i = 0; i < count; i++) {
        probes[i] = aabbi_entry_of_item(&driver->probes[first + i]);
        frontiers->sides[0][i] = i;
        frontiers->sides[1][i] = AABB_ROOT;
    }
    const aabbi_bvh_t *tree = driver->trees[1];
    const aabbi_side_t sides[2] = {{probes, frontiers->sides[0], 0},
                                   {tree->entries, frontiers->sides[1], tree->height}};
    descend(join, sides, count, frontiers + 1);
}

static void run_task(void *data, uint32_t task, uint32_t worker) {
    driver_t *driver = data;
    if (atomic_load_explicit(&driver->ended, memory_order_relaxed)) return;
    descent_t join = {.request = driver->request,
                      .kernel = aabbi_bvh_kernel(driver->trees[1]),
                      .is_cold = driver->trees[1]->node_count > CACHED_NODES};
    (driver->trees[0] ? join_branch : join_probes)(
        driver, &join, task, driver->frontiers + (size_t)worker * driver->depth);
    atomic_fetch_add_explicit(&driver->work, join.work, memory_order_relaxed);
    if (join.ended) atomic_store_explicit(&driver->ended, true, memory_order_relaxed);
}

static bool drive(const aabbi_bvh_t *a, const aabbi_bvh_item_t *probes, uint32_t probe_count,
                  const aabbi_bvh_t *b, aabbi_join_t *request) {
    if (!(a ? a->item_count : probe_count) || !b->item_count) return true;
    AABB_ASSERT(!b->buffered_count && !(a && a->buffered_count));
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
    driver.depth = (a ? a->height : 1) + b->height + 1;
    atomic_init(&driver.work, 0);
    atomic_init(&driver.ended, false);
    if (a) aabbi_tree_branches(a, worker_count, &driver.branches);

    const aabbi_scope_t scope = aabbi_open_scope(&context->arena);
    driver.frontiers =
        aabbi_take_scratch(&context->arena, "join frontiers",
                           (uint64_t)worker_count * driver.depth * sizeof *driver.frontiers);
    if (!driver.frontiers) return false;
    aabbi_workers_run(&context->workers, size, run_task, &driver,
                      a ? driver.branches.count
                        : (probe_count + PROBES_PER_TASK - 1) / PROBES_PER_TASK);
    request->work += driver.work;
    aabbi_close_scope(&context->arena, scope);
    return true;
}

bool aabbi_bvh_join(const aabbi_bvh_t *a, const aabbi_bvh_t *b, aabbi_join_t *join) {
    return drive(a, NULL, 0, b, join);
}

bool aabbi_bvh_probe(const aabbi_bvh_t *tree, const aabbi_bvh_item_t *probes, uint32_t count,
                     aabbi_join_t *join) {
    return drive(NULL, probes, count, tree, join);
}
