/* Beginning a move. */
#include "move/context.h"

void aabbi_begin_move(aabbi_move_context_t *move, const aabbi_rules_t *rules, uint32_t self,
                      uint64_t crossed) {
    const aabbi_colliders_t *colliders = &rules->world->colliders;
    move->feet = rules->feet;
    move->box = colliders->boxes[self];
    move->size = aabbi_true_size(colliders, self);
    move->start = aabbi_body_of(&move->box, move->size);
    move->step_height = move->nudge = 0;
    move->is_held_up = false;
    aabbi_path_begin(&move->path, &move->start);
    move->cache.rules = rules;
    move->cache.self = self;
    move->cache.crossed = crossed;
    move->cache.is_2d = aabbi_is_2d(&move->box);
    move->cache.has_nearby = false;
    move->cache.has_slopes = rules->world->grids.has_slopes;
}

AABB_NOINLINE void aabbi_look_ahead(aabbi_move_context_t *move, const double delta[AABB_AXES]) {
    const aabbi_body_t *body = &move->path.body;
    const double margin = 2 * (body->skin[AABB_X] + body->skin[AABB_Y] + body->skin[AABB_Z]);
    const aabbi_faces_t reach = aabbi_swept_faces(&body->faces, delta, margin);
    aabbi_nearby_t nearby;
    nearby.region = aabbi_box_around(&reach, move->cache.is_2d);
    aabbi_find_nearby(move->cache.rules, move->cache.crossed, &nearby);
    aabbi_cache_obstacles(&move->cache, &nearby);
}
