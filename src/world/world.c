/* Creating and destroying a world. */
#include "world/world.h"

#include "world/errors.h"

enum {
    DEFAULT_MAX_CONTACTS = 1 << 24,
    DEFAULT_JOBS = 8 /* For a parallel_for whose user does not say how many threads it has. */
};

static collide_status_t check_options(const aabbi_host_t *host, const char *function,
                                      const collide_options_t *options) {
    if (options->dimensions == 1 || options->dimensions > 3)
        return AABB_HOST_FAIL(host, COLLIDE_ERROR_ARGUMENT, function,
                              "options->dimensions is %lu; it must be 2, 3, or 0 for 3",
                              (unsigned long)options->dimensions);
    if (!aabbi_is_zero(options->reserved, sizeof options->reserved) ||
        !aabbi_is_zero(options->reserved_hooks, sizeof options->reserved_hooks))
        return AABB_HOST_FAIL(
            host, COLLIDE_ERROR_ARGUMENT, function,
            "a reserved field of options is not zero; initialise the struct with {0}");
    if (options->capacity > AABB_MAX_SLOTS)
        return AABB_HOST_FAIL(host, COLLIDE_ERROR_LIMIT, function,
                              "options->capacity is %lu; a world holds at most %lu colliders",
                              (unsigned long)options->capacity, (unsigned long)AABB_MAX_SLOTS);
    return COLLIDE_OK;
}

static aabbi_host_t host_from(const collide_options_t *options) {
    const uint32_t default_threads = options->parallel_for ? DEFAULT_JOBS : 1;
    const uint32_t threads = options->threads ? options->threads : default_threads;
    const uint32_t contacts = options->max_contacts ? options->max_contacts : DEFAULT_MAX_CONTACTS;
    return (aabbi_host_t){
        .allocator = {options->allocate, options->context, 0},
        .workers = {AABB_MIN(threads, AABB_MAX_WORKERS), options->parallel_for, options->context},
        .on_error = options->on_error,

        .capacity = options->capacity,
        /* A step indexes its old and its new contacts together, in 32 bits. */
        .max_contacts = AABB_MIN(contacts, INT32_MAX)};
}

static bool start_threads(aabbi_host_t *host) {
#if defined(__EMSCRIPTEN__) && !defined(__EMSCRIPTEN_PTHREADS__)
    if (!host->workers.parallel_for) host->workers.count = 1;
#endif
    if (host->workers.count == 1 || host->workers.parallel_for) return true;
    host->pool = aabbi_pool_create(&host->allocator, host->workers.count - 1);
    host->workers.parallel_for = aabbi_pool_run;
    host->workers.context = host->pool;
    return host->pool != NULL;
}

collide_status_t aabbi_world_create(const collide_options_t *options, const char *function,
                                    collide_world_t **created) {
    static const collide_options_t defaults = {0};
    if (!options) options = &defaults;
    aabbi_host_t host = host_from(options);
    const collide_status_t status = check_options(&host, function, options);
    if (status) return status;
    if (!aabbi_buffer_resize(&host.allocator, &host.self, sizeof(collide_world_t)))
        return AABB_HOST_FAIL(&host, COLLIDE_ERROR_MEMORY, function, "out of memory");

    collide_world_t *world = host.self.data;
    memset(world, 0, sizeof *world);
    world->host = host;
    aabbi_set_dimensions(world, options->dimensions);
    world->index.allocator = &world->host.allocator;
    world->index.kernel = aabbi_kernel(0);
    if (!aabbi_reserve_slots(world, host.capacity)) {
        (void)aabbi_fail_memory(world, function);
    } else if (!start_threads(&world->host)) {
        aabbi_report(&host, COLLIDE_ERROR_MEMORY, function,
                     "out of memory or threads while starting %lu workers",
                     (unsigned long)host.workers.count - 1);
    } else {
        *created = world;
        return COLLIDE_OK;
    }
    collide_world_destroy(world);
    return COLLIDE_ERROR_MEMORY;
}

collide_world_t *collide_world_create(const collide_options_t *options) {
    collide_world_t *world = NULL;
    (void)aabbi_world_create(options, __func__, &world);
    return world;
}

void aabbi_world_free_contents(collide_world_t *world) {
    aabbi_buffer_t *const buffers[] = {&world->contacts, &world->events,    &world->staged,
                                       &world->edges,    &world->frontiers, &world->convoy};
    for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++)
        aabbi_buffer_free(world->index.allocator, buffers[i]);
    aabbi_free_columns(world);
    aabbi_index_free(&world->index);
}

void collide_world_destroy(collide_world_t *world) {
    if (!world) return;
    aabbi_world_free_contents(world);
    aabbi_host_t host = world->host;
    if (host.pool) aabbi_pool_destroy(&host.allocator, host.pool);
    aabbi_buffer_free(&host.allocator, &host.self);
}

const char *collide_kernel_name(uint32_t index) {
    const aabbi_kernel_t *kernel = aabbi_kernel(index);
    return kernel ? kernel->name : NULL;
}

const char *collide_world_kernel(const collide_world_t *world) {
    return aabbi_check_world(world, __func__) ? world->index.kernel->name : "";
}

collide_status_t collide_world_set_kernel(collide_world_t *world, const char *name) {
    if (!aabbi_check_world(world, __func__)) return COLLIDE_ERROR_ARGUMENT;
    if (!name) return aabbi_fail_null(world, __func__, "name");
    for (uint32_t i = 0; aabbi_kernel(i); i++) {
        if (strcmp(aabbi_kernel(i)->name, name) != 0) continue;
        world->index.kernel = aabbi_kernel(i);
        return COLLIDE_OK;
    }
    return AABB_FAIL(world, COLLIDE_ERROR_ARGUMENT, __func__,
                     "this machine has no kernel \"%.40s\"; collide_kernel_name lists them", name);
}
