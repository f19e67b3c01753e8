/* Marking the contacts that a step must recheck. If little has changed, they are looked up one by
 * one, so the unchanged contacts in a long list cost nothing. */
#include "contacts/page.h"

enum {
    /* The costs of visiting a changed collider and of looking up one contact. The unit is the time
     * that a pass over all contacts spends on each. */
    CONTACTS_PER_CHANGE = 16,
    CONTACTS_PER_LOOKUP = 6,
    BATCH = 64 /* Lookups are batched so that their cache misses overlap. */
};

typedef struct lookups {
    uint32_t selves[BATCH], others[BATCH];
    uint32_t count;
} lookups_t;

AABB_INLINE void mark_row(aabbi_contacts_t *contacts, uint32_t slot, uint32_t row) {
    contacts->pages[slot / AABB_PAGE_SIZE].stale_count += aabbi_bits_add(contacts->rows.stale, row);
}

void aabbi_contacts_mark_pairs(void *data, const uint32_t *selves, const uint32_t *others,
                               uint32_t count) {
    aabbi_contacts_t *contacts = data;
    const collide_range_t *lists = contacts->colliders->lists;
    for (uint32_t i = 0; i < count; i++)
        AABB_PREFETCH(&contacts->rows.pairs[lists[selves[i]].first]);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = aabbi_find_row(contacts, selves[i], others[i]);
        if (row != AABB_NO_ROW) mark_row(contacts, selves[i], row);
    }
}

/* Queues a lookup that marks the contact with `other`, in the list of `self`, for rechecking. It is
 * skipped if `self` has changed, since that whole list is marked anyway. */
static void look_up(aabbi_contacts_t *contacts, lookups_t *lookups, uint32_t self, uint32_t other) {
    lookups->selves[lookups->count] = self;
    lookups->others[lookups->count] = other;
    AABB_PREFETCH(&contacts->colliders->lists[self]);
    lookups->count += !aabbi_has_changed(contacts->colliders, self);
    if (lookups->count < BATCH) return;
    aabbi_contacts_mark_pairs(contacts, lookups->selves, lookups->others, BATCH);
    lookups->count = 0;
}

static void mark_cell_rows(aabbi_contacts_t *contacts, uint32_t slot) {
    const collide_range_t list = contacts->colliders->lists[slot];
    for (uint32_t row = list.first;
         row < list.first + list.count && aabbi_is_cell_pair(contacts->rows.pairs[row]); row++)
        mark_row(contacts, slot, row);
}

static bool are_lookups_dearer(const aabbi_contacts_t *contacts, uint32_t change_count) {
    uint64_t cost = (uint64_t)change_count * CONTACTS_PER_CHANGE + contacts->event_count;
    aabbi_bit_cursor_t changed = aabbi_changed_slots(contacts->colliders);
    for (uint32_t slot; cost < contacts->count && aabbi_bits_next(&changed, &slot);) {
        const collide_range_t list = contacts->colliders->lists[slot];
        AABB_PREFETCH(&contacts->rows.pairs[list.first]);
        cost += (uint64_t)list.count * CONTACTS_PER_LOOKUP;
    }
    return cost >= contacts->count;
}

bool aabbi_contacts_mark_stale(aabbi_contacts_t *contacts, uint32_t change_count) {
    contacts->all_stale = are_lookups_dearer(contacts, change_count);
    if (contacts->all_stale) return true;

    lookups_t lookups = {.count = 0};
    aabbi_bit_cursor_t changed = aabbi_changed_slots(contacts->colliders);
    for (uint32_t slot; aabbi_bits_next(&changed, &slot);) {
        const collide_range_t list = contacts->colliders->lists[slot];
        for (uint32_t row = list.first; row < list.first + list.count; row++) {
            mark_row(contacts, slot, row);
            look_up(contacts, &lookups, aabbi_pair_other(contacts->rows.pairs[row]), slot);
        }
    }
    const collide_event_t *events = contacts->events;
    for (uint32_t i = contacts->event_count; i && events[i - 1].kind == COLLIDE_BEGAN; i--) {
        const collide_event_t *event = &events[i - 1];
        if (!aabbi_is_cell_id(event->other)) {
            look_up(contacts, &lookups, aabbi_slot_of(event->self), aabbi_slot_of(event->other));
        } else if (i == 1 || event[-1].self != event->self || event[-1].kind != event->kind) {
            mark_cell_rows(contacts, aabbi_slot_of(event->self));
        }
    }
    aabbi_contacts_mark_pairs(contacts, lookups.selves, lookups.others, lookups.count);
    return false;
}

static void note_row(const aabbi_contacts_t *contacts, uint32_t row, aabbi_bit_page_t *slots) {
    const uint64_t pair = contacts->rows.pairs[row];
    if (pair != AABB_HOLE && (contacts->rows.items[row].began ||
                              aabbi_has_changed(contacts->colliders, aabbi_pair_other(pair))))
        (void)aabbi_bits_add(slots, aabbi_pair_self(pair));
}

void aabbi_contacts_note_stale(const aabbi_contacts_t *contacts, aabbi_bit_page_t *slots) {
    if (!contacts->all_stale) {
        aabbi_bit_cursor_t stale =
            aabbi_bits_cursor(contacts->rows.stale, 0, aabbi_page_count(contacts->rows.used));
        for (uint32_t row; aabbi_bits_next(&stale, &row);) note_row(contacts, row, slots);
        return;
    }
    for (uint32_t page = 0; page < aabbi_page_count(contacts->colliders->slot_count); page++)
        for (uint32_t row = contacts->pages[page].first; row < contacts->pages[page].end; row++)
            note_row(contacts, row, slots);
}
