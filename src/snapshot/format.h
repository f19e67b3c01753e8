/* The snapshot format, which docs/snapshots.md lays out: little-endian 64-bit words, in records of
 * fixed size, so that a snapshot can be checked whole before anything is allocated. */
#ifndef AABB_SNAPSHOT_FORMAT_H
#define AABB_SNAPSHOT_FORMAT_H

#include "base/bytes.h"
#include "world/world.h"

#define AABB_SNAPSHOT_MAGIC 0x50414E5342424141U /* "AABBSNAP" */

enum { AABB_SNAPSHOT_VERSION = 1 };

enum {
    AABB_WORD_SIZE = 8,
    AABB_HEADER_SIZE = 4 * AABB_WORD_SIZE,
    AABB_SLOT_SIZE = 12 * AABB_WORD_SIZE,
    AABB_CONTACT_SIZE = 2 * AABB_WORD_SIZE,
    AABB_ENDED_SIZE = 5 * AABB_WORD_SIZE,
    AABB_CHECKSUM_SIZE = AABB_WORD_SIZE
};

/* A slot's state. */
enum { AABB_SAVED_LIVE = 1 << 0, AABB_SAVED_WAS_DYNAMIC = 1 << 1 };

/* Set in a contact's index. */
#define AABB_SAVED_BEGAN 0x80000000U

typedef struct aabbi_saved_header {
    uint32_t version, dimensions, slot_count, contact_count, ended_count, reserved;
} aabbi_saved_header_t;

/* A free slot's present is all zeros. So is the past of one that took no part in the last step. */
typedef struct aabbi_saved_slot {
    uint32_t generation, state;
    uint32_t past_generation, list_length;
    uint64_t past_layers, past_user;
    aabb_box_t box;
    aabb_vec_t size;
    uint32_t flags;
    uint64_t layers, mask, user;
} aabbi_saved_slot_t;

/* A snapshot's sections. */
typedef struct aabbi_snapshot {
    aabbi_saved_header_t header;
    const uint8_t *slots, *contacts, *ended;
} aabbi_snapshot_t;

AABB_INLINE uint64_t aabbi_snapshot_size(const aabbi_saved_header_t *header) {
    return AABB_HEADER_SIZE + (uint64_t)header->slot_count * AABB_SLOT_SIZE +
           (uint64_t)header->contact_count * AABB_CONTACT_SIZE +
           (uint64_t)header->ended_count * AABB_ENDED_SIZE + AABB_CHECKSUM_SIZE;
}

/* ---- The checksum ---- */

/* Four chains take the words in turn, so that their multiplications overlap. */
typedef struct aabbi_checksum {
    uint64_t first, second, third, fourth;
} aabbi_checksum_t;

#define AABB_CHECKSUM_START ((aabbi_checksum_t){1, 2, 3, 4})

/* One to one, so damage to a single word always shows. */
AABB_INLINE uint64_t aabbi_scramble(uint64_t word) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    word *= odd;
    word = (word ^ word >> 32) * odd;
    return word ^ word >> 32;
}

AABB_INLINE aabbi_checksum_t aabbi_checksum_add(aabbi_checksum_t sum, uint64_t word) {
    return (aabbi_checksum_t){sum.second, sum.third, sum.fourth, aabbi_scramble(sum.first ^ word)};
}

AABB_INLINE uint64_t aabbi_checksum_end(aabbi_checksum_t sum) {
    const uint64_t half = aabbi_scramble(aabbi_scramble(sum.first) ^ sum.second);
    return aabbi_scramble(aabbi_scramble(half ^ sum.third) ^ sum.fourth);
}

/* ---- Reading records ---- */

AABB_INLINE aabb_vec_t aabbi_read_vec(const uint8_t *at) {
    return (aabb_vec_t){aabbi_bits_float(aabbi_read_u32(at)),
                        aabbi_bits_float(aabbi_read_u32(at + 4)),
                        aabbi_bits_float(aabbi_read_u32(at + 8))};
}

AABB_INLINE aabbi_saved_slot_t aabbi_saved_slot(const aabbi_snapshot_t *snapshot, uint32_t slot) {
    const uint8_t *at = snapshot->slots + (size_t)slot * AABB_SLOT_SIZE;
    return (aabbi_saved_slot_t){.generation = aabbi_read_u32(at),
                                .state = aabbi_read_u32(at + 4),
                                .past_generation = aabbi_read_u32(at + 8),
                                .list_length = aabbi_read_u32(at + 12),
                                .past_layers = aabbi_read_u64(at + 16),
                                .past_user = aabbi_read_u64(at + 24),
                                .box = {aabbi_read_vec(at + 32), aabbi_read_vec(at + 44)},
                                .size = aabbi_read_vec(at + 56),
                                .flags = aabbi_read_u32(at + 68),
                                .layers = aabbi_read_u64(at + 72),
                                .mask = aabbi_read_u64(at + 80),
                                .user = aabbi_read_u64(at + 88)};
}

AABB_INLINE aabbi_saved_contact_t aabbi_saved_contact(const aabbi_snapshot_t *snapshot,
                                                      uint32_t i) {
    const uint8_t *at = snapshot->contacts + (size_t)i * AABB_CONTACT_SIZE;
    return (aabbi_saved_contact_t){aabbi_read_u32(at) & ~AABB_SAVED_BEGAN,
                                   (aabbi_read_u32(at) & AABB_SAVED_BEGAN) != 0,
                                   aabbi_read_vec(at + 4)};
}

AABB_INLINE collide_event_t aabbi_saved_ended(const aabbi_snapshot_t *snapshot, uint32_t i) {
    const uint8_t *at = snapshot->ended + (size_t)i * AABB_ENDED_SIZE;
    return (collide_event_t){.self = aabbi_read_u64(at),
                             .other = aabbi_read_u64(at + 8),
                             .self_user = aabbi_read_u64(at + 16),
                             .other_user = aabbi_read_u64(at + 24),
                             .other_layers = aabbi_read_u64(at + 32),
                             .kind = COLLIDE_ENDED};
}

/* ---- check.c ---- */

/* Finds the sections, if the bytes are a whole and consistent snapshot. If not, reports why. */
collide_status_t aabbi_open_snapshot(const collide_world_t *world, const char *function,
                                     const uint8_t *bytes, size_t size, aabbi_snapshot_t *snapshot);

#endif
