/* Reading a snapshot's records. */
#include "snapshot/format.h"

AABB_INLINE float read_float(const uint8_t *at) { return aabbi_bits_float(aabbi_read_u32(at)); }

AABB_INLINE double read_double(const uint8_t *at) {
    const uint64_t bits = aabbi_read_u64(at);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

AABB_INLINE aabb_vec_t read_vec(const uint8_t *at) {
    return (aabb_vec_t){read_float(at), read_float(at + 4), read_float(at + 8)};
}

void aabbi_find_sections(aabbi_snapshot_t *snapshot, const uint8_t *bytes) {
    const aabbi_saved_header_t *header = &snapshot->header;
    bytes += aabbi_header_size(header->version);
    for (int section = 0; section < AABB_SECTION_COUNT; section++) {
        snapshot->sections[section] = bytes;
        bytes += (size_t)header->counts[section] * aabbi_record_size(header->version, section);
    }
}

uint32_t aabbi_slot_of_record(const aabbi_snapshot_t *snapshot, uint32_t number) {
    if (snapshot->header.version == 1) return number;
    return aabbi_read_u32(aabbi_record_at(snapshot, AABB_RECORDS, number));
}

uint32_t aabbi_saved_cell_count(const aabbi_snapshot_t *snapshot, uint32_t number) {
    if (snapshot->header.version == 1) return 0;
    return aabbi_read_u32(aabbi_record_at(snapshot, AABB_RECORDS, number) + 4);
}

/* Binary search for a slot's record, in a section whose records start with their slot and are
 * sorted by it. NULL if the slot has none. */
AABB_INLINE const uint8_t *find_in(const aabbi_snapshot_t *snapshot, aabbi_section_t section,
                                   uint32_t slot) {
    for (uint64_t first = 0, end = snapshot->header.counts[section]; first < end;) {
        const uint64_t middle = (first + end) / 2;
        const uint8_t *at = aabbi_record_at(snapshot, section, middle);
        if (aabbi_read_u32(at) == slot) return at;
        if (aabbi_read_u32(at) < slot) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return NULL;
}

static const uint8_t *state_at(const aabbi_snapshot_t *snapshot, uint32_t number) {
    return aabbi_record_at(snapshot, AABB_RECORDS, number) +
           (snapshot->header.version == 1 ? 0 : AABB_WORD_SIZE);
}

aabbi_slot_summary_t aabbi_saved_summary(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = state_at(snapshot, number);
    return (aabbi_slot_summary_t){aabbi_read_u32(at), aabbi_read_u32(at + 4),
                                  aabbi_read_u32(at + 8), aabbi_read_u32(at + 12),
                                  aabbi_read_u64(at + 16)};
}

static aabbi_faces_t read_offsets(const uint8_t *at) {
    aabbi_faces_t offsets;
    for (size_t side = 0; side < AABB_SIDES; side++)
        for (size_t axis = 0; axis < AABB_AXES; axis++)
            offsets.at[side][axis] = read_double(at + AABB_WORD_SIZE * (AABB_AXES * side + axis));
    return offsets;
}

aabbi_slot_state_t aabbi_saved_state(const aabbi_snapshot_t *snapshot, uint32_t number) {
    static const uint8_t no_notes[5 * AABB_WORD_SIZE] = {0};
    const uint8_t *at = state_at(snapshot, number);
    const uint32_t slot = aabbi_slot_of_record(snapshot, number);
    const uint8_t *extras = find_in(snapshot, AABB_EXTRAS, slot);
    const uint8_t *attachment = find_in(snapshot, AABB_ATTACHMENTS, slot);
    const uint8_t *notes = find_in(snapshot, AABB_NOTES, slot);
    const uint8_t *start = extras ? extras + 8 : at + 32;
    if (!notes) notes = no_notes;
    return (aabbi_slot_state_t){.generation = aabbi_read_u32(at),
                                .state = aabbi_read_u32(at + 4),
                                .past_generation = aabbi_read_u32(at + 8),
                                .list_length = aabbi_read_u32(at + 12),
                                .past_layers = aabbi_read_u64(at + 16),
                                .past_user = aabbi_read_u64(at + 24),
                                .box = {read_vec(at + 32), read_vec(at + 44)},
                                .motion = {.size = read_vec(at + 56),
                                           .ground = aabbi_read_u64(notes + 16),
                                           .remainder = read_vec(notes + 24)},
                                .flags = aabbi_read_u32(at + 68),
                                .layers = aabbi_read_u64(at + 72),
                                .mask = aabbi_read_u64(at + 80),
                                .user = aabbi_read_u64(at + 88),
                                .group = extras ? aabbi_read_u32(extras + 4) : 0,
                                .only_faces = aabbi_read_u32(notes + 4),
                                .earlier_layers = aabbi_read_u64(notes + 8),
                                .parent = attachment ? aabbi_read_u32(attachment + 4) + 1 : 0,
                                .offsets = attachment ? read_offsets(attachment + AABB_WORD_SIZE)
                                                      : (aabbi_faces_t){{{0}}},
                                .start = {read_vec(start), read_vec(start + 12)}};
}

/* Records are sorted by slot, and `missing` slots have none. So the search need only cover
 * positions slot - missing to slot. */
bool aabbi_find_record(const aabbi_snapshot_t *snapshot, uint32_t slot, uint32_t *number) {
    const uint32_t count = (uint32_t)snapshot->header.counts[AABB_RECORDS];
    const uint32_t missing = snapshot->header.used_count - count;
    if (!missing) {
        *number = AABB_MIN(slot, count);
        return slot < count;
    }
    uint32_t end = AABB_MIN(slot, count), first = AABB_MIN(slot - AABB_MIN(slot, missing), end);
    while (first < end) {
        const uint32_t middle = first + (end - first) / 2;
        if (aabbi_slot_of_record(snapshot, middle) < slot) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    *number = first;
    return first < count && aabbi_slot_of_record(snapshot, first) == slot;
}

aabbi_slot_state_t aabbi_loaded_state(const aabbi_snapshot_t *snapshot, uint32_t slot) {
    uint32_t number;
    if (slot >= snapshot->header.used_count) return (aabbi_slot_state_t){0};
    if (aabbi_find_record(snapshot, slot, &number)) return aabbi_saved_state(snapshot, number);
    if (snapshot->base) return aabbi_state_of_slot(&snapshot->base->colliders, slot);
    const uint8_t *generations = snapshot->sections[AABB_GENERATIONS];
    return (aabbi_slot_state_t){.generation =
                                    aabbi_read_u32(generations + (size_t)(slot - number) * 4)};
}

aabbi_slot_summary_t aabbi_loaded_summary(const aabbi_snapshot_t *snapshot, uint32_t slot) {
    uint32_t number;
    if (slot < snapshot->header.used_count && aabbi_find_record(snapshot, slot, &number))
        return aabbi_saved_summary(snapshot, number);
    const aabbi_slot_state_t state = aabbi_loaded_state(snapshot, slot);
    return (aabbi_slot_summary_t){state.generation, state.state, state.past_generation,
                                  state.list_length, state.past_layers};
}

void aabbi_prefetch_summary(const aabbi_snapshot_t *snapshot, uint32_t slot) {
    if (slot >= snapshot->header.counts[AABB_RECORDS]) return;
    AABB_PREFETCH(state_at(snapshot, slot));
    AABB_PREFETCH(state_at(snapshot, slot) + sizeof(aabbi_slot_summary_t) - 1);
}

collide_contact_t aabbi_saved_contact(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = aabbi_record_at(snapshot, AABB_CONTACTS, number);
    return (collide_contact_t){.other = aabbi_read_u32(at) & ~AABB_SAVED_BEGAN,
                               .hit = read_vec(at + 4),
                               .began = (aabbi_read_u32(at) & AABB_SAVED_BEGAN) != 0};
}

collide_contact_t aabbi_saved_cell_contact(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = aabbi_record_at(snapshot, AABB_CELL_CONTACTS, number);
    return (collide_contact_t){aabbi_read_u64(at), aabbi_read_u64(at + 8), aabbi_read_u64(at + 16),
                               read_vec(at + 24), aabbi_read_u32(at + 36)};
}

collide_event_t aabbi_saved_ended(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = aabbi_record_at(snapshot, AABB_ENDED, number);
    return (collide_event_t){.self = aabbi_read_u64(at),
                             .other = aabbi_read_u64(at + 8),
                             .self_user = aabbi_read_u64(at + 16),
                             .other_user = aabbi_read_u64(at + 24),
                             .other_layers = aabbi_read_u64(at + 32),
                             .kind = COLLIDE_ENDED};
}

collide_impact_t aabbi_saved_impact(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = aabbi_record_at(snapshot, AABB_IMPACTS, number);
    return (collide_impact_t){.self = aabbi_read_u64(at),
                              .other = aabbi_read_u64(at + 8),
                              .self_user = aabbi_read_u64(at + 16),
                              .other_user = aabbi_read_u64(at + 24),
                              .other_layers = aabbi_read_u64(at + 32),
                              .fraction = read_float(at + 40),
                              .normal = read_vec(at + 44)};
}

aabbi_saved_tile_t aabbi_saved_tile(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = aabbi_record_at(snapshot, AABB_TILES, number);
    const uint32_t state = aabbi_read_u32(at + 4);
    const uint32_t faces = snapshot->header.version > 2 && state & 1 ? state & AABB_ALL_FACES : 0;
    return (aabbi_saved_tile_t){aabbi_read_u32(at),
                                state ^ faces,
                                {.layers = aabbi_read_u64(at + 8),
                                 .user = aabbi_read_u64(at + 16),
                                 .box = {read_vec(at + 24), read_vec(at + 36)},
                                 .slope = {read_vec(at + 48), read_float(at + 60)},
                                 .only_faces = faces}};
}

aabbi_saved_grid_t aabbi_saved_grid(const aabbi_snapshot_t *snapshot, uint32_t number) {
    const uint8_t *at = aabbi_record_at(snapshot, AABB_GRIDS, number);
    aabbi_saved_grid_t grid = {.id = aabbi_read_u32(at)};
    for (size_t axis = 0; axis < AABB_AXES; axis++) {
        grid.shape.first[axis] = (int32_t)aabbi_read_u32(at + 4 + 4 * axis);
        grid.shape.count[axis] = (int32_t)aabbi_read_u32(at + 16 + 4 * axis);
        grid.shape.cell_size[axis] = read_float(at + 28 + 4 * axis);
        grid.shape.origin[axis] = read_double(at + 40 + 8 * axis);
    }
    return grid;
}
