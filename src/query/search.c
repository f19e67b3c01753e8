#include "query/search.h"

aabbi_search_t aabbi_search_of(const collide_world_t *world, const collide_filter_t *filter) {
    return (aabbi_search_t){world, filter->mask, filter->ignore, filter->ignore_count,
                            aabbi_broadphase_filters_exactly(&world->broadphase, filter->mask)};
}

bool aabbi_begin_search(aabbi_search_t *search, const collide_world_t *world, const char *function,
                        const collide_filter_t *filter) {
    static const collide_filter_t everything = {.mask = COLLIDE_ALL};
    if (!filter) filter = &everything;
    if (!aabbi_check_world(world, function) ||
        !aabbi_check_array(&world->context, function, "filter->ignore", filter->ignore,
                           filter->ignore_count))
        return false;
    if (filter->reserved[0] || filter->reserved[1]) {
        (void)aabbi_fail_reserved(&world->context, function, "filter");
        return false;
    }
    *search = aabbi_search_of(world, filter);
    return true;
}
