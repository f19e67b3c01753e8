/* Following the ground. Under a body that goes across it, the ground is the upper envelope of its
 * supports, and each of those is straight as far as its next break. */
#include "move/context.h"

/* Supports that differ in height by less than this share of the skin are one surface. */
static const double tie_per_skin = 1.0 / 64;

typedef struct footing_search {
    const aabbi_body_t *body;
    aabbi_face_t feet;
    const double *across;
    double least_gap;
    aabbi_footing_t best;
} footing_search_t;

/* A length that only the rounding of doubles can have left. */
static double slack_on(const footing_search_t *search, int axis) {
    const aabbi_faces_t *faces = &search->body->faces;
    return (fabs(faces->at[AABB_LOW][axis]) + fabs(faces->at[AABB_HIGH][axis]) +
            fabs(search->across[axis])) *
           AABB_SLACK;
}

/* When the core has left the bounds, or 0 if it is about to. */
static double time_to_leave(const footing_search_t *search, const aabbi_faces_t *bounds) {
    const aabbi_faces_t core = aabbi_core_of(search->body);
    double time = 1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double speed = search->across[axis];
        if (speed == 0) continue;
        const double length =
            -aabbi_gap(&core, bounds, (aabbi_face_t){axis, aabbi_side_of(-speed)});
        time = length > slack_on(search, axis) ? AABB_MIN(length / fabs(speed), time) : 0;
    }
    return time;
}

static aabbi_footing_t on_top_of(const footing_search_t *search, const aabbi_obstacle_t *obstacle) {
    return (aabbi_footing_t){.gap = aabbi_gap(&search->body->faces, &obstacle->faces, search->feet),
                             .top = obstacle->faces.at[!search->feet.side][search->feet.axis],
                             .until = time_to_leave(search, &obstacle->faces),
                             .ref = obstacle->ref};
}

static void take_gradient(aabbi_footing_t *footing, const footing_search_t *search,
                          const aabbi_stance_t *stance) {
    const int axis = stance->uphill.axis;
    footing->top = NAN;
    footing->gradient[axis] = stance->gradient * aabbi_sign(stance->uphill.side);
    footing->rise = footing->gradient[axis] * search->across[axis];
}

/* The stretch of an obstacle that the body is on and is not about to leave. False if none. */
static bool find_stretch(const footing_search_t *search, const aabbi_obstacle_t *obstacle,
                         aabbi_footing_t *footing) {
    if (obstacle->role == AABB_CROSSED) return false;
    *footing = on_top_of(search, obstacle);
    if (obstacle->incline != AABB_GROUND)
        return footing->until > 0 && aabbi_rests_on(search->body, search->feet, obstacle);

    const aabbi_stance_t stance = aabbi_stance_on(search->body, search->feet, obstacle);
    const int axis = stance.uphill.axis;
    const double speed = search->across[axis] * aabbi_sign(stance.uphill.side);
    const double slack =
        slack_on(search, axis) + slack_on(search, search->feet.axis) / stance.gradient;
    if (!stance.is_over || stance.past_tip < (speed > 0 ? -search->body->skin[axis] : slack))
        return false;
    double length = speed < 0 ? stance.past_apex : HUGE_VAL;
    if (stance.past_apex < (speed > 0 ? -slack : slack)) {
        take_gradient(footing, search, &stance);
        footing->gap = stance.to_plane;
        length = speed > 0 ? -stance.past_apex : stance.past_tip;
    }
    /* On its way down, the core leaves the tip before the corner does. */
    if (speed < 0) {
        aabbi_faces_t wider = obstacle->faces;
        wider.at[!stance.uphill.side][axis] = -aabbi_sign(stance.uphill.side) * HUGE_VAL;
        footing->until = time_to_leave(search, &wider);
    }
    if (length < footing->until * fabs(speed)) footing->until = length / fabs(speed);
    return footing->until > 0 && fabs(footing->gap) <= stance.tolerance;
}

static double keep_least_gap(void *context, const aabbi_obstacle_t *obstacle) {
    footing_search_t *search = context;
    aabbi_footing_t footing;
    if (find_stretch(search, obstacle, &footing))
        search->least_gap = AABB_MIN(footing.gap, search->least_gap);
    return 1;
}

static bool is_better(const aabbi_footing_t *a, const aabbi_footing_t *b) {
    if (b->ref == AABB_NO_REF || a->rise != b->rise)
        return b->ref == AABB_NO_REF || a->rise > b->rise;
    if (a->gap != b->gap) return a->gap < b->gap;
    return a->until != b->until ? a->until > b->until : a->ref < b->ref;
}

static double keep_steepest(void *context, const aabbi_obstacle_t *obstacle) {
    footing_search_t *search = context;
    const int up = search->feet.axis;
    const double tie = search->body->skin[up] * tie_per_skin + slack_on(search, up);
    aabbi_footing_t footing;
    if (find_stretch(search, obstacle, &footing) && footing.gap <= search->least_gap + tie &&
        is_better(&footing, &search->best))
        search->best = footing;
    return 1;
}

/* For ground that has blocked the body and yet is no support: it is inside, or at an edge. It goes
 * along that, far enough to be past the edge or out of the top. */
static aabbi_footing_t along_blocker(const footing_search_t *search,
                                     const aabbi_obstacle_t *blocker, bool is_sloped) {
    aabbi_footing_t footing = {.top = NAN, .until = 1, .ref = blocker->ref};
    double time = 0;
    if (is_sloped) {
        const aabbi_stance_t stance = aabbi_stance_on(search->body, search->feet, blocker);
        take_gradient(&footing, search, &stance);
        const double depth = -aabbi_gap(&search->body->faces, &blocker->faces, search->feet);
        if (footing.rise > 0) time = depth / footing.rise;
    } else {
        time = time_to_leave(search, &blocker->faces);
    }
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double length = aabbi_probe_length(search->body, axis) + slack_on(search, axis);
        if (length < footing.until * fabs(search->across[axis]))
            footing.until = length / fabs(search->across[axis]);
    }
    footing.until = AABB_MIN(AABB_MAX(time, footing.until), 1);
    return footing;
}

aabbi_footing_t aabbi_find_footing(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                   const double across[AABB_AXES], const aabbi_obstacle_t *blocker,
                                   bool is_sloped) {
    const aabbi_footing_t level = {.top = NAN, .until = 1, .ref = AABB_NO_REF};
    footing_search_t search = {body, move->feet, across, HUGE_VAL, level};
    const aabbi_faces_t reach = aabbi_reach_of_supports(move, body);
    aabbi_visit_obstacles(&move->cache, &reach, aabbi_still, keep_least_gap, &search);
    if (search.least_gap < HUGE_VAL)
        aabbi_visit_obstacles(&move->cache, &reach, aabbi_still, keep_steepest, &search);
    if (!blocker) return search.best;
    const aabbi_footing_t least = along_blocker(&search, blocker, is_sloped);
    aabbi_footing_t own;
    if (search.best.ref != AABB_NO_REF && search.best.rise >= least.rise) return search.best;
    if (!find_stretch(&search, blocker, &own) || own.rise < least.rise) return least;
    return own;
}

/* ---- Whether there is any slope to follow ---- */

typedef struct slope_search {
    aabbi_faces_t reach;
    const double *across;
    bool is_found;
} slope_search_t;

static double note_slope(void *context, const aabbi_obstacle_t *obstacle) {
    slope_search_t *search = context;
    double time;
    aabbi_face_t face;
    search->is_found |= obstacle->incline && obstacle->role != AABB_CROSSED &&
                        aabbi_find_entry(&search->reach, search->across, &obstacle->faces, &time,
                                         &face) != AABB_MISS;
    return search->is_found ? 0 : 1;
}

bool aabbi_has_slope_ahead(const aabbi_move_context_t *move, const aabbi_body_t *body,
                           const double delta[AABB_AXES]) {
    double across[AABB_AXES] = {delta[AABB_X], delta[AABB_Y], delta[AABB_Z]};
    across[move->feet.axis] = 0;
    slope_search_t search = {aabbi_reach_of_supports(move, body), across, false};
    aabbi_visit_obstacles(&move->cache, &search.reach, across, note_slope, &search);
    return search.is_found;
}
