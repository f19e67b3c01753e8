#include "world/errors.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_MESSAGE = 256 };

const char *collide_status_string(collide_status_t status) {
    switch (status) {
    case COLLIDE_OK: return "ok";
    case COLLIDE_ERROR_ARGUMENT: return "invalid argument";
    case COLLIDE_ERROR_RANGE: return "number out of range";
    case COLLIDE_ERROR_ID: return "no such collider";
    case COLLIDE_ERROR_MEMORY: return "out of memory";
    case COLLIDE_ERROR_LIMIT: return "limit exceeded";
    case COLLIDE_ERROR_SNAPSHOT: return "unreadable snapshot";
    case COLLIDE_ERROR_FILE: return "cannot write the file";
    default: return "unknown status";
    }
}

void aabbi_report(const aabbi_host_t *host, collide_status_t status, const char *function,
                  const char *format, ...) {
    char message[MAX_MESSAGE];
    const size_t length = (size_t)snprintf(message, sizeof message, "%s: ", function);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message + length, sizeof message - length, format, arguments);
    va_end(arguments);
    if (host && host->on_error) {
        host->on_error(host->allocator.context, status, message);
    } else {
        (void)fprintf(stderr, "libaabb: %s\n", message);
    }
}

void aabbi_report_null(const collide_world_t *world, const char *function, const char *name) {
    aabbi_report(world ? &world->host : NULL, COLLIDE_ERROR_ARGUMENT, function, "%s is NULL", name);
}

const char *aabbi_id_fault(const collide_world_t *world, collide_id_t id) {
    const uint32_t slot = aabbi_slot_of(id), generation = aabbi_generation_of(id);
    if (id == COLLIDE_NONE) return "is COLLIDE_NONE";
    return slot < world->slot_count && generation && generation <= world->generations[slot]
               ? "was removed"
               : "was never issued by this world";
}

void aabbi_report_id(const collide_world_t *world, const char *function, const char *name,
                     collide_id_t id) {
    aabbi_report(&world->host, COLLIDE_ERROR_ID, function, "%s (index %lu, generation %lu) %s",
                 name, (unsigned long)aabbi_slot_of(id), (unsigned long)aabbi_generation_of(id),
                 aabbi_id_fault(world, id));
}

collide_status_t aabbi_fail_memory(const collide_world_t *world, const char *function) {
    return AABB_FAIL(world, COLLIDE_ERROR_MEMORY, function, "out of memory, with %lu KiB in use",
                     (unsigned long)(world->host.allocator.bytes_held / 1024));
}

collide_status_t aabbi_fail_reserved(const collide_world_t *world, const char *function,
                                     const char *name) {
    return AABB_FAIL(world, COLLIDE_ERROR_ARGUMENT, function,
                     "%s->reserved is not zero; initialise the struct with {0}", name);
}

/* Reports the first component that is out of range, if one is. */
static AABB_COLD collide_status_t refuse_vec(const collide_world_t *world, const char *function,
                                             const char *name, const char *corner,
                                             const aabb_vec_t *vec) {
    for (int axis = 0; axis < AABB_AXES; axis++) {
        const float value = aabbi_on(vec, axis);
        if (isnan(value))
            return AABB_FAIL(world, COLLIDE_ERROR_RANGE, function, "%s%s.%c is NaN", name, corner,
                             'x' + axis);
        if (!aabbi_in_range(value))
            return AABB_FAIL(world, COLLIDE_ERROR_RANGE, function,
                             "%s%s.%c is %g, beyond AABB_LIMIT (1e18)", name, corner, 'x' + axis,
                             (double)value);
    }
    return COLLIDE_OK;
}

static AABB_COLD collide_status_t refuse_box(const collide_world_t *world, const char *function,
                                             const char *name, const aabb_box_t *box) {
    if (refuse_vec(world, function, name, ".min", &box->min) ||
        refuse_vec(world, function, name, ".max", &box->max))
        return COLLIDE_ERROR_RANGE;
    const int axis = box->min.x > box->max.x ? AABB_X : box->min.y > box->max.y ? AABB_Y : AABB_Z;
    return AABB_FAIL(world, COLLIDE_ERROR_RANGE, function,
                     "%s is inverted: min.%c (%.9g) is above max.%c (%.9g)", name, 'x' + axis,
                     (double)aabbi_on(&box->min, axis), 'x' + axis,
                     (double)aabbi_on(&box->max, axis));
}

collide_status_t aabbi_accept_vec(const collide_world_t *world, const char *function,
                                  const char *name, aabb_vec_t *vec) {
    *vec = (aabb_vec_t){vec->x + 0.0f, vec->y + 0.0f, world->is_2d ? 0 : vec->z + 0.0f};
    const bool is_valid =
        aabbi_in_range(vec->x) && aabbi_in_range(vec->y) && aabbi_in_range(vec->z);
    return is_valid ? COLLIDE_OK : refuse_vec(world, function, name, "", vec);
}

collide_status_t aabbi_accept_box(const collide_world_t *world, const char *function,
                                  const char *name, aabb_box_t *box) {
    aabbi_corners_t corners;
    const bool is_valid = aabbi_read_box(&world->form, box, &corners);
    aabbi_write_box(box, corners);
    return is_valid ? COLLIDE_OK : refuse_box(world, function, name, box);
}

bool aabbi_is_zero(const void *bytes, size_t size) {
    unsigned char any = 0;
    for (size_t i = 0; i < size; i++) any |= ((const unsigned char *)bytes)[i];
    return !any;
}
