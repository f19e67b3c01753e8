#include "world/difference.h"

/* ---- Storage ---- */

static bool reserve_slots(aabbi_allocator_t *allocator, aabbi_baseline_t *baseline,
                          uint32_t slot_count) {
    const uint64_t size = (aabbi_page_count(slot_count) + 1ULL) * sizeof *baseline->slots;
    const bool has_room = aabbi_buffer_extend(allocator, &baseline->slot_buffer, size) &&
                          aabbi_buffer_extend(allocator, &baseline->recent_buffer, size);
    baseline->slots = baseline->slot_buffer.data;
    baseline->recent = baseline->recent_buffer.data;
    return has_room;
}

bool aabbi_baseline_reserve_slots(collide_world_t *world, uint32_t slot_count) {
    return !world->baseline.world ||
           reserve_slots(&world->context.allocator, &world->baseline, slot_count);
}

static uint32_t pages_for(const aabbi_grid_t *grid) {
    return aabbi_page_count((uint32_t)(aabbi_cell_count(&grid->shape) - 1) / AABB_CELL_RUN + 1);
}

bool aabbi_baseline_init(collide_world_t *world, aabbi_baseline_t *baseline,
                         collide_world_t *copy) {
    aabbi_allocator_t *allocator = &world->context.allocator;
    const aabbi_grids_t *grids = &copy->grids;
    AABB_ASSERT(grids->count == grids->entry_count);
    *baseline = (aabbi_baseline_t){.world = copy};
    uint64_t page_count = aabbi_page_count(grids->count);
    for (uint32_t entry = 0; entry < grids->count; entry++)
        page_count += pages_for(aabbi_grid_of_entry(grids, entry));
    const uint32_t slot_count =
        AABB_MAX(world->colliders.slot_capacity, world->colliders.used_count);
    if (!reserve_slots(allocator, baseline, slot_count) ||
        !aabbi_buffer_extend(allocator, &baseline->grid_buffer,
                             page_count * sizeof *baseline->runs +
                                 (grids->count + 1ULL) * sizeof(uint32_t))) {
        aabbi_baseline_free(world, baseline);
        return false;
    }
    baseline->grids = baseline->grid_buffer.data;
    baseline->runs = baseline->grids + aabbi_page_count(grids->count);
    baseline->first_pages = (void *)(baseline->grids + page_count);
    for (uint32_t entry = 0; entry < grids->count; entry++)
        baseline->first_pages[entry + 1] =
            baseline->first_pages[entry] + pages_for(aabbi_grid_of_entry(grids, entry));
    return true;
}

void aabbi_baseline_free(collide_world_t *world, aabbi_baseline_t *baseline) {
    collide_world_destroy(baseline->world);
    aabbi_buffer_free(&world->context.allocator, &baseline->slot_buffer);
    aabbi_buffer_free(&world->context.allocator, &baseline->recent_buffer);
    aabbi_buffer_free(&world->context.allocator, &baseline->grid_buffer);
    *baseline = (aabbi_baseline_t){0};
}

/* ---- Slots ---- */

bool aabbi_next_change(const collide_world_t *world, aabbi_change_cursor_t *cursor,
                       uint32_t *slot) {
    enum { RUNS_PER_PAGE = AABB_PAGE_SIZE / AABB_RUN_SIZE };
    const aabbi_colliders_t *colliders = &world->colliders;
    const aabbi_bit_page_t *pages = world->baseline.slots;
    while (!cursor->slots_left) {
        while (!cursor->runs_left) {
            const uint32_t page = cursor->next_page++;
            if (page >= aabbi_page_count(colliders->used_count)) return false;
            cursor->runs_left = pages[page].used_words;
            if (page < aabbi_page_count(colliders->slot_count))
                cursor->runs_left |= aabbi_changed_runs_of(colliders, page);
        }
        const uint32_t page = cursor->next_page - 1, word = aabbi_lowest_bit(cursor->runs_left);
        cursor->runs_left &= cursor->runs_left - 1;
        cursor->run = page * RUNS_PER_PAGE + word;
        cursor->slots_left = pages[page].words[word];
        if (cursor->run * AABB_RUN_SIZE < colliders->slot_count)
            cursor->slots_left |= aabbi_changed_slots_of(colliders, cursor->run);
    }
    *slot = cursor->run * AABB_RUN_SIZE + aabbi_lowest_bit(cursor->slots_left);
    cursor->slots_left &= cursor->slots_left - 1;
    return true;
}

void aabbi_baseline_begin_commit(collide_world_t *world) {
    aabbi_bit_cursor_t changed = aabbi_changed_slots(&world->colliders);
    for (uint32_t slot; aabbi_bits_next(&changed, &slot);)
        (void)aabbi_bits_add(world->baseline.recent, slot);
    aabbi_contacts_note_stale(&world->contacts, world->baseline.recent);
}

void aabbi_baseline_compare_recent(collide_world_t *world) {
    const aabbi_baseline_t *baseline = &world->baseline;
    const uint32_t page_count = (uint32_t)(baseline->recent_buffer.size / sizeof *baseline->recent);
    aabbi_bit_cursor_t recent = aabbi_bits_cursor(baseline->recent, 0, page_count);
    for (uint32_t slot; aabbi_bits_next(&recent, &slot);)
        aabbi_bits_put(baseline->slots, slot,
                       slot < world->colliders.used_count && aabbi_slot_differs(world, slot, true));
    for (uint32_t page = 0; page < page_count; page++)
        aabbi_bits_clear_page(&baseline->recent[page]);
}

void aabbi_baseline_end_step(collide_world_t *world) {
    for (uint32_t i = 0; i < world->contacts.event_count; i++)
        (void)aabbi_bits_add(world->baseline.recent, aabbi_slot_of(world->contacts.events[i].self));
    aabbi_baseline_compare_recent(world);
}

/* ---- Grids ---- */

static uint32_t entry_of(const aabbi_baseline_t *baseline, const aabbi_grid_t *grid) {
    return aabbi_first_entry_from(&baseline->world->grids, grid->id);
}

static bool is_stranger(const aabbi_baseline_t *baseline, const aabbi_grid_t *grid) {
    return !grid->is_in_baseline && grid->id <= baseline->world->grids.last_id;
}

uint32_t aabbi_first_new_entry(const collide_world_t *world) {
    const aabbi_baseline_t *baseline = &world->baseline;
    return baseline->stranger_count
               ? 0
               : aabbi_first_entry_from(&world->grids, baseline->world->grids.last_id + 1ULL);
}

void aabbi_baseline_compare_cells(collide_world_t *world, const aabbi_grid_t *grid, uint32_t first,
                                  uint32_t count) {
    const aabbi_baseline_t *baseline = &world->baseline;
    const uint32_t entry = entry_of(baseline, grid), end = (uint32_t)aabbi_cell_count(&grid->shape);
    const uint8_t *old_kinds = aabbi_grid_of_entry(&baseline->world->grids, entry)->kinds;
    for (uint32_t run = first / AABB_CELL_RUN; run <= (first + count - 1) / AABB_CELL_RUN; run++) {
        const uint32_t at = run * AABB_CELL_RUN;
        const bool differs =
            memcmp(grid->kinds + at, old_kinds + at, AABB_MIN(end - at, AABB_CELL_RUN)) != 0;
        aabbi_bits_put(baseline->runs + baseline->first_pages[entry], run, differs);
        if (differs) (void)aabbi_bits_add(baseline->grids, entry);
    }
}

void aabbi_baseline_add_grid(collide_world_t *world, aabbi_grid_t *grid) {
    aabbi_baseline_t *baseline = &world->baseline;
    const aabbi_grid_t *old = aabbi_find_grid(&baseline->world->grids, grid->id);
    grid->is_in_baseline = old && aabbi_same_shape(&old->shape, &grid->shape);
    baseline->stranger_count += is_stranger(baseline, grid);
    if (!grid->is_in_baseline) return;
    aabbi_bits_put(baseline->grids, entry_of(baseline, grid), false);
    aabbi_baseline_compare_cells(world, grid, 0, (uint32_t)aabbi_cell_count(&grid->shape));
}

void aabbi_baseline_remove_grid(collide_world_t *world, const aabbi_grid_t *grid) {
    aabbi_baseline_t *baseline = &world->baseline;
    baseline->stranger_count -= is_stranger(baseline, grid);
    if (grid->is_in_baseline) (void)aabbi_bits_add(baseline->grids, entry_of(baseline, grid));
}

void aabbi_baseline_compare_grids(collide_world_t *world) {
    aabbi_baseline_t *baseline = &world->baseline;
    baseline->stranger_count = 0;
    for (uint32_t entry = 0; entry < baseline->world->grids.count; entry++)
        (void)aabbi_bits_add(baseline->grids, entry);
    for (uint32_t entry = 0; entry < world->grids.entry_count; entry++) {
        aabbi_grid_t *grid = aabbi_grid_of_entry(&world->grids, entry);
        if (grid) aabbi_baseline_add_grid(world, grid);
    }
}

void aabbi_baseline_compare_all(collide_world_t *world) {
    const aabbi_baseline_t *baseline = &world->baseline;
    memset(baseline->slots, 0, baseline->slot_buffer.size);
    for (uint32_t slot = 0; slot < world->colliders.used_count; slot++)
        if (aabbi_slot_differs(world, slot, true)) (void)aabbi_bits_add(baseline->slots, slot);
    aabbi_baseline_compare_grids(world);
}
