#include "move/scene.h"

/* ---- Any obstacle ---- */

bool aabbi_mover_accepts(const aabbi_rules_t *rules, aabbi_ref_t ref, size_t query) {
    if (rules->ignore && aabbi_ignore_has(rules->ignore, aabbi_id_of_ref(rules->world, ref)))
        return false;
    const collide_refiner_t *refiner = rules->mover->refiner;
    if (!refiner || !refiner->accept) return true;
    const collide_candidate_t candidate = aabbi_candidate_of(rules->world, ref, query, 0);
    return refiner->accept(refiner->context, &candidate);
}

void aabbi_make_obstacle(const aabbi_rules_t *rules, aabbi_faces_t faces, uint64_t layers,
                         uint32_t only_faces, aabbi_obstacle_t *obstacle) {
    /* An obstacle's low face stops a body's high one, so each pair of bits is swapped. */
    const uint32_t own = only_faces >> AABB_FIRST_FACE_BIT, low_faces = 0x15;
    const uint32_t named = (own & low_faces) << 1 | (own >> 1 & low_faces);
    obstacle->faces = faces;
    obstacle->layers = layers;
    obstacle->role = !(layers & (rules->solid | rules->one_way)) ? AABB_CROSSED
                     : named || layers & rules->one_way          ? AABB_ONE_WAY
                                                                 : AABB_SOLID;
    obstacle->stops = obstacle->role == AABB_SOLID     ? AABB_STOPS_ALL
                      : obstacle->role == AABB_CROSSED ? 0
                      : named                          ? named
                                                       : aabbi_stop_bit(rules->feet);
    obstacle->incline = AABB_UNSLOPED;
    obstacle->has_moved = obstacle->gives_way = obstacle->was_pushed = false;
}

static bool admit_collider(const aabbi_scene_t *scene, uint32_t slot, const aabb_box_t *box,
                           uint64_t layers, aabbi_obstacle_t *obstacle) {
    const aabbi_rules_t *rules = scene->rules;
    const aabbi_colliders_t *colliders = &rules->world->colliders;
    obstacle->ref = aabbi_ref_of_slot(slot);
    if (aabbi_is_exempt_from(colliders, scene->self, slot) ||
        !aabbi_mover_accepts(rules, obstacle->ref, scene->query))
        return false;
    aabbi_make_obstacle(rules, aabbi_obstacle_faces(box, scene->is_2d), layers,
                        aabbi_only_faces(colliders, slot), obstacle);
    return !rules->admit || rules->admit(rules->data, scene->self, obstacle);
}

/* ---- Slopes ---- */

/* The side of a body (not its top or bottom) that faces a slope with this normal most directly. */
static aabbi_face_t side_against(const double normal[AABB_AXES], int up) {
    int best = up == AABB_Z ? AABB_Y : AABB_Z;
    for (int axis = best - 1; axis >= 0; axis--)
        if (axis != up && fabs(normal[axis]) > fabs(normal[best])) best = axis;
    return (aabbi_face_t){best, aabbi_side_of(-normal[best])};
}

static aabbi_incline_t incline_of(const aabbi_rules_t *rules, const aabbi_obstacle_t *obstacle) {
    /* A slope of exactly `max_slope` must be walkable, however its cell's size was rounded. */
    const double tolerance = 1 + 1e-6;
    const double upward = -aabbi_toward(rules->feet, obstacle->slope.normal);
    if (upward <= 0) return AABB_WALL_OR_ROOF;
    const double across = fabs(obstacle->slope.normal[obstacle->uphill.axis]);
    const double most = rules->mover->max_slope > 0 ? rules->mover->max_slope : 1;
    return across <= upward * most * tolerance ? AABB_GROUND : AABB_STEEP;
}

/* A slope's tip is its low end, and its apex is its high end. */
typedef struct apex_search {
    const aabbi_scene_t *scene;
    const aabbi_obstacle_t *lower;
    aabb_box_t apex;
} apex_search_t;

/* A grid search callback. Returns false, which ends the search, at a cell that continues the slope:
 * it rises the same way, and its low end is at `search->apex`. */
static bool does_not_go_on(void *data, const aabbi_cell_t *cell) {
    const apex_search_t *search = data;
    const aabbi_rules_t *rules = search->scene->rules;
    if (!cell->tile->is_sloped || cell->ref == search->lower->ref ||
        !aabbi_mover_accepts(rules, cell->ref, search->scene->query))
        return true;
    const double *own = search->lower->slope.normal, *other = cell->slope.normal;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if ((own[axis] > 0) != (other[axis] > 0) || (own[axis] < 0) != (other[axis] < 0))
            return true;
        if (own[axis] == 0) continue;
        const bool tip_is_low = (own[axis] > 0) == (axis == rules->feet.axis);
        const float tip = aabbi_on(tip_is_low ? &cell->box.min : &cell->box.max, axis);
        if (tip < aabbi_on(&search->apex.min, axis) || tip > aabbi_on(&search->apex.max, axis))
            return true;
    }
    return false;
}

/* Whether another slope continues from this cell's high end. If so, as in the middle of one-way
 * stairs, that end is not a ledge for a body to land on. */
static bool slope_goes_on(const aabbi_scene_t *scene, const aabbi_cell_t *cell,
                          const aabbi_obstacle_t *obstacle) {
    const aabbi_rules_t *rules = scene->rules;
    aabb_vec_t apex = aabb_center(cell->box);
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const double part = cell->slope.normal[axis];
        const bool is_high = (part > 0) == (axis == rules->feet.axis);
        if (part != 0)
            *aabbi_at(&apex, axis) = aabbi_on(is_high ? &cell->box.max : &cell->box.min, axis);
    }
    apex_search_t search = {scene, obstacle, aabbi_widen((aabb_box_t){apex, apex})};
    const uint64_t layers = rules->one_way | (cell->tile->given.only_faces ? obstacle->layers : 0);
    return !aabbi_grids_overlap(&rules->world->grids, layers, &search.apex, does_not_go_on,
                                &search);
}

/* Whether a one-way cell's slope blocks. It does if the cell's face that it replaces along `up`
 * would. If the slope does not lean on `up`, either of the faces that it leans toward will do. */
static bool stops_at_slope(const aabbi_obstacle_t *obstacle, aabbi_face_t feet) {
    const bool has_up = aabbi_toward(feet, obstacle->slope.normal) != 0;
    uint32_t faces = 0;
    for (int axis = 0; axis < AABB_AXES; axis++)
        if (obstacle->slope.normal[axis] != 0 && (!has_up || axis == feet.axis))
            faces |=
                aabbi_stop_bit((aabbi_face_t){axis, aabbi_side_of(-obstacle->slope.normal[axis])});
    return obstacle->stops & faces;
}

/* Stops a one-way cell from blocking if it is part of the slope that the mover is dropping through.
 * Each cell works out its own plane, so planes are compared with a tolerance. */
static void let_through_if_dropped(const aabbi_scene_t *scene, aabbi_obstacle_t *obstacle) {
    const double tolerance = 1e-5;
    if (!scene->dropped || !obstacle->incline || obstacle->role != AABB_ONE_WAY) return;
    const aabbi_slope_t *own = &obstacle->slope, *dropped = &scene->dropped_slope;
    const double depth = aabbi_slope_height(own, &obstacle->faces, NULL);
    if (aabbi_dot(own->normal, dropped->normal) > 1 - tolerance * tolerance &&
        fabs(aabbi_slope_height(dropped, &obstacle->faces, NULL) - depth) <=
            sqrt(tolerance) * fabs(depth))
        obstacle->stops = 0;
}

static void give_slope(const aabbi_scene_t *scene, const aabbi_cell_t *cell,
                       aabbi_obstacle_t *obstacle) {
    const aabbi_face_t feet = scene->rules->feet;
    obstacle->slope = cell->slope;
    obstacle->uphill = side_against(cell->slope.normal, feet.axis);
    obstacle->incline = incline_of(scene->rules, obstacle);
    obstacle->slope_face = obstacle->incline == AABB_GROUND ? feet : obstacle->uphill;
    if (obstacle->role != AABB_ONE_WAY || !stops_at_slope(obstacle, feet)) return;
    obstacle->stops |= AABB_STOPS_AT_SLOPE;
    if (obstacle->incline != AABB_WALL_OR_ROOF && slope_goes_on(scene, cell, obstacle))
        obstacle->stops &= ~aabbi_stop_bit(feet);
    let_through_if_dropped(scene, obstacle);
}

static bool admit_cell(const aabbi_scene_t *scene, const aabbi_cell_t *cell,
                       aabbi_obstacle_t *obstacle) {
    if (!aabbi_mover_accepts(scene->rules, cell->ref, scene->query)) return false;
    obstacle->ref = cell->ref;
    const collide_tile_t *tile = &cell->tile->given;
    aabbi_make_obstacle(scene->rules, aabbi_obstacle_faces(&cell->box, scene->is_2d), tile->layers,
                        tile->only_faces, obstacle);
    /* A 2D body spans every z, so a cell whose slope leans on z is a full box to it. */
    if (cell->tile->is_sloped && !(scene->is_2d && cell->slope.normal[AABB_Z] != 0))
        give_slope(scene, cell, obstacle);
    return true;
}

void aabbi_drop_through(aabbi_scene_t *scene, collide_id_t cell) {
    aabbi_cell_t found;
    if (!aabbi_find_cell(&scene->rules->world->grids, cell, &found) || !found.tile->is_sloped ||
        (scene->is_2d && found.slope.normal[AABB_Z] != 0))
        return;
    scene->dropped = cell;
    scene->dropped_slope = found.slope;
    for (uint32_t i = 0; i < scene->count; i++) let_through_if_dropped(scene, &scene->obstacles[i]);
}

/* ---- Gathering ---- */

static uint64_t layers_of(const aabbi_scene_t *scene) {
    return scene->rules->solid | scene->rules->one_way | scene->crossed;
}

void aabbi_begin_scene(aabbi_scene_t *scene, const aabbi_rules_t *rules, uint32_t self,
                       uint64_t crossed) {
    scene->rules = rules;
    scene->self = self;
    scene->crossed = crossed;
    scene->query = scene->count = 0;
    scene->is_2d = aabbi_is_2d(&rules->world->colliders.boxes[self]);
    scene->dropped = COLLIDE_NONE;
    scene->is_gathered = false;
    scene->reach = (aabbi_faces_t){{{0}}};
}

void aabbi_gather_from(aabbi_scene_t *scene, const aabbi_nearby_t *nearby) {
    if (nearby->count == AABB_TOO_MANY) return;
    uint32_t count = 0;
    for (const aabbi_bvh_item_t *item = nearby->items; item < nearby->items + nearby->count; item++)
        count += admit_collider(scene, item->id, &item->box, item->filter.layers,
                                &scene->obstacles[count]);
    for (uint32_t i = 0; i < nearby->cell_count; i++)
        count += admit_cell(scene, &nearby->cells[i], &scene->obstacles[count]);
    scene->count = count;
    scene->is_gathered = true;
    scene->reach = aabbi_faces_of(&nearby->region);
}

AABB_NOINLINE void aabbi_gather_for(aabbi_scene_t *scene, const aabbi_body_t *body,
                                    const double delta[AABB_AXES]) {
    const double margin = 2 * (body->skin[AABB_X] + body->skin[AABB_Y] + body->skin[AABB_Z]);
    const aabbi_faces_t reach = aabbi_swept_faces(&body->faces, delta, margin);
    aabbi_nearby_t nearby;
    nearby.region = aabbi_box_around(&reach, scene->is_2d);
    aabbi_find_nearby(scene->rules->world, layers_of(scene), AABB_NO_SLOT, &nearby);
    aabbi_gather_from(scene, &nearby);
}

/* ---- Searching ---- */

typedef struct visitor {
    const aabbi_scene_t *scene;
    aabbi_obstacle_fn *visit;
    void *context;
} visitor_t;

static float offer_cell(void *context, const aabbi_cell_t *cell, float limit) {
    const visitor_t *visitor = context;
    aabbi_obstacle_t obstacle;
    return admit_cell(visitor->scene, cell, &obstacle)
               ? (float)visitor->visit(visitor->context, &obstacle)
               : limit;
}

static float offer_collider(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    const visitor_t *visitor = context;
    aabbi_obstacle_t obstacle;
    const uint64_t layers = visitor->scene->rules->world->colliders.layers[slot];
    return admit_collider(visitor->scene, slot, box, layers, &obstacle)
               ? (float)visitor->visit(visitor->context, &obstacle)
               : limit;
}

void aabbi_search_scene(const aabbi_scene_t *scene, const aabbi_faces_t *faces,
                        const double delta[AABB_AXES], aabbi_obstacle_fn *visit, void *context) {
    visitor_t visitor = {scene, visit, context};
    const collide_world_t *world = scene->rules->world;
    /* The cast goes by floats, so its box is grown by what rounding the delta loses. */
    aabb_vec_t rounded;
    double lost[AABB_AXES];
    for (int axis = 0; axis < AABB_AXES; axis++)
        lost[axis] = delta[axis] - (*aabbi_at(&rounded, axis) = (float)delta[axis]);
    const aabbi_faces_t grown = aabbi_swept_faces(faces, lost, 0);
    const aabb_box_t box = aabbi_box_around(&grown, scene->is_2d);
    aabbi_grids_cast(&world->grids, layers_of(scene), &box, rounded, 1, offer_cell, &visitor);
    aabbi_broadphase_cast(&world->broadphase, layers_of(scene), &box, rounded, offer_collider,
                          &visitor);
}
