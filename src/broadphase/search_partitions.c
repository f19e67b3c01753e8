/* Searches of box-shaped regions. An index gives candidates. Where the index may be out of date,
 * the candidates are tested again on their current boxes. */
#include "broadphase/partition.h"

enum { VISIT_BATCH = 64 };

/* ---- The colliders that are not in a tree ---- */

AABB_INLINE bool is_on_layers(const void *data, uint32_t slot) {
    const aabbi_loose_search_t *search = data;
    return search->broadphase->colliders->layers[slot] & search->layers;
}

static bool keep_on_layers(const aabbi_loose_search_t *search, uint32_t *slots, uint32_t count) {
    const uint32_t kept =
        search->layers ? aabbi_keep_ids(slots, count, is_on_layers, search) : count;
    return !kept || search->visit(search->data, slots, kept);
}

AABB_INLINE bool is_sorted(const void *data, uint32_t slot) {
    const aabbi_loose_search_t *search = data;
    return search->broadphase->homes[slot] == (search->number | AABB_IN_COLUMNS);
}

bool aabbi_keep_sorted(void *data, uint32_t *slots, uint32_t count) {
    return keep_on_layers(data, slots, aabbi_keep_ids(slots, count, is_sorted, data));
}

bool aabbi_keep_arrived(void *data, uint32_t *entries, uint32_t count) {
    const aabbi_loose_search_t *search = data;
    const aabbi_broadphase_t *broadphase = search->broadphase;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t entry = entries[i];
        const uint32_t slot = entries[kept] =
            broadphase->partitions[search->number].arrivals.entries[entry].slot;
        kept += broadphase->homes[slot] == (search->number | AABB_IN_ARRIVALS) &&
                broadphase->positions[slot] == entry;
    }
    return keep_on_layers(search, entries, kept);
}

static bool visit_members(const aabbi_loose_search_t *search) {
    const aabbi_broadphase_t *broadphase = search->broadphase;
    const aabbi_partition_t *partition = &broadphase->partitions[search->number];
    uint32_t slots[VISIT_BATCH], count = 0;
    _Static_assert(sizeof partition->list <= sizeof slots, "a list is one batch");
    if (partition->filing == AABB_LISTED) {
        memcpy(slots, partition->list, sizeof partition->list);
        return keep_on_layers(search, slots, partition->count);
    }
    for (uint32_t page = 0; page < broadphase->page_count; page++) {
        aabbi_bit_cursor_t members =
            aabbi_bits_cursor(aabbi_member_page(broadphase, search->number, page), 0, 1);
        for (uint32_t slot; aabbi_bits_next(&members, &slot);) {
            slots[count++] = page * AABB_PAGE_SIZE + slot;
            if (count == VISIT_BATCH && !keep_on_layers(search, slots, count)) return false;
            count %= VISIT_BATCH;
        }
    }
    return keep_on_layers(search, slots, count);
}

/* Visits all the sorted colliders in order of slot, in which their boxes are read several times as
 * fast as in the order of the columns. */
static AABB_NOINLINE bool visit_sorted_by_slot(aabbi_loose_search_t *search) {
    const uint32_t end = search->broadphase->colliders->slot_count;
    for (uint32_t first = 0; first < end; first += VISIT_BATCH) {
        uint32_t slots[VISIT_BATCH];
        for (uint32_t i = 0; i < VISIT_BATCH; i++) slots[i] = first + i;
        if (!aabbi_keep_sorted(search, slots, AABB_MIN(end - first, (uint32_t)VISIT_BATCH)))
            return false;
    }
    return true;
}

AABB_INLINE bool visit_sorted(aabbi_loose_search_t *search, const aabb_box_t *region) {
    enum { SLOTS_PER_CANDIDATE = 4 }; /* How many slots are scanned in the time of a cache miss. */
    const aabbi_partition_t *partition = &search->broadphase->partitions[search->number];
    const aabbi_columns_t *columns = &partition->index.columns;
    const aabbi_margin_t drift = aabbi_drift_of(partition);
    aabb_box_t wider;
    aabbi_write_box(&wider, aabbi_grow_corners(aabbi_read_corners(region), lanes_load(&drift)));
    /* Comparing the widths first saves a small search from estimating its cost. */
    if ((region->max.x - region->min.x) * SLOTS_PER_CANDIDATE >
            columns->bounds.max.x - columns->bounds.min.x &&
        aabbi_columns_cost(columns, &wider) >
            search->broadphase->colliders->slot_count / SLOTS_PER_CANDIDATE + AABB_PAGE_SIZE)
        return visit_sorted_by_slot(search);
    return search->layers || partition->departures
               ? aabbi_columns_visit(columns, &wider, aabbi_keep_sorted, search)
               : aabbi_columns_visit(columns, &wider, search->visit, search->data);
}

bool aabbi_visit_loose(const aabbi_broadphase_t *broadphase, uint32_t number, uint64_t layers,
                       const aabb_box_t *region, aabbi_visit_fn *visit, void *data) {
    const aabbi_partition_t *partition = &broadphase->partitions[number];
    aabbi_loose_search_t search = {broadphase, number, layers, visit, data};
    if (partition->filing != AABB_INDEXED) return visit_members(&search);
    if (layers && !(layers & partition->sorted_layers)) return true;
    return visit_sorted(&search, region) &&
           (!partition->arrivals.count ||
            aabbi_arrivals_visit(&partition->arrivals, region, aabbi_keep_arrived, &search));
}

/* ---- Regions ---- */

typedef struct region_search {
    const aabb_box_t *boxes;
    aabbi_corners_t region;
    aabbi_visit_fn *visit;
    void *data;
} region_search_t;

AABB_INLINE bool overlaps_region(const void *data, uint32_t slot) {
    const region_search_t *search = data;
    return aabbi_corners_overlap(aabbi_load_corners(&search->boxes[slot]), search->region);
}

static bool keep_overlapping(void *data, uint32_t *slots, uint32_t count) {
    const region_search_t *search = data;
    const uint32_t kept = aabbi_keep_ids(slots, count, overlaps_region, search);
    return !kept || search->visit(search->data, slots, kept);
}

/* Whether the partition's tree holds all of its colliders, each with its current box. */
AABB_INLINE bool has_exact_tree(const aabbi_partition_t *partition) {
    return !aabbi_has_loose_members(partition) && !aabbi_has_margin(aabbi_drift_of(partition));
}

AABB_INLINE bool overlap_in(const aabbi_broadphase_t *broadphase, uint32_t number, uint64_t layers,
                            const aabb_box_t *box, aabbi_visit_fn *visit, void *data) {
    const aabbi_partition_t *partition = &broadphase->partitions[number];
    const aabbi_bvh_t *tree = &partition->index.tree;
    if (has_exact_tree(partition)) return aabbi_bvh_overlap(tree, box, layers, visit, data);
    region_search_t search = {broadphase->colliders->boxes,
                              {lanes_load3(&box->min), lanes_load3(&box->max)},
                              visit,
                              data};
    if (aabbi_has_loose_members(partition) &&
        !aabbi_visit_loose(broadphase, number, layers, box, keep_overlapping, &search))
        return false;
    if (!tree->item_count) return true;
    const aabb_box_t wider = aabbi_grow(*box, aabbi_drift_of(partition));
    return aabbi_bvh_overlap(tree, &wider, layers, keep_overlapping, &search);
}

bool aabbi_broadphase_overlap(const aabbi_broadphase_t *broadphase, uint64_t layers,
                              const aabb_box_t *box, aabbi_visit_fn *visit, void *data) {
    const aabbi_partition_t *statics = &broadphase->partitions[AABB_STATICS];
    const bool has_begun = layers & statics->any.layers && has_exact_tree(statics);
    aabbi_bvh_search_t search;
    search.tree = &statics->index.tree;
    search.box = box;
    search.layers = aabbi_layers_to_test(statics, layers);
    if (has_begun) aabbi_bvh_begin_overlap(&search);
    AABB_FOR_PARTITIONS (number, broadphase->occupied & ~((uint32_t)has_begun << AABB_STATICS)) {
        const aabbi_partition_t *partition = &broadphase->partitions[number];
        if (layers & partition->any.layers &&
            !overlap_in(broadphase, number, aabbi_layers_to_test(partition, layers), box, visit,
                        data))
            return false;
    }
    return !has_begun || aabbi_bvh_finish_overlap(&search, visit, data);
}

void aabbi_broadphase_visit_seers(const aabbi_broadphase_t *broadphase, bool with_statics,
                                  const aabb_box_t *box, aabbi_visit_fn *visit, void *data) {
    AABB_FOR_PARTITIONS (number, aabbi_joined_partitions(broadphase) &
                                     ~((uint32_t)!with_statics << AABB_STATICS))
        if (broadphase->partitions[number].any.mask)
            (void)overlap_in(broadphase, number, 0, box, visit, data);
}

typedef struct gathering {
    const aabbi_colliders_t *colliders;
    aabbi_bvh_item_t *items;
    uint32_t count, capacity;
} gathering_t;

/* NOLINTNEXTLINE(readability-non-const-parameter): it is an aabbi_visit_fn. */
static bool gather_slots(void *data, uint32_t *slots, uint32_t count) {
    gathering_t *gathering = data;
    if (count > gathering->capacity - gathering->count) return false;
    for (uint32_t i = 0; i < count; i++)
        gathering->items[gathering->count++] =
            (aabbi_bvh_item_t){gathering->colliders->boxes[slots[i]],
                               slots[i],
                               {.layers = gathering->colliders->layers[slots[i]]}};
    return true;
}

/* Collects the colliders that overlap the request's box, from a partition whose tree is incomplete
 * or out of date. Not inlined, so that the usual path in the caller needs few registers. */
static AABB_NOINLINE uint32_t gather_by_search(const aabbi_broadphase_t *broadphase,
                                               uint32_t number, const aabbi_gather_t *request) {
    gathering_t gathering = {broadphase->colliders, request->items, 0, request->capacity};
    return overlap_in(broadphase, number, request->layers, request->box, gather_slots, &gathering)
               ? gathering.count
               : AABB_TOO_MANY;
}

uint32_t aabbi_broadphase_gather(const aabbi_broadphase_t *broadphase, uint64_t layers,
                                 const aabb_box_t *box, uint32_t near_slot, aabbi_bvh_item_t *items,
                                 uint32_t capacity) {
    const uint32_t near_home =
        near_slot == AABB_NO_SLOT ? AABB_NO_PARTITION : broadphase->homes[near_slot];
    uint32_t count = 0;
    AABB_FOR_PARTITIONS (number, broadphase->occupied) {
        const aabbi_partition_t *partition = &broadphase->partitions[number];
        if (!(layers & partition->any.layers)) continue;
        const aabbi_gather_t request = {
            box,
            aabbi_layers_to_test(partition, layers),
            partition->any.layers & partition->missed.layers ? 0 : partition->any.layers,
            items + count,
            capacity - count,
            near_home == (number | AABB_IN_TREE) ? near_slot : AABB_NO_ITEM};
        /* The tree's own copies of the boxes save a cache miss for each. */
        const uint32_t found = has_exact_tree(partition)
                                   ? aabbi_bvh_gather(&partition->index.tree, &request)
                                   : gather_by_search(broadphase, number, &request);
        if (found == AABB_TOO_MANY) return found;
        count += found;
    }
    return count;
}

typedef struct bounding {
    const aabb_box_t *boxes;
    aabb_box_t bounds;
    bool has_any;
} bounding_t;

static void add_to_bounds(bounding_t *bounding, aabb_box_t box) {
    bounding->bounds = bounding->has_any ? aabb_union(bounding->bounds, box) : box;
    bounding->has_any = true;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is an aabbi_visit_fn. */
static bool bound_slots(void *data, uint32_t *slots, uint32_t count) {
    bounding_t *bounding = data;
    for (uint32_t i = 0; i < count; i++) add_to_bounds(bounding, bounding->boxes[slots[i]]);
    return true;
}

bool aabbi_broadphase_bounds(const aabbi_broadphase_t *broadphase, uint64_t layers,
                             aabb_box_t *bounds) {
    bounding_t bounding = {.boxes = broadphase->colliders->boxes};
    AABB_FOR_PARTITIONS (number, broadphase->occupied &
                                     ~(1U << AABB_STATICS | 1U << AABB_SKIPPED_STATICS)) {
        const aabbi_partition_t *partition = &broadphase->partitions[number];
        if (!(layers & partition->any.layers)) continue;
        if (partition->filing != AABB_INDEXED) {
            (void)visit_members(
                &(aabbi_loose_search_t){broadphase, number, 0, bound_slots, &bounding});
        } else if (aabbi_has_loose_members(partition)) {
            add_to_bounds(&bounding, aabbi_box_of(aabbi_loose_corners(partition)));
        }
        if (partition->index.tree.item_count)
            add_to_bounds(&bounding, aabbi_grow(aabbi_bvh_bounds(&partition->index.tree),
                                                aabbi_drift_of(partition)));
    }
    *bounds = bounding.bounds;
    return bounding.has_any;
}
