/* collide_world_separation(): finds the overlapping pairs in a set of colliders, and adds up each
 * collider's share of the pushes that would separate them.
 *
 * Pairs come in no set order, and a floating-point sum depends on its order. So each share is first
 * rounded, just coarsely enough that one collider's shares add up exactly. That is the pre-rounding
 * of Demmel and Nguyen's reproducible summation. */
#include <aabb/move.h>

#include "base/collector.h"
#include "math/penetration_lanes.h"
#include "sieve/sieve.h"
#include "world/world.h"

/* The first search has room for this many pairs for each collider. If there are more, the search
 * runs again. */
enum { EXPECTED_PAIRS_PER_MEMBER = 8 };

typedef struct member {
    double push[AABB_AXES];
    float weight, deepest; /* `deepest` is the greatest depth of any of its overlaps. */
    uint32_t overlap_count;
} member_t;

/* The axis and signed distance that push the first collider of a pair out of the second. */
typedef struct penetration {
    float depth;
    uint32_t axis;
} penetration_t;

typedef struct separation {
    aabbi_collector_t collector;
    collide_world_t *world;
    aabbi_box_set_t set; /* The boxes of the given colliders, without the disabled ones. */
    member_t *members;   /* Indexed by slot. Only the given colliders' entries are initialised. */
    aabbi_atomic_t grouped_count;
} separation_t;

static bool collect_overlaps(void *data, aabbi_pair_batch_t *batch) {
    separation_t *separation = data;
    const aabbi_colliders_t *colliders = &separation->world->colliders;
    const aabbi_sieve_t sieve = {{colliders->boxes, colliders->boxes},
                                 {{INFINITY, INFINITY, INFINITY}},
                                 .keeps_deep = false};
    aabbi_sieve_kernel(colliders->context)->sift(&sieve, batch, NULL);
    uint64_t overlaps[AABB_MAX_PAIR_BATCH];
    uint32_t count = batch->count;
    for (uint32_t i = 0; i < count; i++)
        overlaps[i] = aabbi_pair(batch->sides[0][i], batch->sides[1][i]);
    return aabbi_drop_grouped(colliders, overlaps, &count, &separation->grouped_count) &&
           aabbi_collector_add(&separation->collector, overlaps, count);
}

static bool find_overlaps(void *data) {
    separation_t *separation = data;
    aabbi_atomic_store(&separation->grouped_count, 0);
    return aabbi_join_sets(&separation->world->context, separation->world->form.is_2d,
                           separation->set, separation->set,
                           &(aabbi_join_t){.found = collect_overlaps, .data = separation});
}

/* The push that takes `self` out of `other`: the same as the `hit` of a contact between them. */
AABB_INLINE penetration_t penetration_of(const aabbi_colliders_t *colliders, uint32_t self,
                                         uint32_t other) {
    const void *const own = &colliders->boxes[self], *const others = &colliders->boxes[other];
    lanes_t hit;
    if (AABB_UNLIKELY(!lanes_penetration(lanes_depths(&own, &others), &hit))) {
        const aabb_vec_t exact = aabbi_hit_between(
            own, others, aabbi_sort_key(colliders, self) > aabbi_sort_key(colliders, other));
        hit = lanes_load3(&exact);
    }
    float on[LANE_COUNT];
    lanes_store(on, hit);
    const uint32_t axis = aabbi_lowest_bit(~lanes_mask(lanes_is_zero_bits(hit)));
    return (penetration_t){on[axis], axis};
}

AABB_INLINE void note_overlap(member_t *member, float depth) {
    member->deepest = AABB_MAX(fabsf(depth), member->deepest);
    member->overlap_count++;
}

AABB_INLINE void add_share(member_t *member, const member_t *other, uint32_t axis, float depth) {
    const double own = member->weight, others = other->weight;
    const double share = own == HUGE_VAL ? 0 : others == HUGE_VAL ? 1 : others / (own + others);
    const double coarse = 4.0 * member->deepest * member->overlap_count;
    member->push[axis] += (depth * share + coarse) - coarse;
}

static void add_shares(const separation_t *separation, penetration_t *penetrations) {
    const uint64_t *pairs = separation->collector.keys, count = separation->collector.count;
    member_t *members = separation->members;
    for (uint64_t i = 0; i < count; i++) {
        const uint32_t self = aabbi_pair_self(pairs[i]), other = aabbi_pair_other(pairs[i]);
        penetrations[i] = penetration_of(&separation->world->colliders, self, other);
        note_overlap(&members[self], penetrations[i].depth);
        note_overlap(&members[other], penetrations[i].depth);
    }
    for (uint64_t i = 0; i < count; i++) {
        member_t *self = &members[aabbi_pair_self(pairs[i])],
                 *other = &members[aabbi_pair_other(pairs[i])];
        add_share(self, other, penetrations[i].axis, penetrations[i].depth);
        add_share(other, self, penetrations[i].axis, -penetrations[i].depth);
    }
}

/* Computes each collider's push into `separation->members`, which it allocates in the arena. */
static collide_status_t separate(separation_t *separation, const collide_id_t *ids,
                                 const float *weights, size_t count) {
    const aabbi_colliders_t *colliders = &separation->world->colliders;
    aabbi_arena_t *arena = &separation->world->context.arena;
    uint32_t *slots = aabbi_take_scratch(
        arena, "slots to separate", (uint64_t)AABB_MIN(count, colliders->count) * sizeof *slots);
    separation->members =
        aabbi_take_scratch(arena, "pushes", (uint64_t)colliders->slot_count * sizeof(member_t));
    if (!slots || !separation->members) return COLLIDE_ERROR_MEMORY;
    separation->set = (aabbi_box_set_t){colliders->boxes, slots, 0};
    for (size_t i = 0; i < count; i++) {
        if (ids[i] == COLLIDE_NONE) continue;
        const uint32_t slot = slots[separation->set.count] = aabbi_slot_of(ids[i]);
        separation->members[slot] = (member_t){.weight = weights ? weights[i] : 1};
        separation->set.count += !(colliders->flags[slot] & COLLIDE_DISABLED);
    }
    aabbi_collector_t *collector = &separation->collector;
    collector->limit = colliders->context->max_contacts;
    const uint64_t expected = (uint64_t)separation->set.count * EXPECTED_PAIRS_PER_MEMBER;
    const collide_status_t status = aabbi_collect(
        collector, arena, AABB_MIN(expected, collector->limit), find_overlaps, separation);
    if (aabbi_are_too_many_grouped(colliders, &separation->grouped_count))
        return COLLIDE_ERROR_LIMIT;
    if (status) return status;
    penetration_t *penetrations =
        aabbi_take_scratch(arena, "penetrations", collector->count * sizeof *penetrations);
    if (!penetrations) return COLLIDE_ERROR_MEMORY;
    add_shares(separation, penetrations);
    return COLLIDE_OK;
}

collide_status_t collide_world_separation(collide_world_t *world, const collide_id_t *ids,
                                          const float *weights, size_t count, aabb_vec_t *pushes) {
    collide_status_t status = aabbi_check_distinct_ids(world, __func__, ids, count);
    if (status || !count) return status;
    aabbi_context_t *context = &world->context;
    if (!pushes) return aabbi_fail_null(context, __func__, "pushes");
    for (size_t i = 0; weights && i < count; i++)
        if (ids[i] != COLLIDE_NONE && !(weights[i] > 0))
            return AABB_FAIL(context, COLLIDE_ERROR_RANGE, __func__,
                             "weights[%lu] is %g; it must be above 0, and INFINITY never gives way",
                             (unsigned long)i, (double)weights[i]);

    const aabbi_scope_t scope = aabbi_open_scope(&context->arena);
    separation_t separation = {.world = world};
    status = separate(&separation, ids, weights, count);
    for (size_t i = 0; !status && i < count; i++) {
        static const double none[AABB_AXES] = {0};
        const double *push = ids[i] ? separation.members[aabbi_slot_of(ids[i])].push : none;
        pushes[i] = (aabb_vec_t){(float)push[AABB_X] + 0.0f, (float)push[AABB_Y] + 0.0f,
                                 (float)push[AABB_Z] + 0.0f};
    }
    aabbi_close_scope(&context->arena, scope);
    if (status == COLLIDE_ERROR_LIMIT)
        return AABB_FAIL(
            context, status, __func__,
            "too many pairs overlap, with max_contacts at %lu; raise that, or look for "
            "colliders piled on one spot",
            (unsigned long)context->max_contacts);
    return status ? aabbi_fail_memory(context, __func__) : COLLIDE_OK;
}
