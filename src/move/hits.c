/* What a move hit, crossed or started in. Until they have been sorted, hits have a slot for an id,
 * and their stage in `blocked`: the start, then each segment's crossings and its block. */
#include "move/context.h"
#include "query/best.h"

typedef struct hit_search {
    const aabbi_move_context_t *move;
    aabbi_best_t best;
    uint32_t segment;
    bool started_inside;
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

static void offer(hit_search_t *search, uint32_t slot, uint32_t stage, aabb_hit_t hit) {
    const collide_cast_t cast = {.id = slot, .hit = hit, .blocked = stage};
    aabbi_best_offer(&search->best, by_stage, &cast);
}

static aabb_hit_t hit_on(const aabbi_move_context_t *move, const aabbi_segment_t *segment,
                         double time, aabbi_face_t face) {
    aabb_hit_t hit = {.fraction = (float)(segment->start + (segment->end - segment->start) * time),
                      .point = move->box.min};
    for (int axis = 0; axis < (move->cache.is_2d ? 2 : 3); axis++)
        *aabbi_at(&hit.point, axis) =
            (float)(segment->from.at[AABB_LOW][axis] + segment->travel[axis] * time) + 0.0f;
    *aabbi_at(&hit.normal, face.axis) = (float)-aabbi_sign(face.side);
    return hit;
}

static bool has_blocked(const aabbi_path_t *path, uint32_t slot) {
    for (uint32_t segment = 0; segment < path->segment_count; segment++)
        if (path->segments[segment].block.slot == slot) return true;
    return false;
}

static bool is_reported(const hit_search_t *search, const aabbi_obstacle_t *obstacle) {
    const aabbi_obstacle_cache_t *cache = &search->move->cache;
    return (obstacle->role == AABB_SOLID ||
            cache->search.world->colliders.layers[obstacle->slot] & cache->rules.crossed) &&
           !has_blocked(&search->move->path, obstacle->slot);
}

/* A trigger is met exactly. What could block is met only by the core. */
static aabbi_faces_t faces_for(const aabbi_move_context_t *move, const aabbi_faces_t *faces,
                               const aabbi_obstacle_t *obstacle) {
    aabbi_body_t body = move->start;
    body.faces = *faces;
    return obstacle->role == AABB_CROSSED ? *faces : aabbi_core_of(&body);
}

static bool starts_in(const aabbi_move_context_t *move, const aabbi_obstacle_t *obstacle) {
    const aabbi_faces_t start = faces_for(move, &move->start.faces, obstacle);
    return aabbi_faces_overlap(&start, &obstacle->faces);
}

static double keep_start(void *context, const aabbi_obstacle_t *obstacle) {
    hit_search_t *search = context;
    const aabbi_move_context_t *move = search->move;
    if (!starts_in(move, obstacle)) return 1;
    search->started_inside |= obstacle->role == AABB_SOLID;
    const aabb_box_t *box = &move->cache.search.world->colliders.boxes[move->cache.rules.self];
    if (is_reported(search, obstacle))
        offer(search, obstacle->slot, STAGE_START, (aabb_hit_t){.point = box->min});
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
        double time;
        aabbi_face_t face;
        if (aabbi_find_entry(&from, segment->travel, &obstacle->faces, &time, &face) == AABB_MISS)
            continue;
        if (number == search->segment)
            offer(search, obstacle->slot, crossing_stage(number),
                  hit_on(move, segment, time > 0 ? time : 0, face));
        break;
    }
    return 1;
}

void aabbi_report_hits(const aabbi_move_context_t *move, collide_move_t *result,
                       collide_cast_t *hits, size_t capacity) {
    const aabbi_obstacle_cache_t *cache = &move->cache;
    hit_search_t search = {.move = move, .best = {hits, capacity, 0, NULL}};
    aabbi_visit_obstacles(cache, &move->start.faces, aabbi_still, keep_start, &search);
    for (; search.segment < move->path.segment_count; search.segment++) {
        const aabbi_segment_t *segment = &move->path.segments[search.segment];
        if (cache->rules.crossed & (~cache->rules.mover->solid | cache->rules.mover->one_way))
            aabbi_visit_obstacles(cache, &segment->from, segment->travel, keep_crossing, &search);
        if (segment->block.slot == AABB_NO_SLOT) continue;
        const aabbi_face_t face = segment->block.face;
        aabb_hit_t hit = hit_on(move, segment, 1, face);
        if (face.side == AABB_LOW && !segment->block.is_inside)
            *aabbi_at(&hit.point, face.axis) = (float)segment->block.wall;
        offer(&search, segment->block.slot, block_stage(search.segment), hit);
        *aabbi_at(&result->normal, face.axis) = aabbi_on(&hit.normal, face.axis);
    }

    const size_t count = aabbi_best_finish(&search.best, by_stage);
    for (size_t i = 0; i < count; i++)
        aabbi_name_cast(cache->search.world, &hits[i], is_block_stage(hits[i].blocked));
    result->hit_count = (uint32_t)count;
    result->hit_total = (uint32_t)search.best.total;
    result->flags |= search.started_inside ? COLLIDE_STARTED_INSIDE : 0;
}
