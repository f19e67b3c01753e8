/* One move of one collider, worked out without changing the world.
 *
 * The body travels in straight segments, each of which ends where something blocks it. Then it is
 * rounded into a box of floats that overlaps no solid. */
#ifndef AABB_MOVE_CONTEXT_H
#define AABB_MOVE_CONTEXT_H

#include "move/obstacles.h"

/* A path has a segment for each turn, and room for a drop, a last nudge, a step down and a snap. */
enum { AABB_MAX_TURNS = 32, AABB_MAX_SEGMENTS = AABB_MAX_TURNS + 5 };

/* A walk over more ledges or stretches of ground is kept as a straight line from there on, which
 * only hits can show. */
enum { AABB_MAX_STRETCHES = 24 };

typedef struct aabbi_segment {
    aabbi_faces_t from;
    double delta[AABB_AXES], travel[AABB_AXES]; /* As it set out, and as far as it got. */
    double start, end;                          /* As fractions of the whole move. */
    aabbi_block_t block;                        /* Its ref is AABB_NO_REF if nothing blocked. */
    bool follows_ground;
    bool is_deflected; /* By a slope. Then the block gives the result's normal these signs. */
    int8_t signs[AABB_AXES];
} aabbi_segment_t;

/* Where a body has got to. */
typedef struct aabbi_path {
    aabbi_body_t body;
    double walls[AABB_SIDES][AABB_AXES];    /* Of the faces that are pinned. */
    bool is_pinned[AABB_SIDES][AABB_AXES];  /* The face rests on a wall. */
    bool rose;                              /* Its last vertical motion was upward. */
    bool climbs;                            /* It rises at ledges, as it meets them. */
    bool has_met_slope, has_landed;         /* The second only if the first. */
    double height;                          /* That it has gained by that. */
    bool was_nudged[AABB_SIDES][AABB_AXES]; /* Toward that side. */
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
    bool is_held_up;           /* By what is no obstacle, so it follows no slope down. */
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
    memset(path->was_nudged, 0, sizeof path->was_nudged);
    path->rose = path->climbs = path->has_met_slope = path->has_landed = false;
    path->height = 0;
    path->flags = path->segment_count = 0;
}

AABB_INLINE void aabbi_path_pin(aabbi_path_t *path, aabbi_face_t face, double wall) {
    path->is_pinned[face.side][face.axis] = true;
    path->walls[face.side][face.axis] = wall;
}

/* ---- travel.c ---- */

/* `blocker` may be NULL. It gets what blocks, if anything does. */
aabbi_block_t aabbi_first_block(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                const double delta[AABB_AXES], aabbi_obstacle_t *blocker);
/* The same for going straight toward one face. */
aabbi_block_t aabbi_block_toward(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                 aabbi_face_t face, double distance, aabbi_obstacle_t *blocker);
/* How far a face must be able to go to have got past what it was against. */
AABB_INLINE double aabbi_probe_length(const aabbi_body_t *body, int axis) {
    return AABB_MAX(2 * body->skin[axis], FLT_MIN);
}

/* Whether a face is against something that does not give way, and is no ground to walk onto. */
bool aabbi_find_firm_blocker(const aabbi_move_context_t *move, const aabbi_body_t *body,
                             aabbi_face_t face, aabbi_obstacle_t *blocker);
/* Goes as far as the block, which may be NULL. The segment takes up none of the move's time. */
aabbi_segment_t *aabbi_advance(const aabbi_move_context_t *move, aabbi_path_t *path,
                               aabbi_face_t face, double distance, const aabbi_block_t *block);
aabbi_segment_t *aabbi_add_segment(const aabbi_move_context_t *move, aabbi_path_t *path,
                                   const double delta[AABB_AXES], const aabbi_block_t *block);
/* Joins the last segments, while nothing has blocked them, until there are at most `count`. */
void aabbi_join_segments(aabbi_path_t *path, uint32_t count);
/* Goes by the delta, and responds to what blocks it. */
void aabbi_travel(const aabbi_move_context_t *move, aabbi_path_t *path,
                  const double delta[AABB_AXES], uint32_t response);

/* ---- slide.c. Each ends a slide in which a slope has a part. ---- */

/* The path's last segment has ended at the blocker. */
void aabbi_slide_from_block(const aabbi_move_context_t *move, aabbi_path_t *path,
                            const double delta[AABB_AXES], const double rest[AABB_AXES],
                            const aabbi_obstacle_t *blocker);
/* The body has ground, and the delta does not rise. */
void aabbi_slide_from_ground(const aabbi_move_context_t *move, aabbi_path_t *path,
                             const double delta[AABB_AXES]);

/* ---- footing.c ---- */

/* A straight stretch of ground. Times are fractions of the delta across it. */
typedef struct aabbi_footing {
    double gap;                       /* From the feet down to it. */
    double top;                       /* Its face, if it is level. Otherwise NAN. */
    double gradient[AABB_AXES], rise; /* For a unit on each axis, and for the delta. */
    double until;
    aabbi_ref_t ref; /* AABB_NO_REF over a gap, which is crossed on the level. */
} aabbi_footing_t;

/* `blocker` is NULL, or ground that the body has just met, on its plane or not. */
aabbi_footing_t aabbi_find_footing(const aabbi_move_context_t *move, const aabbi_body_t *body,
                                   const double across[AABB_AXES], const aabbi_obstacle_t *blocker,
                                   bool is_sloped);
/* Whether the body would touch a sloped cell's bounds if it went across on the level. */
bool aabbi_has_slope_ahead(const aabbi_move_context_t *move, const aabbi_body_t *body,
                           const double delta[AABB_AXES]);

/* ---- corners.c ---- */

/* For a slide that the path's last segment has brought up to a blocker. Rises over that or nudges
 * the body round it, if it may, and takes what that costs out of the `rest` of the delta. */
bool aabbi_go_round(const aabbi_move_context_t *move, aabbi_path_t *path, aabbi_obstacle_t *blocker,
                    const double delta[AABB_AXES], double rest[AABB_AXES]);
/* Whether the body could step over what one of its faces is against. */
bool aabbi_can_climb(const aabbi_move_context_t *move, const aabbi_body_t *body, aabbi_face_t face);

/* ---- ground.c ---- */

typedef struct aabbi_ground {
    aabbi_ref_t ref; /* AABB_NO_REF if there is none. */
    aabb_vec_t normal;
} aabbi_ground_t;

/* Faces that touch all that could support the body. */
aabbi_faces_t aabbi_reach_of_supports(const aabbi_move_context_t *move, const aabbi_body_t *body);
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
