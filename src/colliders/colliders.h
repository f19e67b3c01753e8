/* The colliders' storage: a column for each property, indexed by slot.
 *
 * Edits change the present and note which slots they touched. The past is how things stood at the
 * last step, so that the next one can work out only the difference. Later modules read the columns
 * directly. They write a slot's present only after aabbi_begin_change() or aabbi_mark_dirty(). */
#ifndef AABB_COLLIDERS_COLLIDERS_H
#define AABB_COLLIDERS_COLLIDERS_H

#include "base/bitset.h"
#include "base/context.h"
#include "math/box.h"

enum { AABB_KNOWN_FLAGS = COLLIDE_DYNAMIC | COLLIDE_DISABLED | COLLIDE_SKIP_FIRST_STEP };

/* Of a capacity, so that each viewed column starts on a cache line. */
enum { AABB_SLOT_MULTIPLE = 16 };

/* A slot's marks. */
enum {
    /* More than its box has changed, so its past says nothing about what it meets now. */
    AABB_DIRTY = 1 << 0,
    /* `sizes` has its true size, which rounding has kept the box from showing. */
    AABB_REMEMBERS_SIZE = 1 << 1,
    /* It has moved since the last step by other than one deferred move. */
    AABB_JUMPED = 1 << 2,
    AABB_WAS_DYNAMIC = 1 << 7 /* At the last step. */
};

/* X(type, name) for the columns that a view shows, for the rest, and for those with a row for each
 * page of slots. */
#define AABB_VIEWED_COLUMNS(X)                                                                     \
    X(collide_id_t, ids)                                                                           \
    X(aabb_box_t, boxes)                                                                           \
    X(uint64_t, layers)                                                                            \
    X(uint64_t, masks)                                                                             \
    X(uint64_t, users)                                                                             \
    X(uint32_t, flags)                                                                             \
    X(collide_id_t, past_ids) /* COLLIDE_NONE if it took no part in the last step. */              \
    X(collide_range_t, lists) /* Stored here to move with the view. Only `contacts` writes it. */

#define AABB_PRIVATE_COLUMNS(X)                                                                    \
    X(uint8_t, marks)                                                                              \
    X(aabb_box_t, past_boxes) /* Only of changed slots. */                                         \
    X(uint64_t, past_layers)                                                                       \
    X(uint64_t, past_users)                                                                        \
    X(aabb_vec_t, sizes)                                                                           \
    X(uint32_t, generations) /* Of the slot's latest id. */

#define AABB_PAGED_COLUMNS(X)                                                                      \
    X(aabbi_bit_page_t, changed) /* Since the last step. */                                        \
    X(aabbi_bit_page_t, vacant)  /* Free to be taken. */

#define AABB_COLUMN_POINTER(type, name) type *name;
#define AABB_COLUMN_BUFFER(type, name) aabbi_buffer_t name;

/* All zeros, and then `context`, make an empty one. */
typedef struct aabbi_colliders {
    AABB_VIEWED_COLUMNS(AABB_COLUMN_POINTER)
    AABB_PRIVATE_COLUMNS(AABB_COLUMN_POINTER)
    AABB_PAGED_COLUMNS(AABB_COLUMN_POINTER)
    uint32_t slot_count, slot_capacity, count, vacant_count;
    uint32_t first_vacant_page; /* None before it has a vacant slot. */
    uint32_t dirty_count;
    bool any_jumped;
    aabbi_context_t *context;
    struct {
        aabbi_buffer_t viewed;
        AABB_PRIVATE_COLUMNS(AABB_COLUMN_BUFFER)
        AABB_PAGED_COLUMNS(AABB_COLUMN_BUFFER)
    } storage;
} aabbi_colliders_t;

/* ---- Ids and slots ---- */

AABB_INLINE uint32_t aabbi_slot_of(collide_id_t id) { return (uint32_t)id; }
AABB_INLINE uint32_t aabbi_generation_of(collide_id_t id) { return (uint32_t)(id >> 32); }

AABB_INLINE collide_id_t aabbi_id_of(uint32_t slot, uint32_t generation) {
    return (uint64_t)generation << 32 | slot;
}

AABB_INLINE bool aabbi_has_id(const aabbi_colliders_t *colliders, collide_id_t id) {
    return aabbi_slot_of(id) < colliders->slot_count && colliders->ids[aabbi_slot_of(id)] == id &&
           id != COLLIDE_NONE;
}

/* Why there is no such id, in words that follow its name. */
const char *aabbi_id_fault(const aabbi_colliders_t *colliders, collide_id_t id);

/* The capacity to grow to, for room to add `count` more colliders. The present one, if that will
 * do. They are within AABB_MAX_SLOTS. */
uint32_t aabbi_capacity_for(const aabbi_colliders_t *colliders, uint32_t count);
/* On failure no viewed column has moved. New rows are zero. */
bool aabbi_colliders_reserve(aabbi_colliders_t *colliders, uint32_t capacity);
void aabbi_colliders_free(aabbi_colliders_t *colliders);

/* Takes the lowest free slot, of which there is one, and gives it a new id. */
uint32_t aabbi_take_slot(aabbi_colliders_t *colliders);
/* Empties the slot and frees it, unless its generations are spent. */
void aabbi_give_slot(aabbi_colliders_t *colliders, uint32_t slot);

/* ---- The present ---- */

AABB_INLINE bool aabbi_takes_part(const aabbi_colliders_t *colliders, uint32_t slot) {
    return colliders->ids[slot] != COLLIDE_NONE &&
           !(colliders->flags[slot] & (COLLIDE_DISABLED | COLLIDE_SKIP_FIRST_STEP));
}

AABB_INLINE bool aabbi_sees(const aabbi_colliders_t *colliders, uint32_t slot, uint32_t other) {
    return colliders->masks[slot] & colliders->layers[other];
}

/* The size last given to add or set_box. */
AABB_INLINE aabb_vec_t aabbi_true_size(const aabbi_colliders_t *colliders, uint32_t slot) {
    return colliders->marks[slot] & AABB_REMEMBERS_SIZE ? colliders->sizes[slot]
                                                        : aabb_size(colliders->boxes[slot]);
}

/* ---- Changes, and the past ---- */

/* Call it before changing a slot's box. False if the slot had changed already. */
AABB_INLINE bool aabbi_begin_change(const aabbi_colliders_t *colliders, uint32_t slot) {
    if (!aabbi_bits_add(colliders->changed, slot)) return false;
    colliders->past_boxes[slot] = colliders->boxes[slot];
    return true;
}

/* The same for any other change: the next step finds the slot's contacts from scratch. */
AABB_INLINE bool aabbi_mark_dirty(aabbi_colliders_t *colliders, uint32_t slot) {
    colliders->dirty_count += !(colliders->marks[slot] & AABB_DIRTY);
    colliders->marks[slot] |= AABB_DIRTY;
    return aabbi_begin_change(colliders, slot);
}

AABB_INLINE bool aabbi_has_changed(const aabbi_colliders_t *colliders, uint32_t slot) {
    return aabbi_bits_has(colliders->changed, slot);
}

AABB_INLINE aabbi_bit_cursor_t aabbi_changed_slots(const aabbi_colliders_t *colliders) {
    return aabbi_bits_cursor(colliders->changed, 0, aabbi_page_count(colliders->slot_count));
}

AABB_INLINE const aabb_box_t *aabbi_past_box(const aabbi_colliders_t *colliders, uint32_t slot) {
    return (aabbi_has_changed(colliders, slot) ? colliders->past_boxes : colliders->boxes) + slot;
}

/* Makes the present the past, at the end of a step in which about `change_count` slots changed.
 * Colliders that it skipped now take part, and so are all that is left dirty. */
void aabbi_colliders_end_step(aabbi_colliders_t *colliders, uint32_t change_count);

/* ---- Pairs ---- */

/* A sort key is a slot, with this bit set if it is dynamic. Lists go by sort key, and of two boxes
 * the one with the higher key is aabb_penetration()'s `a`. */
#define AABB_KEY_DYNAMIC 0x80000000U

_Static_assert((uint32_t)COLLIDE_DYNAMIC << 31 == AABB_KEY_DYNAMIC &&
                   (uint32_t)AABB_WAS_DYNAMIC << 24 == AABB_KEY_DYNAMIC,
               "a shift turns the flag, or the mark, into the key's bit");

AABB_INLINE uint32_t aabbi_sort_key(const aabbi_colliders_t *colliders, uint32_t slot) {
    return slot | colliders->flags[slot] << 31;
}

AABB_INLINE uint32_t aabbi_past_sort_key(const aabbi_colliders_t *colliders, uint32_t slot) {
    return slot | (uint32_t)(colliders->marks[slot] & AABB_WAS_DYNAMIC) << 24;
}

/* A pair is one collider seeing another. As numbers, pairs sort into the order of the lists. */
AABB_INLINE uint64_t aabbi_pair(uint32_t self, uint32_t other_key) {
    return (uint64_t)self << 32 | other_key;
}

AABB_INLINE uint32_t aabbi_pair_self(uint64_t pair) { return (uint32_t)(pair >> 32); }
AABB_INLINE uint32_t aabbi_pair_other(uint64_t pair) { return (uint32_t)pair & ~AABB_KEY_DYNAMIC; }

/* The pairs that the past does not vouch for: the two did not overlap at the last step, or one of
 * them is dirty. They are in no set order. */
typedef struct aabbi_new_pairs {
    uint64_t *items;
    uint32_t count;
} aabbi_new_pairs_t;

/* ---- validate.c, for tests ---- */

void aabbi_colliders_validate(const aabbi_colliders_t *colliders, aabbi_verify_fn *verify);

#endif
