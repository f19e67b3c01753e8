#include "saved.h"

#include <stdlib.h>
#include <string.h>

#include "require.h"

saved_t save(const collide_world_t *world) {
    const size_t size = collide_world_save_size(world);
    const saved_t saved = {malloc(size), size};
    REQUIRE(saved.bytes && collide_world_save(world, saved.bytes, size) == COLLIDE_OK);
    return saved;
}

bool saves_as(const collide_world_t *world, saved_t saved) {
    const saved_t now = save(world);
    const bool is_same = now.size == saved.size && memcmp(now.bytes, saved.bytes, now.size) == 0;
    free(now.bytes);
    return is_same;
}

static uint64_t scramble(uint64_t word) {
    for (int round = 0; round < 2; round++) {
        word *= 0x9E3779B97F4A7C15U;
        word ^= word >> 32;
    }
    return word;
}

void reseal(saved_t saved) {
    if (saved.size < 8) return;
    const size_t count = saved.size / 8 - 1;
    uint64_t chains[4] = {1, 2, 3, 4}, sum = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = 0;
        for (size_t byte = 0; byte < 8; byte++)
            word |= (uint64_t)saved.bytes[8 * i + byte] << 8 * byte;
        chains[i % 4] = scramble(chains[i % 4] ^ word);
    }
    for (size_t i = count; i < count + 4; i++) sum = scramble(sum ^ chains[i % 4]);
    for (size_t byte = 0; byte < 8; byte++)
        saved.bytes[8 * count + byte] = (uint8_t)(sum >> 8 * byte);
}
