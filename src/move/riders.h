/* A platform and all that it carries or pushes, directly or through others. */
#ifndef AABB_MOVE_RIDERS_H
#define AABB_MOVE_RIDERS_H

#include "move/context.h"

#define AABB_NO_MEMBER UINT32_MAX

/* The displacement that is required of a member on one axis. */
typedef struct aabbi_displacement {
    double shift;
    double forced;  /* How much of that distance it is crushed for lacking. */
    int side;       /* The face that is to land exactly. */
    bool is_pushed; /* Not just dragged along. */
} aabbi_displacement_t;

typedef struct aabbi_member {
    aabbi_displacement_t required[AABB_AXES];
    aabb_box_t start;
    aabb_box_t goal; /* As far as its required displacements take it when only non-riders are in its
                        way. */
    uint32_t slot;
    uint32_t support; /* The member that it stands on, or AABB_NO_MEMBER. */
    uint32_t visits;
    bool is_due; /* For a visit. */
} aabbi_member_t;

typedef struct aabbi_rider_set {
    collide_world_t *world;
    collide_mover_t mover; /* The riders', with no step or snap. */
    uint64_t rider_layers;
    aabbi_member_t *members; /* The platform is the first. */
    uint32_t count, capacity;
    uint32_t *table;          /* A hash table of the members' numbers, by slot. */
    collide_id_t *neighbours; /* Of the member that is being visited. */
    size_t neighbour_capacity;
} aabbi_rider_set_t;

/* Finds the members and their goals, and changes nothing. Hands on the set, in the arena. */
collide_status_t aabbi_gather_riders(aabbi_rider_set_t *set, const char *function,
                                     uint32_t platform, aabb_vec_t delta);

/* How far one face of a member is from where it started, when its box is `box`. */
AABB_INLINE double aabbi_shift_of(aabbi_member_t *member, aabb_box_t box, int axis) {
    const aabbi_face_t face = {axis, member->required[axis].side};
    return (double)*aabbi_box_face(&box, face) - (double)*aabbi_box_face(&member->start, face);
}

/* Slides a member from where it is, through the platform and any riders on `passed_layers`. False
 * if it would end out of range. */
bool aabbi_slide_member(const aabbi_rider_set_t *set, const aabbi_member_t *member,
                        const double delta[AABB_AXES], uint64_t passed_layers, aabb_box_t *box);

#endif
