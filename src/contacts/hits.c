/* Recomputing each contact's hit (its penetration vector) in place. The SIMD kernel handles nearly
 * all contacts. It leaves to scalar code the contacts that have ended, ties between faces, extreme
 * depths, and contacts with cells. A cell has no stored box, so for such a contact the kernel is
 * given the collider's own box on both sides, which is always a tie. */
#include "contacts/kernel.h"
#include "math/corners.h"

/* Above this many colliders, boxes are prefetched: they no longer fit in the L2 cache with the
 * contacts. */
enum { CACHED_BOXES = 1 << 15 };

#define ADDRESS(name, is_usable) aabbi_hit_kernel_##name,

static void mark_removed(aabbi_page_edit_t *edit, uint32_t row) {
    const aabbi_colliders_t *colliders = edit->colliders;
    const uint32_t slot = aabbi_pair_self(edit->rows.pairs[row] & ~AABB_PAIR_REMOVED);
    const uint32_t word = slot / 64 % 64;
    edit->rows.pairs[row] |= AABB_PAIR_REMOVED;
    edit->shrinking.words[word] |= (uint64_t)1 << slot % 64;
    edit->shrinking.used_words |= (uint64_t)1 << word;
    AABB_PREFETCH(&colliders->lists[slot]);
    aabbi_prefetch_identity(colliders, slot, true);
}

static void find_hits(aabbi_page_edit_t *edit, aabbi_row_batch_t batch) {
    static aabbi_hit_kernel_fn *const kernels[] = {AABB_KERNELS(ADDRESS)};
    const aabbi_colliders_t *colliders = edit->colliders;
    uint32_t undecided[AABB_HIT_BATCH];
    const uint32_t count =
        kernels[colliders->context->kernel](colliders->boxes, &edit->rows, batch, undecided);
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t pair = edit->rows.pairs[undecided[i]];
        if (AABB_UNLIKELY(aabbi_is_cell_pair(pair))) {
            if (!edit->next_cell && !aabbi_refresh_cell_row(edit, undecided[i]))
                mark_removed(edit, undecided[i]);
            continue;
        }
        const aabb_box_t *self = &colliders->boxes[aabbi_pair_self(pair)];
        const aabb_box_t *other = &colliders->boxes[aabbi_pair_other(pair)];
        if (aabbi_corners_overlap(aabbi_load_corners(self), aabbi_load_corners(other))) {
            const bool leads = aabbi_sort_key(colliders, aabbi_pair_self(pair)) > (uint32_t)pair;
            edit->rows.items[undecided[i]].hit = aabbi_hit_between(self, other, leads);
        } else {
            mark_removed(edit, undecided[i]);
        }
    }
}

/* Marks for removal every contact of a collider that was edited in more than its box. Pairs that
 * still overlap are among the step's new pairs, and so are added again. */
static void remove_dirty(aabbi_page_edit_t *edit, aabbi_row_batch_t batch) {
    const uint8_t *marks = edit->colliders->marks;
    uint32_t dirty[AABB_HIT_BATCH], count = 0;
    for (uint32_t i = 0; i < batch.count; i++) {
        const uint32_t row = batch.listed ? batch.listed[i] : batch.first + i;
        const uint64_t pair = edit->rows.pairs[row] & ~AABB_PAIR_REMOVED;
        dirty[count] = row;
        const uint32_t both = marks[aabbi_pair_self(pair)] | marks[aabbi_pair_other(pair)];
        count += (uint32_t)((both & AABB_DIRTY) != 0) & (uint32_t)(pair != AABB_HOLE);
    }
    /* NOLINTNEXTLINE(clang-analyzer-core.*): the analyzer loses count of a branchless append. */
    for (uint32_t i = 0; i < count; i++) mark_removed(edit, dirty[i]);
}

static void refresh(aabbi_page_edit_t *edit, aabbi_row_batch_t batch) {
    find_hits(edit, batch);
    if (edit->colliders->dirty_count) remove_dirty(edit, batch);
}

void aabbi_refresh_page(aabbi_page_edit_t *edit, bool all_stale) {
    const uint32_t first = edit->page->first, end = edit->page->end;
    const bool is_cold = edit->colliders->slot_count > CACHED_BOXES;
    if (all_stale) {
        for (uint32_t row = first; row < end; row += AABB_MIN(end - row, AABB_HIT_BATCH))
            refresh(edit, (aabbi_row_batch_t){NULL, row, AABB_MIN(end - row, AABB_HIT_BATCH),
                                              end - row, is_cold});
        return;
    }
    uint32_t rows[AABB_HIT_BATCH], count = 0;
    aabbi_bit_cursor_t stale =
        aabbi_bits_cursor(edit->rows.stale, first / AABB_PAGE_SIZE, aabbi_page_count(end));
    for (uint32_t row; aabbi_bits_next(&stale, &row) && row < end;) {
        rows[count] = row;
        count += row >= first;
        if (count < AABB_HIT_BATCH) continue;
        refresh(edit, (aabbi_row_batch_t){rows, 0, count, count, is_cold});
        count = 0;
    }
    refresh(edit, (aabbi_row_batch_t){rows, 0, count, count, is_cold});
}

void aabbi_find_new_hits(aabbi_page_edit_t *edit, const uint32_t *rows, uint32_t count) {
    for (uint32_t done = 0; done < count; done += AABB_HIT_BATCH)
        find_hits(edit, (aabbi_row_batch_t){.listed = rows + done,
                                            .count = AABB_MIN(count - done, AABB_HIT_BATCH)});
}
