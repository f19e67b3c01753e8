/* Writes the words of a snapshot, of a whole world or of what differs from its baseline. Worlds
 * that would behave alike write the same words, whatever their history. One function for each
 * section serves to count its records, to write them, or only to checksum them. */
#include "snapshot/format.h"
#include "world/difference.h"

typedef struct writer {
    const collide_world_t *world;
    uint32_t version; /* An older format is only checksummed, and never written out. */
    bool is_changes;
    bool is_exact; /* False for a desync checksum, in which `user` values and `slot_count` are 0. */
    bool only_counts;
    uint8_t *at; /* Where the next word goes, or NULL to compute only the checksum. */
    uint64_t word_count;
    aabbi_checksum_t sum;
} writer_t;

AABB_INLINE void put(writer_t *writer, uint64_t word) {
    writer->word_count++;
    if (writer->only_counts) return;
    writer->sum = aabbi_checksum_add(writer->sum, word);
    if (!writer->at) return;
    uint8_t bytes[AABB_WORD_SIZE];
    AABB_UNROLL
    for (int i = 0; i < AABB_WORD_SIZE; i++) bytes[i] = (uint8_t)(word >> 8 * i);
    memcpy(writer->at, bytes, sizeof bytes);
    writer->at += sizeof bytes;
}

AABB_INLINE void put_halves(writer_t *writer, uint32_t first, uint32_t second) {
    put(writer, first | (uint64_t)second << 32);
}

AABB_INLINE void put_floats(writer_t *writer, float first, float second) {
    put_halves(writer, aabbi_float_bits(first), aabbi_float_bits(second));
}

AABB_INLINE void put_double(writer_t *writer, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(writer, bits);
}

AABB_INLINE void put_user(writer_t *writer, uint64_t user) {
    put(writer, writer->is_exact ? user : 0);
}

AABB_INLINE void put_box(writer_t *writer, aabb_box_t box) {
    put_floats(writer, box.min.x, box.min.y);
    put_floats(writer, box.min.z, box.max.x);
    put_floats(writer, box.max.y, box.max.z);
}

/* ---- Slots ---- */

AABB_INLINE bool is_blank(const aabbi_colliders_t *colliders, uint32_t slot) {
    return slot >= colliders->slot_count || !(colliders->ids[slot] | colliders->past_ids[slot]);
}

typedef struct slot_cursor {
    uint32_t next;
    aabbi_change_cursor_t changes;
} slot_cursor_t;

/* Gives the next slot that the snapshot may save in full, in rising order. False if there are no
 * more. */
AABB_INLINE bool next_candidate(const writer_t *writer, slot_cursor_t *cursor, uint32_t *slot) {
    const collide_world_t *world = writer->world;
    if (writer->is_changes) return aabbi_next_change(world, &cursor->changes, slot);
    while (cursor->next < world->colliders.slot_count)
        if (!is_blank(&world->colliders, *slot = cursor->next++)) return true;
    return false;
}

/* Whether a candidate is saved in full. It is slow, so sections that few slots are in ask last. */
AABB_INLINE bool has_record(const writer_t *writer, uint32_t slot) {
    return !writer->is_changes || aabbi_slot_differs(writer->world, slot, writer->is_exact);
}

AABB_INLINE bool next_record(const writer_t *writer, slot_cursor_t *cursor, uint32_t *slot) {
    while (next_candidate(writer, cursor, slot))
        if (has_record(writer, *slot)) return true;
    return false;
}

AABB_INLINE collide_contacts_t list_of(const collide_world_t *world, uint32_t slot) {
    return slot < world->colliders.slot_count ? aabbi_list_of(&world->contacts, slot)
                                              : (collide_contacts_t){NULL, 0};
}

AABB_INLINE uint32_t count_cells(const collide_world_t *world, collide_contacts_t list) {
    uint32_t count = 0;
    while (world->grids.last_id && count < list.count && aabbi_is_cell_id(list.items[count].other))
        count++;
    return count;
}

static void put_records(writer_t *shared) {
    writer_t own = *shared, *writer = &own; /* A local copy can stay in registers. */
    slot_cursor_t cursor = {0};
    for (uint32_t slot; next_record(writer, &cursor, &slot);) {
        const aabbi_slot_state_t state = aabbi_state_of_slot(&writer->world->colliders, slot);
        put_halves(writer, slot, count_cells(writer->world, list_of(writer->world, slot)));
        put_halves(writer, state.generation, state.state);
        put_halves(writer, state.past_generation, state.list_length);
        put(writer, state.past_layers);
        put_user(writer, state.past_user);
        put_box(writer, state.box);
        put_floats(writer, state.motion.size.x, state.motion.size.y);
        put_halves(writer, aabbi_float_bits(state.motion.size.z), state.flags);
        put(writer, state.layers);
        put(writer, state.mask);
        put_user(writer, state.user);
    }
    *shared = own;
}

static void put_contacts(writer_t *shared) {
    enum { LISTS_AHEAD = 16 };
    writer_t own = *shared, *writer = &own;
    slot_cursor_t cursor = {0};
    for (uint32_t slot; next_record(writer, &cursor, &slot);) {
        if (slot + LISTS_AHEAD < writer->world->colliders.slot_count)
            aabbi_prefetch_list(&writer->world->contacts, slot + LISTS_AHEAD);
        const collide_contacts_t list = list_of(writer->world, slot);
        for (size_t i = count_cells(writer->world, list); i < list.count; i++) {
            const collide_contact_t *contact = &list.items[i];
            put_halves(writer,
                       aabbi_slot_of(contact->other) | (contact->began ? AABB_SAVED_BEGAN : 0),
                       aabbi_float_bits(contact->hit.x));
            put_floats(writer, contact->hit.y, contact->hit.z);
        }
    }
    *shared = own;
}

static void put_ended(writer_t *writer) {
    const aabbi_contacts_t *contacts = &writer->world->contacts;
    for (uint32_t i = 0; i < contacts->event_count && contacts->events[i].kind == COLLIDE_ENDED;
         i++) {
        const collide_event_t *event = &contacts->events[i];
        put(writer, event->self);
        put(writer, event->other);
        put_user(writer, event->self_user);
        put_user(writer, event->other_user);
        put(writer, event->other_layers);
    }
}

static void put_cell_contacts(writer_t *writer) {
    slot_cursor_t cursor = {0};
    for (uint32_t slot; writer->world->grids.last_id && next_record(writer, &cursor, &slot);) {
        const collide_contacts_t list = list_of(writer->world, slot);
        for (size_t i = 0; i < list.count && aabbi_is_cell_id(list.items[i].other); i++) {
            const collide_contact_t *contact = &list.items[i];
            put(writer, contact->other);
            put_user(writer, contact->other_user);
            put(writer, contact->other_layers);
            put_floats(writer, contact->hit.x, contact->hit.y);
            put_halves(writer, aabbi_float_bits(contact->hit.z), contact->began);
        }
    }
}

static void put_generations(writer_t *writer) {
    const aabbi_colliders_t *colliders = &writer->world->colliders;
    uint32_t waiting = 0;
    for (uint32_t slot = 0; !writer->is_changes && slot < colliders->used_count; slot++) {
        if (!is_blank(colliders, slot)) continue;
        if (waiting) put_halves(writer, waiting, colliders->generations[slot]);
        waiting = waiting ? 0 : colliders->generations[slot];
    }
    if (waiting) put(writer, waiting);
}

static void put_extras(writer_t *writer) {
    const aabbi_colliders_t *colliders = &writer->world->colliders;
    const bool has_paths = writer->version > 2 || colliders->swept_count;
    slot_cursor_t cursor = {0};
    for (uint32_t slot; next_candidate(writer, &cursor, &slot);) {
        if (slot >= colliders->slot_count ||
            !(aabbi_collision_group(colliders, slot) || aabbi_has_changed(colliders, slot)))
            continue;
        const aabbi_slot_state_t state = aabbi_state_of_slot(colliders, slot);
        if (!(state.group || (has_paths && aabbi_has_travelled(&state))) ||
            !has_record(writer, slot))
            continue;
        put_halves(writer, slot, state.group);
        put_box(writer, has_paths ? state.start : state.box);
    }
}

static void put_notes(writer_t *writer) {
    const aabbi_colliders_t *colliders = &writer->world->colliders;
    slot_cursor_t cursor = {0};
    for (uint32_t slot; next_candidate(writer, &cursor, &slot);) {
        if (slot >= colliders->slot_count || !(colliders->marks[slot] & AABB_HAS_MOTION ||
                                               colliders->only_faces || colliders->earlier_layers))
            continue;
        const aabbi_slot_state_t state = aabbi_state_of_slot(colliders, slot);
        if (!aabbi_has_notes(&state) || !has_record(writer, slot)) continue;
        put_halves(writer, slot, state.only_faces);
        put(writer, state.earlier_layers);
        put(writer, state.motion.ground);
        put_floats(writer, state.motion.remainder.x, state.motion.remainder.y);
        put_floats(writer, state.motion.remainder.z, 0);
    }
}

static void put_attachments(writer_t *writer) {
    const aabbi_colliders_t *colliders = &writer->world->colliders;
    slot_cursor_t cursor = {0};
    for (uint32_t slot; colliders->attachments && next_candidate(writer, &cursor, &slot);) {
        if (slot >= colliders->slot_count || aabbi_parent_of(colliders, slot) == AABB_NO_SLOT ||
            !has_record(writer, slot))
            continue;
        put_halves(writer, slot, aabbi_parent_of(colliders, slot));
        for (int side = 0; side < AABB_SIDES; side++)
            for (int axis = 0; axis < AABB_AXES; axis++)
                put_double(writer, colliders->attachments[slot].offsets.at[side][axis]);
    }
}

static void put_impacts(writer_t *writer) {
    const collide_impact_t *impacts = writer->world->impacts.buffer.data;
    for (uint32_t i = 0; i < writer->world->impacts.count; i++) {
        put(writer, impacts[i].self);
        put(writer, impacts[i].other);
        put_user(writer, impacts[i].self_user);
        put_user(writer, impacts[i].other_user);
        put(writer, impacts[i].other_layers);
        put_floats(writer, impacts[i].fraction, impacts[i].normal.x);
        put_floats(writer, impacts[i].normal.y, impacts[i].normal.z);
    }
}

/* ---- Grids ---- */

static void put_tiles(writer_t *writer) {
    static const collide_tile_t empty = {0};
    const aabbi_grids_t *grids = &writer->world->grids;
    const aabbi_grids_t *old = writer->is_changes ? &writer->world->baseline.world->grids : NULL;
    for (uint32_t kind = 1; (grids->tiles || (old && old->tiles)) && kind < AABB_KIND_COUNT;
         kind++) {
        const collide_tile_t *tile = aabbi_given_tile(grids, kind);
        if (aabbi_same_tile(tile, old ? aabbi_given_tile(old, kind) : NULL, writer->is_exact))
            continue;
        put_halves(writer, kind, tile ? 1 | tile->only_faces : 0);
        if (!tile) tile = &empty;
        put(writer, tile->layers);
        put_user(writer, tile->user);
        put_box(writer, tile->box);
        put_floats(writer, tile->slope.normal.x, tile->slope.normal.y);
        put_floats(writer, tile->slope.normal.z, tile->slope.offset);
    }
}

static void put_shape(writer_t *writer, const aabbi_grid_t *grid) {
    const aabbi_grid_shape_t *shape = &grid->shape;
    put_halves(writer, grid->id, (uint32_t)shape->first[AABB_X]);
    put_halves(writer, (uint32_t)shape->first[AABB_Y], (uint32_t)shape->first[AABB_Z]);
    put_halves(writer, (uint32_t)shape->count[AABB_X], (uint32_t)shape->count[AABB_Y]);
    put_halves(writer, (uint32_t)shape->count[AABB_Z], aabbi_float_bits(shape->cell_size[AABB_X]));
    put_floats(writer, shape->cell_size[AABB_Y], shape->cell_size[AABB_Z]);
    for (int axis = 0; axis < AABB_AXES; axis++) put_double(writer, shape->origin[axis]);
}

static void put_kinds_of(writer_t *shared, const aabbi_grid_t *grid) {
    if (shared->only_counts) {
        shared->word_count += aabbi_kind_words(&grid->shape);
        return;
    }
    writer_t own = *shared;
    const size_t count = (size_t)aabbi_cell_count(&grid->shape),
                 whole = count - count % AABB_WORD_SIZE;
    for (size_t i = 0; i < whole; i += AABB_WORD_SIZE) put(&own, aabbi_read_u64(grid->kinds + i));
    uint8_t rest[AABB_WORD_SIZE] = {0};
    memcpy(rest, grid->kinds + whole, count - whole);
    if (whole < count) put(&own, aabbi_read_u64(rest));
    *shared = own;
}

static void put_each_grid(writer_t *writer, void (*put_grid)(writer_t *, const aabbi_grid_t *)) {
    const aabbi_grids_t *grids = &writer->world->grids;
    for (uint32_t entry = writer->is_changes ? aabbi_first_new_entry(writer->world) : 0;
         entry < grids->entry_count; entry++) {
        const aabbi_grid_t *grid = aabbi_grid_of_entry(grids, entry);
        if (grid && !(writer->is_changes && grid->is_in_baseline)) put_grid(writer, grid);
    }
}

static void put_grids(writer_t *writer) { put_each_grid(writer, put_shape); }
static void put_kinds(writer_t *writer) { put_each_grid(writer, put_kinds_of); }

static void put_edits_of(writer_t *writer, uint32_t entry, const aabbi_grid_t *grid,
                         const aabbi_grid_t *old) {
    const uint32_t count = (uint32_t)aabbi_cell_count(&grid->shape);
    aabbi_bit_cursor_t runs = aabbi_differing_runs(&writer->world->baseline, entry);
    for (uint32_t run; aabbi_bits_next(&runs, &run);)
        for (uint32_t i = run * AABB_CELL_RUN; i < AABB_MIN((run + 1) * AABB_CELL_RUN, count); i++)
            if (grid->kinds[i] != old->kinds[i])
                put(writer, (uint64_t)entry << AABB_EDIT_ENTRY_AT |
                                (uint64_t)i << AABB_EDIT_NUMBER_AT | grid->kinds[i]);
}

static void put_old_grids(writer_t *writer, bool puts_removed) {
    if (!writer->is_changes) return;
    const aabbi_baseline_t *baseline = &writer->world->baseline;
    const aabbi_grids_t *old_grids = &baseline->world->grids;
    aabbi_bit_cursor_t entries =
        aabbi_bits_cursor(baseline->grids, 0, aabbi_page_count(old_grids->count));
    for (uint32_t entry; aabbi_bits_next(&entries, &entry);) {
        const aabbi_grid_t *old = aabbi_grid_of_entry(old_grids, entry);
        const aabbi_grid_t *grid = aabbi_find_grid(&writer->world->grids, old->id);
        const bool is_removed = !grid || !grid->is_in_baseline;
        if (is_removed && puts_removed) put(writer, entry);
        if (!is_removed && !puts_removed) put_edits_of(writer, entry, grid, old);
    }
}

static void put_removed_grids(writer_t *writer) { put_old_grids(writer, true); }
static void put_cell_edits(writer_t *writer) { put_old_grids(writer, false); }

/* ---- The whole snapshot ---- */

static void (*const put_sections[AABB_SECTION_COUNT])(writer_t *) = {
    put_records, put_contacts, put_ended, put_cell_contacts, put_generations,
    put_tiles,   put_grids,    put_kinds, put_removed_grids, put_cell_edits,
    put_extras,  put_impacts,  put_notes, put_attachments};

/* If the world is 2D and its baseline 3D, or the reverse, it is saved whole despite
 * `is_changes`. */
static writer_t writer_for(const collide_world_t *world, bool is_changes, bool is_exact) {
    return (writer_t){.world = world,
                      .version = AABB_SNAPSHOT_VERSION,
                      .is_changes =
                          is_changes && world->form.is_2d == world->baseline.world->form.is_2d,
                      .is_exact = is_exact,
                      .sum = AABB_CHECKSUM_START};
}

static aabbi_saved_header_t header_of(writer_t writer) {
    const collide_world_t *world = writer.world;
    aabbi_saved_header_t header = {.version = writer.version,
                                   .dimensions = world->form.is_2d ? 2 : 3,
                                   .used_count = world->colliders.used_count,
                                   .slot_count = writer.is_exact ? world->colliders.slot_count : 0,
                                   .is_changes = writer.is_changes,
                                   .last_grid_id = world->grids.last_id,
                                   .baseline = writer.is_changes ? world->baseline.checksum : 0};
    /* Slot records and contacts are most of a snapshot, so one quick pass counts both. */
    slot_cursor_t cursor = {0};
    for (uint32_t slot; next_record(&writer, &cursor, &slot); header.counts[AABB_RECORDS]++) {
        const collide_contacts_t list = list_of(world, slot);
        header.counts[AABB_CONTACTS] += list.count - count_cells(world, list);
    }
    writer.only_counts = true;
    for (int section = AABB_CONTACTS + 1; section < aabbi_section_count(header.version);
         section++) {
        writer.word_count = 0;
        put_sections[section](&writer);
        header.counts[section] =
            writer.word_count * AABB_WORD_SIZE / aabbi_record_size(header.version, section);
    }
    return header;
}

/* Writes the header, the sections and the checksum to `buffer`, unless it is NULL. Returns the
 * checksum. */
static uint64_t put_world(writer_t writer, const aabbi_saved_header_t *header, void *buffer) {
    writer.at = buffer;
    put(&writer, AABB_SNAPSHOT_MAGIC);
    put_halves(&writer, header->version, header->dimensions);
    put_halves(&writer, header->used_count, header->slot_count);
    put_halves(&writer, header->is_changes, header->last_grid_id);
    put(&writer, header->baseline);
    for (int section = 0; section < aabbi_section_count(header->version); section++)
        put(&writer, header->counts[section]);
    for (int section = 0; section < AABB_SECTION_COUNT; section++)
        if (header->counts[section]) put_sections[section](&writer);
    const uint64_t checksum = aabbi_checksum_end(writer.sum);
    put(&writer, checksum);
    return checksum;
}

bool aabbi_save_and_open(const collide_world_t *world, aabbi_allocator_t *allocator,
                         aabbi_buffer_t *buffer, aabbi_snapshot_t *snapshot) {
    const writer_t writer = writer_for(world, false, true);
    *snapshot = (aabbi_snapshot_t){.header = header_of(writer)};
    if (!aabbi_buffer_resize(allocator, buffer, aabbi_snapshot_size(&snapshot->header)))
        return false;
    (void)put_world(writer, &snapshot->header, buffer->data);
    aabbi_find_sections(snapshot, buffer->data);
    snapshot->columns = aabbi_optional_columns(&world->colliders);
    snapshot->began_count =
        world->contacts.event_count - (uint32_t)snapshot->header.counts[AABB_ENDED];
    return true;
}

uint64_t aabbi_checksum_in_format(const collide_world_t *world, uint32_t version) {
    writer_t writer = writer_for(world, false, false);
    writer.version = version;
    const aabbi_saved_header_t header = header_of(writer);
    return put_world(writer, &header, NULL);
}

aabbi_saved_header_t aabbi_header_to_write(const collide_world_t *world, bool is_changes,
                                           bool is_exact) {
    return header_of(writer_for(world, is_changes, is_exact));
}

uint64_t aabbi_write_snapshot(const collide_world_t *world, const aabbi_saved_header_t *header,
                              bool is_exact, void *buffer) {
    return put_world(writer_for(world, header->is_changes, is_exact), header, buffer);
}
