/* Finding who listed a collider that has changed. Sight need not be mutual. */
#include "world/step_search.h"

/* Its own list names those that it saw too. Any other watcher that has not changed is still where
 * it overlapped the collider's past box. */
static bool make_past_probe(const collide_world_t *world, uint32_t slot, uint32_t group,
                            aabbi_entry_t *probe) {
    const aabbi_group_t *watchers = &world->index.groups[group];
    const bool saw_all =
        !(world->marks[slot] & AABB_RESTATED) && world->masks[slot] & ~watchers->layers_missed;
    if (saw_all || world->list_ids[slot] == COLLIDE_NONE ||
        !(watchers->masks & world->past_layers[slot]) ||
        (group == AABB_STATIC_GROUP && !(world->marks[slot] & AABB_WAS_DYNAMIC)))
        return false;
    *probe = aabbi_entry(&world->past_boxes[slot], slot, aabbi_sight(world->past_layers[slot], 0));
    return true;
}

static bool touch_found(void *context, aabbi_frontier_t *pairs) {
    collide_world_t *world = context;
    for (uint32_t i = 0; i < pairs->count; i++) aabbi_touch(world, pairs->sides[1][i]);
    return true;
}

void aabbi_touch_watchers(aabbi_step_t *step) {
    collide_world_t *world = step->world;
    const collide_contact_t *contacts = world->contacts.data;
    aabbi_bit_cursor_t changed = aabbi_changed_slots(world);
    for (uint32_t slot; aabbi_bits_next(&changed, &slot);) {
        const collide_range_t list = world->lists[slot];
        for (uint32_t i = list.first; i < list.first + list.count; i++) {
            const uint32_t other = aabbi_slot_of(contacts[i].other);
            if (world->masks[other] & world->past_layers[slot]) aabbi_touch(world, other);
        }
    }
    aabbi_join_t join = {.kernel = world->index.kernel,
                         .frontiers = world->frontiers.data,
                         .found = touch_found,
                         .context = world};
    for (uint32_t group = 0; group < world->index.group_count; group++)
        aabbi_probe_group(world, &join, aabbi_changed_slots(world), group, make_past_probe);
}
