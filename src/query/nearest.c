/* Finds the colliders closest to a point. Once the result buffer is full, the distance of the
 * farthest result limits the search. */
#include "query/best.h"
#include "query/search.h"

typedef struct neighbour {
    double squared; /* The squared distance from the query point. */
    /* For a collider, only its slot until the search ends: reading the id of every candidate would
     * cost a cache miss each. */
    collide_id_t id;
} neighbour_t;

/* Up to this many results are kept on the stack, with their distances. A larger query uses the
 * caller's buffer, which holds only ids, so distances are recomputed for each comparison. */
enum { MAX_NEIGHBOURS = 128 };

typedef struct nearest_search {
    aabbi_search_t search;
    aabbi_best_t best;
    neighbour_t *own;
    aabb_vec_t point;
    double radius_squared, limit;
} nearest_search_t;

static double refined(const nearest_search_t *nearest, aabbi_ref_t ref, double squared) {
    return nearest->search.refiner ? aabbi_refine_distance(&nearest->search, ref, squared)
                                   : squared;
}

static double distance_squared(const nearest_search_t *nearest, collide_id_t id) {
    const collide_world_t *world = nearest->search.world;
    aabbi_cell_t cell;
    return refined(
        nearest, aabbi_ref_of_id(id),
        aabbi_is_cell_id(id) && aabbi_find_cell(&world->grids, id, &cell)
            ? aabbi_cell_distance_squared(&cell, nearest->point)
            : aabbi_distance_squared(&world->colliders.boxes[aabbi_slot_of(id)], nearest->point));
}

static bool is_closer(const void *context, const void *a, const void *b) {
    (void)context;
    neighbour_t first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    return first.squared != second.squared ? first.squared < second.squared
                                           : aabbi_ref_of_id(first.id) < aabbi_ref_of_id(second.id);
}

static neighbour_t neighbour_at(const nearest_search_t *nearest, const void *id) {
    neighbour_t neighbour;
    memcpy(&neighbour.id, id, sizeof neighbour.id);
    neighbour.squared = distance_squared(nearest, neighbour.id);
    return neighbour;
}

static bool is_id_closer(const void *context, const void *a, const void *b) {
    const neighbour_t first = neighbour_at(context, a), second = neighbour_at(context, b);
    return is_closer(NULL, &first, &second);
}

static const aabbi_order_t by_distance = {sizeof(neighbour_t), is_closer},
                           by_distance_of_id = {sizeof(collide_id_t), is_id_closer};

static void keep(nearest_search_t *nearest, neighbour_t found) {
    found.squared = refined(nearest, aabbi_ref_of_id(found.id), found.squared);
    if (!(found.squared <= nearest->radius_squared)) return;
    aabbi_best_t *best = &nearest->best;
    if (best->items == nearest->own) {
        aabbi_best_offer(best, by_distance, &found);
        if (aabbi_best_is_full(best)) nearest->limit = nearest->own[0].squared;
    } else {
        aabbi_best_offer(best, by_distance_of_id, &found.id);
        if (aabbi_best_is_full(best)) nearest->limit = neighbour_at(nearest, best->items).squared;
    }
}

static float keep_collider(void *context, uint32_t slot, const aabb_box_t *box, float limit) {
    nearest_search_t *nearest = context;
    const double squared = aabbi_distance_squared(box, nearest->point);
    if (squared > nearest->limit || !aabbi_search_accepts(&nearest->search, slot)) return limit;
    keep(nearest, (neighbour_t){squared, slot});
    return (float)AABB_MIN(nearest->limit, FLT_MAX);
}

static double keep_cell(void *context, const aabbi_cell_t *cell) {
    nearest_search_t *nearest = context;
    const double squared = aabbi_cell_distance_squared(cell, nearest->point);
    if (squared <= nearest->limit && !aabbi_ignores_cell(nearest->search.ignore, cell))
        keep(nearest, (neighbour_t){squared, aabbi_id_of_cell(cell->ref)});
    return nearest->limit;
}

size_t collide_world_nearest(const collide_world_t *world, aabb_vec_t point, float radius,
                             const collide_filter_t *filter, collide_id_t *ids, size_t capacity) {
    neighbour_t own[MAX_NEIGHBOURS];
    const bool is_few = capacity <= MAX_NEIGHBOURS;
    nearest_search_t nearest = {.best = {is_few ? (void *)own : ids, capacity, 0, &nearest},
                                .own = own,
                                .point = point,
                                .radius_squared = (double)radius * (double)radius};
    aabbi_ignore_list_t ignore;
    if (!aabbi_begin_search(&nearest.search, world, __func__, filter, &ignore) ||
        !aabbi_check_array(&world->context, __func__, "ids", ids, capacity) ||
        aabbi_accept_vec(world, __func__, "point", &nearest.point))
        return 0;
    if (aabbi_check_radius(world, __func__, radius) || !capacity) return 0;
    const uint64_t layers = nearest.search.layers;
    nearest.limit = nearest.radius_squared;
    aabbi_broadphase_nearest(&world->broadphase, layers, nearest.point,
                             (float)AABB_MIN(nearest.limit, FLT_MAX), keep_collider, &nearest);
    aabbi_grids_nearest(&world->grids, layers, nearest.point, nearest.limit, keep_cell, &nearest);
    const size_t count = is_few ? aabbi_best_finish(&nearest.best, by_distance)
                                : aabbi_best_finish(&nearest.best, by_distance_of_id);
    for (size_t i = 0; i < count; i++) {
        const collide_id_t id = is_few ? own[i].id : ids[i];
        ids[i] = aabbi_is_cell_id(id) ? id : world->colliders.ids[id];
    }
    return count;
}
