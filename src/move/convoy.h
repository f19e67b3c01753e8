/* A platform and all that it carries or pushes, directly or through others. */
#ifndef AABB_MOVE_CONVOY_H
#define AABB_MOVE_CONVOY_H

#include "move/trip.h"

#define AABB_NO_MEMBER UINT32_MAX

/* What is asked of a member on one axis. */
typedef struct aabb_demand {
    double shift;
    double forced;  /* How much of that distance it is crushed for lacking. */
    int side;       /* The face that is to land exactly. */
    bool is_pushed; /* Not just dragged along. */

} aabb_demand_t;

typedef struct aabb_member {
    aabb_demand_t demands[AABB_AXES];
    aabb_box_t start;
    aabb_box_t goal; /* As far as the demands take it when only the scenery is in its way. */
    uint32_t slot;
    uint32_t bearer; /* The member that it stands on, or AABB_NO_MEMBER. */
    uint32_t visits;
    bool is_due; /* For a visit. */
} aabb_member_t;

typedef struct aabb_convoy {
    collide_world_t *world;
    collide_mover_t mover; /* The riders', with no step or snap. */
    uint64_t rider_layers;
    aabb_member_t *members; /* The platform is the first. */
    uint32_t count;

} aabb_convoy_t;

/* Finds the members and their goals, and changes nothing. */
collide_status_t aabb_gather_convoy(aabb_convoy_t *convoy, const char *function, uint32_t platform,
                                    aabb_vec_t delta);

/* How far one face of a member is from where it started, when its box is `box`. */
AABB_INLINE double aabb_shift_of(aabb_member_t *member, aabb_box_t box, int axis) {
    const aabb_face_t face = {axis, member->demands[axis].side};
    return (double)*aabb_box_face(&box, face) - (double)*aabb_box_face(&member->start, face);
}

/* Slides a member from where it is, through the platform and any riders on `passed_layers`. False
 * if it would end out of range. */
bool aabb_slide_member(const aabb_convoy_t *convoy, const aabb_member_t *member,
                       const double delta[AABB_AXES], uint64_t passed_layers, aabb_box_t *box);

#endif
