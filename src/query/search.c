#include "query/search.h"

bool aabbi_begin_search(aabbi_search_t *search, const collide_world_t *world, const char *function,
                        const collide_filter_t *filter, aabbi_ignore_list_t *ignore) {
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
    *search = aabbi_search_of(world, filter, ignore);
    return true;
}
