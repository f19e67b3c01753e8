/* Writing a snapshot. Worlds that would behave alike write the same words, however they got there,
 * so the same pass with no buffer gives the checksum for desyncs. */
#include <aabb/snapshot.h>

#include "snapshot/format.h"

typedef struct writer {
    uint8_t *at; /* NULL to only sum, and then `user` values count as 0. */
    aabbi_checksum_t sum;
} writer_t;

AABB_INLINE void put(writer_t *writer, uint64_t word) {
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

AABB_INLINE void put_user(writer_t *writer, uint64_t user) { put(writer, writer->at ? user : 0); }

static aabbi_saved_header_t header_of(const collide_world_t *world) {
    const collide_event_t *events = world->contacts.events;
    uint32_t ended_count = 0;
    while (ended_count < world->contacts.event_count && events[ended_count].kind == COLLIDE_ENDED)
        ended_count++;
    return (aabbi_saved_header_t){.version = AABB_SNAPSHOT_VERSION,
                                  .dimensions = world->form.is_2d ? 2 : 3,
                                  .slot_count = world->colliders.slot_count,
                                  .contact_count = world->contacts.count,
                                  .ended_count = ended_count};
}

AABB_INLINE void put_slot(writer_t *writer, const collide_world_t *world, uint32_t slot) {
    const bool took_part = world->colliders.past_ids[slot] != COLLIDE_NONE;
    const bool was_dynamic = took_part && world->colliders.marks[slot] & AABB_WAS_DYNAMIC;
    const aabb_box_t box = world->colliders.boxes[slot];
    const aabb_vec_t size = aabbi_true_size(&world->colliders, slot);
    put_halves(writer, world->colliders.generations[slot],
               (world->colliders.ids[slot] != COLLIDE_NONE ? AABB_SAVED_LIVE : 0U) |
                   (was_dynamic ? AABB_SAVED_WAS_DYNAMIC : 0U));
    put_halves(writer, aabbi_generation_of(world->colliders.past_ids[slot]),
               world->colliders.lists[slot].count);
    put(writer, took_part ? world->colliders.past_identities[slot].layers : 0);
    put_user(writer, took_part ? world->colliders.past_identities[slot].user : 0);
    put_floats(writer, box.min.x, box.min.y);
    put_floats(writer, box.min.z, box.max.x);
    put_floats(writer, box.max.y, box.max.z);
    put_floats(writer, size.x, size.y);
    put_halves(writer, aabbi_float_bits(size.z), world->colliders.flags[slot]);
    put(writer, world->colliders.layers[slot]);
    put(writer, world->colliders.masks[slot]);
    put_user(writer, world->colliders.users[slot]);
}

AABB_INLINE void put_contact(writer_t *writer, const collide_contact_t *contact) {
    put_halves(writer, aabbi_slot_of(contact->other) | (contact->began ? AABB_SAVED_BEGAN : 0),
               aabbi_float_bits(contact->hit.x));
    put_floats(writer, contact->hit.y, contact->hit.z);
}

AABB_INLINE void put_ended(writer_t *writer, const collide_event_t *event) {
    put(writer, event->self);
    put(writer, event->other);
    put_user(writer, event->self_user);
    put_user(writer, event->other_user);
    put(writer, event->other_layers);
}

/* Returns the checksum. */
static uint64_t put_world(writer_t writer, const collide_world_t *world) {
    const aabbi_saved_header_t header = header_of(world);
    put(&writer, AABB_SNAPSHOT_MAGIC);
    put_halves(&writer, header.version, header.dimensions);
    put_halves(&writer, header.slot_count, header.contact_count);
    put_halves(&writer, header.ended_count, header.reserved);
    for (uint32_t slot = 0; slot < header.slot_count; slot++) put_slot(&writer, world, slot);
    for (uint32_t slot = 0; slot < header.slot_count; slot++) {
        const collide_contacts_t list = aabbi_list_of(&world->contacts, slot);
        for (size_t i = 0; i < list.count; i++) put_contact(&writer, &list.items[i]);
    }
    const collide_event_t *events = world->contacts.events;
    for (uint32_t i = 0; i < header.ended_count; i++) put_ended(&writer, &events[i]);
    const uint64_t checksum = aabbi_checksum_end(writer.sum);
    put(&writer, checksum);
    return checksum;
}

size_t collide_world_save_size(const collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return 0;
    const aabbi_saved_header_t header = header_of(world);
    /* Each record is smaller than what it describes, so the size fits. */
    return (size_t)aabbi_snapshot_size(&header);
}

collide_status_t collide_world_save(const collide_world_t *world, void *buffer, size_t capacity) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (!buffer) return aabbi_fail_null(&world->context, __func__, "buffer");
    const size_t size = collide_world_save_size(world);
    if (capacity < size)
        return AABB_FAIL(&world->context, COLLIDE_ERROR_ARGUMENT, __func__,
                         "capacity is %.0f bytes, and collide_world_save_size is %.0f",
                         (double)capacity, (double)size);
    (void)put_world((writer_t){buffer, AABB_CHECKSUM_START}, world);
    return COLLIDE_OK;
}

uint64_t collide_world_checksum(const collide_world_t *world) {
    if (!aabbi_check_world(world, __func__)) return 0;
    return put_world((writer_t){NULL, AABB_CHECKSUM_START}, world);
}
