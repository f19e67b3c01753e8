/* The snapshot format, which docs/snapshots.md lays out: little-endian 64-bit words, in records of
 * fixed size, so that a snapshot can be checked whole before anything is allocated. */
#ifndef AABB_WORLD_SNAPSHOT_FORMAT_H
#define AABB_WORLD_SNAPSHOT_FORMAT_H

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

typedef struct aabb_saved_header {
    uint32_t version, dimensions, slot_count, contact_count, ended_count, reserved;
} aabb_saved_header_t;

/* A free slot's present is all zeros. So is the past of one that took no part in the last step. */
typedef struct aabb_saved_slot {
    uint32_t generation, state;
    uint32_t past_generation, list_length;
    uint64_t past_layers, past_user;
    aabb_box_t box;
    aabb_vec_t size;
    uint32_t flags;
    uint64_t layers, mask, user;
} aabb_saved_slot_t;

typedef struct aabb_saved_contact {
    uint32_t other;
    bool began;
    aabb_vec_t hit;
} aabb_saved_contact_t;

/* A snapshot's sections. */
typedef struct aabb_snapshot {
    aabb_saved_header_t header;
    const uint8_t *slots, *contacts, *ended;
} aabb_snapshot_t;

AABB_INLINE uint64_t aabb_snapshot_size(const aabb_saved_header_t *header) {
    return AABB_HEADER_SIZE + (uint64_t)header->slot_count * AABB_SLOT_SIZE +
           (uint64_t)header->contact_count * AABB_CONTACT_SIZE +
           (uint64_t)header->ended_count * AABB_ENDED_SIZE + AABB_CHECKSUM_SIZE;
}

/* ---- The checksum ---- */

/* Four chains take the words in turn, so that their multiplications overlap. */
typedef struct aabb_checksum {
    uint64_t first, second, third, fourth;
} aabb_checksum_t;

#define AABB_CHECKSUM_START ((aabb_checksum_t){1, 2, 3, 4})

/* One to one, so damage to a single word always shows. */
AABB_INLINE uint64_t aabb_scramble(uint64_t word) {
    const uint64_t odd = 0x9E3779B97F4A7C15U;
    word *= odd;
    word = (word ^ word >> 32) * odd;
    return word ^ word >> 32;
}

AABB_INLINE aabb_checksum_t aabb_checksum_add(aabb_checksum_t sum, uint64_t word) {
    return (aabb_checksum_t){sum.second, sum.third, sum.fourth, aabb_scramble(sum.first ^ word)};
}

AABB_INLINE uint64_t aabb_checksum_end(aabb_checksum_t sum) {
    const uint64_t half = aabb_scramble(aabb_scramble(sum.first) ^ sum.second);
    return aabb_scramble(aabb_scramble(half ^ sum.third) ^ sum.fourth);
}

/* ---- Reading records ---- */

AABB_INLINE uint32_t aabb_read_u32(const uint8_t *at) {
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

AABB_INLINE uint64_t aabb_read_u64(const uint8_t *at) {
    return aabb_read_u32(at) | (uint64_t)aabb_read_u32(at + 4) << 32;
}

AABB_INLINE aabb_vec_t aabb_read_vec(const uint8_t *at) {
    return (aabb_vec_t){aabb_bits_float(aabb_read_u32(at)), aabb_bits_float(aabb_read_u32(at + 4)),
                        aabb_bits_float(aabb_read_u32(at + 8))};
}

AABB_INLINE aabb_saved_slot_t aabb_saved_slot(const aabb_snapshot_t *snapshot, uint32_t slot) {
    const uint8_t *at = snapshot->slots + (size_t)slot * AABB_SLOT_SIZE;
    return (aabb_saved_slot_t){.generation = aabb_read_u32(at),
                               .state = aabb_read_u32(at + 4),
                               .past_generation = aabb_read_u32(at + 8),
                               .list_length = aabb_read_u32(at + 12),
                               .past_layers = aabb_read_u64(at + 16),
                               .past_user = aabb_read_u64(at + 24),
                               .box = {aabb_read_vec(at + 32), aabb_read_vec(at + 44)},
                               .size = aabb_read_vec(at + 56),
                               .flags = aabb_read_u32(at + 68),
                               .layers = aabb_read_u64(at + 72),
                               .mask = aabb_read_u64(at + 80),
                               .user = aabb_read_u64(at + 88)};
}

AABB_INLINE aabb_saved_contact_t aabb_saved_contact(const aabb_snapshot_t *snapshot, uint32_t i) {
    const uint8_t *at = snapshot->contacts + (size_t)i * AABB_CONTACT_SIZE;
    return (aabb_saved_contact_t){aabb_read_u32(at) & ~AABB_SAVED_BEGAN,
                                  (aabb_read_u32(at) & AABB_SAVED_BEGAN) != 0,
                                  aabb_read_vec(at + 4)};
}

AABB_INLINE collide_event_t aabb_saved_ended(const aabb_snapshot_t *snapshot, uint32_t i) {
    const uint8_t *at = snapshot->ended + (size_t)i * AABB_ENDED_SIZE;
    return (collide_event_t){.self = aabb_read_u64(at),
                             .other = aabb_read_u64(at + 8),
                             .self_user = aabb_read_u64(at + 16),
                             .other_user = aabb_read_u64(at + 24),
                             .other_layers = aabb_read_u64(at + 32),
                             .kind = COLLIDE_ENDED};
}

/* ---- snapshot_check.c ---- */

/* Finds the sections, if the bytes are a whole and consistent snapshot. If not, reports why. */
collide_status_t aabb_open_snapshot(const collide_world_t *world, const char *function,
                                    const uint8_t *bytes, size_t size, aabb_snapshot_t *snapshot);

#endif
