/* One move of one collider, worked out without changing the world.
 *
 * The body travels in straight segments, each of which ends where something blocks it. Then it is
 * rounded into a box of floats that overlaps no solid. */
#ifndef AABB_MOVE_CONTEXT_H
#define AABB_MOVE_CONTEXT_H

#include "move/obstacles.h"

enum { AABB_MAX_BOUNCES = 32, AABB_NO_AXIS = -1 };

typedef struct aabbi_segment {
    aabbi_faces_t from;
    double travel[AABB_AXES];
    double start, end;   /* As fractions of the whole move. */
    aabbi_block_t block; /* Its slot is AABB_NO_SLOT if nothing blocked. */
} aabbi_segment_t;

/* Where a body has got to. */
typedef struct aabbi_path {
    aabbi_body_t body;
    bool is_pinned[AABB_SIDES][AABB_AXES]; /* The face rests on a wall. */
    double walls[AABB_SIDES][AABB_AXES];
    bool rose; /* Its last vertical motion was upward. */
    uint32_t flags;
    uint32_t segment_count;
    aabbi_segment_t segments[AABB_MAX_BOUNCES + 2]; /* The one after the last bounce, and a snap. */
} aabbi_path_t;

typedef struct aabbi_move_context {
    aabbi_obstacle_cache_t cache;
    aabbi_face_t feet; /* On AABB_NO_AXIS if there is no up. */
    aabb_vec_t size;
    aabbi_body_t start;
    aabbi_path_t path;
    aabb_box_t box; /* The start, until it has been rounded. */
} aabbi_move_context_t;

/* ---- context.c ---- */

/* Checks the arguments that moves share. */
collide_status_t aabbi_check_move(const collide_world_t *world, const char *function,
                                  collide_id_t id, aabb_vec_t *delta, const collide_mover_t *mover);
AABB_COLD collide_status_t aabbi_fail_beyond(const collide_world_t *world, const char *function);

aabbi_face_t aabbi_feet_of(const collide_mover_t *mover);
aabbi_body_t aabbi_body_of_slot(const collide_world_t *world, uint32_t slot);
void aabbi_begin_move(aabbi_move_context_t *move, const collide_world_t *world,
                      const aabbi_rules_t *rules, const double delta[AABB_AXES]);
/* The slot of what a body stands on, or AABB_NO_SLOT. */
uint32_t aabbi_find_ground(const aabbi_move_context_t *move, const aabbi_body_t *body);

/* ---- travel.c ---- */

void aabbi_path_begin(aabbi_path_t *path, const aabbi_body_t *body);
/* Goes by the delta, and responds to what blocks it. */
void aabbi_travel(const aabbi_move_context_t *move, aabbi_path_t *path,
                  const double delta[AABB_AXES], uint32_t response);
/* If a ledge has blocked the move's slide, and going up, across and down gets farther, does that.
 */
void aabbi_step_up(aabbi_move_context_t *move, const double delta[AABB_AXES]);
/* Drops the body, if there is ground within `depth`. */
bool aabbi_snap(aabbi_move_context_t *move, double depth);

/* ---- rounding.c ---- */

/* Makes move->box, and the body the same. False if it would be out of range. */
bool aabbi_round_to_floats(aabbi_move_context_t *move);

/* ---- hits.c ---- */

/* Writes the hits, and what the result says of them. */
void aabbi_report_hits(const aabbi_move_context_t *move, collide_move_t *result,
                       collide_cast_t *hits, size_t capacity);

#endif
