/* The segments of a move: sliding, bouncing, stepping up and snapping down. */
#include "move/context.h"

typedef struct block_search {
    const aabbi_body_t *body;
    const double *delta;
    aabbi_face_t feet;
    aabbi_block_t first;
} block_search_t;

static double keep_soonest(void *context, const aabbi_obstacle_t *obstacle) {
    block_search_t *search = context;
    aabbi_block_t block;
    if (aabbi_find_block(search->body, search->delta, search->feet, obstacle, &block) &&
        aabbi_blocks_sooner(&block, &search->first))
        search->first = block;
    return AABB_MIN(search->first.urgency, 1);
}

static aabbi_block_t first_block(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                 const double delta[AABB_AXES]) {
    block_search_t search = {
        body, delta, move->feet, {.time = 1, .urgency = HUGE_VAL, .slot = AABB_NO_SLOT}};
    aabbi_visit_obstacles(&move->cache, &body->faces, delta, keep_soonest, &search);
    return search.first;
}

void aabbi_path_begin(aabbi_path_t *path, const aabbi_body_t *body) {
    memset(path, 0, offsetof(aabbi_path_t, segments));
    path->body = *body;
}

static void pin(aabbi_path_t *path, const aabbi_block_t *block) {
    const int axis = block->face.axis, side = block->face.side;
    path->is_pinned[side][axis] = true;
    path->walls[side][axis] = block->wall;
    if (block->time == 0) return; /* It never goes back. */
    aabbi_faces_t *faces = &path->body.faces;
    faces->at[!side][axis] += block->wall - faces->at[side][axis];
    faces->at[side][axis] = block->wall;
}

/* Goes as far as the block. The segment takes up no part of the move's time until its caller says
 * so.
 */
static aabbi_segment_t *advance(const aabbi_move_context_t *move, aabbi_path_t *path,
                                const double delta[AABB_AXES], const aabbi_block_t *block) {
    aabbi_segment_t *segment = &path->segments[path->segment_count++];
    *segment = (aabbi_segment_t){.from = path->body.faces, .start = 1, .end = 1, .block = *block};
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double travel = segment->travel[axis] = delta[axis] * block->time;
        if (travel == 0) continue;
        for (int side = 0; side < AABB_SIDES; side++) {
            path->body.faces.at[side][axis] += travel;
            path->is_pinned[side][axis] = false;
        }
        if (axis == move->feet.axis) path->rose = aabbi_side_of(travel) != move->feet.side;
    }
    if (block->slot != AABB_NO_SLOT && !block->is_inside) pin(path, block);
    return segment;
}

void aabbi_travel(const aabbi_move_context_t *move, aabbi_path_t *path,
                  const double delta[AABB_AXES], uint32_t response) {
    double rest[AABB_AXES] = {delta[AABB_X], delta[AABB_Y], delta[AABB_Z]}, elapsed = 0;
    double last_bounce[AABB_AXES] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
    while (rest[AABB_X] != 0 || rest[AABB_Y] != 0 || rest[AABB_Z] != 0) {
        if (path->segment_count > AABB_MAX_BOUNCES) {
            path->flags |= COLLIDE_TRUNCATED;
            return;
        }
        const aabbi_block_t block = first_block(move, &path->body, rest);
        aabbi_segment_t *segment = advance(move, path, rest, &block);
        segment->start = elapsed;
        segment->end = elapsed += (1 - elapsed) * block.time;
        if (block.slot == AABB_NO_SLOT || response == COLLIDE_STOP) return;

        for (int axis = 0; axis < AABB_AXES; axis++) rest[axis] -= segment->travel[axis];
        const int axis = block.face.axis;
        const double place = path->body.faces.at[AABB_LOW][axis];
        const bool rattles = fabs(place - last_bounce[axis]) <= path->body.skin[axis];
        rest[axis] = response == COLLIDE_BOUNCE && !rattles ? -rest[axis] : 0;
        last_bounce[axis] = place;
    }
}

/* ---- Stepping and snapping ---- */

/* Goes straight down, or up if `depth` is negative. */
static aabbi_segment_t *sink(const aabbi_move_context_t *move, aabbi_path_t *path, double depth) {
    double delta[AABB_AXES] = {0};
    delta[move->feet.axis] = aabbi_sign(move->feet.side) * depth;
    const aabbi_block_t block = first_block(move, &path->body, delta);
    return advance(move, path, delta, &block);
}

/* How far a path has got on one axis. */
static double progress(const aabbi_move_context_t *move, const aabbi_path_t *path, int axis) {
    return fabs(path->body.faces.at[AABB_LOW][axis] - move->start.faces.at[AABB_LOW][axis]);
}

/* The first block that is not a floor or a ceiling, or NULL. */
static const aabbi_block_t *first_wall(const aabbi_move_context_t *move) {
    for (uint32_t i = 0; i < move->path.segment_count; i++) {
        const aabbi_block_t *block = &move->path.segments[i].block;
        if (block->slot != AABB_NO_SLOT && block->face.axis != move->feet.axis && block->time < 1)
            return block;
    }
    return NULL;
}

static void try_step(aabbi_move_context_t *move, const double delta[AABB_AXES], double height) {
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
    aabbi_segment_t *rise = sink(move, &stepped, -height);
    rise->start = rise->end = 0;
    rise->block.slot = AABB_NO_SLOT; /* A ceiling only limits the step. */
    aabbi_travel(move, &stepped, across, COLLIDE_SLIDE);
    sink(move, &stepped, fabs(rise->travel[up]) + fabs(delta[up]));

    double gain = 0;
    bool gets_past = false;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (axis == up) continue;
        const double farther = progress(move, &stepped, axis) - progress(move, &move->path, axis);
        gets_past |= farther > move->start.skin[axis];
        gain += farther;
    }
    if (!gets_past || gain <= 0) return;
    stepped.flags = COLLIDE_STEPPED;
    stepped.rose = false;
    memcpy(&move->path, &stepped,
           offsetof(aabbi_path_t, segments) + stepped.segment_count * sizeof(aabbi_segment_t));
}

/* First by just the ledge's height, which fits under a lintel and crosses nothing overhead. */
void aabbi_step_up(aabbi_move_context_t *move, const double delta[AABB_AXES]) {
    const aabbi_block_t *wall = first_wall(move);
    if (!wall) return;
    const aabbi_faces_t ledge = aabbi_obstacle_faces(
        &move->cache.search.world->colliders.boxes[wall->slot], move->cache.is_2d);
    const double height = -aabbi_gap(&move->start.faces, &ledge, move->feet);
    const double highest = move->cache.rules.mover->step_height;
    if (height > 0 && height < highest) try_step(move, delta, height);
    if (first_wall(move)) try_step(move, delta, highest);
}

bool aabbi_snap(aabbi_move_context_t *move, double depth) {
    aabbi_path_t *path = &move->path;
    double delta[AABB_AXES] = {0};
    delta[move->feet.axis] =
        aabbi_sign(move->feet.side) * (depth + path->body.skin[move->feet.axis]);
    const aabbi_block_t block = first_block(move, &path->body, delta);
    if (block.slot == AABB_NO_SLOT || block.is_inside) return false;
    advance(move, path, delta, &block);
    path->flags |= COLLIDE_SNAPPED;
    return true;
}
