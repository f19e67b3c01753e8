/* A rider set's storage and queues. An array that grows leaves its old block in the arena. */
#include "move/riders.h"

enum { FIRST_CAPACITY = 8 }; /* A power of two, and enough for most platforms. */

/* Returns a larger block with the same first `used` bytes, or NULL. */
static void *take_larger(aabbi_rider_set_t *set, const char *name, const void *old, size_t used,
                         uint64_t size) {
    void *block =
        set->is_out_of_memory ? NULL : aabbi_take_scratch(&set->world->context.arena, name, size);
    if (block && used) memcpy(block, old, used);
    set->is_out_of_memory = !block;
    return block;
}

/* ---- Members ---- */

aabbi_member_t aabbi_new_member(const aabbi_rider_set_t *set, uint32_t slot) {
    const aabbi_colliders_t *colliders = &set->world->colliders;
    return (aabbi_member_t){
        .start = aabbi_body_of(&colliders->boxes[slot], aabbi_true_size(colliders, slot)),
        .box = colliders->boxes[slot],
        .slot = slot,
        .role = aabbi_role_of(&set->rules, colliders->layers[slot]),
        .limits = {{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {HUGE_VAL, HUGE_VAL, HUGE_VAL}},
        .walls = {{NAN, NAN, NAN}, {NAN, NAN, NAN}},
        .turn_time = 1,
        .wake_time = 1,
        .first_in = AABB_NO_NUMBER,
        .first_out = AABB_NO_NUMBER};
}

/* Where the slot's member is noted, or would be. The table is at most half full. */
static uint32_t *table_entry(const aabbi_rider_set_t *set, uint32_t slot) {
    const uint32_t last = 2 * set->capacity - 1;
    uint32_t at = (uint32_t)((uint64_t)(slot * 0x9E3779B9U) * (last + 1) >> 32);
    while (set->table[at] != AABB_NO_NUMBER && set->members[set->table[at]].slot != slot)
        at = (at + 1) & last;
    return &set->table[at];
}

uint32_t aabbi_find_member(const aabbi_rider_set_t *set, uint32_t slot) {
    return set->count ? *table_entry(set, slot) : AABB_NO_NUMBER;
}

static bool grow_members(aabbi_rider_set_t *set) {
    const uint32_t capacity = AABB_MAX(2 * set->capacity, FIRST_CAPACITY);
    aabbi_member_t *members = take_larger(set, "riders", set->members, set->count * sizeof *members,
                                          (uint64_t)capacity * sizeof *members);
    uint32_t *heap = take_larger(set, "riders by time and by slot", set->heap,
                                 set->heap_count * sizeof *heap, 3ULL * capacity * sizeof *heap);
    if (!members || !heap) return false;
    set->members = members;
    set->heap = heap;
    set->table = heap + capacity;
    set->capacity = capacity;
    for (uint32_t at = 0; at < 2 * capacity; at++) set->table[at] = AABB_NO_NUMBER;
    for (uint32_t number = 0; number < set->count; number++)
        *table_entry(set, members[number].slot) = number;
    return true;
}

uint32_t aabbi_add_member(aabbi_rider_set_t *set, uint32_t slot) {
    const uint32_t number = aabbi_find_member(set, slot);
    if (number != AABB_NO_NUMBER || (set->count == set->capacity && !grow_members(set)))
        return number;
    *table_entry(set, slot) = set->count;
    set->members[set->count] = aabbi_new_member(set, slot);
    return set->count++;
}

void aabbi_add_link(aabbi_rider_set_t *set, aabbi_link_t link) {
    if (set->link_count == set->link_capacity) {
        const uint64_t capacity = AABB_MAX(2ULL * set->link_capacity, FIRST_CAPACITY);
        set->is_out_of_memory |= capacity >= AABB_NO_NUMBER;
        aabbi_link_t *links = take_larger(set, "links between riders", set->links,
                                          set->link_count * sizeof link, capacity * sizeof link);
        if (!links) return;
        set->links = links;
        set->link_capacity = (uint32_t)capacity;
    }
    link.next_in = set->members[link.follower].first_in;
    link.next_out = set->members[link.leader].first_out;
    set->members[link.follower].first_in = set->members[link.leader].first_out = set->link_count;
    set->links[set->link_count++] = link;
}

void aabbi_add_neighbour(aabbi_rider_set_t *set, uint32_t slot) {
    if (set->neighbour_count == set->neighbour_capacity) {
        const uint32_t capacity = AABB_MAX(2 * set->neighbour_capacity, FIRST_CAPACITY);
        uint64_t *slots =
            take_larger(set, "a rider's neighbours", set->neighbours,
                        set->neighbour_count * sizeof *slots, 2ULL * capacity * sizeof *slots);
        if (!slots) return;
        set->neighbours = slots;
        set->neighbour_capacity = capacity;
    }
    set->neighbours[set->neighbour_count++] = slot;
}

/* ---- What is due now ---- */

void aabbi_make_due(aabbi_rider_set_t *set, aabbi_duty_t duty, uint32_t number) {
    if (set->members[number].is_due[duty]) return;
    set->members[number].is_due[duty] = true;
    *(set->due_count[duty]++ ? &set->members[set->last_due[duty]].next_due[duty]
                             : &set->first_due[duty]) = number;
    set->last_due[duty] = number;
}

uint32_t aabbi_take_due(aabbi_rider_set_t *set, aabbi_duty_t duty) {
    if (!set->due_count[duty]) return AABB_NO_NUMBER;
    const uint32_t number = set->first_due[duty];
    set->first_due[duty] = set->members[number].next_due[duty];
    set->due_count[duty]--;
    set->members[number].is_due[duty] = false;
    return number;
}

/* ---- What is due later. A member is in the heap while its wake time is below 1. ---- */

static double time_in_heap(const aabbi_rider_set_t *set, uint32_t place) {
    return set->members[set->heap[place]].wake_time;
}

static void put_in_heap(const aabbi_rider_set_t *set, uint32_t place, uint32_t number) {
    set->heap[place] = number;
    set->members[number].heap_place = place;
}

void aabbi_wake_by(aabbi_rider_set_t *set, uint32_t number, double time) {
    aabbi_member_t *member = &set->members[number];
    if (time >= member->wake_time) return;
    uint32_t place = member->wake_time < 1 ? member->heap_place : set->heap_count++;
    member->wake_time = time;
    for (; place && time_in_heap(set, (place - 1) / 2) > time; place = (place - 1) / 2)
        put_in_heap(set, place, set->heap[(place - 1) / 2]);
    put_in_heap(set, place, number);
}

uint32_t aabbi_take_woken(aabbi_rider_set_t *set) {
    AABB_ASSERT(set->heap_count);
    const uint32_t first = set->heap[0], last = set->heap[--set->heap_count];
    uint32_t place = 0;
    for (uint32_t child = 1; child < set->heap_count; place = child, child = 2 * place + 1) {
        child +=
            child + 1 < set->heap_count && time_in_heap(set, child + 1) < time_in_heap(set, child);
        if (time_in_heap(set, child) >= set->members[last].wake_time) break;
        put_in_heap(set, place, set->heap[child]);
    }
    put_in_heap(set, place, last);
    set->time = set->members[first].wake_time;
    set->members[first].wake_time = 1;
    return first;
}
