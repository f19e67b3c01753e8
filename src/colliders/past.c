/* Making the present the past. A past box is saved when a slot first changes, so a slot that has
 * only moved needs nothing but its mark of change cleared. */
#include "colliders/colliders.h"

/* What a change costs here, beside an item of the step's other phases. */
enum { CHANGES_PER_ITEM = 4 };

static void remember_dirty(const aabbi_colliders_t *colliders, uint32_t slot) {
    const bool is_dynamic = colliders->flags[slot] & COLLIDE_DYNAMIC;
    colliders->past_ids[slot] =
        aabbi_takes_part(colliders, slot) ? colliders->ids[slot] : COLLIDE_NONE;
    colliders->past_layers[slot] = colliders->layers[slot];
    colliders->past_users[slot] = colliders->users[slot];
    colliders->marks[slot] = (uint8_t)((colliders->marks[slot] & AABB_REMEMBERS_SIZE) |
                                       (is_dynamic ? AABB_WAS_DYNAMIC : 0));
}

/* The marks that any of 64 slots has. */
static uint8_t marks_among(const uint8_t *marks) {
    uint8_t any = 0;
    for (int i = 0; i < 64; i++) any |= marks[i];
    return any;
}

/* Leaves only the skipped colliders marked as changed. */
static void remember_page(void *data, uint32_t number, uint32_t worker) {
    (void)worker;
    const aabbi_colliders_t *colliders = data;
    aabbi_bit_page_t *changed = &colliders->changed[number];
    for (uint64_t words = changed->used_words; words; words &= words - 1) {
        const uint32_t word = aabbi_lowest_bit(words), base = number * AABB_PAGE_SIZE + word * 64;
        uint64_t bits = changed->words[word], skipped = 0;
        if (!(marks_among(colliders->marks + base) & (AABB_DIRTY | AABB_JUMPED))) bits = 0;
        for (; bits; bits &= bits - 1) {
            const uint32_t slot = base + aabbi_lowest_bit(bits);
            colliders->marks[slot] &= (uint8_t)~AABB_JUMPED;
            if (!(colliders->marks[slot] & AABB_DIRTY)) continue;
            remember_dirty(colliders, slot);
            if (colliders->flags[slot] & COLLIDE_SKIP_FIRST_STEP) skipped |= bits & (0 - bits);
        }
        aabbi_bits_set_word(changed, word, skipped);
    }
}

void aabbi_colliders_end_step(aabbi_colliders_t *colliders, uint32_t change_count) {
    const uint32_t page_count = aabbi_page_count(colliders->slot_count);
    if (!colliders->dirty_count && !colliders->any_jumped) {
        for (uint32_t page = 0; page < page_count; page++)
            aabbi_bits_clear_page(&colliders->changed[page]);
        return;
    }
    aabbi_workers_run(&colliders->context->workers, change_count / CHANGES_PER_ITEM, remember_page,
                      colliders, page_count);
    colliders->any_jumped = false;
    colliders->dirty_count = 0;
    aabbi_bit_cursor_t skipped = aabbi_changed_slots(colliders);
    for (uint32_t slot; aabbi_bits_next(&skipped, &slot);) {
        colliders->flags[slot] &= ~(uint32_t)COLLIDE_SKIP_FIRST_STEP;
        (void)aabbi_mark_dirty(colliders, slot);
    }
}
