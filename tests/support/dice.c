#include "dice.h"

uint64_t roll_bits(dice_t *dice) {
    uint64_t bits = dice->state += 0x9e3779b97f4a7c15U; /* SplitMix64. */
    if (dice->byte_count) {
        /* From the byte alone, so that a mutation changes one choice and not all that follow. */
        dice->byte_count--;
        bits = (*dice->bytes++ + UINT64_C(1)) * 0x9e3779b97f4a7c15U;
    }
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint32_t roll_below(dice_t *dice, uint32_t limit) { return (uint32_t)(roll_bits(dice) % limit); }
bool roll_one_in(dice_t *dice, uint32_t odds) { return roll_below(dice, odds) == 0; }

float roll_between(dice_t *dice, float low, float high) {
    return low + (high - low) * ((float)(roll_bits(dice) >> 40) / 16777216.0f);
}

aabb_vec_t roll_vec(dice_t *dice, float reach) { return roll_delta(dice, TERRAIN_SMOOTH, reach); }

static float roll_number(dice_t *dice, terrain_t terrain, float reach) {
    const float value = roll_between(dice, -reach, reach);
    if (terrain == TERRAIN_GRID) return (float)(int32_t)(2 * value) / 2;
    if (terrain != TERRAIN_WILD) return value;

    static const float odd[] = {0.0f,    -0.0f,  1e-45f, -1e-45f,    3e-39f,
                                -3e-39f, 2e-38f, 1e-20f, -1e-20f,    1,
                                -1,      1e15f,  -1e15f, AABB_LIMIT, -AABB_LIMIT};
    const uint32_t odd_count = sizeof odd / sizeof *odd, which = roll_below(dice, 3 * odd_count);
    return which < odd_count ? odd[which] : value;
}

aabb_vec_t roll_delta(dice_t *dice, terrain_t terrain, float reach) {
    const float x = roll_number(dice, terrain, reach);
    const float y = roll_number(dice, terrain, reach);
    return (aabb_vec_t){x, y, roll_number(dice, terrain, reach)};
}

aabb_vec_t roll_point(dice_t *dice, terrain_t terrain, float reach) {
    const aabb_vec_t point = roll_delta(dice, terrain, reach);
    if (terrain != TERRAIN_DISTANT) return point;
    return (aabb_vec_t){point.x + 1e5f, point.y - 1e5f, point.z + 1e5f};
}

aabb_box_t roll_box(dice_t *dice, terrain_t terrain, float reach) {
    const aabb_vec_t a = roll_point(dice, terrain, reach);
    const aabb_vec_t size = roll_delta(dice, terrain, roll_one_in(dice, 50) ? reach : 2.5f);
    const aabb_box_t everything = {{-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT},
                                   {AABB_LIMIT, AABB_LIMIT, AABB_LIMIT}};
    const aabb_vec_t b =
        aabb_closest_point(everything, (aabb_vec_t){a.x + size.x, a.y + size.y, a.z + size.z});
    aabb_box_t box = aabb_union((aabb_box_t){a, a}, (aabb_box_t){b, b});
    if (terrain == TERRAIN_WILD && roll_one_in(dice, 10)) {
        box.min.z = -AABB_LIMIT;
        box.max.z = AABB_LIMIT;
    }
    return box;
}
