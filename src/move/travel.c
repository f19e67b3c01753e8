/* The segments of a move: going as far as a block, and sliding along it or bouncing off it. */
#include "move/context.h"

static const aabbi_block_t no_block = {.time = 1, .urgency = HUGE_VAL, .ref = AABB_NO_REF};

typedef struct block_search {
    const aabbi_body_t *body;
    const double *delta;
    aabbi_face_t feet;
    aabbi_block_t first;
    aabbi_faces_t *blocker;
} block_search_t;

static double keep_soonest(void *context, const aabbi_obstacle_t *obstacle) {
    block_search_t *search = context;
    aabbi_block_t block;
    if (aabbi_find_block(search->body, search->delta, search->feet, obstacle, &block) &&
        aabbi_blocks_sooner(&block, &search->first)) {
        search->first = block;
        if (search->blocker) *search->blocker = obstacle->faces;
    }
    return AABB_MIN(search->first.urgency, 1);
}

static double keep_soonest_firm(void *context, const aabbi_obstacle_t *obstacle) {
    return obstacle->gives_way ? 1 : keep_soonest(context, obstacle);
}

bool aabbi_find_firm_blocker(const aabbi_move_context_t *move, const aabbi_body_t *body,
                             aabbi_face_t face, aabbi_faces_t *blocker) {
    double delta[AABB_AXES] = {0};
    delta[face.axis] = aabbi_sign(face.side) * aabbi_probe_length(body, face.axis);
    block_search_t search = {body, delta, move->feet, no_block, blocker};
    aabbi_visit_obstacles(&move->cache, &body->faces, delta, keep_soonest_firm, &search);
    return search.first.ref != AABB_NO_REF;
}

aabbi_block_t aabbi_first_block(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                const double delta[AABB_AXES], aabbi_faces_t *blocker) {
    block_search_t search = {body, delta, move->feet, no_block, blocker};
    aabbi_visit_obstacles(&move->cache, &body->faces, delta, keep_soonest, &search);
    return search.first;
}

aabbi_block_t aabbi_block_toward(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                 aabbi_face_t face, double distance, aabbi_faces_t *blocker) {
    double delta[AABB_AXES] = {0};
    delta[face.axis] = aabbi_sign(face.side) * distance;
    return aabbi_first_block(move, body, delta, blocker);
}

static void pin(aabbi_path_t *path, const aabbi_block_t *block) {
    const int axis = block->face.axis, side = block->face.side;
    aabbi_path_pin(path, block->face, block->wall);
    if (block->time == 0) return; /* It never goes back. */
    aabbi_faces_t *faces = &path->body.faces;
    if (!aabbi_is_far_coarser(block->wall, faces->at[!side][axis]))
        faces->at[!side][axis] += block->wall - faces->at[side][axis];
    faces->at[side][axis] = block->wall;
}

static aabbi_segment_t *advance(const aabbi_move_context_t *move, aabbi_path_t *path,
                                const double delta[AABB_AXES], const aabbi_block_t *block) {
    AABB_ASSERT(path->segment_count < AABB_MAX_SEGMENTS);
    aabbi_segment_t *segment = &path->segments[path->segment_count++];
    segment->from = path->body.faces;
    segment->start = segment->end = path->segment_count > 1 ? segment[-1].end : 0;
    segment->block = *block;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        segment->delta[axis] = delta[axis];
        const double travel = segment->travel[axis] = delta[axis] * block->time;
        if (travel == 0) continue;
        for (int side = 0; side < AABB_SIDES; side++) {
            path->body.faces.at[side][axis] += travel;
            path->is_pinned[side][axis] = false;
        }
        if (axis == move->feet.axis) path->rose = aabbi_side_of(travel) != move->feet.side;
    }
    if (block->ref != AABB_NO_REF && !block->is_inside) pin(path, block);
    return segment;
}

aabbi_segment_t *aabbi_advance(const aabbi_move_context_t *move, aabbi_path_t *path,
                               aabbi_face_t face, double distance, const aabbi_block_t *block) {
    double delta[AABB_AXES] = {0};
    delta[face.axis] = aabbi_sign(face.side) * distance;
    return advance(move, path, delta, block ? block : &no_block);
}

void aabbi_travel(const aabbi_move_context_t *move, aabbi_path_t *path,
                  const double delta[AABB_AXES], uint32_t response) {
    double rest[AABB_AXES] = {delta[AABB_X], delta[AABB_Y], delta[AABB_Z]};
    double last_bounce[AABB_AXES] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    const uint32_t last_segment = path->segment_count + AABB_MAX_TURNS;
    while (rest[AABB_X] != 0 || rest[AABB_Y] != 0 || rest[AABB_Z] != 0) {
        if (path->segment_count > last_segment) {
            path->flags |= COLLIDE_TRUNCATED;
            return;
        }
        aabbi_faces_t blocker;
        const aabbi_block_t block = aabbi_first_block(move, &path->body, rest, &blocker);
        aabbi_segment_t *segment = advance(move, path, rest, &block);
        segment->end += (1 - segment->start) * block.time;
        if (block.ref == AABB_NO_REF || response == COLLIDE_STOP) return;

        for (int axis = 0; axis < AABB_AXES; axis++) rest[axis] -= segment->travel[axis];
        if ((path->climbs || move->nudge > 0) && aabbi_go_round(move, path, &blocker, delta, rest))
            continue;
        const int axis = block.face.axis;
        const double place =
            path->body.faces.at[aabbi_leading_side(&move->start.faces, axis)][axis];
        const bool rattles = fabs(place - last_bounce[axis]) <= path->body.skin[axis];
        rest[axis] = response == COLLIDE_BOUNCE && !rattles ? -rest[axis] : 0;
        last_bounce[axis] = place;
    }
}
