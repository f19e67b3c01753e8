/* Rays and sweeps against one box. A ray is a swept point for which touching counts. */
#include "math/slope.h"

static bool find_passage(const aabb_box_t *moving, aabb_vec_t delta, const aabb_box_t *other,
                         aabbi_passage_t *passage) {
    const aabbi_faces_t own = aabbi_faces_of(moving), others = aabbi_faces_of(other);
    const double exact_delta[AABB_AXES] = {delta.x, delta.y, delta.z};
    return aabbi_slab_test(&own, exact_delta, &others, aabbi_shared_axes(moving, other), passage);
}

static aabbi_feature_t feature_met(const aabbi_passage_t *passage) {
    int boundaries = passage->grazing_axes;
    for (int axis = 0; axis < passage->axis_count; axis++)
        boundaries +=
            passage->enters[axis] == passage->enter || passage->exits[axis] == passage->enter;
    return (aabbi_feature_t)boundaries;
}

static aabbi_feature_t describe(const aabbi_passage_t *passage, const aabb_box_t *moving,
                                aabb_vec_t delta, const aabb_box_t *other, aabb_hit_t *hit) {
    *hit = (aabb_hit_t){.point = moving->min};
    if (passage->enter < 0) return AABB_FACE;

    hit->fraction = (float)passage->enter + 0.0f;
    for (int axis = 0; axis < (aabbi_is_2d(moving) ? 2 : 3); axis++) {
        const double travel = passage->enter * (double)aabbi_on(&delta, axis);
        *aabbi_at(&hit->point, axis) = (float)((double)aabbi_on(&moving->min, axis) + travel);
    }
    if (passage->axis == AABB_PLANE) return AABB_FACE;
    /* On the axis of the hit the answer is known without the rounded time. */
    const int axis = passage->axis;
    const bool forward = aabbi_on(&delta, axis) > 0;
    const double size = (double)aabbi_on(&moving->max, axis) - (double)aabbi_on(&moving->min, axis);
    *aabbi_at(&hit->point, axis) =
        forward ? (float)((double)aabbi_on(&other->min, axis) - size) : aabbi_on(&other->max, axis);
    *aabbi_at(&hit->normal, axis) = forward ? -1.0f : 1.0f;
    return feature_met(passage);
}

static bool is_touched(const aabbi_passage_t *passage) {
    return passage->enter <= passage->exit && passage->enter <= 1 && passage->exit > 0;
}

aabbi_feature_t aabbi_cast_ray(const aabb_box_t *box, aabb_vec_t origin, aabb_vec_t delta,
                               aabb_hit_t *hit) {
    const aabb_box_t point = {origin, origin};
    aabbi_passage_t passage;
    if (!find_passage(&point, delta, box, &passage)) return AABB_MISS;
    if (!is_touched(&passage)) return AABB_MISS;
    const aabbi_feature_t feature = describe(&passage, &point, delta, box, hit);
    hit->point = aabb_closest_point(*box, hit->point);
    return feature;
}

aabbi_feature_t aabbi_cast_box(const aabb_box_t *moving, aabb_vec_t delta, const aabb_box_t *other,
                               aabb_hit_t *hit) {
    aabbi_passage_t passage;
    if (!find_passage(moving, delta, other, &passage) || !aabbi_passes_through(&passage))
        return AABB_MISS;
    return describe(&passage, moving, delta, other, hit);
}

aabbi_feature_t aabbi_cast_at_slope(const aabb_box_t *moving, aabb_vec_t delta, bool is_ray,
                                    const aabb_box_t *bounds, const aabbi_slope_t *slope,
                                    aabb_hit_t *hit) {
    const aabbi_faces_t own = aabbi_faces_of(moving);
    const double exact_delta[AABB_AXES] = {delta.x, delta.y, delta.z};
    aabbi_passage_t passage;
    if (!find_passage(moving, delta, bounds, &passage) ||
        !aabbi_slope_test(slope, &own, exact_delta, &passage) ||
        !(is_ray ? is_touched(&passage) : aabbi_passes_through(&passage)))
        return AABB_MISS;
    const aabbi_feature_t feature = describe(&passage, moving, delta, bounds, hit);
    if (passage.axis == AABB_PLANE && passage.enter >= 0) hit->normal = aabbi_slope_normal(slope);
    if (is_ray) hit->point = aabb_closest_point(*bounds, hit->point);
    return AABB_MIN(feature, AABB_CORNER);
}

bool aabb_raycast(aabb_box_t box, aabb_vec_t origin, aabb_vec_t delta, aabb_hit_t *hit) {
    aabb_hit_t unwanted;
    return aabbi_cast_ray(&box, origin, delta, hit ? hit : &unwanted) != AABB_MISS;
}

bool aabb_sweep(aabb_box_t moving, aabb_vec_t delta, aabb_box_t other, aabb_hit_t *hit) {
    aabb_hit_t unwanted;
    return aabbi_cast_box(&moving, delta, &other, hit ? hit : &unwanted) != AABB_MISS;
}
