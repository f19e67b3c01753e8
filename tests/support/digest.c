#include "digest.h"

#include <string.h>

void digest_word(uint64_t *digest, uint64_t word) {
    const uint64_t mixed = (*digest ^ word) * 0xD6E8FEB86659FD93U + 1;
    *digest = mixed ^ mixed >> 29;
}

void digest_float(uint64_t *digest, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    /* CPUs differ on which NaN they make. */
    digest_word(digest, (bits & 0x7FFFFFFF) > 0x7F800000 ? UINT64_MAX : bits);
}

void digest_vec(uint64_t *digest, aabb_vec_t vec) {
    digest_float(digest, vec.x);
    digest_float(digest, vec.y);
    digest_float(digest, vec.z);
}

void digest_box(uint64_t *digest, aabb_box_t box) {
    digest_vec(digest, box.min);
    digest_vec(digest, box.max);
}

void digest_hit(uint64_t *digest, aabb_hit_t hit) {
    digest_float(digest, hit.fraction);
    digest_vec(digest, hit.point);
    digest_vec(digest, hit.normal);
}

static void digest_words(uint64_t *digest, const uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) digest_word(digest, words[i]);
}

#define DIGEST_WORDS(digest, ...)                                                                  \
    digest_words(digest, (uint64_t[]){__VA_ARGS__},                                                \
                 sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

void digest_casts(uint64_t *digest, const collide_cast_t *casts, size_t count) {
    digest_word(digest, count);
    for (const collide_cast_t *cast = casts; cast < casts + count; cast++) {
        DIGEST_WORDS(digest, cast->id, cast->user, cast->layers, cast->blocked);
        digest_hit(digest, cast->hit);
    }
}

uint64_t digest_of_world(const collide_world_t *world) {
    uint64_t digest = collide_world_count(world);
    const collide_view_t view = collide_world_view(world);
    for (size_t slot = 0; slot < view.slots; slot++) {
        DIGEST_WORDS(&digest, view.ids[slot], view.layers[slot], view.masks[slot], view.users[slot],
                     view.flags[slot], view.list_ids[slot], view.lists[slot].count);
        digest_box(&digest, view.boxes[slot]);
        for (size_t i = 0; i < view.lists[slot].count; i++) {
            const collide_contact_t *contact = &view.contacts[view.lists[slot].first + i];
            DIGEST_WORDS(&digest, contact->other, contact->other_user, contact->other_layers,
                         contact->began);
            digest_vec(&digest, contact->hit);
        }
    }
    const collide_events_t events = collide_world_events(world);
    for (size_t i = 0; i < events.count; i++) {
        const collide_event_t *event = &events.items[i];
        DIGEST_WORDS(&digest, event->self, event->other, event->self_user, event->other_user,
                     event->other_layers, event->kind, event->reserved);
    }
    const collide_impacts_t impacts = collide_world_impacts(world);
    for (size_t i = 0; i < impacts.count; i++) {
        const collide_impact_t *impact = &impacts.items[i];
        DIGEST_WORDS(&digest, impact->self, impact->other, impact->self_user, impact->other_user,
                     impact->other_layers);
        digest_float(&digest, impact->fraction);
        digest_vec(&digest, impact->normal);
    }
    collide_pair_t pairs[64];
    const size_t count = collide_world_pairs(world, pairs, sizeof pairs / sizeof *pairs, NULL);
    for (const collide_pair_t *pair = pairs; pair < pairs + count; pair++) {
        DIGEST_WORDS(&digest, pair->a, pair->b, pair->a_user, pair->b_user);
        digest_vec(&digest, pair->hit);
    }
    return digest;
}
