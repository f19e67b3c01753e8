/* What a mirror does beyond plain edits: moves, rollbacks, and taking over a loaded world. */
#include <aabb/move.h>
#include <stdlib.h>

#include "mirror.h"
#include "saved.h"

static void copy_boxes(const mirror_t *mirror) {
    const collide_view_t view = collide_world_view(mirror->world);
    for (uint32_t slot = 0; slot < mirror->slot_count; slot++) {
        REQUIRE(aabb_is_valid(view.boxes[slot]));
        mirror->slots[slot].collider.box = view.boxes[slot];
    }
}

void mirror_move(mirror_t *mirror) {
    dice_t *dice = &mirror->dice;
    const collide_id_t id = mirror->slots[roll_below(dice, mirror->capacity)].id;
    if (id == COLLIDE_NONE) return;
    collide_mover_t mover = {
        .solid = 1, .one_way = 4, .up = {0, -1, 0}, .step_height = 1, .snap = 1};
    mover.response = roll_below(dice, 3);
    const aabb_vec_t delta = roll_delta(dice, mirror->terrain, 3);
    collide_move_t result;
    collide_cast_t hits[3];
    aabb_vec_t push;
    REQUIRE(collide_world_push_out(mirror->world, id, 1, &push) == COLLIDE_OK);
    const collide_status_t status =
        roll_one_in(dice, 3)
            ? collide_world_move_platform(mirror->world, id, delta, 3, &mover, NULL, 0, NULL)
            : collide_world_move(mirror->world, id, delta, &mover, &result, hits, 3);
    REQUIRE(status == COLLIDE_OK || status == COLLIDE_ERROR_RANGE);
    if (status == COLLIDE_OK) copy_boxes(mirror);
    mirror_check(mirror);
}

void mirror_roll_back(mirror_t *mirror) {
    const saved_t saved = save(mirror->world);
    const collide_collider_t extra = {.box =
                                          roll_box(&mirror->dice, mirror->terrain, mirror->reach)};
    REQUIRE(collide_world_add(mirror->world, &extra, NULL) == COLLIDE_OK);
    if (roll_one_in(&mirror->dice, 2)) collide_world_clear(mirror->world);
    REQUIRE(collide_world_step(mirror->world) == COLLIDE_OK);
    REQUIRE(collide_world_load(mirror->world, saved.bytes, saved.size) == COLLIDE_OK);
    REQUIRE(saves_as(mirror->world, saved));
    free(saved.bytes);
    mirror_check(mirror);
}

static bool lists(const collide_view_t *view, uint32_t slot, collide_id_t other) {
    for (uint32_t i = 0; i < view->lists[slot].count; i++)
        if (view->contacts[view->lists[slot].first + i].other == other) return true;
    return false;
}

void mirror_adopt(mirror_t *mirror, saved_t saved) {
    const collide_view_t view = collide_world_view(mirror->world);
    mirror->options.dimensions = saved.bytes[12];
    mirror->slot_count = mirror->capacity = (uint32_t)view.slots;
    free(mirror->slots);
    free(mirror->contacts.items);
    mirror->slots = calloc(view.slots + 1, sizeof *mirror->slots);
    mirror->contacts = (model_contacts_t){calloc(saved.size / 16, sizeof(model_contact_t)), 0};
    REQUIRE(mirror->slots && mirror->contacts.items);
    for (uint32_t slot = 0; slot < view.slots; slot++) {
        model_slot_t *model = &mirror->slots[slot];
        model->id = view.ids[slot];
        REQUIRE(!model->id ||
                collide_world_get(mirror->world, model->id, &model->collider) == COLLIDE_OK);
        uint64_t past_user = 0; /* No call shows it, so it comes from the bytes. */
        for (size_t byte = 0; byte < 8; byte++)
            past_user |= (uint64_t)saved.bytes[32 + (size_t)slot * 96 + 24 + byte] << 8 * byte;
        for (uint32_t i = 0; i < view.lists[slot].count; i++) {
            const collide_contact_t contact = view.contacts[view.lists[slot].first + i];
            const bool is_mutual =
                lists(&view, collide_id_index(contact.other), view.list_ids[slot]);
            mirror->contacts.items[mirror->contacts.count++] =
                (model_contact_t){view.list_ids[slot], past_user, is_mutual, contact};
        }
    }
}
