#include <aabb/debug.h>

#include "world/errors.h"

collide_stats_t collide_world_stats(const collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return (collide_stats_t){.kernel = ""};
    collide_stats_t stats = {.colliders = world->collider_count,
                             .contacts = world->contact_count,
                             .events = world->event_count,
                             .bytes = world->host.allocator.bytes_held,
                             .kernel = world->index.kernel->name};
    for (uint32_t group = 0; group < world->index.group_count; group++)
        *(group == AABB_STATIC_GROUP ? &stats.statics : &stats.dynamics) +=
            world->index.groups[group].tree.item_count;
    stats.disabled = stats.colliders - stats.statics - stats.dynamics;
    return stats;
}
