/* Hooks that record what a world does: its errors, and its allocations, which they can refuse. */
#ifndef TESTS_HOST_H
#define TESTS_HOST_H

#include <aabb/collide.h>

typedef struct host {
    size_t bytes, peak_bytes, allocations;
    size_t refused_allocation; /* Counting from 1; 0 for none. */
    bool keeps_refusing;       /* All that follow it, too. */
    size_t error_count;
    collide_status_t status;
    char message[256];
} host_t;

collide_options_t host_options(host_t *host, uint32_t dimensions);

#endif
