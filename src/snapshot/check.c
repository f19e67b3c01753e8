/* Deciding whether bytes are a snapshot, in one pass and with no allocation. A checksum only finds
 * accidents, so the records are also held to every rule that a world relies on. */
#include "snapshot/format.h"

/* Each of these returns what is wrong with a record, or NULL. */

static bool is_size(float size) { return size >= 0 && size <= 2 * AABB_LIMIT; }

static const char *present_fault(const aabbi_saved_slot_t *saved, bool is_2d) {
    if (!(saved->state & AABB_SAVED_LIVE)) {
        const bool is_blank = aabbi_is_zero(&saved->box, sizeof saved->box) &&
                              aabbi_is_zero(&saved->size, sizeof saved->size) &&
                              !(saved->flags | saved->layers | saved->mask | saved->user);
        return is_blank ? NULL : "is free but not blank";
    }
    if (saved->flags & ~(uint32_t)AABB_KNOWN_FLAGS) return "has an unknown flag";
    if (!aabb_is_valid(saved->box)) return "has an invalid box";
    if (is_2d && !aabbi_is_2d(&saved->box)) return "has a 3D box in a 2D world";
    if (!is_size(saved->size.x) || !is_size(saved->size.y) || !is_size(saved->size.z))
        return "has an invalid size";
    return NULL;
}

static const char *slot_fault(const aabbi_saved_slot_t *saved, bool is_2d) {
    if (saved->state & ~(uint32_t)(AABB_SAVED_LIVE | AABB_SAVED_WAS_DYNAMIC))
        return "has an unknown state";
    if (!saved->generation || saved->past_generation > saved->generation)
        return "has an impossible generation";
    if (!saved->past_generation && (saved->state & AABB_SAVED_WAS_DYNAMIC || saved->list_length ||
                                    saved->past_layers || saved->past_user))
        return "has results from a step that it took no part in";
    return present_fault(saved, is_2d);
}

static bool is_hit(aabb_vec_t hit, bool is_2d) {
    const bool on_x = aabbi_float_bits(hit.x) << 1, on_y = aabbi_float_bits(hit.y) << 1,
               on_z = aabbi_float_bits(hit.z) << 1;
    return on_x + on_y + on_z == 1 && !(on_z && is_2d) && isfinite(hit.x + hit.y + hit.z);
}

static const char *list_fault(const aabbi_snapshot_t *snapshot, uint32_t slot, uint32_t first) {
    const aabbi_saved_slot_t self = aabbi_saved_slot(snapshot, slot);
    if (self.list_length > snapshot->header.contact_count - first) return "has too long a list";
    uint32_t least_key = 0;
    for (uint32_t i = first; i < first + self.list_length; i++) {
        const aabbi_saved_contact_t contact = aabbi_saved_contact(snapshot, i);
        if (contact.other >= snapshot->header.slot_count || contact.other == slot)
            return "lists an impossible index";
        const aabbi_saved_slot_t other = aabbi_saved_slot(snapshot, contact.other);
        if (!other.past_layers || !((self.state | other.state) & AABB_SAVED_WAS_DYNAMIC))
            return "lists a collider that it cannot have seen";
        const uint32_t key =
            contact.other | (other.state & AABB_SAVED_WAS_DYNAMIC ? AABB_KEY_DYNAMIC : 0);
        if (key < least_key) return "has a list that is out of order";
        least_key = key + 1;
        if (!is_hit(contact.hit, snapshot->header.dimensions == 2)) return "has an invalid hit";
    }
    return NULL;
}

static bool was_issued(const aabbi_snapshot_t *snapshot, collide_id_t id) {
    return aabbi_slot_of(id) < snapshot->header.slot_count && aabbi_generation_of(id) &&
           aabbi_generation_of(id) <= aabbi_saved_slot(snapshot, aabbi_slot_of(id)).generation;
}

static uint64_t order_of(collide_event_t event) {
    return (uint64_t)aabbi_slot_of(event.self) << 32 | aabbi_slot_of(event.other);
}

static const char *ended_fault(const aabbi_snapshot_t *snapshot, uint32_t i) {
    const collide_event_t event = aabbi_saved_ended(snapshot, i);
    if (!was_issued(snapshot, event.self) || !was_issued(snapshot, event.other) ||
        aabbi_slot_of(event.self) == aabbi_slot_of(event.other))
        return "has an impossible id";
    if (i && order_of(event) <= order_of(aabbi_saved_ended(snapshot, i - 1)))
        return "is out of order";
    return NULL;
}

#define REFUSE(...) AABB_FAIL(&world->context, COLLIDE_ERROR_SNAPSHOT, function, __VA_ARGS__)

static collide_status_t check_records(const collide_world_t *world, const char *function,
                                      const aabbi_snapshot_t *snapshot) {
    const aabbi_saved_header_t *header = &snapshot->header;
    uint32_t listed = 0;
    for (uint32_t slot = 0; slot < header->slot_count; slot++) {
        const aabbi_saved_slot_t saved = aabbi_saved_slot(snapshot, slot);
        const char *fault = slot_fault(&saved, header->dimensions == 2);
        if (!fault) fault = list_fault(snapshot, slot, listed);
        if (fault)
            return REFUSE("the snapshot is inconsistent: slot %lu %s", (unsigned long)slot, fault);
        listed += saved.list_length;
    }
    if (listed != header->contact_count)
        return REFUSE("the snapshot is inconsistent: some contacts are in no list");
    for (uint32_t i = 0; i < header->ended_count; i++) {
        const char *fault = ended_fault(snapshot, i);
        if (fault)
            return REFUSE("the snapshot is inconsistent: event %lu %s", (unsigned long)i, fault);
    }
    return COLLIDE_OK;
}

static bool checksum_holds(const uint8_t *bytes, size_t size) {
    const uint8_t *end = bytes + size - AABB_CHECKSUM_SIZE;
    aabbi_checksum_t sum = AABB_CHECKSUM_START;
    for (; bytes < end; bytes += AABB_WORD_SIZE)
        sum = aabbi_checksum_add(sum, aabbi_read_u64(bytes));
    return aabbi_checksum_end(sum) == aabbi_read_u64(end);
}

collide_status_t aabbi_open_snapshot(const collide_world_t *world, const char *function,
                                     const uint8_t *bytes, size_t size,
                                     aabbi_snapshot_t *snapshot) {
    if (size >= AABB_WORD_SIZE && aabbi_read_u64(bytes) != AABB_SNAPSHOT_MAGIC)
        return REFUSE("the bytes are not a snapshot: they do not start with AABBSNAP");
    if (size < AABB_HEADER_SIZE)
        return REFUSE("the snapshot is truncated: %lu bytes hold no header", (unsigned long)size);
    const aabbi_saved_header_t header = {aabbi_read_u32(bytes + 8),  aabbi_read_u32(bytes + 12),
                                         aabbi_read_u32(bytes + 16), aabbi_read_u32(bytes + 20),
                                         aabbi_read_u32(bytes + 24), aabbi_read_u32(bytes + 28)};
    if (header.version > AABB_SNAPSHOT_VERSION)
        return REFUSE(
            "the snapshot has format %lu, from a newer release; libaabb %s reads up to %d",
            (unsigned long)header.version, aabb_version(), AABB_SNAPSHOT_VERSION);
    const uint64_t stated_size = aabbi_snapshot_size(&header);
    if (size != stated_size)
        return REFUSE("the snapshot is %s: size is %.0f bytes, and its header says %.0f",
                      size < stated_size ? "truncated" : "followed by other bytes", (double)size,
                      (double)stated_size);
    if (!checksum_holds(bytes, size))
        return REFUSE("the snapshot is damaged: its checksum does not match");
    if (!header.version || header.reserved || (header.dimensions != 2 && header.dimensions != 3) ||
        header.slot_count > AABB_MAX_SLOTS || header.ended_count > INT32_MAX)
        return REFUSE("the snapshot is inconsistent: its header is impossible");

    snapshot->header = header;
    snapshot->slots = bytes + AABB_HEADER_SIZE;
    snapshot->contacts = snapshot->slots + (size_t)header.slot_count * AABB_SLOT_SIZE;
    snapshot->ended = snapshot->contacts + (size_t)header.contact_count * AABB_CONTACT_SIZE;
    return check_records(world, function, snapshot);
}
