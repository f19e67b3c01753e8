/* Work on a whole tree at once: refitting it, and building it anew from the leaves up. */
#include "index/bounds.h"
#include "index/nest.h"
#include "index/tile.h"
#include "index/tree.h"

/* ---- Refitting ---- */

typedef struct refit {
    aabbi_tree_t *tree;
    uint32_t fitted_height;
    aabbi_branches_t branches;
} refit_t;

AABB_INLINE void fit_entry(const aabbi_tree_t *tree, aabbi_entry_t *entry) {
    const uint32_t node = aabbi_target(entry);
    aabbi_bounds_store(entry, aabbi_bounds_of_node(aabbi_node_entries(tree, node), node));
}

static void fit_below(const refit_t *refit, uint32_t node) {
    const aabbi_tree_t *tree = refit->tree;
    const aabbi_node_t info = tree->nodes[node];
    if (info.height <= refit->fitted_height + 1) return;
    for (uint32_t lanes = info.used_lanes; lanes; lanes &= lanes - 1) {
        aabbi_entry_t *entry = &aabbi_node_entries(tree, node)[aabbi_lowest_bit(lanes)];
        if (info.height > refit->fitted_height + 2) fit_below(refit, aabbi_target(entry));
        fit_entry(tree, entry);
    }
}

static void fit_branch(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    const refit_t *refit = data;
    const uint32_t at = refit->branches.at[refit->branches.trunk_count + task];
    fit_below(refit, aabbi_target(&refit->tree->entries[at]));
}

void aabbi_tree_refit(aabbi_tree_t *tree, uint32_t fitted_height, const aabbi_workers_t *workers) {
    refit_t refit;
    refit.tree = tree;
    refit.fitted_height = fitted_height;
    aabbi_tree_branches(tree, aabbi_workers_for(workers, tree->item_count), &refit.branches);
    aabbi_workers_run(workers, tree->item_count, fit_branch, &refit,
                      refit.branches.count - refit.branches.trunk_count);
    for (uint32_t i = refit.branches.count; i--;)
        fit_entry(tree, &tree->entries[refit.branches.at[i]]);
}

/* ---- Packing ---- */

void aabbi_tree_gather(const aabbi_tree_t *tree, aabbi_entry_t *items) {
    for (uint32_t node = 1; node < tree->node_count; node++) {
        const aabbi_node_t info = tree->nodes[node];
        if (info.height != 1) continue;
        AABB_UNROLL
        for (uint32_t lane = 0; lane < AABB_FANOUT; lane++) {
            *items = aabbi_node_entries(tree, node)[lane];
            items += (uint32_t)info.used_lanes >> lane & 1;
        }
    }
}

typedef struct level {
    aabbi_tree_t *tree;
    uint32_t first_node;
    aabbi_entry_t *above; /* Gets an entry for each node. */
} level_t;

/* Makes nodes of a run of tiled entries. */
static void adopt(void *context, uint32_t first, uint32_t end) {
    const level_t *level = context;
    const aabbi_tree_t *tree = level->tree;
    uint32_t *owners = tree->height == 1 ? tree->places : tree->parents;
    for (; first < end; first += AABB_FANOUT) {
        const uint32_t node = level->first_node + first / AABB_FANOUT;
        const uint32_t used = AABB_MIN(end - first, AABB_FANOUT);
        aabbi_entry_t *entries = aabbi_node_entries(tree, node);
        for (uint32_t lane = 0; lane < used; lane++)
            owners[aabbi_target(&entries[lane])] = node * AABB_FANOUT + lane;
        for (uint32_t lane = used; lane < AABB_FANOUT; lane++) entries[lane] = aabbi_empty_entry();
        aabbi_entry_t *above = &level->above[first / AABB_FANOUT];
        aabbi_bounds_store(above, aabbi_bounds_of_node(entries, node));
        tree->nodes[node] = (aabbi_node_t){0, aabbi_entry_girth(above), (uint8_t)((1U << used) - 1),
                                           (uint8_t)tree->height};
    }
}

void aabbi_tree_pack(aabbi_tree_t *tree, aabbi_entry_t *items, uint32_t count, bool is_long_lived,
                     const aabbi_workers_t *workers) {
    aabbi_tree_clear(tree);
    if (!count) return;
    tree->item_count = count;
    tree->node_count = 1;
    for (;; tree->height++) {
        /* The entries for the level above wait in the nodes that they will end up in. */
        const uint32_t node_count = (count + AABB_FANOUT - 1) / AABB_FANOUT;
        aabbi_entry_t *entries = aabbi_node_entries(tree, tree->node_count);
        level_t level = {tree, tree->node_count, entries + (size_t)node_count * AABB_FANOUT};
        if (tree->height == 1 || !is_long_lived) {
            if (tree->height > 1) memcpy(items, entries, count * sizeof *items);
            aabbi_tile(items, entries, count, workers, adopt, &level);
        } else {
            if (tree->height == 2) aabbi_nest(entries, items, count, workers);
            adopt(&level, 0, count);
        }
        tree->node_count += node_count;
        count = node_count;
        if (count == 1) break;
    }
    items = aabbi_node_entries(tree, tree->node_count);
    tree->entries[AABB_ROOT] = items[0];
    tree->parents[aabbi_target(&items[0])] = AABB_ROOT;
}
