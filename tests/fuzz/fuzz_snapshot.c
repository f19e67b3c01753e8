/* The bytes are loaded as they are, and again with their checksum put right. What is refused must
 * change nothing. What is accepted must save as it came, and go on as a nested loop would. */
#include <stdlib.h>
#include <string.h>

#include "host.h"
#include "model.h"

/* A load may hold this many bytes for each of the snapshot's, and this many for each tree. */
enum { BYTES_PER_BYTE = 8, FIXED_BYTES = 16 * 8192 };

static void play_on(model_t *model, saved_t saved) {
    REQUIRE(saves_as(model->world, saved));
    model_adopt(model, saved);
    model_check(model);
    for (int round = 0; round < 2; round++) {
        model_query(model, &model->rng);
        for (uint32_t i = 0; i < model->slot_count && i < 3; i++) model_move(model);
        model_step(model);
    }
    model_roll_back(model);
}

static void try_load(saved_t saved) {
    host_t host = {0};
    model_t model = {.options = host_options(&host, 3), .reach = 3, .filter_kinds = 3};
    model_open(&model, 2);
    model_add(&model);
    const uint64_t checksum = collide_world_checksum(model.world);
    const size_t allocations = host.allocations;
    const collide_status_t status = collide_world_load(model.world, saved.bytes, saved.size);
    REQUIRE(host.peak_bytes <= saved.size * BYTES_PER_BYTE + FIXED_BYTES);
    if (status == COLLIDE_OK) {
        play_on(&model, saved);
    } else {
        REQUIRE(status == COLLIDE_ERROR_SNAPSHOT && host.error_count == 1);
        REQUIRE(host.allocations == allocations && collide_world_checksum(model.world) == checksum);
    }
    model_close(&model);
    REQUIRE(host.bytes == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size) return 0;
    const saved_t saved = {malloc(size), size};
    REQUIRE(saved.bytes);
    memcpy(saved.bytes, bytes, size);
    try_load(saved);
    reseal(saved);
    try_load(saved);
    free(saved.bytes);
    return 0;
}
