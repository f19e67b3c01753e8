/* The usual move of a walker, in floats: it stands on a level floor, goes across it, and comes near
 * nothing else. That gives the bits that the long way would. Whatever is within a margin of being
 * otherwise is left to the long way. */
#include "move/open_ground.h"

enum { MAX_FLOORS = 9 };

typedef struct floor {
    const aabb_box_t *box;
    aabbi_ref_t ref;
} floor_t;

typedef struct walk {
    const aabbi_rules_t *rules;
    aabbi_corners_t start, end, swept;
    lanes_t margin;
    /* A bit for each axis across on which the body can be beside a floor. At the limit of z it may
     * not be, since a 2D box is met at any z. */
    uint32_t bounded_axes;
    uint32_t up_bit, start_count, end_count;
    floor_t under_start[MAX_FLOORS], under_end[MAX_FLOORS];
} walk_t;

/* Lists the floor if the body is well over it. False if it is only just so. */
AABB_INLINE bool note_floor(const walk_t *walk, aabbi_corners_t body, aabbi_corners_t corners,
                            floor_t floor, floor_t *list, uint32_t *count) {
    const lanes_t depth =
        lanes_min(lanes_sub(corners.max, body.min), lanes_sub(body.max, corners.min));
    const bool is_over =
        !(~(lanes_mask(lanes_less(walk->margin, depth)) | walk->up_bit) & AABB_XYZ);
    const bool is_off = lanes_mask(lanes_at_most(depth, lanes_splat(0))) & walk->bounded_axes;
    list[*count] = floor;
    *count += is_over;
    return (is_over | is_off) & (*count < MAX_FLOORS);
}

AABB_INLINE bool look_at(walk_t *walk, const aabb_box_t *box, aabbi_ref_t ref, uint64_t layers) {
    const aabbi_corners_t corners = aabbi_load_corners(box);
    if (!aabbi_corners_overlap(walk->swept, corners)) return true;
    const lanes_t touches = walk->rules->feet.side == AABB_LOW
                                ? lanes_equal(corners.max, walk->start.min)
                                : lanes_equal(corners.min, walk->start.max);
    const floor_t floor = {box, ref};
    return lanes_mask(touches) & walk->up_bit &&
           layers & (walk->rules->solid | walk->rules->one_way) &&
           note_floor(walk, walk->start, corners, floor, walk->under_start, &walk->start_count) &&
           note_floor(walk, walk->end, corners, floor, walk->under_end, &walk->end_count);
}

static bool look_around(walk_t *walk, const aabbi_nearby_t *nearby, uint32_t self) {
    for (const aabbi_cell_t *cell = nearby->cells; cell < nearby->cells + nearby->cell_count;
         cell++)
        if (cell->tile->is_sloped ||
            !look_at(walk, &cell->box, cell->ref, cell->tile->given.layers))
            return false;
    for (const aabbi_bvh_item_t *item = nearby->items; item < nearby->items + nearby->count; item++)
        if (aabbi_notices(walk->rules, self, item->id) &&
            !look_at(walk, &item->box, aabbi_ref_of_slot(item->id), item->filter.layers))
            return false;
    return walk->start_count && walk->end_count;
}

static aabbi_ref_t choose_ground(const walk_t *walk, const aabb_box_t *end) {
    if (walk->end_count == 1) return walk->under_end->ref;
    const bool is_2d = aabbi_is_2d(end);
    aabbi_faces_t own = aabbi_faces_of(end);
    if (is_2d) own.at[AABB_LOW][AABB_Z] = own.at[AABB_HIGH][AABB_Z] = 0;
    aabbi_ref_t best = AABB_NO_REF;
    double most = 0;
    for (const floor_t *floor = walk->under_end; floor < walk->under_end + walk->end_count;
         floor++) {
        const aabbi_faces_t other = aabbi_obstacle_faces(floor->box, is_2d);
        const double area = aabbi_area_underfoot(&own, &other, walk->rules->feet.axis);
        if (area < most || (area == most && floor->ref > best)) continue;
        most = area;
        best = floor->ref;
    }
    return best;
}

static void list_hits(walk_t *walk, const aabbi_request_t *request, aabb_vec_t start) {
    collide_move_t *result = request->result;
    result->hit_total = walk->start_count;
    result->hit_count = (uint32_t)AABB_MIN(walk->start_count, request->capacity);
    floor_t *floors = walk->under_start;
    for (uint32_t i = 0; i < result->hit_count; i++) {
        uint32_t first = i;
        for (uint32_t other = i + 1; other < walk->start_count; other++)
            if (floors[other].ref < floors[first].ref) first = other;
        request->hits[i] =
            (collide_cast_t){.id = floors[first].ref, .hit = {0, start, result->normal}};
        aabbi_name_cast(walk->rules->world, &request->hits[i], true);
        floors[first] = floors[i];
    }
}

bool aabbi_walk_on_level(const aabbi_rules_t *rules, const aabbi_request_t *request,
                         const aabbi_outset_t *outset, const aabbi_nearby_t *nearby) {
    const aabbi_face_t feet = rules->feet;
    if (feet.axis == AABB_NO_AXIS || rules->mover->response != COLLIDE_SLIDE ||
        rules->mover->flags || rules->admit || rules->ignore || nearby->count == AABB_TOO_MANY)
        return false;
    const aabb_box_t *start = &rules->world->colliders.boxes[request->slot];
    const float fall = aabbi_on(&request->delta, feet.axis) * (float)aabbi_sign(feet.side);
    if (fall < 0 || (feet.axis == AABB_Z && aabbi_is_2d(start))) return false;

    aabbi_outset_t level = *outset;
    level.delta = lanes_without(
        outset->delta, lanes_less(lanes_splat(0), aabbi_magnitude(lanes_load3(&rules->mover->up))));
    aabb_box_t end[2] = {0}; /* The second is for reading past the first. */
    if (!aabbi_move_freely(&level, end)) return false;
    walk_t walk;
    walk.rules = rules;
    walk.start = outset->box;
    walk.end = aabbi_load_corners(end);
    walk.margin = aabbi_margin_of_move(outset);
    const aabbi_corners_t both = aabbi_corners_union(walk.start, walk.end);
    walk.swept =
        (aabbi_corners_t){lanes_sub(both.min, walk.margin), lanes_add(both.max, walk.margin)};
    walk.up_bit = 1U << feet.axis;
    const lanes_t farthest = lanes_max(aabbi_magnitude(both.min), aabbi_magnitude(both.max));
    walk.bounded_axes =
        lanes_mask(lanes_less(farthest, lanes_splat(AABB_LIMIT))) & AABB_XYZ & ~walk.up_bit;
    walk.start_count = walk.end_count = 0;
    if (!look_around(&walk, nearby, request->slot)) return false;

    collide_move_t *result = request->result;
    const aabb_vec_t corner = start->min;
    *result = (collide_move_t){.box = *end,
                               .ground = aabbi_id_of_ref(rules->world, choose_ground(&walk, end))};
    *aabbi_at(&result->ground_normal, feet.axis) = (float)-aabbi_sign(feet.side);
    if (fall == 0) return true;
    result->normal = result->ground_normal;
    list_hits(&walk, request, corner);
    return true;
}
