#include "random.h"

uint64_t random_bits(random_t *rng) {
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15U; /* SplitMix64. */
    if (rng->byte_count) {
        /* From the byte alone, so that a mutation changes one choice and not all that follow. */
        rng->byte_count--;
        bits = (*rng->bytes++ + UINT64_C(1)) * 0x9e3779b97f4a7c15U;
    }
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint32_t random_below(random_t *rng, uint32_t limit) {
    return (uint32_t)(random_bits(rng) % limit);
}
bool random_one_in(random_t *rng, uint32_t odds) { return random_below(rng, odds) == 0; }

float random_between(random_t *rng, float low, float high) {
    return low + (high - low) * ((float)(random_bits(rng) >> 40) / 16777216.0f);
}

aabb_vec_t random_vec(random_t *rng, float reach) {
    return random_delta(rng, TERRAIN_SMOOTH, reach);
}

static float random_number(random_t *rng, terrain_t terrain, float reach) {
    const float value = random_between(rng, -reach, reach);
    if (terrain == TERRAIN_GRID) return (float)(int32_t)(2 * value) / 2;
    if (terrain != TERRAIN_WILD) return value;

    static const float odd[] = {0.0f,    -0.0f,  1e-45f, -1e-45f,    3e-39f,
                                -3e-39f, 2e-38f, 1e-20f, -1e-20f,    1,
                                -1,      1e15f,  -1e15f, AABB_LIMIT, -AABB_LIMIT};
    const uint32_t odd_count = sizeof odd / sizeof *odd, which = random_below(rng, 3 * odd_count);
    return which < odd_count ? odd[which] : value;
}

aabb_vec_t random_delta(random_t *rng, terrain_t terrain, float reach) {
    const float x = random_number(rng, terrain, reach);
    const float y = random_number(rng, terrain, reach);
    return (aabb_vec_t){x, y, random_number(rng, terrain, reach)};
}

aabb_vec_t random_point(random_t *rng, terrain_t terrain, float reach) {
    const aabb_vec_t point = random_delta(rng, terrain, reach);
    if (terrain != TERRAIN_DISTANT) return point;
    return (aabb_vec_t){point.x + 1e5f, point.y - 1e5f, point.z + 1e5f};
}

aabb_box_t random_box(random_t *rng, terrain_t terrain, float reach) {
    const aabb_vec_t a = random_point(rng, terrain, reach);
    const aabb_vec_t size = random_delta(rng, terrain, random_one_in(rng, 50) ? reach : 2.5f);
    const aabb_box_t everything = {{-AABB_LIMIT, -AABB_LIMIT, -AABB_LIMIT},
                                   {AABB_LIMIT, AABB_LIMIT, AABB_LIMIT}};
    const aabb_vec_t b =
        aabb_closest_point(everything, (aabb_vec_t){a.x + size.x, a.y + size.y, a.z + size.z});
    aabb_box_t box = aabb_union((aabb_box_t){a, a}, (aabb_box_t){b, b});
    if (terrain == TERRAIN_WILD && random_one_in(rng, 10)) {
        box.min.z = -AABB_LIMIT;
        box.max.z = AABB_LIMIT;
    }
    return box;
}
