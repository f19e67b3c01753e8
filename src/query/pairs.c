/* Pairs with no world: pack a tree for each array, join, and sort. An empty world lends its
 * options, threads and storage. */
#include <aabb/pairs.h>
#include <stdatomic.h>
#include <stdio.h>

#include "base/sort.h"
#include "index/join.h"
#include "world/errors.h"

/* The first join has room for this many pairs a box. If there are more, it runs again. */
enum { EXPECTED_PAIRS_PER_BOX = 8 };

typedef struct array {
    const aabb_box_t *boxes;
    size_t count;
    const char *name;
} array_t;

typedef struct pairing {
    collide_world_t *world;
    const char *function;
    const aabbi_tree_t *trees[2];
    aabbi_branches_t branches;
    uint32_t depth;
    uint64_t limit;
    atomic_ullong count; /* It goes on past the room for keys. */
} pairing_t;

static collide_status_t pack(pairing_t *pairing, uint32_t side, array_t array) {
    collide_world_t *world = pairing->world;
    aabbi_group_t *group = &world->index.groups[side];
    const uint32_t count = (uint32_t)array.count;
    aabbi_entry_t *items = aabbi_index_begin_pack(&world->index, group, count);
    if (!items) return aabbi_fail_memory(world, pairing->function);
    for (uint32_t i = 0; i < count; i++) {
        aabbi_corners_t corners;
        aabb_box_t box = array.boxes[i];
        if (AABB_UNLIKELY(!aabbi_read_box(&world->form, &box, &corners))) {
            char name[32];
            (void)snprintf(name, sizeof name, "%s[%lu]", array.name, (unsigned long)i);
            return aabbi_accept_box(world, pairing->function, name, &box);
        }
        items[i].tagged_target = AABB_TARGET_TAG + i;
        items[i].sight = aabbi_sight(1, 1);
        aabbi_entry_set_box(&items[i], aabbi_bounds_of_corners(corners));
    }
    aabbi_tree_pack(&group->tree, items, count, false, &world->host.workers);
    pairing->trees[side] = &group->tree;
    pairing->depth =
        AABB_MAX(pairing->depth, aabbi_join_depth(group->tree.height, group->tree.height));
    return COLLIDE_OK;
}

static bool keep_pairs(void *context, aabbi_frontier_t *found) {
    pairing_t *pairing = context;
    const aabbi_buffer_t *keys = &pairing->world->edges;
    const bool is_within = pairing->trees[0] == pairing->trees[1];
    const uint64_t first =
        atomic_fetch_add_explicit(&pairing->count, found->count, memory_order_relaxed);
    if (first + found->count <= keys->size / sizeof(uint64_t)) {
        uint64_t *to = (uint64_t *)keys->data + first;
        for (uint32_t i = 0; i < found->count; i++) {
            const uint64_t a = found->sides[0][i], b = found->sides[1][i];
            const uint64_t key = a << 32 | b, turned = is_within ? b << 32 | a : key;
            to[i] = AABB_MIN(key, turned);
        }
    }
    return first + found->count <= pairing->limit;
}

static void join_branch(void *data, uint32_t task, uint32_t worker) {
    pairing_t *pairing = data;
    aabbi_frontier_t *frontiers = pairing->world->frontiers.data;
    aabbi_join_t join = {.kernel = pairing->world->index.kernel,
                         .frontiers = frontiers + (size_t)worker * pairing->depth,
                         .found = keep_pairs,
                         .context = pairing,
                         .all_meet = true};
    aabbi_join_task(&join, pairing->trees[0], &pairing->branches, task, pairing->trees[1]);
}

/* Leaves the pairs in world->edges, if they are no more than `room`. */
static bool join_trees(pairing_t *pairing, uint64_t room) {
    collide_world_t *world = pairing->world;
    const aabbi_workers_t *workers = &world->host.workers;
    const uint32_t size = pairing->trees[0]->item_count;
    const uint32_t worker_count = aabbi_workers_for(workers, size);
    if (!aabbi_buffer_reserve(&world->host.allocator, &world->edges, room * sizeof(uint64_t), 0) ||
        !aabbi_buffer_reserve(&world->host.allocator, &world->frontiers,
                              (uint64_t)worker_count * pairing->depth * sizeof(aabbi_frontier_t),
                              0))
        return false;
    atomic_init(&pairing->count, 0);
    aabbi_tree_branches(pairing->trees[0], worker_count, &pairing->branches);
    aabbi_workers_run(workers, size, join_branch, pairing, pairing->branches.count);
    return true;
}

static collide_status_t list_pairs(pairing_t *pairing, collide_index_pair_t *pairs,
                                   size_t capacity) {
    collide_world_t *world = pairing->world;
    const uint64_t boxes = (uint64_t)pairing->trees[0]->item_count + pairing->trees[1]->item_count;
    const uint64_t room = AABB_MIN(boxes * EXPECTED_PAIRS_PER_BOX, capacity);
    const uint64_t sortable = AABB_MIN((uint64_t)capacity, UINT32_MAX);
    pairing->limit = capacity ? AABB_MAX(sortable, world->host.max_contacts) : SIZE_MAX;
    if (!join_trees(pairing, room)) return aabbi_fail_memory(world, pairing->function);
    const uint64_t count = pairing->count;
    if (count > pairing->limit)
        return AABB_FAIL(world, COLLIDE_ERROR_LIMIT, pairing->function,
                         "there are more than %.0f pairs; raise max_contacts, or look for boxes "
                         "piled on one spot",
                         (double)pairing->limit);
    if (!capacity) return COLLIDE_OK;

    aabbi_buffer_t *scratch = &world->index.scratch;
    if ((count > room && !join_trees(pairing, count)) ||
        !aabbi_buffer_reserve(&world->host.allocator, scratch, count * sizeof(uint64_t), 0))
        return aabbi_fail_memory(world, pairing->function);
    uint64_t *keys = world->edges.data;
    aabbi_sort(keys, scratch->data, (uint32_t)count);
    for (size_t i = 0; i < AABB_MIN(count, capacity); i++)
        pairs[i] = (collide_index_pair_t){(uint32_t)(keys[i] >> 32), (uint32_t)keys[i]};
    return COLLIDE_OK;
}

static collide_status_t pack_arrays(pairing_t *pairing, const array_t *arrays,
                                    uint32_t array_count) {
    collide_world_t *world = pairing->world;
    for (uint32_t side = 0; side < array_count; side++) {
        const array_t array = arrays[side];
        if (!aabbi_check_array(world, pairing->function, array.name, array.boxes, array.count))
            return COLLIDE_ERROR_ARGUMENT;
        if (array.count > AABB_MAX_SLOTS)
            return AABB_FAIL(world, COLLIDE_ERROR_LIMIT, pairing->function,
                             "%s has more than %lu boxes", array.name,
                             (unsigned long)AABB_MAX_SLOTS);
        /* A pack notes where each item went. Nothing here asks. */
        if (!aabbi_buffer_reserve(&world->host.allocator, &world->staged,
                                  array.count * sizeof(uint32_t), 0))
            return aabbi_fail_memory(world, pairing->function);
        aabbi_index_set_columns(&world->index, NULL, world->staged.data, NULL);
        const collide_status_t status = pack(pairing, side, array);
        if (status) return status;
    }
    if (array_count == 1) pairing->trees[1] = pairing->trees[0];
    return COLLIDE_OK;
}

static collide_status_t find_pairs(const char *function, const array_t *arrays,
                                   uint32_t array_count, const collide_options_t *options,
                                   collide_index_pair_t *pairs, size_t capacity, size_t *total) {
    if (total) *total = 0;
    pairing_t pairing = {.function = function};
    collide_options_t own = options ? *options : (collide_options_t){0};
    own.capacity = 0;
    collide_status_t status = aabbi_world_create(&own, function, &pairing.world);
    if (status) return status;
    status = aabbi_check_array(pairing.world, function, "pairs", pairs, capacity)
                 ? pack_arrays(&pairing, arrays, array_count)
                 : COLLIDE_ERROR_ARGUMENT;
    if (!status) status = list_pairs(&pairing, pairs, capacity);
    if (!status && total) *total = (size_t)pairing.count;
    collide_world_destroy(pairing.world);
    return status;
}

collide_status_t collide_pairs_within(const aabb_box_t *boxes, size_t count,
                                      const collide_options_t *options, collide_index_pair_t *pairs,
                                      size_t capacity, size_t *total) {
    const array_t array = {boxes, count, "boxes"};
    return find_pairs(__func__, &array, 1, options, pairs, capacity, total);
}

collide_status_t collide_pairs_between(const aabb_box_t *a_boxes, size_t a_count,
                                       const aabb_box_t *b_boxes, size_t b_count,
                                       const collide_options_t *options,
                                       collide_index_pair_t *pairs, size_t capacity,
                                       size_t *total) {
    const array_t arrays[2] = {{a_boxes, a_count, "a_boxes"}, {b_boxes, b_count, "b_boxes"}};
    return find_pairs(__func__, arrays, 2, options, pairs, capacity, total);
}
