/* Loading a snapshot that has been checked: its world is built aside, and then takes the old one's
 * place. Every slot comes back restated, so the next step trusts nothing that the bytes say about
 * who overlaps whom. */
#include <aabb/snapshot.h>

#include "world/errors.h"
#include "world/snapshot_format.h"
#include "world/step.h"

static bool same_bits(aabb_vec_t a, aabb_vec_t b) {
    return aabbi_float_bits(a.x) == aabbi_float_bits(b.x) &&
           aabbi_float_bits(a.y) == aabbi_float_bits(b.y) &&
           aabbi_float_bits(a.z) == aabbi_float_bits(b.z);
}

static void load_slot(collide_world_t *world, uint32_t slot, const aabbi_saved_slot_t *saved) {
    world->generations[slot] = saved->generation;
    world->list_ids[slot] =
        saved->past_generation ? aabbi_id_of(slot, saved->past_generation) : COLLIDE_NONE;
    world->past_layers[slot] = saved->past_layers;
    world->past_users[slot] = saved->past_user;
    if (saved->state & AABB_SAVED_WAS_DYNAMIC) world->marks[slot] = AABB_WAS_DYNAMIC;
    if (saved->list_length) {
        world->lists[slot] = (collide_range_t){world->contact_count, saved->list_length};
        world->contact_count += saved->list_length;
        world->parts[slot / AABB_PAGE_SIZE].held += saved->list_length;
        aabbi_bits_add(world->listing, slot);
    }
    if (!(saved->state & AABB_SAVED_LIVE)) {
        aabbi_give_slot(world, slot);
        return;
    }
    world->collider_count++;
    world->ids[slot] = aabbi_id_of(slot, saved->generation);
    world->boxes[slot] = saved->box;
    world->layers[slot] = saved->layers;
    world->masks[slot] = saved->mask;
    world->users[slot] = saved->user;
    world->flags[slot] = saved->flags;
    world->sizes[slot] = saved->size;
    if (!same_bits(saved->size, aabb_size(saved->box))) world->marks[slot] |= AABB_REMEMBERS_SIZE;
}

static bool load_slots(collide_world_t *world, const aabbi_snapshot_t *snapshot,
                       uint32_t capacity) {
    if (!aabbi_reserve_slots(world, AABB_MAX(snapshot->header.slot_count, capacity))) return false;
    world->slot_count = snapshot->header.slot_count;
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        const aabbi_saved_slot_t saved = aabbi_saved_slot(snapshot, slot);
        load_slot(world, slot, &saved);
    }
    return true;
}

static bool load_contacts(collide_world_t *world, const aabbi_snapshot_t *snapshot,
                          uint32_t *began_count) {
    const uint64_t size = (uint64_t)world->contact_count * sizeof(collide_contact_t);
    if (!aabbi_buffer_reserve(world->index.allocator, &world->contacts, size, aabbi_headroom(size)))
        return false;
    collide_contact_t *contacts = world->contacts.data;
    world->contacts_end = world->contact_count;
    for (uint32_t i = 0; i < world->contact_count; i++) {
        const aabbi_saved_contact_t saved = aabbi_saved_contact(snapshot, i);
        contacts[i] =
            (collide_contact_t){world->list_ids[saved.other], world->past_users[saved.other],
                                world->past_layers[saved.other], saved.hit, saved.began};
        *began_count += saved.began;
    }
    return true;
}

/* Events go by index, so the list's statics and dynamics are merged. */
static void add_began_events(collide_world_t *world, uint32_t slot) {
    const collide_contact_t *list =
        (const collide_contact_t *)world->contacts.data + world->lists[slot].first;
    const uint32_t end = world->lists[slot].count;
    uint32_t middle = 0;
    while (middle < end && !(world->marks[aabbi_slot_of(list[middle].other)] & AABB_WAS_DYNAMIC))
        middle++;
    collide_event_t *events = world->events.data;
    for (uint32_t left = 0, right = middle; left < middle || right < end;) {
        const bool takes_left =
            right == end ||
            (left < middle && aabbi_slot_of(list[left].other) < aabbi_slot_of(list[right].other));
        const collide_contact_t *contact = &list[takes_left ? left++ : right++];
        if (!contact->began) continue;
        events[world->event_count++] = (collide_event_t){.self = world->list_ids[slot],
                                                         .other = contact->other,
                                                         .self_user = world->past_users[slot],
                                                         .other_user = contact->other_user,
                                                         .other_layers = contact->other_layers,
                                                         .kind = COLLIDE_BEGAN};
    }
}

static bool load_events(collide_world_t *world, const aabbi_snapshot_t *snapshot,
                        uint32_t began_count) {
    const uint32_t ended_count = snapshot->header.ended_count;
    const uint64_t size = ((uint64_t)ended_count + began_count) * sizeof(collide_event_t);
    if (!aabbi_buffer_reserve(world->index.allocator, &world->events, size, aabbi_headroom(size)))
        return false;
    collide_event_t *events = world->events.data;
    for (uint32_t i = 0; i < ended_count; i++) events[i] = aabbi_saved_ended(snapshot, i);
    world->event_count = ended_count;
    aabbi_bit_cursor_t listing =
        aabbi_bits_cursor(world->listing, 0, aabbi_page_count(world->slot_count));
    for (uint32_t slot; aabbi_bits_next(&listing, &slot);) add_began_events(world, slot);
    return true;
}

static bool build_index(collide_world_t *world, const aabbi_workers_t *workers) {
    aabbi_index_t *index = &world->index;
    uint32_t counts[AABB_MAX_GROUPS] = {0};
    for (uint32_t slot = 0; slot < world->slot_count; slot++) {
        const uint32_t flags = world->flags[slot];
        if (world->ids[slot] != COLLIDE_NONE && !(flags & COLLIDE_DISABLED)) {
            const uint64_t layers = world->layers[slot], mask = world->masks[slot];
            const uint32_t group =
                aabbi_index_choose_group(index, flags & COLLIDE_DYNAMIC, layers, mask);
            aabbi_index_admit(index, group, layers, mask, flags & COLLIDE_SKIP_FIRST_STEP);
            world->group_of[slot] = (uint8_t)group;
            counts[group]++;
        }
        aabbi_restate(world, slot);
    }
    for (uint32_t group = 0; group < index->group_count; group++) {
        if (!counts[group]) continue;
        aabbi_entry_t *items = aabbi_index_begin_pack(index, &index->groups[group], counts[group]);
        if (!items) return false;
        for (uint32_t slot = 0; slot < world->slot_count; slot++)
            if (world->group_of[slot] == group) *items++ = aabbi_entry_of_slot(world, slot);
        aabbi_index_pack(index, &index->groups[group], counts[group], workers);
    }
    return true;
}

/* Rollback loads often, so the scratch space stays warm. */
static void swap_scratch(collide_world_t *a, collide_world_t *b) {
    aabbi_buffer_swap(&a->staged, &b->staged);
    aabbi_buffer_swap(&a->edges, &b->edges);
    aabbi_buffer_swap(&a->frontiers, &b->frontiers);
    aabbi_buffer_swap(&a->convoy, &b->convoy);
    aabbi_buffer_swap(&a->index.scratch, &b->index.scratch);
}

static bool replace_contents(collide_world_t *world, const aabbi_snapshot_t *snapshot) {
    collide_world_t aside = {
        .index = {.allocator = &world->host.allocator, .kernel = world->index.kernel}};
    aabbi_set_dimensions(&aside, snapshot->header.dimensions);
    swap_scratch(world, &aside);
    uint32_t began_count = 0;
    if (!load_slots(&aside, snapshot, world->host.capacity) ||
        !load_contacts(&aside, snapshot, &began_count) ||
        !load_events(&aside, snapshot, began_count) || !build_index(&aside, &world->host.workers)) {
        swap_scratch(world, &aside);
        aabbi_world_free_contents(&aside);
        return false;
    }
    aabbi_world_free_contents(world);
    aside.host = world->host;
    *world = aside;
    return true;
}

collide_status_t collide_world_load(collide_world_t *world, const void *buffer, size_t size) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (!buffer) return aabbi_fail_null(world, __func__, "buffer");
    aabbi_snapshot_t snapshot;
    const collide_status_t status = aabbi_open_snapshot(world, __func__, buffer, size, &snapshot);
    if (status) return status;
    if (snapshot.header.contact_count > world->host.max_contacts)
        return AABB_FAIL(world, COLLIDE_ERROR_LIMIT, __func__,
                         "the snapshot has %lu contacts, more than max_contacts (%lu)",
                         (unsigned long)snapshot.header.contact_count,
                         (unsigned long)world->host.max_contacts);
    return replace_contents(world, &snapshot) ? COLLIDE_OK : aabbi_fail_memory(world, __func__);
}
