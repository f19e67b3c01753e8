/* Counts whose sizes in bytes wrap around 32 bits, to almost nothing. */
#include <aabb/pairs.h>
#include <stdlib.h>

#include "host.h"
#include "require.h"
#include "saved.h"

static void a_huge_capacity_is_out_of_memory(void) {
    host_t host = {0};
    collide_options_t options = host_options(&host, 3);
    options.capacity = (uint32_t)(UINT32_MAX / sizeof(aabb_box_t) + 1);
    REQUIRE(!collide_world_create(&options));
    REQUIRE(host.status == COLLIDE_ERROR_MEMORY && host.bytes == 0);
}

static void a_huge_array_is_out_of_memory(void) {
    host_t host = {0};
    const collide_options_t options = host_options(&host, 3);
    const aabb_box_t box = {{0, 0, 0}, {1, 1, 1}}; /* It fails before it reads a box. */
    REQUIRE(collide_pairs_within(&box, 1 << 27, &options, NULL, 0, NULL) == COLLIDE_ERROR_MEMORY);
    REQUIRE(host.bytes == 0);
}

static void a_snapshot_that_claims_huge_sections_is_truncated(void) {
    host_t host = {0};
    const collide_options_t options = host_options(&host, 3);
    collide_world_t *world = collide_world_create(&options);
    for (size_t count_at = 16; count_at <= 24; count_at += 4) {
        const saved_t saved = save(world);
        saved.bytes[count_at + 3] = count_at == 16 ? 0x08 : 0x20;
        reseal(saved);
        REQUIRE(collide_world_load(world, saved.bytes, saved.size) == COLLIDE_ERROR_SNAPSHOT);
        free(saved.bytes);
    }
    collide_world_destroy(world);
}

int main(void) {
    a_huge_capacity_is_out_of_memory();
    a_huge_array_is_out_of_memory();
    a_snapshot_that_claims_huge_sections_is_truncated();
    return EXIT_SUCCESS;
}
