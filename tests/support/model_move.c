/* What the reference model does beyond plain edits: moves, rollbacks, and taking over a loaded
 * world. */
#include <aabb/move.h>
#include <stdlib.h>

#include "model.h"
#include "saved.h"

static void copy_boxes(const model_t *model) {
    const collide_view_t view = collide_world_view(model->world);
    for (uint32_t slot = 0; slot < model->slot_count; slot++) {
        REQUIRE(aabb_is_valid(view.boxes[slot]));
        model->slots[slot].collider.box = view.boxes[slot];
    }
}

void model_move(model_t *model) {
    random_t *rng = &model->rng;
    const collide_id_t id = model->slots[random_below(rng, model->capacity)].id;
    if (id == COLLIDE_NONE) return;
    collide_mover_t mover = {
        .solid = 1, .one_way = 4, .up = {0, -1, 0}, .step_height = 1, .snap = 1};
    mover.response = random_below(rng, 3);
    mover.pushes = random_one_in(rng, 3) ? 3 : 0;
    mover.flags = random_below(rng, 2);
    mover.nudge = (float)random_below(rng, 2);
    const aabb_vec_t delta = random_delta(rng, model->terrain, 3);
    collide_move_t result;
    collide_cast_t hits[3];
    aabb_vec_t push;
    REQUIRE(collide_world_push_out(model->world, id, 1, &push) == COLLIDE_OK);
    const collide_status_t status =
        random_one_in(rng, 3)
            ? collide_world_move_platform(model->world, id, delta, 3, &mover, NULL, 0, NULL)
            : collide_world_move(model->world, id, delta, &mover, &result, hits, 3);
    REQUIRE(status == COLLIDE_OK || status == COLLIDE_ERROR_RANGE);
    if (status == COLLIDE_OK) copy_boxes(model);
    model_check(model);
}

void model_roll_back(model_t *model) {
    const saved_t saved = save(model->world);
    const collide_collider_t extra = {.box = random_box(&model->rng, model->terrain, model->reach)};
    REQUIRE(collide_world_add(model->world, &extra, NULL) == COLLIDE_OK);
    if (random_one_in(&model->rng, 2)) collide_world_clear(model->world);
    REQUIRE(collide_world_step(model->world) == COLLIDE_OK);
    REQUIRE(collide_world_load(model->world, saved.bytes, saved.size) == COLLIDE_OK);
    REQUIRE(saves_as(model->world, saved));
    free(saved.bytes);
    model_check(model);
}

static bool lists(const collide_view_t *view, uint32_t slot, collide_id_t other) {
    for (uint32_t i = 0; i < view->lists[slot].count; i++)
        if (view->contacts[view->lists[slot].first + i].other == other) return true;
    return false;
}

void model_adopt(model_t *model, saved_t saved) {
    const collide_view_t view = collide_world_view(model->world);
    model->options.dimensions = saved.bytes[12];
    model->slot_count = model->capacity = (uint32_t)view.slots;
    free(model->slots);
    free(model->contacts.items);
    model->slots = calloc(view.slots + 1, sizeof *model->slots);
    model->contacts = (model_contacts_t){calloc(saved.size / 16, sizeof(model_contact_t)), 0};
    REQUIRE(model->slots && model->contacts.items);
    for (uint32_t slot = 0; slot < view.slots; slot++) {
        model_slot_t *own = &model->slots[slot];
        own->id = view.ids[slot];
        REQUIRE(!own->id || collide_world_get(model->world, own->id, &own->collider) == COLLIDE_OK);
        uint64_t past_user = 0; /* No call shows it, so it comes from the bytes. */
        for (size_t byte = 0; byte < 8; byte++)
            past_user |= (uint64_t)saved.bytes[32 + (size_t)slot * 96 + 24 + byte] << 8 * byte;
        for (uint32_t i = 0; i < view.lists[slot].count; i++) {
            const collide_contact_t contact = view.contacts[view.lists[slot].first + i];
            const bool is_mutual =
                lists(&view, collide_id_index(contact.other), view.list_ids[slot]);
            model->contacts.items[model->contacts.count++] =
                (model_contact_t){view.list_ids[slot], past_user, is_mutual, contact};
        }
    }
}
