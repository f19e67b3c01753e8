/* Going round a corner. A step over a ledge and a nudge are the same thing: the least shift on
 * another axis after which the blocked face can go on. */
#include "move/context.h"

typedef struct detour {
    aabbi_face_t way;
    double distance; /* 0 if there is none. */
    double side;     /* The face of the last blocker that it clears, or NAN for a plane. */
} detour_t;

/* A blocker may be made of several obstacles, so each that is cleared can show another. */
static detour_t find_detour(const aabbi_move_context_t *move, const aabbi_body_t *body,
                            aabbi_face_t blocked, aabbi_obstacle_t blocker, aabbi_face_t way,
                            double most) {
    const detour_t none = {way, 0, 0};
    for (double reached = 0;;) {
        /* A slope that is too steep is not climbed, and any other turns the body itself. */
        if (aabbi_plane_looks_at(&blocker, blocked) && blocker.incline != AABB_GROUND) return none;
        const double needed = -aabbi_gap_to(&body->faces, &blocker, aabbi_opposite(way));
        if (needed > most + body->skin[way.axis]) return none;
        /* It is on the plane already, and its heading takes it in. */
        if (reached == 0 && blocker.incline && needed <= body->skin[way.axis]) return none;
        double distance = AABB_MIN(needed, most);
        if (distance > reached)
            distance *= aabbi_block_toward(move, body, way, distance, NULL).time;
        if (distance <= reached) return none;
        reached = distance;

        const bool clears_plane =
            needed < -aabbi_gap(&body->faces, &blocker.faces, aabbi_opposite(way));
        const detour_t detour = {way, distance,
                                 clears_plane ? NAN : blocker.faces.at[way.side][way.axis]};
        aabbi_body_t shifted = *body;
        for (int side = 0; side < AABB_SIDES; side++)
            shifted.faces.at[side][way.axis] += aabbi_sign(way.side) * distance;
        if (aabbi_find_firm_blocker(move, &shifted, blocked, &blocker)) continue;
        const double probe = aabbi_probe_length(body, blocked.axis);
        const aabbi_block_t next = aabbi_block_toward(move, &shifted, blocked, probe, NULL);
        return next.ref == AABB_NO_REF || next.is_sloped ? detour : none;
    }
}

bool aabbi_can_climb(const aabbi_move_context_t *move, const aabbi_body_t *body,
                     aabbi_face_t face) {
    aabbi_obstacle_t blocker;
    return aabbi_find_firm_blocker(move, body, face, &blocker) &&
           find_detour(move, body, face, blocker, aabbi_opposite(move->feet), move->step_height)
                   .distance > 0;
}

/* None goes back on an earlier one. Of equal ones, the higher axis and then the positive way win.
 */
static detour_t shortest_nudge(const aabbi_move_context_t *move, const aabbi_path_t *path,
                               aabbi_face_t blocked, const aabbi_obstacle_t *blocker,
                               const double delta[AABB_AXES]) {
    detour_t best = {.distance = 0};
    for (int axis = move->cache.is_2d ? AABB_Y : AABB_Z; axis >= 0; axis--) {
        if (axis == blocked.axis || (path->climbs && axis == move->feet.axis)) continue;
        for (int side = AABB_HIGH; side >= AABB_LOW; side--) {
            if (delta[axis] * aabbi_sign(side) < 0 || path->was_nudged[!side][axis]) continue;
            const detour_t detour = find_detour(move, &path->body, blocked, *blocker,
                                                (aabbi_face_t){axis, side}, move->nudge);
            if (detour.distance > 0 && (best.distance == 0 || detour.distance < best.distance))
                best = detour;
        }
    }
    return best;
}

/* What was gone round has not blocked. */
static void take_detour(const aabbi_move_context_t *move, aabbi_path_t *path, detour_t detour) {
    aabbi_block_t *block = &path->segments[path->segment_count - 1].block;
    const bool rose = path->rose;
    block->ref = AABB_NO_REF;
    path->is_pinned[block->face.side][block->face.axis] = false;
    aabbi_advance(move, path, detour.way, detour.distance, NULL);
    path->rose = rose;
}

bool aabbi_go_round(const aabbi_move_context_t *move, aabbi_path_t *path, aabbi_obstacle_t *blocker,
                    const double delta[AABB_AXES], double rest[AABB_AXES]) {
    const aabbi_block_t block = path->segments[path->segment_count - 1].block;
    if (block.time == 1 || block.is_sloped || aabbi_same_face(block.face, move->feet)) return false;
    if (block.gives_way && !aabbi_find_firm_blocker(move, &path->body, block.face, blocker))
        return false;
    if (move->step_height > 0 && block.face.axis != move->feet.axis) {
        const detour_t rise =
            find_detour(move, &path->body, block.face, *blocker, aabbi_opposite(move->feet),
                        move->step_height - path->height);
        if (rise.distance > 0 && path->climbs) {
            take_detour(move, path, rise);
            path->height += rise.distance;
            aabbi_join_segments(path, AABB_MAX_STRETCHES);
        }
        /* A path that does not climb leaves the ledge to one that does. */
        if (rise.distance > 0) return path->climbs;
    }
    if (move->nudge == 0 || block.is_inside) return false;
    const detour_t nudge = shortest_nudge(move, path, block.face, blocker, delta);
    if (nudge.distance == 0) return false;
    take_detour(move, path, nudge);
    if (!isnan(nudge.side)) aabbi_path_pin(path, aabbi_opposite(nudge.way), nudge.side);
    path->flags |= COLLIDE_NUDGED;
    path->was_nudged[nudge.way.side][nudge.way.axis] = true;
    rest[nudge.way.axis] = 0;
    return true;
}
