/* The segments of a move: going as far as a block, and sliding along it or bouncing off it. */
#include "move/context.h"

static aabbi_block_t no_block(void) {
    return (aabbi_block_t){.time = 1, .urgency = HUGE_VAL, .ref = AABB_NO_REF};
}

typedef struct block_search {
    const aabbi_body_t *body;
    const double *delta;
    aabbi_face_t feet;
    aabbi_block_t first;
    aabbi_obstacle_t *blocker;
} block_search_t;

static double keep_soonest(void *context, const aabbi_obstacle_t *obstacle) {
    block_search_t *search = context;
    aabbi_block_t block;
    if (aabbi_find_block(search->body, search->delta, search->feet, obstacle, &block) &&
        aabbi_blocks_sooner(&block, &search->first)) {
        search->first = block;
        if (search->blocker) *search->blocker = *obstacle;
    }
    return AABB_MIN(search->first.urgency, 1);
}

static double keep_soonest_firm(void *context, const aabbi_obstacle_t *obstacle) {
    const block_search_t *search = context;
    aabbi_block_t block;
    if (obstacle->incline == AABB_GROUND &&
        aabbi_find_block(search->body, search->delta, search->feet, obstacle, &block) &&
        block.is_sloped)
        return 1;
    return obstacle->gives_way ? 1 : keep_soonest(context, obstacle);
}

bool aabbi_find_firm_blocker(const aabbi_move_context_t *move, const aabbi_body_t *body,
                             aabbi_face_t face, aabbi_obstacle_t *blocker) {
    double delta[AABB_AXES] = {0};
    delta[face.axis] = aabbi_sign(face.side) * aabbi_probe_length(body, face.axis);
    block_search_t search = {body, delta, move->feet, no_block(), blocker};
    aabbi_visit_obstacles(&move->cache, &body->faces, delta, keep_soonest_firm, &search);
    return search.first.ref != AABB_NO_REF;
}

aabbi_block_t aabbi_first_block(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                const double delta[AABB_AXES], aabbi_obstacle_t *blocker) {
    block_search_t search = {body, delta, move->feet, no_block(), blocker};
    aabbi_visit_obstacles(&move->cache, &body->faces, delta, keep_soonest, &search);
    return search.first;
}

aabbi_block_t aabbi_block_toward(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                 aabbi_face_t face, double distance, aabbi_obstacle_t *blocker) {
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

aabbi_segment_t *aabbi_add_segment(const aabbi_move_context_t *move, aabbi_path_t *path,
                                   const double delta[AABB_AXES], const aabbi_block_t *block) {
    AABB_ASSERT(path->segment_count < AABB_MAX_SEGMENTS);
    aabbi_segment_t *segment = &path->segments[path->segment_count++];
    segment->from = path->body.faces;
    segment->start = segment->end = path->segment_count > 1 ? segment[-1].end : 0;
    segment->block = *block;
    segment->follows_ground = segment->is_deflected = false;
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
    if (block->ref != AABB_NO_REF && !block->is_inside && !block->is_sloped) pin(path, block);
    path->has_met_slope |= block->is_sloped;
    return segment;
}

aabbi_segment_t *aabbi_advance(const aabbi_move_context_t *move, aabbi_path_t *path,
                               aabbi_face_t face, double distance, const aabbi_block_t *block) {
    double delta[AABB_AXES] = {0};
    delta[face.axis] = aabbi_sign(face.side) * distance;
    const aabbi_block_t none = no_block();
    return aabbi_add_segment(move, path, delta, block ? block : &none);
}

void aabbi_join_segments(aabbi_path_t *path, uint32_t count) {
    for (; path->segment_count > count; path->segment_count--) {
        aabbi_segment_t *last = &path->segments[path->segment_count - 1];
        if (last[-1].block.ref != AABB_NO_REF) return;
        for (int axis = 0; axis < AABB_AXES; axis++) last[-1].travel[axis] += last->travel[axis];
        last[-1].end = last->end;
    }
}

/* For a stop or a bounce. Between two planes that face each other, a bounce goes along them. */
static void turn_at_plane(const aabbi_move_context_t *move, aabbi_path_t *path,
                          const aabbi_obstacle_t *blocker, double rest[AABB_AXES]) {
    aabbi_segment_t *segment = &path->segments[path->segment_count - 1];
    const double *normal = blocker->slope.normal;
    bool rattles =
        path->segment_count > 1 && segment[-1].block.is_sloped &&
        -aabbi_dot(normal, segment->travel) <= aabbi_skin_across(&path->body, &blocker->slope);
    for (int axis = 0; axis < AABB_AXES; axis++) {
        segment->signs[axis] = (int8_t)((normal[axis] > 0) - (normal[axis] < 0));
        rattles = rattles && segment[-1].signs[axis] == -segment->signs[axis];
    }
    segment->is_deflected = blocker->incline != AABB_GROUND;
    path->rose &= segment->is_deflected;
    const double turn = (rattles ? 1 : 2) * aabbi_approach(normal, rest);
    for (int axis = 0; axis < AABB_AXES; axis++) rest[axis] += turn * normal[axis];
    if (blocker->incline == AABB_STEEP) segment->signs[move->feet.axis] = 0;
}

static bool walks_toward_slope(const aabbi_move_context_t *move, const aabbi_path_t *path,
                               const double delta[AABB_AXES]) {
    const aabbi_face_t feet = move->feet;
    return feet.axis != AABB_NO_AXIS && delta[feet.axis] * aabbi_sign(feet.side) >= 0 &&
           aabbi_has_slope_ahead(move, &path->body, delta);
}

void aabbi_travel(const aabbi_move_context_t *move, aabbi_path_t *path,
                  const double delta[AABB_AXES], uint32_t response) {
    const bool may_follow = move->cache.has_slopes && response == COLLIDE_SLIDE;
    if (may_follow && walks_toward_slope(move, path, delta) &&
        aabbi_find_ground(move, &path->body).ref != AABB_NO_REF) {
        aabbi_slide_from_ground(move, path, delta);
        return;
    }
    double rest[AABB_AXES] = {delta[AABB_X], delta[AABB_Y], delta[AABB_Z]};
    double last_bounce[AABB_AXES] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    const uint32_t last_segment = path->segment_count + AABB_MAX_TURNS;
    while (rest[AABB_X] != 0 || rest[AABB_Y] != 0 || rest[AABB_Z] != 0) {
        if (path->segment_count > last_segment) {
            path->flags |= COLLIDE_TRUNCATED;
            return;
        }
        aabbi_obstacle_t blocker;
        const aabbi_block_t block = aabbi_first_block(move, &path->body, rest, &blocker);
        aabbi_segment_t *segment = aabbi_add_segment(move, path, rest, &block);
        segment->end += (1 - segment->start) * block.time;
        if (block.ref == AABB_NO_REF) return;

        for (int axis = 0; axis < AABB_AXES; axis++) rest[axis] -= segment->travel[axis];
        if (block.is_sloped ? response == COLLIDE_SLIDE
                            : may_follow && aabbi_same_face(block.face, move->feet) &&
                                  walks_toward_slope(move, path, rest)) {
            aabbi_slide_from_block(move, path, delta, rest, &blocker);
            return;
        }
        if (block.is_sloped) turn_at_plane(move, path, &blocker, rest);
        if (response == COLLIDE_STOP) return;
        if (block.is_sloped) continue;
        if ((path->climbs || move->nudge > 0) && aabbi_go_round(move, path, &blocker, delta, rest))
            continue;
        const int axis = block.face.axis;
        AABB_ASSERT(axis >= 0 && axis < AABB_AXES);
        const double place =
            path->body.faces.at[aabbi_leading_side(&move->start.faces, axis)][axis];
        const bool rattles = fabs(place - last_bounce[axis]) <= path->body.skin[axis];
        rest[axis] = response == COLLIDE_BOUNCE && !rattles ? -rest[axis] : 0;
        last_bounce[axis] = place;
    }
}
