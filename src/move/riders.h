/* Colliders that move together: a platform and all that it carries or pushes, directly or through
 * others, or a mover and what it pushes.
 *
 * They all move at once, over a time from 0 to 1, and each keeps its velocity until something
 * happens to it: it is met, it meets a solid, or a member that it is linked to changes its own.
 * Links pass velocities forward, and limits on them back. So no order of members shows in where
 * they end, and the work is in proportion to what happens. */
#ifndef AABB_MOVE_RIDERS_H
#define AABB_MOVE_RIDERS_H

#include "move/context.h"

#define AABB_NO_NUMBER UINT32_MAX /* Of a member or a link. */

/* Times that differ by less than this share are one moment. */
#define AABB_MOMENT 1e-13

/* A leader has met a follower, or has it standing on it. */
typedef struct aabbi_link {
    uint32_t leader, follower;
    uint32_t next_in, next_out; /* Of the follower's links, and of the leader's. */
    aabbi_face_t face;          /* The follower's. */
    double gap;                 /* How much farther the leader had gone when they met. */
    double time;                /* When that was. */
    aabb_vec_t corner;          /* The leader's min, then. */
    bool carries, pushes, blocks, is_inside, has_ended;
    bool rests; /* It pushes only once the leader is pushed down. */
} aabbi_link_t;

/* What a member is due for. */
typedef enum aabbi_duty { AABB_UPDATE, AABB_SEARCH, AABB_DUTIES } aabbi_duty_t;

typedef struct aabbi_member {
    aabbi_body_t start;
    aabb_box_t box; /* The start, until it has been placed. */
    uint32_t slot;
    aabbi_role_t role;
    /* On each axis, it had gone `offset` at the time `since`. */
    double velocity[AABB_AXES], offset[AABB_AXES], since[AABB_AXES];
    double limits[AABB_SIDES][AABB_AXES]; /* On its speed toward each side. They only fall. */
    double walls[AABB_SIDES][AABB_AXES];  /* The solids that set a limit, or NAN. */
    double forced[AABB_AXES];             /* It is crushed if it goes less far than this. */
    double deflect_time;                  /* When a slope last turned it, */
    uint32_t deflect_count;               /* and how often at that moment. */
    double turn_time, wake_time;          /* When it next meets a solid, and anything. */
    uint32_t first_in, first_out, heap_place;
    uint32_t next_due[AABB_DUTIES];
    bool is_due[AABB_DUTIES];
    bool is_rider; /* It is carried or pushed, and not only in someone's way. */
    bool has_found_riders, is_placed;
} aabbi_member_t;

/* Set up to `piece_count`, and leave the rest zeros. */
typedef struct aabbi_rider_set {
    collide_world_t *world;
    aabbi_rules_t rules;
    uint64_t rider_layers;
    const double *drive;  /* The first member's delta if it is a mover. NULL for a platform. */
    uint32_t piece_count; /* A platform's colliders are the first members. */

    uint64_t piece_layers;
    bool has_hidden_piece; /* One that is on no layer, and so is found by no search. */
    double time;
    aabbi_faces_t travel; /* Bounds how far any member goes. */
    aabbi_member_t *members;
    uint32_t count, capacity;
    uint32_t *table; /* A hash table of the members' numbers, by slot. */
    uint32_t *heap;  /* Of members, by wake time. */
    uint32_t heap_count;
    uint32_t due_count[AABB_DUTIES], first_due[AABB_DUTIES], last_due[AABB_DUTIES];
    aabbi_link_t *links;
    uint32_t link_count, link_capacity;
    uint64_t *neighbours; /* Slots, and room for as many again. */
    uint32_t neighbour_count, neighbour_capacity;
    bool is_out_of_memory;
} aabbi_rider_set_t;

AABB_INLINE bool aabbi_is_now(const aabbi_rider_set_t *set, double wait) {
    return wait <= set->time * AABB_MOMENT;
}

AABB_INLINE double aabbi_shift_at(const aabbi_member_t *member, int axis, double time) {
    return member->offset[axis] + member->velocity[axis] * (time - member->since[axis]);
}

AABB_INLINE aabbi_body_t aabbi_body_at(const aabbi_member_t *member, double time) {
    aabbi_body_t body = member->start;
    for (int axis = 0; axis < AABB_AXES; axis++)
        for (int side = 0; side < AABB_SIDES; side++)
            body.faces.at[side][axis] += aabbi_shift_at(member, axis, time);
    return body;
}

/* A body's faces as another meets them. */
AABB_INLINE aabbi_faces_t aabbi_faces_met(aabbi_faces_t faces, const aabb_box_t *own,
                                          const aabb_box_t *other) {
    if (aabbi_is_2d(own) || aabbi_is_2d(other)) {
        faces.at[AABB_LOW][AABB_Z] = -HUGE_VAL;
        faces.at[AABB_HIGH][AABB_Z] = HUGE_VAL;
    }
    return faces;
}

AABB_INLINE bool aabbi_can_ride(const aabbi_rider_set_t *set, uint32_t slot) {
    const aabbi_colliders_t *colliders = &set->world->colliders;
    return colliders->layers[slot] & set->rider_layers && colliders->flags[slot] & COLLIDE_DYNAMIC;
}

/* ---- rider_set.c. The set's memory is in the arena, and any member or link may move. ---- */

/* A slot's member as it would join the set. */
aabbi_member_t aabbi_new_member(const aabbi_rider_set_t *set, uint32_t slot);
/* AABB_NO_NUMBER if it has none. */
uint32_t aabbi_find_member(const aabbi_rider_set_t *set, uint32_t slot);
/* Finds it or adds it. AABB_NO_NUMBER if out of memory. */
uint32_t aabbi_add_member(aabbi_rider_set_t *set, uint32_t slot);
void aabbi_add_link(aabbi_rider_set_t *set, aabbi_link_t link);
void aabbi_add_neighbour(aabbi_rider_set_t *set, uint32_t slot);

/* Members are taken in the order in which they became due. AABB_NO_NUMBER if none is. */
void aabbi_make_due(aabbi_rider_set_t *set, aabbi_duty_t duty, uint32_t number);
uint32_t aabbi_take_due(aabbi_rider_set_t *set, aabbi_duty_t duty);
/* Has a member woken by this time, if that is before 1. */
void aabbi_wake_by(aabbi_rider_set_t *set, uint32_t number, double time);
/* Takes the member that wakes first, of which there is one, and goes on to its time. */
uint32_t aabbi_take_woken(aabbi_rider_set_t *set);

/* ---- rider_links.c ---- */

/* Links a member to those that it meets now, and has the later meetings woken for. */
void aabbi_search_links(aabbi_rider_set_t *set, uint32_t number);

/* ---- rider_solids.c ---- */

/* What a member's leaders and followers ask of it. */
typedef struct aabbi_demands {
    bool is_pushed[AABB_AXES], is_carried;
    aabbi_faces_t limits; /* On its speed toward each side. */
} aabbi_demands_t;

/* Changes the velocity by what solids do to it at once, and finds when the next one will. */
void aabbi_meet_solids(const aabbi_rider_set_t *set, aabbi_member_t *member,
                       const aabbi_demands_t *demands, double velocity[AABB_AXES]);

/* ---- rider_motion.c ---- */

void aabbi_set_velocity(aabbi_rider_set_t *set, uint32_t number, const double velocity[AABB_AXES]);
/* Runs from the members that are due to the time 1. Changes nothing in the world, and reports
 * nothing. */
collide_status_t aabbi_run_riders(aabbi_rider_set_t *set);

/* ---- rider_places.c ---- */

/* Moves the riders to where they have ended. The pieces, or the mover, have their last boxes. */
void aabbi_place_riders(aabbi_rider_set_t *set, aabbi_undo_log_t *log);

#endif
