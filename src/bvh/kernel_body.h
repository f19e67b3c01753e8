/* A kernel, written once over the lane and node operations that its file has included. */
#ifndef AABB_BVH_KERNEL_BODY_H
#define AABB_BVH_KERNEL_BODY_H

#include "bvh/kernel_fit.h"
#include "bvh/kernel_join.h"
#include "bvh/kernel_walk.h"

#define KERNEL                                                                                     \
    { open_targets, pair_up, fit_leaves, choose_leaves, walk_region, walk_path }

#endif
