/* Why two colliders do not collide. Every reason is given, since fixing one would only reveal the
 * next. */
#include <aabb/debug.h>

#include "debug/text.h"
#include "world/errors.h"

typedef struct answer {
    const collide_world_t *world;
    aabb_text_t text;
    uint32_t reasons;
} answer_t;

/* Starts a clause. */
static aabb_text_t *because(answer_t *answer, uint32_t reason) {
    if (answer->reasons) aabb_print(&answer->text, "; ");
    answer->reasons |= reason;
    return &answer->text;
}

static void explain_id(answer_t *answer, const char *name, collide_id_t id) {
    if (!aabb_world_has(answer->world, id))
        aabb_print(because(answer, COLLIDE_WHY_BAD_ID), "%s %s", name,
                   aabb_id_fault(answer->world, id));
}

static void explain_flags(answer_t *answer, const char *name, uint32_t flags) {
    if (flags & COLLIDE_DISABLED)
        aabb_print(because(answer, COLLIDE_WHY_DISABLED), "%s is disabled", name);
    if (flags & COLLIDE_SKIP_FIRST_STEP)
        aabb_print(because(answer, COLLIDE_WHY_SITTING_OUT),
                   "%s sits out the next step (COLLIDE_SKIP_FIRST_STEP)", name);
}

static void explain_sight(answer_t *answer, uint32_t a, uint32_t b) {
    const collide_world_t *world = answer->world;
    if (aabb_sees(world, a, b)) return;
    aabb_text_t *text = because(answer, COLLIDE_WHY_MASK);
    aabb_print(text, "a's mask (");
    aabb_print_bits(text, world->masks[a]);
    aabb_print(text, ") shares no bit with b's layers (");
    aabb_print_bits(text, world->layers[b]);
    aabb_print(text, ")%s", aabb_sees(world, b, a) ? ", though b sees a" : "");
}

static void explain_boxes(answer_t *answer, const aabb_box_t *a, const aabb_box_t *b) {
    double gaps[AABB_AXES], widest = -1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double before = (double)aabb_on(&b->min, axis) - aabb_on(&a->max, axis);
        const double behind = (double)aabb_on(&a->min, axis) - aabb_on(&b->max, axis);
        gaps[axis] = AABB_MAX(before, behind);
        widest = AABB_MAX(widest, gaps[axis]);
    }
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (gaps[axis] > 0)
            aabb_print(because(answer, COLLIDE_WHY_APART), "they are apart on %c by %g", 'x' + axis,
                       gaps[axis]);
        if (gaps[axis] != 0 || widest != 0) continue;
        aabb_print(because(answer, COLLIDE_WHY_TOUCHING), "they are only touching on %c",
                   'x' + axis);
        if (axis == AABB_Z && a->min.z == a->max.z && b->min.z == b->max.z)
            aabb_print(&answer->text, ", where both are flat (for 2D, set dimensions to 2)");
    }
}

static void explain_pair(answer_t *answer, uint32_t a, uint32_t b) {
    const collide_world_t *world = answer->world;
    explain_flags(answer, "a", world->flags[a]);
    explain_flags(answer, "b", world->flags[b]);
    if (!((world->flags[a] | world->flags[b]) & COLLIDE_DYNAMIC))
        aabb_print(because(answer, COLLIDE_WHY_BOTH_STATIC),
                   "both are static (one needs COLLIDE_DYNAMIC)");
    explain_sight(answer, a, b);
    explain_boxes(answer, &world->boxes[a], &world->boxes[b]);

    const bool is_listed = world->list_ids[a] == world->ids[a] &&
                           world->list_ids[b] == world->ids[b] && aabb_was_listed(world, a, b);
    if (is_listed) {
        aabb_print(&answer->text, "%s",
                   answer->reasons ? "; but a lists b until the next step"
                                   : "they collide: a lists b");
    } else if (!answer->reasons) {
        aabb_print(because(answer, COLLIDE_WHY_NOT_STEPPED),
                   "they overlap, but the world has not stepped yet; the next step will list them");
    }
}

uint32_t collide_world_explain(const collide_world_t *world, collide_id_t a, collide_id_t b,
                               char *text, size_t capacity) {
    answer_t answer = {world, aabb_text_in(text, text ? capacity : 0), 0};
    if (!aabb_check_world(world, __func__)) return COLLIDE_WHY_BAD_ID;
    (void)aabb_check_array(world, __func__, "text", text, capacity);
    explain_id(&answer, "a", a);
    explain_id(&answer, "b", b);
    if (!answer.reasons && a == b)
        aabb_print(because(&answer, COLLIDE_WHY_BAD_ID), "a and b are the same collider");
    if (!answer.reasons) explain_pair(&answer, aabb_slot_of(a), aabb_slot_of(b));
    return answer.reasons;
}
