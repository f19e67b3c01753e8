/* The bytes choose a sequence of calls, and every result is held to a nested loop's. */
#include "host.h"
#include "mirror.h"

static uint32_t kernel_count(void) {
    uint32_t count = 1;
    while (collide_kernel_name(count)) count++;
    return count;
}

static void act(mirror_t *mirror) {
    const uint32_t action = roll_below(&mirror->dice, 32);
    if (action < 14) {
        mirror_edit(mirror);
    } else if (action < 20) {
        mirror_step(mirror);
    } else if (action < 25) {
        mirror_query(mirror, &mirror->dice);
    } else if (action < 29) {
        mirror_move(mirror);
    } else if (action == 29) {
        mirror_roll_back(mirror);
    } else {
        /* A burst, from the generator, so that a few bytes can make a crowd. */
        mirror->calm = roll_below(&mirror->dice, 4);
        const size_t byte_count = mirror->dice.byte_count;
        mirror->dice.byte_count = 0;
        for (uint32_t i = 0; i < 24 && action == 30; i++) mirror_add(mirror);
        for (uint32_t i = 0; i < mirror->slot_count && action == 31; i++) mirror_nudge(mirror, i);
        mirror->dice.byte_count = byte_count;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    host_t host = {0};
    mirror_t mirror = {.dice = {.bytes = bytes, .byte_count = size}};
    mirror.options = host_options(&host, 2 + roll_below(&mirror.dice, 2));
    mirror.terrain = (terrain_t)roll_below(&mirror.dice, TERRAIN_COUNT);
    mirror.reach = (float)(1 + roll_below(&mirror.dice, 12));
    mirror.filter_kinds = 1 + roll_below(&mirror.dice, 8) * 5;
    mirror_open(&mirror, 2U << roll_below(&mirror.dice, 7));
    const char *kernel = collide_kernel_name(roll_below(&mirror.dice, kernel_count()));
    REQUIRE(collide_world_set_kernel(mirror.world, kernel) == COLLIDE_OK);
    while (mirror.dice.byte_count) act(&mirror);
    mirror_step(&mirror);
    mirror_close(&mirror);
    REQUIRE(host.bytes == 0);
    return 0;
}
