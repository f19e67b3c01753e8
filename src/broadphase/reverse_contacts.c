/* Finding who listed a collider that has changed. Its own list names those that it saw too. Any
 * other that has not changed is still where it overlapped the collider's past box. */
#include "broadphase/group.h"

typedef struct relay {
    aabbi_reverse_fn *found;
    void *data;
} relay_t;

static bool needs_probe(const aabbi_broadphase_t *broadphase, uint32_t slot, uint32_t number) {
    const aabbi_colliders_t *colliders = broadphase->colliders;
    const aabbi_group_t *group = &broadphase->groups[number];
    const uint8_t marks = colliders->marks[slot];
    const bool saw_all = !(marks & AABB_DIRTY) && colliders->masks[slot] & ~group->missed.layers;
    return !saw_all && colliders->past_ids[slot] != COLLIDE_NONE &&
           group->any.mask & colliders->past_identities[slot].layers &&
           (number != AABB_STATIC_GROUP || marks & AABB_WAS_DYNAMIC);
}

static bool relay_batch(void *data, aabbi_pair_batch_t *batch) {
    const relay_t *relay = data;
    relay->found(relay->data, batch->sides[1], batch->sides[0], batch->count);
    return true;
}

bool aabbi_broadphase_find_reverse_contacts(const aabbi_broadphase_t *broadphase,
                                            aabbi_reverse_fn *found, void *data) {
    const aabbi_colliders_t *colliders = broadphase->colliders;
    aabbi_arena_t *arena = &broadphase->context->arena;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    aabbi_bvh_item_t *probes =
        aabbi_take_scratch(arena, "probes of past boxes",
                           (uint64_t)aabbi_broadphase_change_count(broadphase) * sizeof *probes);
    relay_t relay = {found, data};
    aabbi_join_t join = {.found = relay_batch, .data = &relay, .is_serial = true};
    bool has_memory = probes != NULL;
    for (uint32_t group = 0; has_memory && group < broadphase->group_count; group++) {
        if (!broadphase->groups[group].any.mask) continue;
        join.layers = broadphase->groups[group].any.mask;
        uint32_t count = 0;
        aabbi_bit_cursor_t changed = aabbi_changed_slots(colliders);
        for (uint32_t slot; aabbi_bits_next(&changed, &slot);)
            if (needs_probe(broadphase, slot, group))
                probes[count++] =
                    (aabbi_bvh_item_t){colliders->past_boxes[slot],
                                       slot,
                                       {.layers = colliders->past_identities[slot].layers}};
        has_memory = aabbi_bvh_probe(&broadphase->groups[group].tree, probes, count, &join);
    }
    aabbi_close_scope(arena, scope);
    return has_memory;
}
