/* Contacts with grid cells. Cells are cheap to find and come already sorted, so a changed collider
 * simply has all its cell contacts removed and added again. A contact that is in both the old and
 * the new list produces no event. */
#include "contacts/page.h"

typedef struct finder {
    const aabbi_colliders_t *colliders;
    const aabbi_grids_t *grids;
    aabbi_cell_contacts_t cells;
    uint32_t capacity, room, slot;
    collide_status_t status;
} finder_t;

/* The layers on which a collider can have contacts with grid cells, or 0 if it can have none. */
AABB_INLINE uint64_t layers_seen(const finder_t *finder, uint32_t slot) {
    const aabbi_colliders_t *colliders = finder->colliders;
    const uint64_t layers = colliders->masks[slot] & finder->grids->layers;
    return layers && colliders->flags[slot] & COLLIDE_DYNAMIC && aabbi_takes_part(colliders, slot)
               ? layers
               : 0;
}

/* Counts the cells that the changed colliders overlap. Stops early once over `finder->room`. */
static uint64_t count_cells(const finder_t *finder) {
    uint64_t count = 0;
    aabbi_bit_cursor_t changed = aabbi_changed_slots(finder->colliders);
    for (uint32_t slot; count <= finder->room && aabbi_bits_next(&changed, &slot);)
        count += aabbi_grids_count(finder->grids, layers_seen(finder, slot),
                                   &finder->colliders->boxes[slot], finder->room - count);
    return count;
}

/* Enlarges the array of cell contacts, leaving the old one in the arena. Once one collider overlaps
 * MANY_CELLS cells, the step's total is counted first: counting is far quicker than storing, so a
 * step that would exceed max_contacts fails early. */
static bool grow(finder_t *finder) {
    enum { MANY_CELLS = 4096 };
    const uint32_t count = finder->cells.count;
    const bool has_many =
        count >= MANY_CELLS && finder->cells.items[count - MANY_CELLS].self == finder->slot;
    const uint64_t needed = has_many ? count_cells(finder) : count + 1;
    if (needed > finder->room || count == finder->room) {
        finder->status = COLLIDE_ERROR_LIMIT;
        return false;
    }
    finder->capacity = (uint32_t)AABB_MIN(AABB_MAX(2ULL * count + 64, needed), finder->room);
    aabbi_cell_contact_t *items =
        aabbi_take_scratch(&finder->colliders->context->arena, "contacts with cells",
                           (uint64_t)finder->capacity * sizeof *items);
    if (items && count) memcpy(items, finder->cells.items, count * sizeof *items);
    finder->cells.items = items;
    finder->status = items ? COLLIDE_OK : COLLIDE_ERROR_MEMORY;
    return items != NULL;
}

static bool keep_cell(void *data, const aabbi_cell_t *cell) {
    finder_t *finder = data;
    const aabb_box_t *box = &finder->colliders->boxes[finder->slot];
    if (!aabbi_cell_overlaps(cell, box)) return true;
    if (finder->cells.count == finder->capacity && !grow(finder)) return false;
    const collide_tile_t *tile = &cell->tile->given;
    finder->cells.items[finder->cells.count++] = (aabbi_cell_contact_t){
        {aabbi_id_of_cell(cell->ref), tile->user, tile->layers, aabbi_cell_hit(cell, box), 1},
        finder->slot};
    return true;
}

collide_status_t aabbi_contacts_find_cells(const aabbi_contacts_t *contacts,
                                           aabbi_new_pairs_t *new_pairs,
                                           aabbi_cell_contacts_t *cells) {
    const aabbi_colliders_t *colliders = contacts->colliders;
    *cells = (aabbi_cell_contacts_t){NULL, 0};
    if (!aabbi_has_cells_on(contacts->grids, COLLIDE_ALL)) return COLLIDE_OK;
    finder_t finder = {.colliders = colliders,
                       .grids = contacts->grids,
                       .room = colliders->context->max_contacts - new_pairs->count};
    aabbi_bit_cursor_t changed = aabbi_changed_slots(colliders);
    for (uint32_t slot; aabbi_bits_next(&changed, &slot);) {
        const uint64_t layers = layers_seen(&finder, slot);
        if (!layers) continue;
        finder.slot = slot;
        if (!aabbi_grids_overlap(finder.grids, layers, &colliders->boxes[slot], keep_cell, &finder))
            break;
    }
    if (finder.status || !finder.cells.count) return finder.status;

    uint32_t count = new_pairs->count;
    uint64_t *pairs = aabbi_take_scratch(&colliders->context->arena, "new pairs, with cells",
                                         ((uint64_t)count + finder.cells.count) * sizeof *pairs);
    if (!pairs) return COLLIDE_ERROR_MEMORY;
    memcpy(pairs, new_pairs->items, count * sizeof *pairs);
    for (uint32_t i = 0; i < finder.cells.count; i++)
        pairs[count++] =
            aabbi_pair(finder.cells.items[i].self, finder.cells.items[i].self | AABB_KEY_CELL);
    *new_pairs = (aabbi_new_pairs_t){pairs, count};
    *cells = finder.cells;
    return COLLIDE_OK;
}

bool aabbi_refresh_cell_row(const aabbi_page_edit_t *edit, uint32_t row) {
    const uint32_t slot = aabbi_pair_self(edit->rows.pairs[row]);
    collide_contact_t *contact = &edit->rows.items[row];
    aabbi_cell_t cell;
    if (aabbi_has_changed(edit->colliders, slot) ||
        !aabbi_find_cell(edit->grids, contact->other, &cell))
        return false;
    contact->hit = aabbi_cell_hit(&cell, &edit->colliders->boxes[slot]);
    return true;
}

static const aabbi_cell_contact_t *first_from(aabbi_cell_contacts_t cells, uint32_t slot) {
    while (cells.count) {
        const uint32_t half = cells.count / 2;
        const bool is_before = cells.items[half].self < slot;
        cells.items += is_before ? half + 1 : 0;
        cells.count = is_before ? cells.count - half - 1 : half;
    }
    return cells.items;
}

const aabbi_cell_contact_t *aabbi_match_cells(const aabbi_contact_plan_t *plan, uint32_t page) {
    const aabbi_contacts_t *contacts = plan->contacts;
    const aabbi_contact_rows_t *rows = &contacts->rows;
    const aabbi_cell_contact_t *first = first_from(plan->cells, page * AABB_PAGE_SIZE),
                               *next = first;
    uint64_t *pairs = plan->new_pairs + plan->pages[page].new_first;
    uint32_t row = 0, end = 0;
    for (uint32_t i = 0; i < plan->pages[page].new_count; i++) {
        if (!aabbi_is_cell_pair(pairs[i])) continue;
        const aabbi_cell_contact_t *own = next++;
        if (own == first || own[-1].self != own->self) {
            const collide_range_t list = contacts->colliders->lists[own->self];
            row = list.first;
            end = contacts->colliders->marks[own->self] & AABB_NEW_ID ? row : row + list.count;
        }
        while (row < end && aabbi_is_cell_pair(rows->pairs[row]) &&
               rows->items[row].other < own->contact.other)
            row++;
        if (row == end || rows->items[row].other != own->contact.other) continue;
        AABB_ASSERT(rows->pairs[row] & AABB_PAIR_REMOVED);
        if (rows->items[row].other_layers != own->contact.other_layers)
            aabbi_keep_earlier_layers(contacts, own->self);
        rows->pairs[row] |= AABB_PAIR_PERSISTS;
        pairs[i] |= AABB_PAIR_PERSISTS;
    }
    return first;
}
