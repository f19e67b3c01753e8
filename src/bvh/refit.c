/* Fitting every node to what is below it, from the leaves up. */
#include "bvh/bounds.h"
#include "bvh/kernel.h"

typedef struct refit {
    aabbi_bvh_t *tree;
    uint32_t fitted_height;
    aabbi_branches_t branches;
} refit_t;

AABB_INLINE void fit_entry(const aabbi_bvh_t *tree, aabbi_entry_t *entry) {
    const uint32_t node = aabbi_target(entry);
    aabbi_bounds_store(entry, aabbi_bounds_of_node(aabbi_node_entries(tree, node), node));
}

static void fit_below(const refit_t *refit, uint32_t node) {
    const aabbi_bvh_t *tree = refit->tree;
    const aabbi_node_t info = tree->nodes[node];
    if (info.height <= refit->fitted_height + 1) return;
    for (uint32_t child_mask = info.used_children; child_mask; child_mask &= child_mask - 1) {
        aabbi_entry_t *entry = &aabbi_node_entries(tree, node)[aabbi_lowest_bit(child_mask)];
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

typedef struct leaf_fit {
    const aabbi_bvh_t *tree;
    const aabb_box_t *boxes;
} leaf_fit_t;

enum { NODES_PER_TASK = 512 }; /* About 4,000 items, as in the step's other phases. */

static void fit_some_leaves(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    const leaf_fit_t *fit = data;
    const uint32_t first = task * NODES_PER_TASK;
    aabbi_bvh_kernel(fit->tree)->fit_leaves(
        fit->tree, fit->boxes, first, AABB_MIN(first + NODES_PER_TASK, fit->tree->node_count));
}

void aabbi_tree_fit_leaves(const aabbi_bvh_t *tree, const aabb_box_t *boxes) {
    leaf_fit_t fit = {tree, boxes};
    aabbi_workers_run(&tree->context->workers, tree->item_count, fit_some_leaves, &fit,
                      (tree->node_count + NODES_PER_TASK - 1) / NODES_PER_TASK);
}

void aabbi_bvh_refit(aabbi_bvh_t *tree, const aabb_box_t *boxes) {
    AABB_ASSERT(!tree->buffered_count);
    const aabbi_workers_t *workers = &tree->context->workers;
    if (boxes) aabbi_tree_fit_leaves(tree, boxes);
    refit_t refit;
    refit.tree = tree;
    refit.fitted_height = boxes ? 1 : 0;
    aabbi_tree_branches(tree, aabbi_workers_for(workers, tree->item_count), &refit.branches);
    aabbi_workers_run(workers, tree->item_count, fit_branch, &refit,
                      refit.branches.count - refit.branches.trunk_count);
    for (uint32_t i = refit.branches.count; i--;)
        fit_entry(tree, &tree->entries[refit.branches.at[i]]);
}
