/* One move of one collider, worked out without changing the world.
 *
 * The body travels in straight segments, each of which ends where something blocks it. Then it is
 * rounded into a box of floats that overlaps no solid. */
#ifndef AABB_MOVE_CONTEXT_H
#define AABB_MOVE_CONTEXT_H

#include "move/obstacles.h"

/* A path has a segment for each turn, and room for a drop, a last nudge, a step down and a snap. */
enum { AABB_MAX_TURNS = 32, AABB_MAX_SEGMENTS = AABB_MAX_TURNS + 5 };

typedef struct aabbi_segment {
    aabbi_faces_t from;
    double delta[AABB_AXES], travel[AABB_AXES]; /* As it set out, and as far as it got. */
    double start, end;                          /* As fractions of the whole move. */
    aabbi_block_t block;                        /* Its ref is AABB_NO_REF if nothing blocked. */
} aabbi_segment_t;

/* Where a body has got to. */
typedef struct aabbi_path {
    aabbi_body_t body;
    double walls[AABB_SIDES][AABB_AXES];   /* Of the faces that are pinned. */
    bool is_pinned[AABB_SIDES][AABB_AXES]; /* The face rests on a wall. */
    bool rose;                             /* Its last vertical motion was upward. */
    bool climbs;                           /* It rises at ledges, as it meets them. */
    double height;                         /* That it has gained by that. */
    uint32_t flags;
    uint32_t segment_count;
    aabbi_segment_t segments[AABB_MAX_SEGMENTS];
} aabbi_path_t;

typedef struct aabbi_move_context {
    aabbi_face_t feet;
    aabb_vec_t size;
    aabb_box_t box; /* The start, until it has been rounded. */
    aabbi_body_t start;
    double step_height, nudge; /* 0 unless it may do so on this move. */
    aabbi_path_t path;
    aabbi_obstacle_cache_t cache;
} aabbi_move_context_t;

/* ---- check.c. Each reports what it refuses. ---- */

/* Checks the world too. */
collide_status_t aabbi_check_mover(const collide_world_t *world, const char *function,
                                   const collide_mover_t *mover);
AABB_COLD collide_status_t aabbi_fail_beyond(const collide_world_t *world, const char *function,
                                             const char *name);

/* ---- context.c ---- */

/* Starts on a move of a collider from where it is, with no obstacles cached yet. */
void aabbi_begin_move(aabbi_move_context_t *move, const aabbi_rules_t *rules, uint32_t self,
                      uint64_t crossed);
/* Caches those that the path's body could meet in going by the delta. */
void aabbi_look_ahead(aabbi_move_context_t *move, const double delta[AABB_AXES]);

AABB_INLINE void aabbi_path_begin(aabbi_path_t *path, const aabbi_body_t *body) {
    path->body = *body;
    memset(path->is_pinned, 0, sizeof path->is_pinned);
    path->rose = path->climbs = false;
    path->height = 0;
    path->flags = path->segment_count = 0;
}

AABB_INLINE void aabbi_path_pin(aabbi_path_t *path, aabbi_face_t face, double wall) {
    path->is_pinned[face.side][face.axis] = true;
    path->walls[face.side][face.axis] = wall;
}

/* ---- travel.c ---- */

/* `blocker` may be NULL. It gets the faces of what blocks, if anything does. */
aabbi_block_t aabbi_first_block(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                const double delta[AABB_AXES], aabbi_faces_t *blocker);
/* The same for going straight toward one face. */
aabbi_block_t aabbi_block_toward(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                 aabbi_face_t face, double distance, aabbi_faces_t *blocker);
/* How far a face must be able to go to have got past what it was against. */
AABB_INLINE double aabbi_probe_length(const aabbi_body_t *body, int axis) {
    return AABB_MAX(2 * body->skin[axis], FLT_MIN);
}

/* Whether a face is against something that does not give way. */
bool aabbi_find_firm_blocker(const aabbi_move_context_t *move, const aabbi_body_t *body,
                             aabbi_face_t face, aabbi_faces_t *blocker);
/* Goes as far as the block, which may be NULL. The segment takes up none of the move's time. */
aabbi_segment_t *aabbi_advance(const aabbi_move_context_t *move, aabbi_path_t *path,
                               aabbi_face_t face, double distance, const aabbi_block_t *block);
/* Goes by the delta, and responds to what blocks it. */
void aabbi_travel(const aabbi_move_context_t *move, aabbi_path_t *path,
                  const double delta[AABB_AXES], uint32_t response);

/* ---- corners.c ---- */

/* For a slide that the path's last segment has brought up to a blocker. Rises over that or nudges
 * the body round it, if it may, and takes what that costs out of the `rest` of the delta. */
bool aabbi_go_round(const aabbi_move_context_t *move, aabbi_path_t *path, aabbi_faces_t *blocker,
                    const double delta[AABB_AXES], double rest[AABB_AXES]);
/* Whether the body could step over what one of its faces is against. */
bool aabbi_can_climb(const aabbi_move_context_t *move, const aabbi_body_t *body, aabbi_face_t face);

/* ---- ground.c ---- */

typedef struct aabbi_ground {
    aabbi_ref_t ref; /* AABB_NO_REF if there is none. */
    aabb_vec_t normal;
} aabbi_ground_t;

aabbi_ground_t aabbi_find_ground(const aabbi_move_context_t *move, const aabbi_body_t *body);
/* Sinks the body past the one-way obstacles that it stands on, unless a solid holds it. */
void aabbi_drop(aabbi_move_context_t *move);
/* If a wall has blocked the move's slide, and climbing as it goes gets farther, does that. */
void aabbi_step_up(aabbi_move_context_t *move, const double delta[AABB_AXES]);
/* Lowers the body, if there is ground within `depth`. */
bool aabbi_snap(aabbi_move_context_t *move, double depth);

/* ---- rounding.c ---- */

/* Makes move->box, and the body the same. False if it would be out of range. */
bool aabbi_round_to_floats(aabbi_move_context_t *move);
/* The same for a body of floats, which is only trimmed. */
void aabbi_trim_box(aabbi_move_context_t *move);

/* ---- hits.c ---- */

/* Colliders that a move has pushed, with references for ids. */
typedef struct aabbi_pushed {
    const collide_cast_t *hits;
    size_t count;
} aabbi_pushed_t;

/* Writes the hits, and what the result says of them. It has its ground. */
void aabbi_report_hits(const aabbi_move_context_t *move, const double delta[AABB_AXES],
                       aabbi_pushed_t pushed, collide_move_t *result, collide_cast_t *hits,
                       size_t capacity);

/* ---- move.c ---- */

/* One move's arguments, which have been checked. */
typedef struct aabbi_request {
    uint32_t slot;
    aabb_vec_t delta;
    collide_move_t *result;
    collide_cast_t *hits;
    size_t capacity;
} aabbi_request_t;

/* Begins the move, and makes its path, up to any snap. `delta` gets the request's, as it counts. */
void aabbi_find_path(aabbi_move_context_t *move, const aabbi_rules_t *rules,
                     const aabbi_request_t *request, double delta[AABB_AXES]);
/* Writes the result and the hits. False, with neither written, if it would end out of range. */
bool aabbi_plan_move(const aabbi_rules_t *rules, const aabbi_request_t *request,
                     aabbi_pushed_t pushed);

/* ---- pushing.c ---- */

/* The boxes that a batch has replaced. Those of these slots have AABB_IN_BATCH. */
typedef struct aabbi_undo_log {
    struct aabbi_old_box {
        aabb_box_t box;
        uint32_t slot;
    } * items;
    size_t count;
} aabbi_undo_log_t;

/* Notes a slot's box, unless the log is NULL or has it. */
void aabbi_log_box(aabbi_undo_log_t *log, const collide_world_t *world, uint32_t slot);
/* Makes a move, with any pushing. Reports nothing, and on failure changes nothing. */
collide_status_t aabbi_make_move(collide_world_t *world, const aabbi_rules_t *rules,
                                 const aabbi_request_t *request, aabbi_undo_log_t *log);

#endif
