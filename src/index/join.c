/* A join descends both sides together, a batch of overlapping pairs at a time. Each turn opens one
 * side of every pair, and the survivors are taken all the way down before more are made. So the
 * kernel sees long batches, and the scratch space is one batch a level. */
#include "index/join.h"

#include "index/bounds.h"

enum {
    SIZE_SAMPLES = 4,
    CACHED_NODES = 2048, /* Half a megabyte. A tree with more has its lower levels prefetched. */
    CACHED_HEIGHT = 3    /* A branch this high is still cached once its leaves have been joined. */
};

static uint32_t hints_for(const aabbi_join_t *join, aabbi_side_t targets) {
    return (join->all_meet ? AABB_ALL_MEET : 0U) |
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
        votes +=
            aabbi_entry_girth(entry_of(sides[1], i)) > aabbi_entry_girth(entry_of(sides[0], i));
    }
    return 2 * votes >= SIZE_SAMPLES;
}

AABB_INLINE uint32_t sift(const aabbi_sieve_t *sieve, uint8_t spared, const aabbi_side_t sides[2],
                          size_t count, aabbi_frontier_t *pairs) {
    const aabbi_side_t first = sides[0], second = sides[1];
    const uint8_t *marks = sieve->marks;
    const lanes_t deep =
        lanes_set(-sieve->depth[AABB_X], -sieve->depth[AABB_Y], -sieve->depth[AABB_Z], -INFINITY);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        const aabbi_entry_t *a = &first.entries[first.at[i]], *b = &second.entries[second.at[i]];
        const aabbi_bounds_t own = aabbi_bounds_load(a), other = aabbi_bounds_load(b);
        const lanes_t gap =
            lanes_max(lanes_add(own.low, other.high), lanes_add(own.high, other.low));
        const uint32_t a_item = aabbi_target(a), b_item = aabbi_target(b);
        const uint32_t is_spared = spared ? (marks[a_item] | marks[b_item]) & spared : 0;
        pairs->sides[0][kept] = a_item;
        pairs->sides[1][kept] = b_item;
        kept += ((lanes_mask(lanes_at_most(deep, gap)) & AABB_XYZ) | is_spared) != 0;
    }
    return (uint32_t)kept;
}

static void report(aabbi_join_t *join, const aabbi_side_t sides[2], uint32_t count,
                   aabbi_frontier_t *pairs) {
    static const aabbi_sieve_t keeps_all = {.depth = {INFINITY, INFINITY, INFINITY}};
    const aabbi_sieve_t *sieve = join->sieve ? join->sieve : &keeps_all;
    pairs->count = sieve->spared ? sift(sieve, sieve->spared, sides, count, pairs)
                                 : sift(sieve, 0, sides, count, pairs);
    join->ended = !join->found(join->context, pairs);
}

static void descend(aabbi_join_t *join, const aabbi_side_t sides[2], uint32_t count,
                    aabbi_frontier_t *frontier) {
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
static void join_children(aabbi_join_t *join, aabbi_side_t nodes, uint32_t count,
                          aabbi_frontier_t *frontier) {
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
    return (entry->sight & aabbi_sight_wanted(entry->sight)) != AABB_SIGHT_NONE;
}

static void join_branches(aabbi_join_t *join, aabbi_side_t nodes, uint32_t count,
                          aabbi_frontier_t *frontier) {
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

static aabbi_side_t single(const aabbi_tree_t *tree, const uint32_t *at) {
    return (aabbi_side_t){tree->entries, at, tree->nodes[aabbi_target(&tree->entries[*at])].height};
}

void aabbi_join_task(aabbi_join_t *join, const aabbi_tree_t *tree, const aabbi_branches_t *branches,
                     uint32_t task, const aabbi_tree_t *other) {
    const uint32_t root = AABB_ROOT;
    const aabbi_side_t sides[2] = {single(tree, &branches->at[task]), single(other, &root)};
    const bool is_trunk = task < branches->trunk_count;
    if (tree == other) {
        (is_trunk ? join_children : join_branches)(join, sides[0], 1, join->frontiers);
    } else if (!is_trunk) {
        join->is_cold = other->node_count > CACHED_NODES;
        descend(join, sides, 1, join->frontiers);
    }
}

void aabbi_join_probes(aabbi_join_t *join, const aabbi_entry_t *probes, uint32_t count,
                       const aabbi_tree_t *tree) {
    aabbi_frontier_t *start = join->frontiers;
    for (uint32_t i = 0; i < count; i++) {
        start->sides[0][i] = i;
        start->sides[1][i] = AABB_ROOT;
    }
    const aabbi_side_t sides[2] = {{probes, start->sides[0], 0},
                                   {tree->entries, start->sides[1], tree->height}};
    join->is_cold = tree->node_count > CACHED_NODES;
    descend(join, sides, count, start + 1);
}
