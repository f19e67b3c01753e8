/* A world beside its reference model, which is the headers read literally: an array, and a
 * nested loop. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include <aabb/query.h>

#include "random.h"
#include "require.h"
#include "saved.h"
#include "validate.h"

typedef struct model_slot {
    collide_id_t id; /* COLLIDE_NONE if free. */
    collide_collider_t collider;
} model_slot_t;

typedef struct model_contact {
    collide_id_t self;
    uint64_t self_user;
    bool is_mutual;
    collide_contact_t contact;
} model_contact_t;

typedef struct model_contacts {
    model_contact_t *items; /* In the order of the lists. */
    size_t count;
} model_contacts_t;

typedef struct model {
    collide_world_t *world;
    collide_options_t options;
    random_t rng;
    terrain_t terrain;
    float reach;
    uint32_t calm;         /* Each step up makes nudges a quarter as long. */
    uint32_t filter_kinds; /* How many pairs of layers and mask are in use. */
    model_slot_t *slots;
    uint32_t slot_count, capacity;
    model_contacts_t contacts;
    size_t contacts_checked, hits_checked;
} model_t;

/* The world holds up to `capacity` colliders. Set `rng`, `terrain`, `reach`, `filter_kinds` and
 * `options` first. */
void model_open(model_t *model, uint32_t capacity);
void model_close(model_t *model);

/* Each does something random to both, or nothing if it cannot. */
void model_add(model_t *model);
void model_nudge(model_t *model, uint32_t slot);
void model_edit(model_t *model);
/* Adds, removes or moves any share of the colliders, in one call. */
void model_edit_many(model_t *model);
/* The model takes a move's outcome on trust: the walks check that. */
void model_move(model_t *model);
/* Saves the world, spoils it, and loads it again. */
void model_roll_back(model_t *model);
/* Makes the model that of a world which has just loaded these bytes. */
void model_adopt(model_t *model, saved_t saved);

/* Steps the world, and requires every result to be the model's. */
void model_step(model_t *model);
/* Requires the colliders, and the last step's lists and pairs, to be the model's. */
void model_check(const model_t *model);

/* Makes a random query, and requires the model's answer. Returns how many colliders it found. */
size_t model_query(const model_t *model, random_t *rng);

collide_collider_t model_random_collider(model_t *model);
/* The lowest from `first` on, or the capacity. */
uint32_t model_free_slot(const model_t *model, uint32_t first);
/* Notes a collider that the world has just been given. */
void model_store(model_t *model, uint32_t slot, collide_id_t id, collide_collider_t collider);
/* The box as the world should hold it. */
aabb_box_t model_form(const model_t *model, aabb_box_t box);
/* Equal to the bit. */
bool same_vec(aabb_vec_t a, aabb_vec_t b);
bool same_box(aabb_box_t a, aabb_box_t b);
bool same_cast(const collide_cast_t *a, const collide_cast_t *b);

#endif
