/* Making lists and events from saved results. The BEGAN events are not saved: they follow from the
 * lists. */
#include "contacts/page.h"

/* Gives every list its length and every page its region. */
static bool lay_out(aabbi_contacts_t *contacts, const aabbi_saved_results_t *saved) {
    const aabbi_colliders_t *colliders = contacts->colliders;
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        aabbi_list_page_t *page = &contacts->pages[slot / AABB_PAGE_SIZE];
        const uint32_t length = colliders->lists[slot].count =
            saved->list_length(saved->data, slot);
        page->count += length;
        page->room += aabbi_room_for(length);
        contacts->count += length;
    }
    uint64_t used = 0;
    for (uint32_t number = 0; number < aabbi_page_count(colliders->slot_count); number++) {
        aabbi_list_page_t *page = &contacts->pages[number];
        page->first = page->end = (uint32_t)used;
        used += aabbi_region_size(page->room);
        page->limit = (uint32_t)used;
    }
    return aabbi_allocate_rows(&colliders->context->allocator, used, &contacts->rows);
}

/* Returns how many contacts began. */
static uint32_t fill_lists(aabbi_contacts_t *contacts, const aabbi_saved_results_t *saved) {
    const aabbi_colliders_t *colliders = contacts->colliders;
    uint32_t number = 0, began_count = 0;
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        collide_range_t *list = &colliders->lists[slot];
        if (!list->count) continue;
        aabbi_list_page_t *page = &contacts->pages[slot / AABB_PAGE_SIZE];
        aabbi_bits_add(&page->listed, slot % AABB_PAGE_SIZE);
        for (list->first = page->end; page->end < list->first + list->count; page->end++) {
            const aabbi_saved_contact_t contact = saved->contact(saved->data, number++);
            const uint32_t other = contact.other;
            contacts->rows.pairs[page->end] =
                aabbi_pair(slot, aabbi_past_sort_key(colliders, other));
            contacts->rows.items[page->end] = (collide_contact_t){
                colliders->past_ids[other], colliders->past_identities[other].user,
                colliders->past_identities[other].layers, contact.hit, contact.began};
            began_count += contact.began;
        }
        while (page->end < list->first + aabbi_room_for(list->count))
            contacts->rows.pairs[page->end++] = AABB_HOLE;
    }
    return began_count;
}

bool aabbi_contacts_restore(aabbi_contacts_t *contacts, const aabbi_saved_results_t *saved) {
    const aabbi_colliders_t *colliders = contacts->colliders;
    AABB_ASSERT(!contacts->rows.capacity && !contacts->event_count);
    if (!lay_out(contacts, saved)) return false;
    const uint32_t began_count = fill_lists(contacts, saved);
    const uint64_t size = ((uint64_t)saved->ended_count + began_count) * sizeof(collide_event_t);
    if (!aabbi_buffer_resize(&colliders->context->allocator, &contacts->event_buffer, size))
        return false;

    collide_event_t *events = contacts->event_buffer.data;
    uint32_t count = 0;
    for (; count < saved->ended_count; count++)
        events[count] = saved->ended_event(saved->data, count);
    for (uint32_t slot = 0; slot < colliders->slot_count; slot++) {
        const collide_contacts_t list = aabbi_list_of(contacts, slot);
        for (size_t i = 0; i < list.count; i++)
            if (list.items[i].began)
                events[count++] =
                    aabbi_event_of(colliders->past_ids[slot], colliders->past_identities[slot].user,
                                   &list.items[i], COLLIDE_BEGAN);
    }
    aabbi_order_events(events + saved->ended_count, began_count);
    contacts->events = events;
    contacts->event_count = count;
    return true;
}
