/* Making a staged step the result: its events, its lists, and the present as the new past. */
#include "world/step.h"

/* Then the staging space simply becomes the lists. */
static bool replaces_all(const aabbi_step_t *step) {
    return step->old_count == step->world->contact_count;
}

bool aabbi_staged_lists_fit(const aabbi_step_t *step) {
    const collide_world_t *world = step->world;
    const uint64_t end = (uint64_t)world->contacts_end + step->resized_count;
    return replaces_all(step) ||
           (end <= INT32_MAX && end * sizeof(collide_contact_t) <= world->contacts.size);
}

/* ---- Events ---- */

bool aabbi_reserve_events(aabbi_step_t *step) {
    collide_world_t *world = step->world;
    for (uint32_t part = 0; part < step->part_count; part++) {
        world->parts[part].ended_first = step->event_count;
        step->event_count += world->parts[part].ended_count;
    }
    for (uint32_t part = 0; part < step->part_count; part++) {
        world->parts[part].began_first = step->event_count;
        step->event_count += world->parts[part].began_count;
    }
    const uint64_t size = (uint64_t)step->event_count * sizeof(collide_event_t);
    if (size <= world->events.size) return true;
    /* A first step begins every contact, which is far more than a steady scene will need. */
    const uint64_t headroom =
        world->contact_count ? 2 * aabbi_headroom(size) : AABB_MIN(size, 16384);
    return aabbi_buffer_resize(&world->host.allocator, &step->events, size + headroom);
}

typedef struct event_source {
    const uint64_t *edges;
    const collide_contact_t *contacts;
    const collide_id_t *ids;
    const uint64_t *users;
    uint32_t kind;
} event_source_t;

/* Its place in the order of events. */
static uint64_t event_key(const event_source_t *source, uint32_t i) {
    const uint64_t edge = source->edges[i];
    return aabbi_edge(aabbi_edge_self(edge), aabbi_slot_of(source->contacts[(uint32_t)edge].other));
}

static collide_event_t event_of(const event_source_t *source, uint32_t i) {
    const uint32_t self = aabbi_edge_self(source->edges[i]);
    const collide_contact_t *contact = &source->contacts[(uint32_t)source->edges[i]];
    return (collide_event_t){.self = source->ids[self],
                             .other = contact->other,
                             .self_user = source->users[self],
                             .other_user = contact->other_user,
                             .other_layers = contact->other_layers,
                             .kind = source->kind};
}

/* Lists put statics first and events do not. So where a collider's dynamics start, at `middle`,
 * with a lower index than its last static, the two runs are merged. Returns where they end. */
static uint32_t interleave(const event_source_t *source, uint32_t middle, uint32_t count,
                           collide_event_t *events) {
    const uint32_t self = aabbi_edge_self(source->edges[middle]);
    uint32_t first = middle, end = middle;
    while (first && aabbi_edge_self(source->edges[first - 1]) == self) first--;
    while (end < count && aabbi_edge_self(source->edges[end]) == self) end++;
    for (uint32_t at = first, left = first, right = middle; at < end; at++) {
        const bool takes_left =
            right == end || (left < middle && event_key(source, left) < event_key(source, right));
        events[at] = event_of(source, takes_left ? left++ : right++);
    }
    return end;
}

/* Events are few among the contacts, so the CPU cannot guess which come next. */
enum { EVENTS_AHEAD = 16 };

AABB_INLINE void prefetch_event(const event_source_t *source, uint32_t i) {
    const uint64_t edge = source->edges[i];
    AABB_PREFETCH(&source->contacts[(uint32_t)edge].other);
    AABB_PREFETCH(&source->contacts[(uint32_t)edge].other_layers);
    AABB_PREFETCH(&source->ids[aabbi_edge_self(edge)]);
    AABB_PREFETCH(&source->users[aabbi_edge_self(edge)]);
}

static void write_events(const event_source_t *source, uint32_t count, collide_event_t *events) {
    uint64_t last_key = 0;
    for (uint32_t i = 0; i < count;) {
        prefetch_event(source, AABB_MIN(i + EVENTS_AHEAD, count - 1));
        AABB_PREFETCH_PAST(&events[i], EVENTS_AHEAD * sizeof *events);
        const uint64_t key = event_key(source, i);
        if (key < last_key) {
            i = interleave(source, i, count, events);
        } else {
            events[i] = event_of(source, i);
            last_key = key;
            i++;
        }
    }
}

static void write_part_events(const collide_world_t *world, const aabbi_part_t *part) {
    if (!part->ended_count && !part->began_count) return;
    collide_event_t *events = world->events.data;
    const event_source_t ended = {aabbi_ended_edges(world, part), world->contacts.data,
                                  world->list_ids, world->past_users, COLLIDE_ENDED};
    const event_source_t began = {(const uint64_t *)world->edges.data + part->fresh_first,
                                  world->staged.data, world->ids, world->users, COLLIDE_BEGAN};
    write_events(&ended, part->ended_count, events + part->ended_first);
    write_events(&began, part->began_count, events + part->began_first);
}

/* ---- Lists ---- */

static void point_at_staged(const collide_world_t *world, uint32_t number) {
    const aabbi_bit_page_t *touched = &world->touched[number];
    const uint32_t *ends = world->scratch;
    collide_range_t *lists = world->lists;
    uint32_t first = world->parts[number].staged_first;
    for (uint64_t words = touched->used_words; words; words &= words - 1) {
        const uint32_t word = aabbi_lowest_bit(words), base = number * AABB_PAGE_SIZE + word * 64;
        uint64_t listing = 0;
        for (uint64_t bits = touched->words[word]; bits; bits &= bits - 1) {
            const uint32_t slot = base + aabbi_lowest_bit(bits), count = ends[slot] - first;
            const uint64_t if_any = 0 - (uint64_t)(count != 0);
            lists[slot] = (collide_range_t){first & (uint32_t)if_any, count};
            listing |= bits & (0 - bits) & if_any;
            first += count;
        }
        aabbi_bits_set_word(&world->listing[number], word, listing);
    }
}

static void give_range(collide_world_t *world, collide_range_t range) {
    if (!range.count || range.count > AABB_MAX_RECYCLED) return;
    collide_contact_t *contacts = world->contacts.data;
    contacts[range.first].began = world->free_ranges[range.count];
    world->free_ranges[range.count] = range.first + 1;
}

static collide_range_t take_range(collide_world_t *world, uint32_t count) {
    const collide_contact_t *contacts = world->contacts.data;
    collide_range_t range = {count ? world->contacts_end : 0, count};
    if (count <= AABB_MAX_RECYCLED && world->free_ranges[count]) {
        range.first = world->free_ranges[count] - 1;
        world->free_ranges[count] = contacts[range.first].began;
    } else {
        world->contacts_end += count;
    }
    return range;
}

static void copy_from_staged(collide_world_t *world, uint32_t number) {
    collide_contact_t *contacts = world->contacts.data;
    const collide_contact_t *staged = world->staged.data;
    aabbi_bit_cursor_t touched = aabbi_bits_cursor(world->touched, number, number + 1);
    uint32_t first = world->parts[number].staged_first;
    for (uint32_t slot; aabbi_bits_next(&touched, &slot); first = world->scratch[slot]) {
        const uint32_t count = world->scratch[slot] - first;
        if (count != world->lists[slot].count) {
            aabbi_bit_page_t *listing = &world->listing[number];
            const uint32_t word = slot / 64 % 64;
            const uint64_t bit = (uint64_t)1 << slot % 64;
            aabbi_bits_set_word(listing, word,
                                count ? listing->words[word] | bit : listing->words[word] & ~bit);
            give_range(world, world->lists[slot]);
            world->lists[slot] = take_range(world, count);
        }
        memcpy(contacts + world->lists[slot].first, staged + first, count * sizeof *contacts);
    }
}

/* ---- The past ---- */

/* False if the slot is sitting this step out, and so has changed again when it ends. */
static bool remember_restated(const collide_world_t *world, uint32_t slot) {
    const bool takes_part = aabbi_takes_part(world, slot);
    const bool is_dynamic = world->flags[slot] & COLLIDE_DYNAMIC;
    world->list_ids[slot] = takes_part ? world->ids[slot] : COLLIDE_NONE;
    world->past_layers[slot] = world->layers[slot];
    world->past_users[slot] = world->users[slot];
    world->marks[slot] =
        (uint8_t)((world->marks[slot] & AABB_REMEMBERS_SIZE) | (is_dynamic ? AABB_WAS_DYNAMIC : 0));
    return !(world->flags[slot] & COLLIDE_SKIP_FIRST_STEP);
}

/* The marks that any of 64 slots has. */
static uint8_t marks_among(const uint8_t *marks) {
    uint8_t any = 0;
    for (int i = 0; i < 64; i++) any |= marks[i];
    return any;
}

static void remember(const collide_world_t *world, uint32_t number) {
    aabbi_bit_page_t *changed = &world->changed[number];
    for (uint64_t words = changed->used_words; words; words &= words - 1) {
        const uint32_t word = aabbi_lowest_bit(words), base = number * AABB_PAGE_SIZE + word * 64;
        uint64_t bits = changed->words[word], sitting_out = 0;
        if (!(marks_among(world->marks + base) & (AABB_RESTATED | AABB_JUMPED))) bits = 0;
        for (; bits; bits &= bits - 1) {
            const uint32_t slot = base + aabbi_lowest_bit(bits);
            world->marks[slot] &= (uint8_t)~AABB_JUMPED;
            if (world->marks[slot] & AABB_RESTATED && !remember_restated(world, slot))
                sitting_out |= bits & (0 - bits);
        }
        aabbi_bits_set_word(changed, word, sitting_out);
    }
}

/* Those that sat out are all that is still marked as changed. */
static void admit_sitters(collide_world_t *world) {
    aabbi_bit_cursor_t changed = aabbi_changed_slots(world);
    world->restated_count = 0;
    for (uint32_t slot; aabbi_bits_next(&changed, &slot); world->restated_count++) {
        world->flags[slot] &= ~(uint32_t)COLLIDE_SKIP_FIRST_STEP;
        world->marks[slot] |= AABB_RESTATED;
        if (!aabbi_is_indexed(world, slot)) continue;
        aabbi_index_widen_sight(&world->index, slot, aabbi_entry_of_slot(world, slot).sight);
        aabbi_index_note_change(&world->index, slot);
    }
}

/* ---- The commit ---- */

static void commit_part(void *data, uint32_t number, uint32_t worker) {
    (void)worker;
    const aabbi_step_t *step = data;
    const collide_world_t *world = step->world;
    aabbi_part_t *part = &world->parts[number];
    write_part_events(world, part);
    if (replaces_all(step)) point_at_staged(world, number);
    part->held += part->staged_count - part->old_count;
    remember(world, number);
}

void aabbi_commit(aabbi_step_t *step) {
    collide_world_t *world = step->world;
    if (step->events.data) {
        aabbi_buffer_swap(&world->events, &step->events);
        aabbi_buffer_free(&world->host.allocator, &step->events);
    }
    world->event_count = step->event_count;
    aabbi_workers_run(&world->host.workers, (uint64_t)step->staged_end + step->change_count / 4,
                      commit_part, step, step->part_count);

    if (replaces_all(step)) {
        aabbi_buffer_swap(&world->contacts, &world->staged);
        world->contacts_end = step->staged_end;
        memset(world->free_ranges, 0, sizeof world->free_ranges);
    } else {
        for (uint32_t number = 0; number < step->part_count; number++)
            copy_from_staged(world, number);
    }
    world->contact_count += step->staged_count - step->old_count;
    world->any_jumped = false;
    aabbi_index_end_round(&world->index);
    admit_sitters(world);
}
