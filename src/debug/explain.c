/* Why two colliders do not collide. Every reason is given, since fixing one would only reveal the
 * next. */
#include <aabb/debug.h>

#include "debug/text.h"
#include "world/world.h"

typedef struct answer {
    const collide_world_t *world;
    aabbi_text_t text;
    uint32_t reasons;
} answer_t;

/* Starts a clause. */
static aabbi_text_t *because(answer_t *answer, uint32_t reason) {
    if (answer->reasons) aabbi_print(&answer->text, "; ");
    answer->reasons |= reason;
    return &answer->text;
}

static void explain_id(answer_t *answer, const char *name, collide_id_t id) {
    if (!aabbi_has_id(&answer->world->colliders, id))
        aabbi_print(because(answer, COLLIDE_WHY_BAD_ID), "%s %s", name,
                    aabbi_id_fault(&answer->world->colliders, id));
}

static void explain_flags(answer_t *answer, const char *name, uint32_t flags) {
    if (flags & COLLIDE_DISABLED)
        aabbi_print(because(answer, COLLIDE_WHY_DISABLED), "%s is disabled", name);
    if (flags & COLLIDE_SKIP_FIRST_STEP)
        aabbi_print(because(answer, COLLIDE_WHY_SITTING_OUT),
                    "%s sits out the next step (COLLIDE_SKIP_FIRST_STEP)", name);
}

static void explain_filters(answer_t *answer, uint32_t a, uint32_t b) {
    const collide_world_t *world = answer->world;
    if (aabbi_sees(&world->colliders, a, b)) return;
    aabbi_text_t *text = because(answer, COLLIDE_WHY_MASK);
    aabbi_print(text, "a's mask (");
    aabbi_print_bits(text, world->colliders.masks[a]);
    aabbi_print(text, ") shares no bit with b's layers (");
    aabbi_print_bits(text, world->colliders.layers[b]);
    aabbi_print(text, ")%s", aabbi_sees(&world->colliders, b, a) ? ", though b sees a" : "");
}

static void explain_boxes(answer_t *answer, const aabb_box_t *a, const aabb_box_t *b) {
    double gaps[AABB_AXES], widest = -1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double before = (double)aabbi_on(&b->min, axis) - aabbi_on(&a->max, axis);
        const double behind = (double)aabbi_on(&a->min, axis) - aabbi_on(&b->max, axis);
        gaps[axis] = AABB_MAX(before, behind);
        widest = AABB_MAX(widest, gaps[axis]);
    }
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (gaps[axis] > 0)
            aabbi_print(because(answer, COLLIDE_WHY_APART), "they are apart on %c by %g",
                        'x' + axis, gaps[axis]);
        if (gaps[axis] != 0 || widest != 0) continue;
        aabbi_print(because(answer, COLLIDE_WHY_TOUCHING), "they are only touching on %c",
                    'x' + axis);
        if (axis == AABB_Z && a->min.z == a->max.z && b->min.z == b->max.z)
            aabbi_print(&answer->text, ", where both are flat (for 2D, set dimensions to 2)");
    }
}

static void explain_pair(answer_t *answer, uint32_t a, uint32_t b) {
    const collide_world_t *world = answer->world;
    explain_flags(answer, "a", world->colliders.flags[a]);
    explain_flags(answer, "b", world->colliders.flags[b]);
    if (!((world->colliders.flags[a] | world->colliders.flags[b]) & COLLIDE_DYNAMIC))
        aabbi_print(because(answer, COLLIDE_WHY_BOTH_STATIC),
                    "both are static (one needs COLLIDE_DYNAMIC)");
    explain_filters(answer, a, b);
    explain_boxes(answer, &world->colliders.boxes[a], &world->colliders.boxes[b]);

    const bool is_listed = world->colliders.past_ids[a] == world->colliders.ids[a] &&
                           world->colliders.past_ids[b] == world->colliders.ids[b] &&
                           aabbi_was_listed(&world->contacts, a, b);
    if (is_listed) {
        aabbi_print(&answer->text, "%s",
                    answer->reasons ? "; but a lists b until the next step"
                                    : "they collide: a lists b");
    } else if (!answer->reasons) {
        aabbi_print(
            because(answer, COLLIDE_WHY_NOT_STEPPED),
            "they overlap, but the world has not stepped yet; the next step will list them");
    }
}

uint32_t collide_world_explain(const collide_world_t *world, collide_id_t a, collide_id_t b,
                               char *text, size_t capacity) {
    answer_t answer = {world, aabbi_text_in(text, text ? capacity : 0), 0};
    if (!aabbi_check_world(world, __func__)) return COLLIDE_WHY_BAD_ID;
    (void)aabbi_check_array(&world->context, __func__, "text", text, capacity);
    explain_id(&answer, "a", a);
    explain_id(&answer, "b", b);
    if (!answer.reasons && a == b)
        aabbi_print(because(&answer, COLLIDE_WHY_BAD_ID), "a and b are the same collider");
    if (!answer.reasons) explain_pair(&answer, aabbi_slot_of(a), aabbi_slot_of(b));
    return answer.reasons;
}
