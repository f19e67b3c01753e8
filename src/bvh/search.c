/* Searching one tree. The kernels do the work. */
#include "bvh/kernel.h"

bool aabbi_bvh_filters_exactly(uint64_t layers) { return !(layers >> AABB_FOLDED_BITS); }

bool aabbi_bvh_overlap(const aabbi_bvh_t *tree, const aabb_box_t *box, uint64_t layers,
                       aabbi_visit_fn *visit, void *data) {
    const aabbi_region_t region = {aabbi_entry(box, 0, aabbi_fold_filter(0, layers)), visit, data};
    return aabbi_bvh_kernel(tree)->walk_region(tree, &region);
}

float aabbi_bvh_search_in_order(const aabbi_bvh_t *tree, const aabbi_ordered_search_t *search,
                                float limit) {
    return aabbi_bvh_kernel(tree)->walk_path(tree, search, limit);
}
