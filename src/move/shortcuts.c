/* Every move starts here, in aabbi_plan_move(), which gathers the obstacles in reach. Two common
 * kinds of move also end here, in SIMD floats: one through open space, and a slide along a floor or
 * a wall that comes near nothing else. Both give bit for bit the result that plan.c would.
 *
 * Any other move, such as one near a ledge or a slope, or one too close to call in floats, goes on
 * to aabbi_plan_in_full() in plan.c. */
#include "move/move.h"

typedef struct outset {
    aabbi_corners_t box;
    lanes_t size, remainder;
    lanes_t given;
    /* A safe distance that covers the skin (the collision tolerance), rounding, the remainder, and
     * how much a squeezed box may grow back. */
    lanes_t margin;
} outset_t;

AABB_INLINE outset_t outset_of(const aabbi_colliders_t *colliders, uint32_t slot,
                               aabb_vec_t delta) {
    const aabbi_corners_t box = aabbi_load_corners(&colliders->boxes[slot]);
    const lanes_t min = lanes_xyz(box.min), max = lanes_xyz(box.max), zero = lanes_splat(0);
    const aabbi_motion_t *motion = &colliders->motions[slot];
    const bool has_motion = colliders->marks[slot] & AABB_HAS_MOTION;
    AABB_PREFETCH_ROWS(colliders->ids, slot);
    AABB_PREFETCH_ROWS(colliders->boxes, slot);
    AABB_PREFETCH_ROWS(colliders->motions, slot);
    outset_t outset = {
        {min, max},
        has_motion ? lanes_load3(&motion->size) : lanes_sub(max, min),
        has_motion ? lanes_load3(&motion->remainder) : zero,
        lanes_set(delta.x, delta.y, aabbi_is_2d(&colliders->boxes[slot]) ? 0 : delta.z, 0),
        zero};
    const lanes_t place = lanes_add(lanes_max(aabbi_magnitudes(min), aabbi_magnitudes(max)),
                                    aabbi_magnitudes(outset.given));
    const lanes_t squeeze = lanes_max(lanes_sub(outset.size, lanes_sub(max, min)), zero);
    outset.margin = lanes_add(lanes_add(lanes_mul(outset.size, lanes_splat(0x1p-8f)),
                                        lanes_mul(place, lanes_splat(0x1p-19f))),
                              lanes_add(lanes_add(squeeze, aabbi_magnitudes(outset.remainder)),
                                        lanes_splat(4 * FLT_MIN)));
    return outset;
}

/* A SIMD mask that selects one axis. */
AABB_INLINE lanes_t lane_of(int axis) {
    return lanes_equal(lanes_set(AABB_X, AABB_Y, AABB_Z, AABB_AXES), lanes_splat((float)axis));
}

/* A box that overlaps whatever the move could touch, stand on, step over or grow back into. */
AABB_INLINE void find_reach(const outset_t *outset, const aabbi_rules_t *rules, aabb_box_t *reach) {
    const collide_mover_t *mover = rules->mover;
    const lanes_t zero = lanes_splat(0),
                  margin = lanes_add(outset->margin, lanes_splat(2 * mover->quantum));
    lanes_t low = lanes_sub(lanes_min(outset->given, zero), margin),
            high = lanes_add(lanes_max(outset->given, zero), margin);
    if (rules->feet.axis != AABB_NO_AXIS) {
        const bool feet_are_low = rules->feet.side == AABB_LOW;
        const lanes_t up = lane_of(rules->feet.axis);
        low = lanes_sub(
            low, lanes_and(up, lanes_splat(feet_are_low ? mover->snap : mover->step_height)));
        high = lanes_add(
            high, lanes_and(up, lanes_splat(feet_are_low ? mover->step_height : mover->snap)));
    }
    aabbi_write_box(reach, (aabbi_corners_t){lanes_add(outset->box.min, low),
                                             lanes_add(outset->box.max, high)});
    /* A 2D box is met at any z, even one beyond its own. */
    if (reach->min.z <= -AABB_LIMIT || reach->max.z >= AABB_LIMIT) {
        reach->min.z = -FLT_MAX;
        reach->max.z = FLT_MAX;
    }
}

typedef struct free_move {
    aabbi_corners_t end;
    lanes_t remainder;
} free_move_t;

/* Moves the box by its whole delta, except on the `blocked` axes. False if plan.c must do the
 * rounding instead: the remainder is as large as the delta, the box ends out of range, one face may
 * have far coarser floats than its opposite, or the box would change size on an axis along which it
 * does not move. */
AABB_INLINE bool move_freely(const outset_t *outset, lanes_t blocked, free_move_t *move) {
    const lanes_t zero = lanes_splat(0),
                  is_given = lanes_less(zero, aabbi_magnitudes(outset->given));
    const lanes_t wanted = lanes_add(outset->given, outset->remainder);
    const lanes_t is_outweighed =
        lanes_and(is_given, lanes_at_most(aabbi_magnitudes(outset->given),
                                          aabbi_magnitudes(outset->remainder)));
    const lanes_t delta = lanes_and(wanted, lanes_without(is_given, blocked));
    const lanes_t min = lanes_add(lanes_add(outset->box.min, delta), zero),
                  max = lanes_add(min, outset->size);
    const lanes_t low = aabbi_magnitudes(min), high = aabbi_magnitudes(max),
                  larger = lanes_max(low, high);
    const lanes_t is_lopsided =
        lanes_and(lanes_less(lanes_splat(128), larger),
                  lanes_less(lanes_mul(lanes_min(low, high), lanes_splat(8)), larger));
    const lanes_t would_resize =
        lanes_without(lanes_equal(min, outset->box.min), lanes_equal(max, outset->box.max));
    const lanes_t is_beyond = lanes_less(lanes_splat(AABB_LIMIT), larger);
    move->end = (aabbi_corners_t){min, max};
    move->remainder = lanes_add(lanes_add(lanes_sub(delta, lanes_sub(min, outset->box.min)),
                                          lanes_without(outset->remainder, is_given)),
                                zero);
    return !lanes_mask(
        lanes_or(lanes_or(is_lopsided, would_resize), lanes_or(is_beyond, is_outweighed)));
}

AABB_INLINE void write_result(const outset_t *outset, const free_move_t *move, lanes_t blocked,
                              collide_move_t *result, aabbi_motion_t *motion) {
    /* GCC would call memset() for a struct of this size, and first spill every vector. */
    _Static_assert(sizeof *result % sizeof(lanes_t) == 0, "a result is whole vectors");
    AABB_UNROLL
    for (size_t at = 0; at < sizeof *result; at += sizeof(lanes_t))
        lanes_store((char *)result + at, lanes_splat(0));
    aabbi_write_box(&result->box, move->end);
    lanes_store3(&result->clipped_delta, lanes_without(outset->given, blocked));
    lanes_store3(&motion->size, outset->size);
    lanes_store3(&motion->remainder, move->remainder);
    motion->ground = COLLIDE_NONE;
}

/* ---- A slide along a flat surface that the body already touches ---- */

/* Nearby obstacles are numbered, cells first and then colliders. A set of them is a uint64_t with
 * one bit for each. */
_Static_assert(AABB_MAX_NEARBY <= 64, "a set is one word");

typedef struct flat_slide {
    aabbi_corners_t start, end, swept;
    lanes_t margin;
    uint64_t blocking_layers;
    /* A bit for each axis along the surface on which not overlapping an obstacle proves that the
     * body is off it. */
    uint32_t bounded_axes;
    /* The body's face that is against the surface: a bit for its axis, and its side. */
    uint32_t axis_bit;
    bool face_is_low;
    /* The sets of obstacles that the face touches at the start and at the end. */
    uint64_t at_start, at_end;
} flat_slide_t;

AABB_INLINE const aabb_box_t *box_at(const aabbi_nearby_t *nearby, uint32_t number) {
    return number < nearby->cell_count ? &nearby->cells[number].box
                                       : &nearby->items[number - nearby->cell_count].box;
}

AABB_INLINE aabbi_ref_t ref_at(const aabbi_nearby_t *nearby, uint32_t number) {
    return number < nearby->cell_count
               ? nearby->cells[number].ref
               : aabbi_ref_of_slot(nearby->items[number - nearby->cell_count].id);
}

/* Adds the obstacle to the set if the body overlaps it, along the surface, by more than the margin.
 * False if the overlap is within the margin, and so too close to call. */
AABB_INLINE bool note_touch(const flat_slide_t *slide, aabbi_corners_t body,
                            aabbi_corners_t obstacle, uint32_t number, uint64_t *set) {
    const lanes_t depth = aabbi_depths_between(body, obstacle);
    const bool is_over =
        !(~(lanes_mask(lanes_less(slide->margin, depth)) | slide->axis_bit) & AABB_XYZ);
    const bool is_off = lanes_mask(lanes_at_most(depth, lanes_splat(0))) & slide->bounded_axes;
    *set |= (uint64_t)is_over << number;
    return is_over | is_off;
}

/* Whether this obstacle allows the shortcut: it is out of the way, or is exactly flush with the
 * body's face. One that is flush is added to the slide's sets. */
AABB_INLINE bool look_at(flat_slide_t *slide, const aabb_box_t *box, uint32_t number,
                         uint64_t layers, uint32_t only_faces) {
    const aabbi_corners_t corners = aabbi_read_corners(box);
    if (!aabbi_corners_overlap(slide->swept, corners)) return true;
    const lanes_t touches = slide->face_is_low ? lanes_equal(corners.max, slide->start.min)
                                               : lanes_equal(corners.min, slide->start.max);
    return lanes_mask(touches) & slide->axis_bit && layers & slide->blocking_layers &&
           !only_faces && note_touch(slide, slide->start, corners, number, &slide->at_start) &&
           note_touch(slide, slide->end, corners, number, &slide->at_end);
}

AABB_INLINE bool look_around(flat_slide_t *slide, const aabbi_colliders_t *colliders,
                             const aabbi_nearby_t *nearby, uint32_t self) {
    uint32_t number = 0;
    for (const aabbi_cell_t *cell = nearby->cells; number < nearby->cell_count; cell++, number++)
        if (cell->tile->is_sloped || !look_at(slide, &cell->box, number, cell->tile->given.layers,
                                              cell->tile->given.only_faces))
            return false;
    for (const aabbi_bvh_item_t *item = nearby->items; item < nearby->items + nearby->count;
         item++, number++)
        if (!aabbi_is_exempt_from(colliders, self, item->id) &&
            !look_at(slide, &item->box, number, item->filter.layers,
                     aabbi_only_faces(colliders, item->id)))
            return false;
    return slide->at_start && slide->at_end;
}

/* The area of the feet that is over a floor at the end of the slide. It is proportional to
 * aabbi_area_underfoot(), to within three float roundings. */
AABB_INLINE float area_over(const flat_slide_t *slide, lanes_t up, const aabb_box_t *floor) {
    const aabbi_corners_t corners = aabbi_read_corners(floor);
    const lanes_t lengths =
        lanes_sub(lanes_min(slide->end.max, corners.max), lanes_max(slide->end.min, corners.min));
    const lanes_t counts = lanes_without(lanes_less(slide->end.min, slide->end.max), up);
    const lanes_t factors =
        lanes_or(lanes_and(counts, lengths), lanes_without(lanes_splat(1), counts));
    float on[LANE_COUNT];
    lanes_store(on, factors);
    return on[AABB_X] * on[AABB_Y] * on[AABB_Z];
}

/* Picks the floor under most of the feet. False if the two largest areas are too close to call. */
AABB_INLINE bool choose_ground(const flat_slide_t *slide, lanes_t up, const aabbi_nearby_t *nearby,
                               uint32_t *best) {
    *best = aabbi_lowest_bit(slide->at_end);
    if (!(slide->at_end & (slide->at_end - 1))) return true;
    float most = 0, second = 0;
    for (uint64_t floors = slide->at_end; floors; floors &= floors - 1) {
        const float area = area_over(slide, up, box_at(nearby, aabbi_lowest_bit(floors)));
        *best = area > most ? aabbi_lowest_bit(floors) : *best;
        second = AABB_MAX(AABB_MIN(area, most), second);
        most = AABB_MAX(area, most);
    }
    return most > second * (1 + 8 * FLT_EPSILON) && second > 0x1p-60f && most < FLT_MAX;
}

/* Chooses between floors of nearly equal area by the code that a full move uses, so that both give
 * the same ground. */
static AABB_NOINLINE aabbi_ref_t break_tie(const aabbi_rules_t *rules, uint32_t slot,
                                           const aabbi_nearby_t *nearby, aabb_box_t end,
                                           aabb_vec_t size) {
    aabbi_scene_t scene;
    aabbi_begin_scene(&scene, rules, slot, 0);
    aabbi_gather_from(&scene, nearby);
    const aabbi_body_t body = aabbi_body_of(&end, size);
    return aabbi_find_support(&scene, &body).ref;
}

/* The number of the obstacle with the lowest aabbi_ref_t, in a set that is not empty. */
AABB_INLINE uint32_t first_of(const aabbi_nearby_t *nearby, uint64_t set) {
    uint32_t first = aabbi_lowest_bit(set);
    for (uint64_t others = set & (set - 1); others; others &= others - 1)
        if (ref_at(nearby, aabbi_lowest_bit(others)) < ref_at(nearby, first))
            first = aabbi_lowest_bit(others);
    return first;
}

/* Writes a hit for each obstacle in the set, in ascending order of aabbi_ref_t. */
static void list_hits(const collide_world_t *world, const aabbi_nearby_t *nearby, uint64_t set,
                      const aabbi_request_t *request) {
    const aabb_vec_t start = world->colliders.boxes[request->slot].min;
    for (uint32_t i = 0; i < request->result->hit_count; i++) {
        const uint32_t first = first_of(nearby, set);
        request->hits[i] = (collide_cast_t){.id = ref_at(nearby, first),
                                            .hit = {0, start, request->result->normal}};
        aabbi_name_cast(world, &request->hits[i], true);
        set ^= (uint64_t)1 << first;
    }
}

/* A face of the body that is moving into a nearby obstacle's plane, and is flush with it already.
 * Its axis is AABB_NO_AXIS if there is none. */
AABB_INLINE aabbi_face_t find_flush_face(const outset_t *outset, const aabbi_nearby_t *nearby) {
    const lanes_t zero = lanes_splat(0);
    const uint32_t goes_low = lanes_mask(lanes_less(outset->given, zero)),
                   goes_high = lanes_mask(lanes_less(zero, outset->given));
    uint32_t axes = 0;
    for (uint32_t number = 0; number < nearby->cell_count + nearby->count; number++) {
        const aabbi_corners_t corners = aabbi_read_corners(box_at(nearby, number));
        axes |= (goes_low & lanes_mask(lanes_equal(corners.max, outset->box.min))) |
                (goes_high & lanes_mask(lanes_equal(corners.min, outset->box.max)));
    }
    if (!axes) return (aabbi_face_t){AABB_NO_AXIS, AABB_LOW};
    const uint32_t axis = aabbi_lowest_bit(axes);
    return (aabbi_face_t){(int)axis, goes_low >> axis & 1 ? AABB_LOW : AABB_HIGH};
}

/* The shortcut for a slide along a level floor or, if the mover has no `up`, along a wall. False,
 * with nothing written, if it does not apply, as when a corner, a ledge or a slope is near. */
AABB_INLINE bool slide_on_flat(const aabbi_rules_t *rules, const aabbi_request_t *request,
                               const outset_t *outset, const aabbi_nearby_t *nearby,
                               aabbi_motion_t *motion) {
    const collide_mover_t *mover = rules->mover;
    const bool is_floor = rules->feet.axis != AABB_NO_AXIS;
    if (mover->response != COLLIDE_SLIDE || mover->flags || mover->refiner || rules->admit ||
        rules->ignore || nearby->count == AABB_TOO_MANY || (!is_floor && mover->nudge > 0))
        return false;
    const aabbi_face_t face = is_floor ? rules->feet : find_flush_face(outset, nearby);
    if (face.axis == AABB_NO_AXIS) return false;
    const float approach = aabbi_on(&request->delta, face.axis) * (float)aabbi_sign(face.side);
    const lanes_t across = lane_of(face.axis);
    free_move_t move;
    if (approach < 0 || !move_freely(outset, across, &move)) return false;
    const aabbi_corners_t both = aabbi_corners_union(outset->box, move.end);
    const lanes_t farthest = lanes_max(aabbi_magnitudes(both.min), aabbi_magnitudes(both.max));
    /* At the limit of z a face proves nothing, since a 2D box is met at any z. */
    const uint32_t bounded_axes =
        lanes_mask(lanes_less(farthest, lanes_splat(AABB_LIMIT))) & AABB_XYZ;
    const uint32_t axis_bit = 1U << face.axis;
    if (!(bounded_axes & axis_bit)) return false;
    flat_slide_t slide = {
        .start = outset->box,
        .end = move.end,
        .swept = {lanes_sub(both.min, outset->margin), lanes_add(both.max, outset->margin)},
        .margin = outset->margin,
        .blocking_layers = rules->solid | rules->one_way,
        .bounded_axes = bounded_axes ^ axis_bit,
        .axis_bit = axis_bit,
        .face_is_low = face.side == AABB_LOW};
    if (!look_around(&slide, &rules->world->colliders, nearby, request->slot)) return false;

    collide_move_t *result = request->result;
    write_result(outset, &move, across, result, motion);
    const lanes_t normal = lanes_and(across, lanes_splat((float)-aabbi_sign(face.side)));
    if (is_floor) {
        uint32_t best;
        const aabbi_ref_t ground =
            choose_ground(&slide, across, nearby, &best)
                ? ref_at(nearby, best)
                : break_tie(rules, request->slot, nearby, result->box, motion->size);
        result->ground = motion->ground = aabbi_id_of_ref(rules->world, ground);
        lanes_store3(&result->ground_normal, normal);
    } else {
        result->blocker =
            aabbi_id_of_ref(rules->world, ref_at(nearby, first_of(nearby, slide.at_start)));
    }
    if (approach == 0) return true;
    lanes_store3(&result->normal, normal);
    for (uint64_t set = slide.at_start; set; set &= set - 1) result->hit_total++;
    result->hit_count = (uint32_t)AABB_MIN(result->hit_total, request->capacity);
    if (request->capacity) list_hits(rules->world, nearby, slide.at_start, request);
    return true;
}

/* The slot of the collider that the one in `slot` stands on, or AABB_NO_SLOT. */
AABB_INLINE uint32_t slot_below(const aabbi_colliders_t *colliders, uint32_t slot) {
    if (slot >= colliders->slot_count) return AABB_NO_SLOT;
    const collide_id_t ground = aabbi_motion_of(colliders, slot).ground;
    return ground && aabbi_slot_of(ground) < colliders->slot_count ? aabbi_slot_of(ground)
                                                                   : AABB_NO_SLOT;
}

bool aabbi_plan_move(const aabbi_rules_t *rules, const aabbi_request_t *request,
                     aabbi_motion_t *motion) {
    const aabbi_colliders_t *colliders = &rules->world->colliders;
    const uint32_t slot = request->slot;
    const outset_t outset = outset_of(colliders, slot, request->delta);
    aabbi_move_scratch_t scratch;
    aabbi_nearby_t *const nearby = &scratch.nearby;
    find_reach(&outset, rules, &nearby->region);
    /* A walker's search is quicker for knowing where in the tree its ground is. */
    const bool is_walker = rules->feet.axis != AABB_NO_AXIS;
    aabbi_find_nearby(rules->world,
                      rules->solid | rules->one_way | aabbi_crossed_layers(rules, request),
                      is_walker ? slot_below(colliders, slot) : AABB_NO_SLOT, nearby);
    /* In a large level, a walker's search waits mostly for the leaf that holds its ground. Callers
     * tend to move colliders in order of slot, so the next ones' leaves load during this move. */
    if (nearby->count && is_walker)
        aabbi_broadphase_prefetch_near(&rules->world->broadphase, slot_below(colliders, slot + 2),
                                       slot_below(colliders, slot + 6));
    if (rules->mover->quantum > 0 || request->pushed_count ||
        aabbi_motion_of(colliders, slot).ground & AABB_DROPPED)
        return aabbi_plan_in_full(rules, request, &scratch, motion);
    const bool is_alone = !nearby->cell_count &&
                          (!nearby->count || (nearby->count == 1 && nearby->items[0].id == slot));
    free_move_t move;
    if (is_alone && move_freely(&outset, lanes_splat(0), &move)) {
        write_result(&outset, &move, lanes_splat(0), request->result, motion);
        return true;
    }
    return slide_on_flat(rules, request, &outset, nearby, motion) ||
           aabbi_plan_in_full(rules, request, &scratch, motion);
}
