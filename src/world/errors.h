/* Checking input, and saying what is wrong with it. `function` is the public one that was called.
 */
#ifndef AABB_WORLD_ERRORS_H
#define AABB_WORLD_ERRORS_H

#include "world/world.h"

/* Tells the host's on_error, or stderr if there is no host or no hook. */
AABB_COLD AABB_PRINTF(4) void aabbi_report(const aabbi_host_t *host, collide_status_t status,
                                           const char *function, const char *format, ...);

/* Reports, and is the status. */
#define AABB_HOST_FAIL(host, status, function, ...)                                                \
    (aabbi_report(host, status, function, __VA_ARGS__), status)
#define AABB_FAIL(world, status, function, ...)                                                    \
    AABB_HOST_FAIL(&(world)->host, status, function, __VA_ARGS__)

AABB_COLD void aabbi_report_null(const collide_world_t *world, const char *function,
                                 const char *name);
/* Why the world does not have an id, in words that follow its name. */
const char *aabbi_id_fault(const collide_world_t *world, collide_id_t id);
AABB_COLD void aabbi_report_id(const collide_world_t *world, const char *function, const char *name,
                               collide_id_t id);

AABB_INLINE collide_status_t aabbi_fail_null(const collide_world_t *world, const char *function,
                                             const char *name) {
    aabbi_report_null(world, function, name);
    return COLLIDE_ERROR_ARGUMENT;
}

/* False, and reported, if the world is NULL. */
AABB_INLINE bool aabbi_check_world(const collide_world_t *world, const char *function) {
    if (AABB_UNLIKELY(!world)) aabbi_report_null(NULL, function, "world");
    return world != NULL;
}

/* False, and reported, if an array is NULL but not empty. */
AABB_INLINE bool aabbi_check_array(const collide_world_t *world, const char *function,
                                   const char *name, const void *array, size_t count) {
    if (AABB_UNLIKELY(!array && count)) aabbi_report_null(world, function, name);
    return array || !count;
}

/* Checks the world too. */
AABB_INLINE collide_status_t aabbi_check_id(const collide_world_t *world, const char *function,
                                            collide_id_t id) {
    if (!aabbi_check_world(world, function)) return COLLIDE_ERROR_ARGUMENT;
    if (!AABB_UNLIKELY(!aabbi_world_has(world, id))) return COLLIDE_OK;
    aabbi_report_id(world, function, "id", id);
    return COLLIDE_ERROR_ID;
}

AABB_COLD collide_status_t aabbi_fail_memory(const collide_world_t *world, const char *function);

AABB_COLD collide_status_t aabbi_fail_reserved(const collide_world_t *world, const char *function,
                                               const char *name);

/* These two put a value in the world's form first: no -0, and in 2D a box's z unbounded and a
 * vector's 0. */
collide_status_t aabbi_accept_box(const collide_world_t *world, const char *function,
                                  const char *name, aabb_box_t *box);
collide_status_t aabbi_accept_vec(const collide_world_t *world, const char *function,
                                  const char *name, aabb_vec_t *vec);

bool aabbi_is_zero(const void *bytes, size_t size);

#endif
