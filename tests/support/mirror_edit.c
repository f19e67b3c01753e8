#include <math.h>
#include <stdlib.h>

#include "mirror.h"

static bool same_float(float a, float b) { return a == b && !signbit(a) == !signbit(b); }

bool same_vec(aabb_vec_t a, aabb_vec_t b) {
    return same_float(a.x, b.x) && same_float(a.y, b.y) && same_float(a.z, b.z);
}

bool same_box(aabb_box_t a, aabb_box_t b) {
    return same_vec(a.min, b.min) && same_vec(a.max, b.max);
}

void mirror_open(mirror_t *mirror, uint32_t capacity) {
    mirror->world = collide_world_create(&mirror->options);
    mirror->slots = calloc(capacity, sizeof *mirror->slots);
    mirror->capacity = capacity;
    REQUIRE(mirror->world && mirror->slots);
}

void mirror_close(mirror_t *mirror) {
    collide_world_destroy(mirror->world);
    free(mirror->slots);
    free(mirror->contacts.items);
}

aabb_box_t mirror_form(const mirror_t *mirror, aabb_box_t box) {
    if (mirror->options.dimensions == 2) {
        box.min.z = -AABB_LIMIT;
        box.max.z = AABB_LIMIT;
    }
    return aabb_translate(box, (aabb_vec_t){0, 0, 0}); /* -0 + 0 is 0. */
}

static void roll_filter(mirror_t *mirror, collide_collider_t *collider) {
    /* Mutual, one-way, blind and unseen; then bits that the index folds together. */
    static const uint64_t kinds[][2] = {{1, 1},
                                        {1, 3},
                                        {2, 0},
                                        {4, 1},
                                        {0, COLLIDE_ALL},
                                        {0, 0},
                                        {1 << 13, 1 << 26},
                                        {1 << 26, 1},
                                        {1ULL << 63, 1ULL << 63}};
    const uint32_t kind = roll_below(&mirror->dice, mirror->filter_kinds);
    const bool is_listed = kind < sizeof kinds / sizeof *kinds;
    collider->layers = is_listed ? kinds[kind][0] : 1ULL << kind % 64;
    collider->mask =
        is_listed ? kinds[kind][1] : collider->layers | (kind % 3 ? 0 : 1ULL << kind * 7 % 64);
}

void mirror_add(mirror_t *mirror) {
    dice_t *dice = &mirror->dice;
    uint32_t slot = 0;
    while (slot < mirror->capacity && mirror->slots[slot].id != COLLIDE_NONE) slot++;
    if (slot == mirror->capacity) return;

    collide_collider_t collider = {.box = roll_box(dice, mirror->terrain, mirror->reach)};
    collider.user = roll_bits(dice);
    collider.flags = roll_one_in(dice, 3) ? 0 : COLLIDE_DYNAMIC;
    collider.flags |= roll_one_in(dice, 20) ? COLLIDE_SKIP_FIRST_STEP : 0;
    collider.flags |= roll_one_in(dice, 30) ? COLLIDE_DISABLED : 0;
    roll_filter(mirror, &collider);
    collide_id_t id = COLLIDE_NONE;
    REQUIRE(collide_world_add(mirror->world, &collider, &id) == COLLIDE_OK);
    REQUIRE(id != COLLIDE_NONE && collide_id_index(id) == slot);
    collider.box = mirror_form(mirror, collider.box);
    mirror->slots[slot] = (model_slot_t){id, collider};
    if (slot == mirror->slot_count) mirror->slot_count++;
}

static void set_box(mirror_t *mirror, model_slot_t *slot, aabb_box_t box) {
    if (slot->id == COLLIDE_NONE || !aabb_is_valid(box)) return;
    REQUIRE((roll_one_in(&mirror->dice, 8)
                 ? collide_world_set_boxes(mirror->world, &slot->id, &box, 1)
                 : collide_world_set_box(mirror->world, slot->id, box)) == COLLIDE_OK);
    slot->collider.box = mirror_form(mirror, box);
}

void mirror_nudge(mirror_t *mirror, uint32_t slot) {
    const aabb_vec_t delta =
        roll_delta(&mirror->dice, mirror->terrain, 0.75f / (float)(1U << 2 * mirror->calm));
    set_box(mirror, &mirror->slots[slot], aabb_translate(mirror->slots[slot].collider.box, delta));
}

static void restate(mirror_t *mirror, model_slot_t *slot) {
    collide_collider_t *collider = &slot->collider;
    collide_status_t status;
    switch (roll_below(&mirror->dice, 4)) {
    case 0:
        roll_filter(mirror, collider);
        status =
            collide_world_set_filter(mirror->world, slot->id, collider->layers, collider->mask);
        break;
    case 1:
        collider->user = roll_bits(&mirror->dice);
        status = collide_world_set_user(mirror->world, slot->id, collider->user);
        break;
    case 2:
        collider->flags ^= COLLIDE_DYNAMIC;
        status =
            collide_world_set_dynamic(mirror->world, slot->id, collider->flags & COLLIDE_DYNAMIC);
        break;
    default:
        collider->flags &= ~(uint32_t)COLLIDE_DISABLED;
        collider->flags |= roll_one_in(&mirror->dice, 3) ? COLLIDE_DISABLED : 0;
        status = collide_world_set_enabled(mirror->world, slot->id,
                                           !(collider->flags & COLLIDE_DISABLED));
    }
    REQUIRE(status == COLLIDE_OK);
}

void mirror_edit(mirror_t *mirror) {
    const uint32_t number = roll_below(&mirror->dice, mirror->slot_count + 1);
    const uint32_t action = roll_below(&mirror->dice, 16);
    model_slot_t *slot = &mirror->slots[number % mirror->capacity];
    if (slot->id == COLLIDE_NONE || action < 2) {
        mirror_add(mirror);
    } else if (action < 4) {
        REQUIRE(collide_world_remove(mirror->world, slot->id) == COLLIDE_OK);
        REQUIRE(!collide_world_has(mirror->world, slot->id));
        *slot = (model_slot_t){0};
    } else if (action < 7) {
        restate(mirror, slot);
    } else if (action < 9) {
        set_box(mirror, slot, roll_box(&mirror->dice, mirror->terrain, mirror->reach));
    } else {
        mirror_nudge(mirror, number % mirror->capacity);
    }
}
