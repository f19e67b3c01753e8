/* Searching one tree. The kernels do the work. */
#include "bvh/kernel.h"

void aabbi_bvh_begin_overlap(aabbi_bvh_search_t *search) {
    aabbi_bvh_kernel(search->tree)->begin_overlap(search);
}

bool aabbi_bvh_finish_overlap(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit, void *data) {
    return aabbi_bvh_kernel(search->tree)->finish_overlap(search, visit, data);
}

bool aabbi_bvh_overlap(const aabbi_bvh_t *tree, const aabb_box_t *box, uint64_t layers,
                       aabbi_visit_fn *visit, void *data) {
    aabbi_bvh_search_t search;
    search.tree = tree;
    search.box = box;
    search.layers = layers;
    aabbi_bvh_begin_overlap(&search);
    return aabbi_bvh_finish_overlap(&search, visit, data);
}

float aabbi_bvh_meet_in_order(const aabbi_bvh_t *tree, const aabbi_aim_t *aim, uint64_t layers,
                              float limit, aabbi_meet_fn *meet, void *data) {
    return aabbi_bvh_kernel(tree)->meet_in_order(tree, aim, layers, limit, meet, data);
}

uint32_t aabbi_bvh_gather(const aabbi_bvh_t *tree, const aabbi_gather_t *request) {
    return aabbi_bvh_kernel(tree)->gather(tree, request);
}

void aabbi_bvh_prefetch_leaf(const aabbi_bvh_t *tree, uint32_t id, uint32_t later_id) {
    if (tree->node_count <= AABB_CACHED_NODES) return;
    AABB_PREFETCH_TO(1, &tree->leaf_indices[later_id]);
    const uint32_t leaf = tree->leaf_indices[id] / AABB_FANOUT;
    if (leaf >= tree->node_count) return;
    AABB_PREFETCH_TO(1, aabbi_info(tree, leaf)); /* For the path up from it. */
    AABB_PREFETCH(aabbi_node(tree, leaf)->children);
    aabbi_prefetch_faces(aabbi_node(tree, leaf), tree->is_2d);
}

void aabbi_bvh_probe(const aabbi_bvh_t *tree, const aabb_box_t *boxes, const uint32_t *ids,
                     uint32_t count, aabbi_pair_output_t *output) {
    aabbi_bvh_kernel(tree)->probe(tree, boxes, ids, count, output);
}
