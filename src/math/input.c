/* The messages for boxes and vectors that are refused. Each names the first number at fault. */
#include "math/input.h"

#include "base/errors.h"

/* Reports the first component that is out of range, if one is. */
static AABB_COLD collide_status_t refuse_vec(const aabbi_context_t *context, const char *function,
                                             const char *name, const char *corner,
                                             const aabb_vec_t *vec) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float value = aabbi_on(vec, axis);
        if (isnan(value))
            return AABB_FAIL(context, COLLIDE_ERROR_RANGE, function, "%s%s.%c is NaN", name, corner,
                             'x' + axis);
        if (!aabbi_in_range(value))
            return AABB_FAIL(context, COLLIDE_ERROR_RANGE, function,
                             "%s%s.%c is %g, beyond AABB_LIMIT (1e18)", name, corner, 'x' + axis,
                             (double)value);
    }
    return COLLIDE_OK;
}

collide_status_t aabbi_refuse_box(const aabbi_context_t *context, const char *function,
                                  const char *name, const aabbi_box_form_t *form,
                                  const aabb_box_t *given) {
    aabb_box_t box;
    aabbi_write_box(&box, aabbi_corners_of(form, given));
    if (refuse_vec(context, function, name, ".min", &box.min) ||
        refuse_vec(context, function, name, ".max", &box.max))
        return COLLIDE_ERROR_RANGE;
    const int axis = box.min.x > box.max.x ? AABB_X : box.min.y > box.max.y ? AABB_Y : AABB_Z;
    return AABB_FAIL(context, COLLIDE_ERROR_RANGE, function,
                     "%s is inverted: min.%c (%.9g) is above max.%c (%.9g)", name, 'x' + axis,
                     (double)aabbi_on(&box.min, axis), 'x' + axis,
                     (double)aabbi_on(&box.max, axis));
}

void aabbi_report_vec(const aabbi_context_t *context, const char *function, const char *name,
                      aabb_vec_t vec) {
    (void)refuse_vec(context, function, name, "", &vec);
}
