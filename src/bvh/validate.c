/* Checks a tree's structure: its links, its bounds, its counts and its free list. */
#include "bvh/bounds.h"
#include "bvh/tree.h"

typedef struct census {
    const aabbi_bvh_t *tree;
    aabbi_verify_fn *verify;
    aabbi_visit_fn *visit;
    void *data;
    uint32_t node_count, item_count;
} census_t;

static void check_node(census_t *census, uint32_t above, uint32_t height) {
    const aabbi_bvh_t *tree = census->tree;
    aabbi_verify_fn *verify = census->verify;
    const aabbi_entry_t *parent = &tree->entries[above];
    const uint32_t node = aabbi_target(parent);
    verify(node - 1 < tree->node_count - 1, "a child is a node of the tree");
    verify(tree->parents[node] == above, "a node knows its parent");
    verify(tree->nodes[node].height == height, "all leaves are at one depth");
    verify(tree->nodes[node].used_children || !tree->item_count, "no node is empty");
    census->node_count++;
    for (uint32_t child = 0; child < AABB_FANOUT; child++) {
        const uint32_t at = node * AABB_FANOUT + child;
        const aabbi_entry_t *entry = &tree->entries[at];
        const bool is_used = tree->nodes[node].used_children >> child & 1;
        verify(is_used == (entry->min[AABB_X] != INFINITY), "only used children have boxes");
        if (!is_used) continue;
        if (above != AABB_INSERT_BUFFER) {
            verify(aabbi_entry_holds(parent, aabbi_bounds_of_entry(entry)),
                   "a node holds its children");
            verify(!(entry->filter_bits & ~parent->filter_bits),
                   "a node has its children's filter bits");
        }
        if (height > 1) {
            check_node(census, at, height - 1);
            continue;
        }
        const aabb_box_t box = aabbi_entry_box(entry);
        census->item_count++;
        verify(tree->leaf_indices[aabbi_target(entry)] == at, "an item knows its leaf");
        (void)census->visit(census->data, aabbi_target(entry), &box);
    }
}

void aabbi_bvh_validate(const aabbi_bvh_t *tree, aabbi_verify_fn *verify, aabbi_visit_fn *visit,
                        void *data) {
    verify(tree->node_count <= tree->node_capacity, "nodes are within their storage");
    verify(tree->height <= AABB_MAX_HEIGHT, "a search's stack is deep enough");
    census_t census = {tree, verify, visit, data, tree->node_count != 0, 0};
    if (tree->node_count) check_node(&census, AABB_ROOT, tree->height);
    if (tree->insert_buffer) check_node(&census, AABB_INSERT_BUFFER, 1);
    verify(census.item_count == tree->item_count, "a tree counts its items");
    for (uint32_t i = 0, node = tree->first_free; i < tree->free_count; i++) {
        verify(node - 1 < tree->node_count - 1, "a free node is a node of the tree");
        verify(!tree->nodes[node].height, "a free node is not in use");
        node = tree->parents[node];
    }
    verify(census.node_count + tree->free_count == tree->node_count, "each node is used or free");
}

bool aabbi_bvh_has(const aabbi_bvh_t *tree, uint32_t id, aabbi_filter_bits_t filter) {
    const aabbi_entry_t *entry = &tree->entries[tree->leaf_indices[id]];
    return aabbi_target(entry) == id &&
           !(aabbi_fold_filter(filter.layers, filter.mask) & ~entry->filter_bits);
}

static size_t count_visits(const aabbi_bvh_t *tree, uint32_t node, const aabb_box_t *box) {
    size_t visits = 1;
    for (uint32_t child = 0; tree->nodes[node].height > 1 && child < AABB_FANOUT; child++) {
        const aabbi_entry_t *entry = &aabbi_node_entries(tree, node)[child];
        const aabb_box_t bounds = aabbi_entry_box(entry);
        if (aabbi_boxes_overlap(&bounds, box))
            visits += count_visits(tree, aabbi_target(entry), box);
    }
    return visits;
}

size_t aabbi_bvh_count_visits(const aabbi_bvh_t *tree, const aabb_box_t *box) {
    return tree->item_count ? count_visits(tree, aabbi_target(&tree->entries[AABB_ROOT]), box) : 0;
}
