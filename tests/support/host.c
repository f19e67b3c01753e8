#include "host.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "require.h"

/* Holds the block's size. Its own size varies, so that blocks get every alignment malloc may give.
 */
static size_t header_size(size_t size) { return 16 * (1 + size / 8 % 4); }

/* Every block moves and starts as garbage, so nothing can rely on realloc's luck. */
static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
    host_t *host = context;
    char *old = block ? (char *)block - header_size(old_size) : NULL, *result = NULL;
    REQUIRE(old ? memcmp(old, &old_size, sizeof old_size) == 0 : old_size == 0 && new_size != 0);
    if (new_size) {
        const size_t number = ++host->allocations, refused = host->refused_allocation;
        if (refused && (number == refused || (host->keeps_refusing && number > refused)))
            return NULL;
        result = malloc(header_size(new_size) + new_size);
        REQUIRE(result);
        memcpy(result, &new_size, sizeof new_size);
        result += header_size(new_size);
        memset(result, 0xA5, new_size);
        if (old) memcpy(result, block, old_size < new_size ? old_size : new_size);
    }
    free(old);
    host->bytes += new_size - old_size;
    if (host->bytes > host->peak_bytes) host->peak_bytes = host->bytes;
    return result;
}

static void on_error(void *context, collide_status_t status, const char *message) {
    host_t *host = context;
    host->error_count++;
    host->status = status;
    (void)snprintf(host->message, sizeof host->message, "%s", message);
}

collide_options_t host_options(host_t *host, uint32_t dimensions) {
    return (collide_options_t){
        .dimensions = dimensions, .context = host, .allocate = allocate, .on_error = on_error};
}
