/* What a move hit, crossed or started in. Until they have been sorted, hits have a reference for an
 * id, and their stage in `blocked`: the start, then each segment's crossings and its block. */
#include "move/context.h"
#include "query/best.h"

typedef struct hit_search {
    const aabbi_move_context_t *move;
    aabbi_best_t best;
    uint32_t segment;
    bool started_inside;
    /* For each axis, the normal of the last block, and whether that would not give way. */
    aabb_vec_t normal;
    bool is_firm[AABB_AXES];
} hit_search_t;

enum { STAGE_START = 0 };
static uint32_t crossing_stage(uint32_t segment) { return 2 * segment + 2; }
static uint32_t block_stage(uint32_t segment) { return 2 * segment + 3; }
static bool is_block_stage(uint32_t stage) { return stage % 2; }

static bool is_earlier(const void *context, const void *a, const void *b) {
    (void)context;
    const collide_cast_t *first = a, *second = b;
    if (first->blocked != second->blocked) return first->blocked < second->blocked;
    return first->hit.fraction != second->hit.fraction ? first->hit.fraction < second->hit.fraction
                                                       : first->id < second->id;
}

static const aabbi_order_t by_stage = {sizeof(collide_cast_t), is_earlier};

static void offer(hit_search_t *search, aabbi_ref_t ref, uint32_t stage, aabb_hit_t hit) {
    const collide_cast_t cast = {.id = ref, .hit = hit, .blocked = stage};
    aabbi_best_offer(&search->best, by_stage, &cast);
}

static aabb_hit_t hit_on(const aabbi_move_context_t *move, const aabbi_segment_t *segment,
                         double time, const aabbi_obstacle_t *obstacle,
                         const aabbi_block_t *block) {
    aabb_hit_t hit = {.fraction = (float)(segment->start + (segment->end - segment->start) * time),
                      .point = move->box.min};
    for (int axis = 0; axis < (move->cache.is_2d ? 2 : 3); axis++)
        *aabbi_at(&hit.point, axis) =
            (float)(segment->from.at[AABB_LOW][axis] + segment->travel[axis] * time) + 0.0f;
    *aabbi_at(&hit.normal, block->face.axis) = (float)-aabbi_sign(block->face.side);
    if (block->is_sloped) hit.normal = aabbi_slope_normal(&obstacle->slope);
    return hit;
}

/* Whether the obstacle is the segment's block, or was met at the same moment as that. One on
 * another axis counts only where the move ends, since otherwise the next segment meets it. */
static bool blocks(const aabbi_move_context_t *move, const aabbi_segment_t *segment,
                   const aabbi_obstacle_t *obstacle, aabbi_block_t *block) {
    const aabbi_block_t *first = &segment->block;
    if (first->ref == AABB_NO_REF) return false;
    if (first->ref == obstacle->ref) {
        *block = *first;
        return true;
    }
    aabbi_body_t body = move->start;
    body.faces = segment->from;
    if (!aabbi_find_block(&body, segment->delta, move->feet, obstacle, block)) return false;
    if (block->is_sloped || first->is_sloped)
        return aabbi_same_face(block->face, first->face) &&
               fabs(block->urgency - first->urgency) <= AABB_SLACK;
    if (!aabbi_same_face(block->face, first->face))
        return block->urgency == first->urgency && block->feature == AABB_FACE &&
               (obstacle->role == AABB_SOLID ||
                aabbi_gap(&body.faces, &obstacle->faces, block->face) >= 0) &&
               (first->time == 1 || move->cache.rules->mover->response == COLLIDE_STOP);
    /* Faces within the skin of each other are one face. */
    return block->urgency == first->urgency ||
           (block->feature == AABB_FACE && !block->is_inside && !first->is_inside &&
            fabs(block->wall - first->wall) <= body.skin[first->face.axis]);
}

/* Whether it is to be listed as started in or crossed. */
static bool is_reported(const hit_search_t *search, const aabbi_obstacle_t *obstacle) {
    const aabbi_move_context_t *move = search->move;
    if (obstacle->was_pushed) return false;
    if (obstacle->role != AABB_SOLID && !(obstacle->layers & move->cache.crossed)) return false;
    aabbi_block_t block;
    for (uint32_t i = 0; obstacle->role != AABB_CROSSED && i < move->path.segment_count; i++)
        if (blocks(move, &move->path.segments[i], obstacle, &block)) return false;
    return true;
}

/* A trigger is met exactly. What could block is met only by the core. */
AABB_INLINE aabbi_faces_t faces_for(const aabbi_move_context_t *move, const aabbi_faces_t *faces,
                                    const aabbi_obstacle_t *obstacle) {
    aabbi_body_t body = move->start;
    body.faces = *faces;
    return obstacle->role == AABB_CROSSED ? *faces : aabbi_core_of(&body);
}

AABB_INLINE bool starts_in(const aabbi_move_context_t *move, const aabbi_obstacle_t *obstacle) {
    const aabbi_faces_t start = faces_for(move, &move->start.faces, obstacle);
    return aabbi_is_in(&start, obstacle);
}

static double keep_start(void *context, const aabbi_obstacle_t *obstacle) {
    hit_search_t *search = context;
    const aabbi_move_context_t *move = search->move;
    if (!starts_in(move, obstacle)) return 1;
    search->started_inside |= obstacle->role == AABB_SOLID;
    const aabb_box_t *box = &move->cache.rules->world->colliders.boxes[move->cache.self];
    if (is_reported(search, obstacle))
        offer(search, obstacle->ref, STAGE_START, (aabb_hit_t){.point = box->min});
    return 1;
}

static double keep_crossing(void *context, const aabbi_obstacle_t *obstacle) {
    hit_search_t *search = context;
    const aabbi_move_context_t *move = search->move;
    if (obstacle->role == AABB_SOLID || !is_reported(search, obstacle) || starts_in(move, obstacle))
        return 1;
    for (uint32_t number = 0; number <= search->segment; number++) {
        const aabbi_segment_t *segment = &move->path.segments[number];
        const aabbi_faces_t from = faces_for(move, &segment->from, obstacle);
        aabbi_block_t entry = {0};
        if ((obstacle->incline ? aabbi_find_slope_entry(&from, segment->travel, obstacle, &entry)
                               : aabbi_find_entry(&from, segment->travel, &obstacle->faces,
                                                  &entry.urgency, &entry.face)) == AABB_MISS)
            continue;
        if (number == search->segment)
            offer(search, obstacle->ref, crossing_stage(number),
                  hit_on(move, segment, entry.urgency > 0 ? entry.urgency : 0, obstacle, &entry));
        break;
    }
    return 1;
}

/* A slide may meet a slope, or what is beside it, at each turn of a crease. */
static bool has_blocked_before(const hit_search_t *search, const aabbi_obstacle_t *obstacle) {
    const aabbi_move_context_t *move = search->move;
    if (!move->path.has_met_slope || move->cache.rules->mover->response != COLLIDE_SLIDE)
        return false;
    aabbi_block_t block;
    for (uint32_t i = 0; i < search->segment; i++)
        if (blocks(move, &move->path.segments[i], obstacle, &block)) return true;
    return false;
}

static double keep_block(void *context, const aabbi_obstacle_t *obstacle) {
    hit_search_t *search = context;
    const aabbi_move_context_t *move = search->move;
    const aabbi_segment_t *segment = &move->path.segments[search->segment];
    aabbi_block_t block;
    if (!blocks(move, segment, obstacle, &block)) return 1;
    const aabbi_face_t face = block.face, first_face = segment->block.face;
    if (!segment->is_deflected) {
        *aabbi_at(&search->normal, face.axis) = (float)-aabbi_sign(face.side);
        search->is_firm[face.axis] |= !obstacle->gives_way || face.axis == move->feet.axis;
    }
    if (obstacle->was_pushed || has_blocked_before(search, obstacle)) return 1;
    if (!search->best.capacity) {
        search->best.total++;
        return 1;
    }
    aabb_hit_t hit = hit_on(move, segment, 1, obstacle, &block);
    if (first_face.side == AABB_LOW && !segment->block.is_inside && !segment->block.is_sloped)
        *aabbi_at(&hit.point, first_face.axis) = (float)segment->block.wall;
    offer(search, obstacle->ref, block_stage(search->segment), hit);
    return 1;
}

static void visit_segment(hit_search_t *search) {
    const aabbi_move_context_t *move = search->move;
    const aabbi_obstacle_cache_t *cache = &move->cache;
    const aabbi_segment_t *segment = &move->path.segments[search->segment];
    if (cache->crossed & (~cache->rules->solid | cache->rules->one_way))
        aabbi_visit_obstacles(cache, &segment->from, segment->travel, keep_crossing, search);
    if (segment->block.ref == AABB_NO_REF) return;
    for (int axis = 0; axis < AABB_AXES && segment->is_deflected; axis++) {
        if (!segment->signs[axis]) continue;
        *aabbi_at(&search->normal, axis) = segment->signs[axis];
        search->is_firm[axis] = true;
    }
    /* As far as its core gets, and a skin farther. */
    aabbi_faces_t from = segment->from;
    const aabbi_face_t face = segment->block.face;
    from.at[face.side][face.axis] += aabbi_sign(face.side) * move->start.skin[face.axis];
    if (segment->block.is_sloped)
        from = aabbi_swept_faces(&from, aabbi_still,
                                 move->start.skin[AABB_X] + move->start.skin[AABB_Y] +
                                     move->start.skin[AABB_Z]);
    double reach[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        reach[axis] = segment->delta[axis] * AABB_MIN(segment->block.urgency, 1);
    aabbi_visit_obstacles(cache, &from, reach, keep_block, search);
}

static void offer_pushed(hit_search_t *search, const collide_cast_t *pushed) {
    const aabbi_path_t *path = &search->move->path;
    uint32_t segment = 0;
    while (segment + 1 < path->segment_count &&
           (float)path->segments[segment].end < pushed->hit.fraction)
        segment++;
    aabb_hit_t hit = pushed->hit;
    hit.fraction = AABB_MIN(hit.fraction, (float)path->segments[segment].end);
    offer(search, pushed->id, crossing_stage(segment), hit);
}

/* Callers zero their speed by the normal, so a face that has not held the move back has one only if
 * it will hold back the next. */
static void clear_harmless_normals(hit_search_t *search, const double delta[AABB_AXES],
                                   bool has_ground) {
    const aabbi_move_context_t *move = search->move;
    const aabbi_body_t *body = &move->path.body;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        float *normal = aabbi_at(&search->normal, axis);
        if (*normal == 0 || axis == move->feet.axis ||
            fabs(delta[axis]) - fabs(aabbi_shift_on(&move->start.faces, &body->faces, axis)) >
                body->skin[axis])
            continue;
        if (!search->is_firm[axis] ||
            (has_ground && move->step_height > 0 &&
             aabbi_can_climb(move, body, (aabbi_face_t){axis, aabbi_side_of(-*normal)})))
            *normal = 0;
    }
}

void aabbi_report_hits(const aabbi_move_context_t *move, const double delta[AABB_AXES],
                       aabbi_pushed_t pushed, collide_move_t *result, collide_cast_t *hits,
                       size_t capacity) {
    hit_search_t search = {.move = move, .best = {hits, capacity, 0, NULL}};
    aabbi_visit_obstacles(&move->cache, &move->start.faces, aabbi_still, keep_start, &search);
    for (; search.segment < move->path.segment_count; search.segment++) visit_segment(&search);
    for (size_t i = 0; i < pushed.count; i++) offer_pushed(&search, &pushed.hits[i]);
    clear_harmless_normals(&search, delta, result->ground != COLLIDE_NONE);
    if (move->path.has_landed && result->ground != COLLIDE_NONE)
        *aabbi_at(&search.normal, move->feet.axis) = (float)-aabbi_sign(move->feet.side);

    const size_t count = aabbi_best_finish(&search.best, by_stage);
    for (size_t i = 0; i < count; i++)
        aabbi_name_cast(move->cache.rules->world, &hits[i], is_block_stage(hits[i].blocked));
    result->normal = search.normal;
    result->hit_count = (uint32_t)count;
    result->hit_total = (uint32_t)search.best.total;
    result->flags |= search.started_inside ? COLLIDE_STARTED_INSIDE : 0;
}
