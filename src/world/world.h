/* The world's insides: a column for each property, indexed by slot.
 *
 * Edits change the present and note which slots they touched. The past is how things stood at the
 * last step, and the next one works out only the difference. */
#ifndef AABB_WORLD_WORLD_H
#define AABB_WORLD_WORLD_H

#include <aabb/collide.h>

#include "base/bitset.h"
#include "index/index.h"
#include "world/form.h"

#define AABB_MAX_SLOTS (1U << 28)

/* A rank is a slot, with this bit set if it is dynamic. Lists go by rank, and of two boxes the one
 * with the higher rank leads their hit. */
#define AABB_RANK_DYNAMIC 0x80000000U

enum {
    AABB_KNOWN_FLAGS = COLLIDE_DYNAMIC | COLLIDE_DISABLED | COLLIDE_SKIP_FIRST_STEP,
    /* Lists up to this long have their freed ranges used again. */
    AABB_MAX_RECYCLED = 64
};

/* A slot's marks. */
enum {
    /* More than its box has changed, so its past says nothing about whom it meets now. */
    AABB_RESTATED = 1 << 0,
    /* `sizes` has its true size, which rounding has kept the box from showing. */
    AABB_REMEMBERS_SIZE = 1 << 1,
    /* It has moved since the last step by other than one drift. */
    AABB_JUMPED = 1 << 2,
    AABB_WAS_DYNAMIC = 1 << 7 /* Placed so that a shift makes it AABB_RANK_DYNAMIC. */
};

/* A step's figures for one page of slots. Pages are its tasks, whatever the number of threads, so
 * even the layout of its output does not depend on that. */
typedef struct aabbi_part {
    uint32_t held;      /* Contacts in its lists. The only field that outlives a step. */
    uint32_t old_count; /* Contacts in the lists that are to be rewritten. */
    uint32_t fresh_first, fresh_count;   /* Its stretch of the new edges. */
    uint32_t staged_first, staged_count; /* Its stretch of the staged contacts. */
    uint32_t began_first, began_count, ended_first, ended_count; /* Its stretches of the events. */
    uint32_t resized_count; /* Contacts in the staged lists whose length changed. */
} aabbi_part_t;

/* X(type, name) for the columns that a view shows, for the rest, and for those with a row a page.
 */
#define AABB_VIEWED_COLUMNS(X)                                                                     \
    X(collide_id_t, ids)                                                                           \
    X(aabb_box_t, boxes)                                                                           \
    X(uint64_t, layers)                                                                            \
    X(uint64_t, masks)                                                                             \
    X(uint64_t, users)                                                                             \
    X(uint32_t, flags)                                                                             \
    X(collide_id_t, list_ids)                                                                      \
    X(collide_range_t, lists)

#define AABB_PRIVATE_COLUMNS(X)                                                                    \
    X(uint8_t, marks)                                                                              \
    X(aabb_box_t, past_boxes) /* Only of changed slots. */                                         \
    X(uint64_t, past_layers)                                                                       \
    X(uint64_t, past_users)                                                                        \
    X(aabb_vec_t, sizes)                                                                           \
    X(uint32_t, generations) /* Of the slot's latest id. */                                        \
    X(uint32_t, scratch)     /* Means nothing between calls. */                                    \
    X(uint32_t, places)      /* The index's. */                                                    \
    X(uint8_t, group_of)     /* The index's. */

#define AABB_PAGED_COLUMNS(X)                                                                      \
    X(aabbi_bit_page_t, changed) /* Since the last step. */                                        \
    X(aabbi_bit_page_t, vacant)  /* Free to be taken. */                                           \
    X(aabbi_bit_page_t, listing) /* The list is not empty. */                                      \
    X(aabbi_bit_page_t, touched) /* This step rewrites the list. */                                \
    X(aabbi_part_t, parts)

#define AABB_COLUMN_POINTER(type, name) type *name;
#define AABB_COLUMN_BUFFER(type, name) aabbi_buffer_t name;

/* What a world keeps when its contents are replaced. */
typedef struct aabbi_host {
    aabbi_allocator_t allocator;
    aabbi_workers_t workers;
    aabbi_pool_t *pool;
    void (*on_error)(void *context, collide_status_t status, const char *message);
    uint32_t capacity, max_contacts;
    aabbi_buffer_t self;
} aabbi_host_t;

struct collide_world {
    aabbi_box_form_t form;
    AABB_VIEWED_COLUMNS(AABB_COLUMN_POINTER)
    AABB_PRIVATE_COLUMNS(AABB_COLUMN_POINTER)
    AABB_PAGED_COLUMNS(AABB_COLUMN_POINTER)
    uint32_t slot_count, slot_capacity, collider_count, free_count;
    uint32_t first_vacant_page; /* None before it has a vacant slot. */
    uint32_t restated_count;
    bool any_jumped;
    bool is_2d;
    bool flushed_denormals; /* During the last step. */
    aabbi_index_t index;

    /* The lists, with gaps. Freed ranges are chained by length, through their first contact. */
    aabbi_buffer_t contacts;
    uint32_t contact_count, contacts_end;
    uint32_t free_ranges[AABB_MAX_RECYCLED + 1]; /* A range's start plus 1, or 0. */
    aabbi_buffer_t events;
    uint32_t event_count;

    aabbi_buffer_t staged, edges, frontiers, convoy; /* Scratch space, for steps and platforms. */

    struct {
        aabbi_buffer_t viewed;
        AABB_PRIVATE_COLUMNS(AABB_COLUMN_BUFFER)
        AABB_PAGED_COLUMNS(AABB_COLUMN_BUFFER)
    } storage;

    aabbi_host_t host;
};

AABB_INLINE uint32_t aabbi_slot_of(collide_id_t id) { return (uint32_t)id; }

AABB_INLINE uint32_t aabbi_generation_of(collide_id_t id) { return (uint32_t)(id >> 32); }

AABB_INLINE collide_id_t aabbi_id_of(uint32_t slot, uint32_t generation) {
    return (uint64_t)generation << 32 | slot;
}

AABB_INLINE uint32_t aabbi_page_count(uint32_t slot_count) {
    return (slot_count + AABB_PAGE_SIZE - 1) / AABB_PAGE_SIZE;
}

AABB_INLINE bool aabbi_world_has(const collide_world_t *world, collide_id_t id) {
    return aabbi_slot_of(id) < world->slot_count && world->ids[aabbi_slot_of(id)] == id &&
           id != COLLIDE_NONE;
}

AABB_INLINE bool aabbi_is_indexed(const collide_world_t *world, uint32_t slot) {
    return world->group_of[slot] != AABB_NO_GROUP;
}

AABB_INLINE bool aabbi_takes_part(const collide_world_t *world, uint32_t slot) {
    return world->ids[slot] != COLLIDE_NONE &&
           !(world->flags[slot] & (COLLIDE_DISABLED | COLLIDE_SKIP_FIRST_STEP));
}

AABB_INLINE bool aabbi_sees(const collide_world_t *world, uint32_t slot, uint32_t other) {
    return world->masks[slot] & world->layers[other];
}

AABB_INLINE uint32_t aabbi_rank(const collide_world_t *world, uint32_t slot) {
    return slot | (world->flags[slot] & COLLIDE_DYNAMIC ? AABB_RANK_DYNAMIC : 0);
}

AABB_INLINE uint32_t aabbi_past_rank(const collide_world_t *world, uint32_t slot) {
    return slot | (uint32_t)(world->marks[slot] & AABB_WAS_DYNAMIC) << 24;
}

AABB_INLINE const aabb_box_t *aabbi_past_box(const collide_world_t *world, uint32_t slot) {
    return (aabbi_bits_has(world->changed, slot) ? world->past_boxes : world->boxes) + slot;
}

/* Call it before changing a slot. False if it had changed already. */
AABB_INLINE bool aabbi_begin_change(const collide_world_t *world, uint32_t slot) {
    if (!aabbi_bits_add(world->changed, slot)) return false;
    world->past_boxes[slot] = world->boxes[slot];
    return true;
}

AABB_INLINE aabbi_bit_cursor_t aabbi_changed_slots(const collide_world_t *world) {
    return aabbi_bits_cursor(world->changed, 0, aabbi_page_count(world->slot_count));
}

/* At least 1 if any slot has changed, and never more than a few for each edit. */
AABB_INLINE uint32_t aabbi_change_count(const collide_world_t *world) {
    uint32_t count = world->restated_count;
    for (uint32_t group = 0; group < world->index.group_count; group++)
        count += AABB_MIN(aabbi_group_changes(&world->index.groups[group]),
                          world->index.groups[group].tree.item_count);
    return count;
}

/* ---- world.c ---- */

/* collide_world_create(), on behalf of `function`. */
collide_status_t aabbi_world_create(const collide_options_t *options, const char *function,
                                    collide_world_t **created);
/* Frees all but the host. */
void aabbi_world_free_contents(collide_world_t *world);

/* ---- slots.c ---- */

/* On failure no viewed column has moved. New rows are zero. */
bool aabbi_reserve_slots(collide_world_t *world, uint32_t capacity);
void aabbi_free_columns(collide_world_t *world);
/* Takes the lowest free slot and gives it a new id. False if out of memory. */
bool aabbi_take_slot(collide_world_t *world, uint32_t *slot);
/* Empties the slot and frees it, unless its generation is spent. */
void aabbi_give_slot(collide_world_t *world, uint32_t slot);

/* ---- colliders.c ---- */

/* Has the next step find the slot's contacts from scratch. */
void aabbi_restate(collide_world_t *world, uint32_t slot);
/* The slot's entry for the index. */
aabbi_entry_t aabbi_entry_of_slot(const collide_world_t *world, uint32_t slot);

/* ---- boxes.c ---- */

void aabbi_set_dimensions(collide_world_t *world, uint32_t dimensions);
/* The size last given to add or set_box. */
aabb_vec_t aabbi_true_size(const collide_world_t *world, uint32_t slot);
/* Moves a collider to a valid box, and keeps its true size. */
void aabbi_carry_to(collide_world_t *world, uint32_t slot, const aabb_box_t *box);

/* ---- results.c ---- */

/* Whether the last step listed the slot `other` for `slot`. */
bool aabbi_was_listed(const collide_world_t *world, uint32_t slot, uint32_t other);

#endif
