#include "room.h"

#include <math.h>

double component(aabb_vec_t vec, int axis) { return axis == 0 ? vec.x : axis == 1 ? vec.y : vec.z; }

room_t room_open(uint64_t seed) {
    static const float tiles[] = {0.1f, 1, 16};
    room_t room = {.rng = {.state = seed},
                   .axis_count = seed % 2 ? 3 : 2,
                   .is_flush = seed / 2 % 2,
                   .rebuilds = seed / 4 % 2,
                   .tile = tiles[seed / 8 % 3],
                   .offset = seed / 24 % 2 ? 1e5f : 0,
                   .up_sign = seed / 48 % 3 == 1 ? -1 : 1,
                   .axes = {0, 1, 2}};
    if (seed / 48 % 3 == 2) { /* z is up in 3D, and x in 2D. */
        const int other = room.axis_count == 3 ? DEEP : ACROSS;
        room.axes[UP] = room.axes[other];
        room.axes[other] = 1;
    }
    room.world =
        collide_world_create(&(collide_options_t){.dimensions = (uint32_t)room.axis_count});
    REQUIRE(room.world);
    room.mover =
        (collide_mover_t){.solid = SOLID, .one_way = ONE_WAY, .up = room_delta(&room, 0, 1, 0)};
    return room;
}

aabb_vec_t room_delta(const room_t *room, float across, float up, float deep) {
    float values[3] = {0};
    values[room->axes[ACROSS]] = across * room->tile;
    values[room->axes[UP]] = up * room->tile * room->up_sign;
    values[room->axes[DEEP]] = room->axis_count == 3 ? deep * room->tile : 0;
    return (aabb_vec_t){values[0], values[1], values[2]};
}

static aabb_vec_t shifted(aabb_vec_t vec, float by) {
    return (aabb_vec_t){vec.x + by, vec.y + by, vec.z + by};
}

aabb_box_t room_box(const room_t *room, aabb_vec_t corner, aabb_vec_t size) {
    const aabb_vec_t a = shifted(room_delta(room, corner.x, corner.y, corner.z), room->offset);
    const aabb_vec_t span = room_delta(room, size.x, size.y, size.z);
    const aabb_vec_t b =
        room->is_flush
            ? shifted(room_delta(room, corner.x + size.x, corner.y + size.y, corner.z + size.z),
                      room->offset)
            : (aabb_vec_t){a.x + span.x, a.y + span.y, a.z + span.z};
    return aabb_union((aabb_box_t){a, a}, (aabb_box_t){b, b});
}

collide_id_t room_add(const room_t *room, aabb_box_t box, uint64_t layers, uint32_t flags) {
    const collide_collider_t collider = {
        .box = box, .layers = layers, .mask = SOLID | TRIGGER, .flags = flags};
    collide_id_t id = COLLIDE_NONE;
    REQUIRE(collide_world_add(room->world, &collider, &id) == COLLIDE_OK);
    return id;
}

void room_enclose(const room_t *room, int side) {
    const float full = (float)side, outer = full + 2;
    for (int i = 0; i < side * (room->axis_count == 3 ? side : 1); i++) {
        const float along = (float)(i % side), deep = floorf((float)i / full);
        /* Tiles of unequal thickness, so that x + width rounds each face its own way. */
        const float thick = 1 + (float)(i % 3) * 0.37f;
        room_add(room, room_box(room, (aabb_vec_t){along, -thick, deep}, (aabb_vec_t){1, thick, 1}),
                 SOLID, 0);
        room_add(room, room_box(room, (aabb_vec_t){-thick, along, deep}, (aabb_vec_t){thick, 1, 1}),
                 SOLID, 0);
    }
    const aabb_vec_t shell[][2] = {{{full, -1, -1}, {1, outer, outer}},
                                   {{-1, full, -1}, {outer, 1, outer}},
                                   {{-1, -1, -1}, {outer, outer, 1}},
                                   {{-1, -1, full}, {outer, outer, 1}}};
    for (int i = 0; i < (room->axis_count == 3 ? 4 : 2); i++)
        room_add(room, room_box(room, shell[i][0], shell[i][1]), SOLID, 0);
}

aabb_box_t room_box_of(const room_t *room, collide_id_t id) {
    return collide_world_view(room->world).boxes[collide_id_index(id)];
}

double tolerance(aabb_box_t box, int axis) {
    const double min = component(box.min, axis), max = component(box.max, axis);
    return fmin((max - min) / 4, fmax((max - min) / 1024, 0x1p-21 * fmax(-min, max)));
}

bool overlaps_by(const room_t *room, aabb_box_t a, aabb_box_t b, double skins) {
    for (int axis = 0; axis < room->axis_count; axis++) {
        const double margin = skins * tolerance(a, axis);
        if (component(a.min, axis) + margin >= component(b.max, axis) ||
            component(a.max, axis) - margin <= component(b.min, axis))
            return false;
    }
    return true;
}

void require_size(const room_t *room, aabb_box_t box, aabb_vec_t size) {
    for (int axis = 0; axis < room->axis_count; axis++) {
        const double min = component(box.min, axis), max = component(box.max, axis);
        const double excess = max - min - component(size, axis);
        /* A caller may have rebuilt it, and so rounded it, anywhere in the room. */
        const double reach = fmax(fmax(-min, max), 16 * room->tile);
        /* Only a gap that is narrower than it by a rounding can make it smaller. */
        const double full = component(size, axis), rounding = 0x1p-22 * reach;
        REQUIRE(excess <= rounding &&
                -excess <= rounding / 2 + 2 * fmin(full / 4, fmax(full / 1024, 2 * rounding)));
    }
}
