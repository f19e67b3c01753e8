/* Reading what the last step found. Nothing here looks at the present, so edits change none of it.
 */
#include "world/errors.h"

uint32_t collide_id_index(collide_id_t id) { return aabbi_slot_of(id); }

static collide_contacts_t list_of(const collide_world_t *world, uint32_t slot) {
    const collide_range_t range = world->lists[slot];
    const collide_contact_t *contacts = world->contacts.data;
    return (collide_contacts_t){range.count ? contacts + range.first : NULL, range.count};
}

bool aabbi_was_listed(const collide_world_t *world, uint32_t slot, uint32_t other) {
    const uint32_t rank = aabbi_past_rank(world, other);
    collide_contacts_t rest = list_of(world, slot);
    while (rest.count > 1) {
        const size_t half = rest.count / 2;
        rest.items +=
            aabbi_past_rank(world, aabbi_slot_of(rest.items[half].other)) <= rank ? half : 0;
        rest.count -= half;
    }
    return rest.count && aabbi_slot_of(rest.items->other) == other;
}

collide_contacts_t collide_world_contacts(const collide_world_t *world, collide_id_t id) {
    const uint32_t slot = aabbi_slot_of(id);
    if (!aabbi_check_world(world, __func__) || slot >= world->slot_count ||
        world->list_ids[slot] != id)
        return (collide_contacts_t){NULL, 0};
    return list_of(world, slot);
}

collide_events_t collide_world_events(const collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return (collide_events_t){NULL, 0};
    return (collide_events_t){world->events.data, world->event_count};
}

size_t collide_world_pairs(const collide_world_t *world, collide_pair_t *pairs, size_t capacity,
                           size_t *total) {
    if (total) *total = 0;
    if (!aabbi_check_world(world, __func__) ||
        !aabbi_check_array(world, __func__, "pairs", pairs, capacity))
        return 0;
    size_t count = 0;
    aabbi_bit_cursor_t cursor =
        aabbi_bits_cursor(world->listing, 0, aabbi_page_count(world->slot_count));
    for (uint32_t slot; (total || count < capacity) && aabbi_bits_next(&cursor, &slot);) {
        const collide_contacts_t list = list_of(world, slot);
        for (size_t i = 0; i < list.count; i++) {
            const collide_contact_t *contact = &list.items[i];
            const uint32_t other = aabbi_slot_of(contact->other);
            if (other < slot && aabbi_was_listed(world, other, slot)) continue;
            if (count < capacity)
                pairs[count] = (collide_pair_t){.a = world->list_ids[slot],
                                                .b = contact->other,
                                                .a_user = world->past_users[slot],
                                                .b_user = contact->other_user,
                                                .hit = contact->hit};
            count++;
        }
    }
    if (total) *total = count;
    return AABB_MIN(count, capacity);
}

collide_view_t collide_world_view(const collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return (collide_view_t){0};
    return (collide_view_t){.slots = world->slot_count,
                            .ids = world->ids,
                            .boxes = world->boxes,
                            .layers = world->layers,
                            .masks = world->masks,
                            .users = world->users,
                            .flags = world->flags,
                            .list_ids = world->list_ids,
                            .lists = world->lists,
                            .contacts = world->contacts.data};
}
