/* The scene: the cells and colliders that one mover can meet, and which of its faces each can stop.
 *
 * A move looks at its obstacles several times, so for a short move they are gathered once into an
 * array. A long move, or one in a crowd, searches the world for each sweep instead. Neither
 * allocates. */
#ifndef AABB_MOVE_SCENE_H
#define AABB_MOVE_SCENE_H

#include <aabb/move.h>

#include "move/shape.h"
#include "query/search.h"

/* With more obstacles than this, searching the world along the path is cheaper than testing
 * each. */
enum { AABB_MAX_NEARBY = 48 };

/* A mover that has been checked, in the form that moves use. Several moves may share one. */
typedef struct aabbi_rules {
    const collide_world_t *world;
    const collide_mover_t *mover;
    uint64_t solid, one_way;
    /* The body's face that points down. Its axis is AABB_NO_AXIS if the mover has no `up`. */
    aabbi_face_t feet;
    aabbi_ignore_list_t *ignore; /* NULL if the mover ignores nothing. */
    /* An optional filter on colliders. It may edit the obstacle, or leave it out by returning
     * false. */
    bool (*admit)(const void *data, uint32_t self, aabbi_obstacle_t *obstacle);
    const void *data;
} aabbi_rules_t;

/* A bit for each axis along which `up` is not 0. */
AABB_INLINE uint32_t aabbi_up_axes(const collide_mover_t *mover) {
    return lanes_mask(lanes_less(lanes_splat(0), aabbi_magnitudes(lanes_load(&mover->up)))) &
           AABB_XYZ;
}

/* Makes the rules for a checked mover. `ignore` is storage for its ignore list, and must outlive
 * the rules. */
AABB_INLINE aabbi_rules_t aabbi_rules_of(const collide_world_t *world, const collide_mover_t *mover,
                                         aabbi_ignore_list_t *ignore) {
    const aabb_vec_t up = mover->up;
    const int axis = (int)aabbi_bit_width(2 * aabbi_up_axes(mover) + 1) - 2;
    _Static_assert(AABB_NO_AXIS == -1, "no bit gives no axis");
    if (mover->ignore_count)
        aabbi_ignore_init(ignore, &world->colliders, world->grids.count, mover->ignore,
                          mover->ignore_count);
    return (aabbi_rules_t){.world = world,
                           .mover = mover,
                           .solid = mover->solid | mover->pushes,
                           .one_way = mover->one_way,
                           .feet = {axis, aabbi_side_of(-(up.x + up.y + up.z))},
                           .ignore = mover->ignore_count ? ignore : NULL};
}

/* Whether `self` passes through `other` whatever the mover's settings: they are the same collider,
 * they share a collision group, or `other` is a child of `self`. */
AABB_INLINE bool aabbi_is_exempt_from(const aabbi_colliders_t *colliders, uint32_t self,
                                      uint32_t other) {
    return other == self || aabbi_share_group(colliders, self, other) ||
           aabbi_parent_of(colliders, other) == self;
}

/* Whether the mover's ignore list and refiner let a cell or a collider count. */
bool aabbi_mover_accepts(const aabbi_rules_t *rules, aabbi_ref_t ref, size_t query);
/* Fills in an unsloped obstacle, working out from its layers whether it is solid, one-way or only
 * reported. `only_faces` has the bits of the public API. */
void aabbi_make_obstacle(const aabbi_rules_t *rules, aabbi_faces_t faces, uint64_t layers,
                         uint32_t only_faces, aabbi_obstacle_t *obstacle);

/* The colliders and cells in a region, as the world has them. */
typedef struct aabbi_nearby {
    aabb_box_t region;
    /* `count` is of `items`, or is AABB_TOO_MANY if items and cells together exceed
     * AABB_MAX_NEARBY. */
    uint32_t count, cell_count;
    aabbi_bvh_item_t items[AABB_MAX_NEARBY];
    aabbi_cell_t cells[AABB_MAX_NEARBY];
} aabbi_nearby_t;

/* Gathers the colliders and cells in `nearby->region`, which the caller has set to its guess at all
 * that the move can reach. `near_slot` is a collider that is probably there, or AABB_NO_SLOT. */
AABB_INLINE void aabbi_find_nearby(const collide_world_t *world, uint64_t layers,
                                   uint32_t near_slot, aabbi_nearby_t *nearby) {
    nearby->count = aabbi_broadphase_gather(&world->broadphase, layers, &nearby->region, near_slot,
                                            nearby->items, AABB_MAX_NEARBY);
    nearby->cell_count = 0;
    if (!aabbi_has_cells_on(&world->grids, layers) || nearby->count == AABB_TOO_MANY) return;
    aabbi_cell_list_t list = {nearby->cells, 0, AABB_MAX_NEARBY - nearby->count};
    if (!aabbi_grids_gather(&world->grids, layers, &nearby->region, &list))
        nearby->count = AABB_TOO_MANY;
    nearby->cell_count = list.count;
}

typedef struct aabbi_scene {
    const aabbi_rules_t *rules;
    uint32_t self;
    uint64_t crossed; /* The layers on which obstacles that do not block are reported. */
    size_t query;     /* The move's index in a batch, passed to the user's refiner callback. */
    bool is_2d;
    /* The sloped cell that the mover is dropping through, or COLLIDE_NONE. No cell in its plane
     * stops the mover. */
    collide_id_t dropped;

    /* The fields below are private to scene.h and scene.c. */
    aabbi_slope_t dropped_slope;
    bool is_gathered;
    aabbi_faces_t reach;
    uint32_t count;
    aabbi_obstacle_t obstacles[AABB_MAX_NEARBY];
} aabbi_scene_t;

/* Starts a scene for the collider in slot `self`. Until obstacles are gathered into it, every visit
 * searches the world. */
void aabbi_begin_scene(aabbi_scene_t *scene, const aabbi_rules_t *rules, uint32_t self,
                       uint64_t crossed);
void aabbi_gather_from(aabbi_scene_t *scene, const aabbi_nearby_t *nearby);
/* Gathers what a body could meet in going by a delta. */
void aabbi_gather_for(aabbi_scene_t *scene, const aabbi_body_t *body,
                      const double delta[AABB_AXES]);
/* Lets the mover fall through the one-way slope that `cell` is part of. Does nothing unless `cell`
 * is the id of a sloped cell. */
void aabbi_drop_through(aabbi_scene_t *scene, collide_id_t cell);

/* Called for each obstacle. Returns the fraction of the delta beyond which obstacles may be
 * skipped, or 1 to see them all. */
typedef double aabbi_obstacle_fn(void *context, const aabbi_obstacle_t *obstacle);

/* The slow path of aabbi_visit_scene(): searches the world, and ignores the gathered obstacles. */
void aabbi_search_scene(const aabbi_scene_t *scene, const aabbi_faces_t *faces,
                        const double delta[AABB_AXES], aabbi_obstacle_fn *visit, void *context);

/* Whether this box is inside the region whose obstacles have been gathered. */
AABB_INLINE bool aabbi_has_gathered(const aabbi_scene_t *scene, const aabbi_faces_t *faces) {
    bool is_in_reach = scene->is_gathered;
    AABB_UNROLL
    for (int axis = 0; axis < AABB_AXES; axis++)
        is_in_reach &= (scene->reach.at[AABB_LOW][axis] < faces->at[AABB_LOW][axis]) &
                       (faces->at[AABB_HIGH][axis] < scene->reach.at[AABB_HIGH][axis]);
    return is_in_reach;
}

/* Calls `visit`, in no set order, for every obstacle that the box touches as it moves by `delta`,
 * and perhaps for others. */
AABB_INLINE void aabbi_visit_scene(const aabbi_scene_t *scene, const aabbi_faces_t *faces,
                                   const double delta[AABB_AXES], aabbi_obstacle_fn *visit,
                                   void *context) {
    const aabbi_faces_t swept = aabbi_swept_faces(faces, delta, 0);
    if (AABB_UNLIKELY(!aabbi_has_gathered(scene, &swept))) {
        aabbi_search_scene(scene, faces, delta, visit, context);
        return;
    }
    for (uint32_t i = 0; i < scene->count; i++) visit(context, &scene->obstacles[i]);
}

#endif
