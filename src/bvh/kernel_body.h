/* A kernel, written once over the lane operations that its file has included. */
#ifndef AABB_BVH_KERNEL_BODY_H
#define AABB_BVH_KERNEL_BODY_H

#include "bvh/kernel_gather.h"
#include "bvh/kernel_insert.h"
#include "bvh/kernel_join.h"
#include "bvh/kernel_search.h"

#define KERNEL                                                                                     \
    {                                                                                              \
        open_pairs, pair_up, choose_leaf, choose_leaves, begin_search, visit_all, meet_in_order,   \
            gather                                                                                 \
    }

#endif
