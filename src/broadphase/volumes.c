/* Searches of a sphere, or of the space behind some planes. */
#include "broadphase/partition.h"

typedef struct selection {
    aabbi_loose_search_t loose; /* Passes its colliders to keep_selected(). */
    aabbi_bvh_select_t request;
    /* The candidates' min corners are all below `inner.min`, and their max corners above
     * `inner.max`. So they are all behind any plane that this inverted box is behind. */
    aabb_box_t inner;
} selection_t;

typedef struct plane_search {
    const aabb_box_t *boxes;
    aabbi_plane_test_t plane;
} plane_search_t;

AABB_INLINE bool reaches_behind(const void *data, uint32_t slot) {
    const plane_search_t *search = data;
    return aabbi_reaches_behind(&search->plane, &search->boxes[slot]);
}

AABB_INLINE bool meets_sphere(const void *data, uint32_t slot) {
    const selection_t *selection = data;
    return aabbi_volume_meets(selection->request.volume,
                              &selection->loose.broadphase->colliders->boxes[slot]);
}

static bool keep_selected(void *data, uint32_t *slots, uint32_t count) {
    const selection_t *selection = data;
    const aabbi_volume_t *volume = selection->request.volume;
    if (volume->is_sphere) count = aabbi_keep_ids(slots, count, meets_sphere, selection);
    for (size_t i = 0; count && i < volume->plane_count; i++) {
        const plane_search_t search = {selection->loose.broadphase->colliders->boxes,
                                       aabbi_plane_test(volume, i)};
        if (!aabbi_reaches_behind(&search.plane, &selection->inner))
            count = aabbi_keep_ids(slots, count, reaches_behind, &search);
    }
    return selection->request.visit(selection->request.data, slots, count);
}

static bool enter_part(void *data, const aabb_box_t *min_corners) {
    selection_t *selection = data;
    const aabbi_partition_t *partition =
        &selection->loose.broadphase->partitions[selection->loose.number];
    const aabb_box_t moved = aabbi_grow(*min_corners, aabbi_drift_of(partition));
    const aabb_box_t reach = {moved.min, aabbi_grow(moved, partition->index.columns.largest).max};
    selection->inner = (aabb_box_t){moved.max, moved.min};
    return aabbi_volume_meets(selection->request.volume, &reach);
}

static void select_loose(selection_t *selection, const aabb_box_t *box) {
    _Static_assert(offsetof(selection_t, loose) == 0, "aabbi_keep_sorted() takes a selection");
    aabbi_loose_search_t *loose = &selection->loose;
    const aabbi_partition_t *partition = &loose->broadphase->partitions[loose->number];
    const bool is_done_by_parts =
        partition->filing == AABB_INDEXED && !selection->request.volume->is_sphere &&
        (!loose->layers || loose->layers & partition->sorted_layers) &&
        aabbi_columns_select(&partition->index.columns,
                             &(aabbi_columns_select_t){enter_part, aabbi_keep_sorted, selection});
    const float most = 2 * AABB_LIMIT;
    selection->inner = (aabb_box_t){{most, most, most}, {-most, -most, -most}};
    if (!is_done_by_parts) {
        (void)aabbi_visit_loose(loose->broadphase, loose->number, loose->layers, box, keep_selected,
                                selection);
    } else if (partition->arrivals.count) {
        (void)aabbi_arrivals_visit(&partition->arrivals, box, aabbi_keep_arrived, loose);
    }
}

void aabbi_broadphase_select(const aabbi_broadphase_t *broadphase, uint64_t layers,
                             const aabb_box_t *box, const aabbi_volume_t *volume,
                             aabbi_visit_fn *visit, void *data) {
    AABB_FOR_PARTITIONS (number, broadphase->occupied) {
        const aabbi_partition_t *partition = &broadphase->partitions[number];
        if (!(layers & partition->any.layers)) continue;
        const uint64_t tested = aabbi_layers_to_test(partition, layers);
        selection_t selection = {
            {broadphase, number, tested, keep_selected, &selection},
            .request = {.volume = volume, .layers = tested, .visit = visit, .data = data}};
        const aabbi_margin_t drift = aabbi_drift_of(partition);
        if (aabbi_has_margin(drift)) selection.request.boxes = broadphase->colliders->boxes;
        for (int axis = 0; selection.request.boxes && axis < AABB_AXES; axis++)
            selection.request.margin[axis] = drift.on[axis] * AABB_MARGIN_SAFETY + 2 * FLT_MIN;
        if (partition->index.tree.item_count)
            aabbi_bvh_select(&partition->index.tree, &selection.request);
        if (aabbi_has_loose_members(partition)) select_loose(&selection, box);
    }
}
