/* A world beside a plain model of it. The model is the headers read literally: an array, and a
 * nested loop. */
#ifndef TESTS_MIRROR_H
#define TESTS_MIRROR_H

#include <aabb/query.h>

#include "dice.h"
#include "require.h"
#include "saved.h"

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

typedef struct mirror {
    collide_world_t *world;
    collide_options_t options;
    dice_t dice;
    terrain_t terrain;
    float reach;
    uint32_t calm;         /* Each step up makes nudges a quarter as long. */
    uint32_t filter_kinds; /* How many pairs of layers and mask are in use. */
    model_slot_t *slots;
    uint32_t slot_count, capacity;
    model_contacts_t contacts;
    size_t contacts_checked, hits_checked;
} mirror_t;

/* The world holds up to `capacity` colliders. Set `dice`, `terrain`, `reach`, `filter_kinds` and
 * `options` first. */
void mirror_open(mirror_t *mirror, uint32_t capacity);
void mirror_close(mirror_t *mirror);

/* Each does something random to both, or nothing if it cannot. */
void mirror_add(mirror_t *mirror);
void mirror_nudge(mirror_t *mirror, uint32_t slot);
void mirror_edit(mirror_t *mirror);
/* The model takes a move's outcome on trust: the walks check that. */
void mirror_move(mirror_t *mirror);
/* Saves the world, spoils it, and loads it again. */
void mirror_roll_back(mirror_t *mirror);
/* Makes the model that of a world which has just loaded these bytes. */
void mirror_adopt(mirror_t *mirror, saved_t saved);

/* Steps the world, and requires every result to be the model's. */
void mirror_step(mirror_t *mirror);
/* Requires the colliders, and the last step's lists and pairs, to be the model's. */
void mirror_check(const mirror_t *mirror);

/* Makes a random query, and requires the model's answer. Returns how many colliders it found. */
size_t mirror_query(const mirror_t *mirror, dice_t *dice);

/* The box as the world should hold it. */
aabb_box_t mirror_form(const mirror_t *mirror, aabb_box_t box);
/* Equal to the bit. */
bool same_vec(aabb_vec_t a, aabb_vec_t b);
bool same_box(aabb_box_t a, aabb_box_t b);
bool same_cast(const collide_cast_t *a, const collide_cast_t *b);

#endif
