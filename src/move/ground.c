/* What a body stands on, and changing that: dropping through it, stepping up and snapping down. */
#include "move/context.h"

/* ---- Supports ---- */

typedef struct ground_search {
    const aabbi_body_t *body;
    aabbi_face_t feet;
    double gap, area;
    aabbi_ground_t ground;
} ground_search_t;

/* A solid that the body is inside supports it, if it keeps it from sinking. */
AABB_INLINE bool is_support(const aabbi_body_t *body, aabbi_face_t feet,
                            const aabbi_obstacle_t *obstacle) {
    if (obstacle->role == AABB_CROSSED) return false;
    if (aabbi_rests_on(body, feet, obstacle)) return true;
    if (obstacle->role != AABB_SOLID || !aabbi_core_is_in(body, obstacle)) return false;
    const aabbi_face_t face = aabbi_shallowest_face(&body->faces, &obstacle->faces);
    if (obstacle->incline && aabbi_slope_height(&obstacle->slope, &body->faces, NULL) >
                                 aabbi_gap(&body->faces, &obstacle->faces, face))
        return obstacle->incline == AABB_GROUND;
    return aabbi_same_face(face, feet);
}

/* An apex under the core is level ground. */
static aabb_vec_t normal_of(const aabbi_body_t *body, aabbi_face_t feet,
                            const aabbi_obstacle_t *support) {
    if (support->incline == AABB_GROUND) {
        const aabbi_stance_t stance = aabbi_stance_on(body, feet, support);
        if (stance.past_apex <= body->skin[stance.uphill.axis])
            return aabbi_slope_normal(&support->slope);
    }
    aabb_vec_t normal = {0, 0, 0};
    *aabbi_at(&normal, feet.axis) = (float)-aabbi_sign(feet.side);
    return normal;
}

static double keep_highest(void *context, const aabbi_obstacle_t *obstacle) {
    ground_search_t *search = context;
    const aabbi_body_t *body = search->body;
    const double gap = aabbi_gap_to(&body->faces, obstacle, search->feet);
    if (gap > search->gap || !is_support(body, search->feet, obstacle)) return 1;
    const double area = aabbi_area_underfoot(&body->faces, &obstacle->faces, search->feet.axis);
    if (gap < search->gap || area > search->area ||
        (area == search->area && obstacle->ref < search->ground.ref)) {
        search->gap = gap;
        search->area = area;
        search->ground = (aabbi_ground_t){obstacle->ref, normal_of(body, search->feet, obstacle)};
    }
    return 1;
}

aabbi_faces_t aabbi_reach_of_supports(const aabbi_move_context_t *move, const aabbi_body_t *body) {
    const aabbi_face_t feet = move->feet;
    aabbi_faces_t reach = body->faces;
    double depth = body->skin[feet.axis];
    /* A slope's tip may be a skin ahead, and its apex a skin behind. */
    for (int axis = 0; axis < AABB_AXES && move->cache.has_slopes; axis++) {
        if (axis == feet.axis) continue;
        reach.at[AABB_LOW][axis] -= body->skin[axis];
        reach.at[AABB_HIGH][axis] += body->skin[axis];
        depth += body->skin[axis] * AABB_MAX(move->cache.rules->mover->max_slope, 1);
    }
    reach.at[feet.side][feet.axis] += aabbi_sign(feet.side) * depth;
    return reach;
}

AABB_INLINE void visit_supports(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                aabbi_obstacle_fn *visit, void *context) {
    const aabbi_faces_t reach = aabbi_reach_of_supports(move, body);
    aabbi_visit_obstacles(&move->cache, &reach, aabbi_still, visit, context);
}

aabbi_ground_t aabbi_find_ground(const aabbi_move_context_t *move, const aabbi_body_t *body) {
    ground_search_t search = {body, move->feet, HUGE_VAL, 0, {.ref = AABB_NO_REF}};
    if (move->feet.axis != AABB_NO_AXIS) visit_supports(move, body, keep_highest, &search);
    return search.ground;
}

/* ---- Dropping ---- */

typedef struct drop_search {
    const aabbi_move_context_t *move;
    double gap; /* To the lowest one-way support. */
    bool is_held;
} drop_search_t;

static double keep_lowest(void *context, const aabbi_obstacle_t *obstacle) {
    drop_search_t *drop = context;
    const aabbi_move_context_t *move = drop->move;
    if (!is_support(&move->start, move->feet, obstacle)) return 1;
    drop->is_held |= obstacle->role == AABB_SOLID;
    double gap = aabbi_gap_to(&move->start.faces, obstacle, move->feet);
    if (obstacle->incline == AABB_GROUND)
        gap += aabbi_stance_on(&move->start, move->feet, obstacle).tolerance;
    drop->gap = AABB_MAX(gap, drop->gap);
    return 1;
}

void aabbi_drop(aabbi_move_context_t *move) {
    const aabbi_face_t feet = move->feet;
    drop_search_t drop = {move, -HUGE_VAL, false};
    visit_supports(move, &move->start, keep_lowest, &drop);
    if (drop.is_held || drop.gap == -HUGE_VAL) return;
    /* Past the skin, by more than rounding to floats can undo. */
    const double skin = move->start.skin[feet.axis];
    const double place = fabs(move->start.faces.at[feet.side][feet.axis]);
    const double depth = drop.gap + skin + skin / 64 + place * 0x1p-22 + FLT_MIN;
    /* With no feet, it lands on nothing that is one-way. */
    move->feet.axis = AABB_NO_AXIS;
    const aabbi_block_t block = aabbi_block_toward(move, &move->start, feet, depth, NULL);
    move->feet = feet;
    if (block.ref == AABB_NO_REF) aabbi_advance(move, &move->path, feet, depth, NULL);
}

/* ---- Stepping and snapping ---- */

/* How far a path has got on one axis. */
static double progress(const aabbi_move_context_t *move, const aabbi_path_t *path, int axis) {
    return fabs(aabbi_shift_on(&move->start.faces, &path->body.faces, axis));
}

static bool is_held_back(const aabbi_move_context_t *move, const aabbi_path_t *path, int axis) {
    for (uint32_t i = 0; axis != move->feet.axis && i < path->segment_count; i++) {
        const aabbi_segment_t *segment = &path->segments[i];
        const aabbi_block_t *block = &segment->block;
        if (block->ref != AABB_NO_REF && block->time < 1 &&
            (segment->is_deflected ? segment->signs[axis] != 0 : block->face.axis == axis))
            return true;
    }
    return false;
}

static bool gets_farther(const aabbi_move_context_t *move, const aabbi_path_t *stepped) {
    double gain = 0;
    bool gets_past = false;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == move->feet.axis) continue;
        const double farther = progress(move, stepped, axis) - progress(move, &move->path, axis);
        gets_past |= farther > move->start.skin[axis];
        gain += farther;
    }
    return gets_past && gain > 0;
}

static AABB_NOINLINE void try_step(aabbi_move_context_t *move, const double delta[AABB_AXES]) {
    const int up = move->feet.axis;
    double across[AABB_AXES] = {0};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == up || delta[axis] == 0) continue;
        /* Its core must get over the ledge, or a slow walker would slip back off. */
        const int side = aabbi_side_of(delta[axis]);
        const double least = move->path.is_pinned[side][axis]
                                 ? progress(move, &move->path, axis) + 2 * move->start.skin[axis]
                                 : 0;
        across[axis] = aabbi_sign(side) * AABB_MAX(fabs(delta[axis]), least);
    }

    aabbi_path_t stepped;
    aabbi_path_begin(&stepped, &move->start);
    stepped.climbs = true;
    aabbi_travel(move, &stepped, across, COLLIDE_SLIDE);
    /* Where it has gone the whole way, the stops at ledges leave no rounding behind. */
    for (int axis = 0; axis < AABB_AXES && !stepped.flags && !stepped.has_met_slope; axis++) {
        if (axis == up || stepped.is_pinned[aabbi_side_of(across[axis])][axis] ||
            is_held_back(move, &stepped, axis))
            continue;
        for (int side = 0; side < AABB_SIDES; side++)
            stepped.body.faces.at[side][axis] = move->start.faces.at[side][axis] + across[axis];
    }
    if (!gets_farther(move, &stepped)) return;

    const double depth = stepped.height + fabs(delta[up]);
    const aabbi_block_t block = aabbi_block_toward(move, &stepped.body, move->feet, depth, NULL);
    aabbi_segment_t *descent = aabbi_advance(move, &stepped, move->feet, depth, &block);
    descent->start = descent->end = 1;
    stepped.flags |= COLLIDE_STEPPED;
    memcpy(&move->path, &stepped,
           offsetof(aabbi_path_t, segments) + stepped.segment_count * sizeof(aabbi_segment_t));
}

void aabbi_step_up(aabbi_move_context_t *move, const double delta[AABB_AXES]) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (!is_held_back(move, &move->path, axis)) continue;
        try_step(move, delta);
        return;
    }
}

bool aabbi_snap(aabbi_move_context_t *move, double depth) {
    aabbi_path_t *path = &move->path;
    depth += path->body.skin[move->feet.axis];
    const aabbi_block_t block = aabbi_block_toward(move, &path->body, move->feet, depth, NULL);
    if (block.ref == AABB_NO_REF || block.is_inside || !aabbi_same_face(block.face, move->feet))
        return false;
    aabbi_segment_t *descent = aabbi_advance(move, path, move->feet, depth, &block);
    descent->start = descent->end = 1;
    path->flags |= COLLIDE_SNAPPED;
    return true;
}
