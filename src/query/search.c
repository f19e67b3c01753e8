#include "query/search.h"

aabb_search_t aabb_search_of(const collide_world_t *world, const collide_filter_t *filter) {
    const aabb_walk_t walk = {&world->index, filter->mask};
    return (aabb_search_t){world, walk, filter->ignore, filter->ignore_count,
                           aabb_walk_knows_layers(&walk)};
}

bool aabb_begin_search(aabb_search_t *search, const collide_world_t *world, const char *function,
                       const collide_filter_t *filter) {
    static const collide_filter_t everything = {.mask = COLLIDE_ALL};
    if (!filter) filter = &everything;
    if (!aabb_check_world(world, function) ||
        !aabb_check_array(world, function, "filter->ignore", filter->ignore, filter->ignore_count))
        return false;
    if (filter->reserved[0] || filter->reserved[1]) {
        (void)aabb_fail_reserved(world, function, "filter");
        return false;
    }
    *search = aabb_search_of(world, filter);
    return true;
}
