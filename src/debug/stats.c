#include <aabb/debug.h>

#include "world/world.h"

collide_stats_t collide_world_stats(const collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return (collide_stats_t){.kernel = ""};
    collide_stats_t stats = {.colliders = world->colliders.count,
                             .statics = aabbi_broadphase_count(&world->broadphase, false),
                             .dynamics = aabbi_broadphase_count(&world->broadphase, true),
                             .contacts = world->contacts.count,
                             .events = world->contacts.event_count,
                             .bytes = world->context.allocator.bytes_held,
                             .kernel = collide_world_kernel(world)};
    stats.disabled = stats.colliders - stats.statics - stats.dynamics;
    return stats;
}
