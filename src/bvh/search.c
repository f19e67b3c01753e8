/* Searching one tree. The kernels do the work. */
#include "bvh/kernel.h"

void aabbi_bvh_begin_search(aabbi_bvh_search_t *search) {
    AABB_ASSERT(search->tree->item_count);
    aabbi_bvh_kernel(search->tree)->begin_search(search);
}

bool aabbi_bvh_visit_all(const aabbi_bvh_search_t *search, aabbi_visit_fn *visit, void *data) {
    return aabbi_bvh_kernel(search->tree)->visit_all(search, visit, data);
}

float aabbi_bvh_meet_in_order(const aabbi_bvh_search_t *search, float limit, aabbi_meet_fn *meet,
                              void *data) {
    return aabbi_bvh_kernel(search->tree)->meet_in_order(search, limit, meet, data);
}

uint32_t aabbi_bvh_gather(const aabbi_bvh_t *tree, const aabbi_gather_t *request) {
    return aabbi_bvh_kernel(tree)->gather(tree, request);
}
