/* What a body stands on, and changing that: dropping through it, stepping up and snapping down. */
#include "move/context.h"

/* ---- Supports ---- */

typedef struct ground_search {
    const aabbi_body_t *body;
    aabbi_face_t feet;
    double gap, area;
    aabbi_ref_t ref;
} ground_search_t;

static double area_underfoot(const aabbi_faces_t *own, const aabbi_faces_t *other, int up) {
    double area = 1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double length = AABB_MIN(own->at[AABB_HIGH][axis], other->at[AABB_HIGH][axis]) -
                              AABB_MAX(own->at[AABB_LOW][axis], other->at[AABB_LOW][axis]);
        if (axis != up && own->at[AABB_LOW][axis] < own->at[AABB_HIGH][axis]) area *= length;
    }
    return area;
}

/* A solid that the body is inside supports it, if it keeps it from sinking. */
AABB_INLINE bool is_support(const aabbi_body_t *body, aabbi_face_t feet,
                            const aabbi_obstacle_t *obstacle) {
    if (obstacle->role == AABB_CROSSED) return false;
    if (aabbi_stands_on(body, feet, &obstacle->faces)) return true;
    return obstacle->role == AABB_SOLID && aabbi_core_overlaps(body, &obstacle->faces) &&
           aabbi_same_face(aabbi_shallowest_face(&body->faces, &obstacle->faces), feet);
}

static double keep_highest(void *context, const aabbi_obstacle_t *obstacle) {
    ground_search_t *ground = context;
    const double gap = aabbi_gap(&ground->body->faces, &obstacle->faces, ground->feet);
    if (gap > ground->gap || !is_support(ground->body, ground->feet, obstacle)) return 1;
    const double area = area_underfoot(&ground->body->faces, &obstacle->faces, ground->feet.axis);
    if (gap < ground->gap || area > ground->area ||
        (area == ground->area && obstacle->ref < ground->ref))
        *ground = (ground_search_t){ground->body, ground->feet, gap, area, obstacle->ref};
    return 1;
}

AABB_INLINE void visit_supports(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                aabbi_obstacle_fn *visit, void *context) {
    aabbi_faces_t reach = body->faces;
    reach.at[move->feet.side][move->feet.axis] +=
        aabbi_sign(move->feet.side) * body->skin[move->feet.axis];
    aabbi_visit_obstacles(&move->cache, &reach, aabbi_still, visit, context);
}

aabbi_ground_t aabbi_find_ground(const aabbi_move_context_t *move, const aabbi_body_t *body) {
    ground_search_t search = {body, move->feet, HUGE_VAL, 0, AABB_NO_REF};
    if (move->feet.axis != AABB_NO_AXIS) visit_supports(move, body, keep_highest, &search);
    aabbi_ground_t ground = {search.ref, {0, 0, 0}};
    if (ground.ref != AABB_NO_REF)
        *aabbi_at(&ground.normal, move->feet.axis) = (float)-aabbi_sign(move->feet.side);
    return ground;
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
    drop->gap = AABB_MAX(aabbi_gap(&move->start.faces, &obstacle->faces, move->feet), drop->gap);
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
        const aabbi_block_t *block = &path->segments[i].block;
        if (block->ref != AABB_NO_REF && block->face.axis == axis && block->time < 1) return true;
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
    for (int axis = 0; axis < AABB_AXES && !stepped.flags; axis++) {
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
    if (block.ref == AABB_NO_REF || block.is_inside) return false;
    aabbi_segment_t *descent = aabbi_advance(move, path, move->feet, depth, &block);
    descent->start = descent->end = 1;
    path->flags |= COLLIDE_SNAPPED;
    return true;
}
