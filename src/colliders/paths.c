/* Groups and paths. Their columns are made when they are first needed. */
#include "colliders/colliders.h"

bool aabbi_reserve_extras(aabbi_colliders_t *colliders, aabbi_extras_t extras, uint32_t capacity) {
    aabbi_allocator_t *allocator = &colliders->context->allocator;
    const uint64_t rows = AABB_MAX(capacity, colliders->slot_capacity) + 1ULL;
    if (extras.has_groups || colliders->groups) {
        if (!aabbi_buffer_extend(allocator, &colliders->storage.groups, rows * sizeof(uint32_t)))
            return false;
        colliders->groups = colliders->storage.groups.data;
    }
    if (!extras.has_paths && !colliders->swept) return true;
    if (!aabbi_buffer_extend(allocator, &colliders->storage.starts, rows * sizeof(aabb_box_t)))
        return false;
    colliders->starts = colliders->storage.starts.data;
    if (!aabbi_buffer_extend(allocator, &colliders->storage.swept,
                             aabbi_page_count((uint32_t)rows) * sizeof(aabbi_bit_page_t)))
        return false;
    colliders->swept = colliders->storage.swept.data;
    return true;
}

void aabbi_set_collision_group(aabbi_colliders_t *colliders, uint32_t slot, uint32_t group) {
    AABB_ASSERT(colliders->groups || !group);
    if (!colliders->groups) return;
    colliders->grouped_count += (uint32_t)(group != 0) - (colliders->groups[slot] != 0);
    colliders->groups[slot] = group;
}

void aabbi_note_swept(aabbi_colliders_t *colliders, uint32_t slot) {
    const bool is_swept = colliders->flags[slot] & COLLIDE_SWEPT;
    AABB_ASSERT(colliders->swept || !is_swept);
    if (!colliders->swept) return;
    colliders->swept_count += (uint32_t)is_swept - aabbi_bits_has(colliders->swept, slot);
    aabbi_bits_put(colliders->swept, slot, is_swept);
}

void aabbi_restart_all_paths(const aabbi_colliders_t *colliders) {
    enum { RUNS_PER_PAGE = AABB_PAGE_SIZE / AABB_RUN_SIZE };
    for (uint32_t page = 0; page < aabbi_page_count(colliders->slot_count); page++) {
        for (uint64_t runs = aabbi_changed_runs_of(colliders, page); runs; runs &= runs - 1) {
            const uint32_t run = page * RUNS_PER_PAGE + aabbi_lowest_bit(runs);
            for (uint64_t slots = aabbi_changed_slots_of(colliders, run); slots; slots &= slots - 1)
                aabbi_restart_path(colliders, run * AABB_RUN_SIZE + aabbi_lowest_bit(slots));
        }
    }
}
