/* A kernel, written once over the lane and node operations that its file has included. */
#ifndef AABB_INDEX_KERNEL_BODY_H
#define AABB_INDEX_KERNEL_BODY_H

#include "index/kernel_fit.h"
#include "index/kernel_hits.h"
#include "index/kernel_join.h"
#include "index/kernel_walk.h"

#define KERNEL(name)                                                                               \
    { name, open_targets, pair_up, fit_leaves, choose_leaves, find_hits, walk_region, walk_path }

#endif
