/* The shortest way out of a cluster of solids, by branch and bound. The collider has to leave each
 * solid through one of its faces, so the search tries those of the deepest, shortest first, and
 * then looks at what is still in the way. A push that ends in a neighbour is a dead end.
 *
 * It runs twice. First only the core counts, so that a body which fits its shaft to within rounding
 * still gets off the floor. Then an exact push replaces that one, if there is one about as short.
 */
#include "move/context.h"

enum {
    /* These bound the time and the stack. A floor, two walls and their seams need a tenth of it. */
    MAX_TRIES = 1024,
    MAX_DEPTH = 32,
    FACE_COUNT = AABB_SIDES * AABB_AXES
};

typedef struct escape {
    aabbi_obstacle_cache_t cache;
    aabb_box_t box;
    aabbi_body_t start;
    bool is_exact;
    uint32_t tries;
    aabb_vec_t best;
    double bound; /* On the square of the length. */
} escape_t;

/* What is in the way of one push. */
typedef struct survey {
    const escape_t *escape;
    aabbi_body_t body;
    bool meets_neighbour;
    double depth;
    uint32_t slot;
} survey_t;

static double length_squared(aabb_vec_t push) {
    return (double)push.x * push.x + (double)push.y * push.y + (double)push.z * push.z;
}

static double keep_deepest(void *context, const aabbi_obstacle_t *obstacle) {
    survey_t *survey = context;
    const aabbi_faces_t *own = &survey->body.faces, *other = &obstacle->faces;
    const bool is_deep = aabbi_core_overlaps(&survey->body, other);
    if (!is_deep && !(survey->escape->is_exact && aabbi_faces_overlap(own, other))) return 1;
    if (is_deep && !aabbi_faces_overlap(&survey->escape->start.faces, other)) {
        survey->meets_neighbour = true;
        return 1;
    }
    const double depth = -aabbi_gap(own, other, aabbi_shallowest_face(own, other));
    if (depth > survey->depth || (depth == survey->depth && obstacle->slot < survey->slot)) {
        survey->depth = depth;
        survey->slot = obstacle->slot;
    }
    return 1;
}

/* The pushes that go on from `push` to leave a solid, shortest first. Ties are aabb_penetration's.
 */
static uint32_t list_exits(const escape_t *escape, aabb_vec_t push, const aabb_box_t *solid,
                           aabb_vec_t exits[FACE_COUNT]) {
    const aabb_box_t *box = &escape->box;
    uint32_t count = 0;
    for (int axis = aabbi_shared_axes(box, solid) - 1; axis >= 0; axis--) {
        for (int side = AABB_HIGH; side >= AABB_LOW; side--) {
            if (aabbi_on(&push, axis) * aabbi_sign(side) < 0) continue;
            aabb_vec_t exit = push;
            *aabbi_at(&exit, axis) =
                side == AABB_HIGH
                    ? aabbi_depth(aabbi_on(&solid->max, axis), aabbi_on(&box->min, axis))
                    : -aabbi_depth(aabbi_on(&box->max, axis), aabbi_on(&solid->min, axis));
            uint32_t at = count++;
            for (; at && length_squared(exits[at - 1]) > length_squared(exit); at--)
                exits[at] = exits[at - 1];
            exits[at] = exit;
        }
    }
    return count;
}

static void search(escape_t *escape, aabb_vec_t push, uint32_t depth) {
    const aabb_box_t moved = aabb_translate(escape->box, push);
    if (length_squared(push) >= escape->bound || escape->tries == MAX_TRIES ||
        !aabb_is_valid(moved))
        return;
    escape->tries++;
    survey_t survey = {escape, aabbi_body_of(&moved, aabb_size(moved)), false, -1, AABB_NO_SLOT};
    aabbi_visit_obstacles(&escape->cache, &survey.body.faces, aabbi_still, keep_deepest, &survey);
    if (survey.slot == AABB_NO_SLOT && !survey.meets_neighbour) {
        escape->best = push;
        escape->bound = length_squared(push);
    }
    if (survey.slot == AABB_NO_SLOT || depth == MAX_DEPTH) return;

    aabb_vec_t exits[FACE_COUNT];
    const uint32_t count =
        list_exits(escape, push, &escape->cache.search.world->colliders.boxes[survey.slot], exits);
    for (uint32_t i = 0; i < count; i++) search(escape, exits[i], depth + 1);
}

static void find_push(escape_t *escape) {
    static const aabb_vec_t none = {0, 0, 0};
    escape->best = none;
    escape->bound = HUGE_VAL;
    escape->tries = 0;
    escape->is_exact = false;
    search(escape, none, 0);
    if (escape->bound == HUGE_VAL) return;

    escape->bound = DBL_MIN;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double reach = fabsf(aabbi_on(&escape->best, axis)) + 2 * escape->start.skin[axis];
        escape->bound += reach * reach;
    }
    escape->tries = 0;
    escape->is_exact = true;
    search(escape, none, 0);
}

collide_status_t collide_world_push_out(const collide_world_t *world, collide_id_t id,
                                        uint64_t solid, aabb_vec_t *push) {
    const collide_status_t status = aabbi_check_id(world, __func__, id);
    if (status) return status;
    if (!push) return aabbi_fail_null(&world->context, __func__, "push");

    const collide_mover_t mover = {.solid = solid};
    const aabbi_rules_t rules = {&mover, aabbi_slot_of(id), 0, AABB_NO_SLOT, 0};
    escape_t escape;
    escape.box = world->colliders.boxes[rules.self];
    escape.start = aabbi_body_of(&escape.box, aabb_size(escape.box));
    aabbi_cache_obstacles(&escape.cache, world, &rules, &escape.start.faces);
    find_push(&escape);
    *push = escape.best;
    return COLLIDE_OK;
}
