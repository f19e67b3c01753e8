/* Inserting, removing and moving one item, in time proportional to the tree's height. */
#include "bvh/fit.h"
#include "bvh/kernel.h"

enum { SPLIT_COUNT = AABB_FANOUT + 1 };

/* A leaf may grow this much from its built size before it sheds the items that stretch it. */
static const float tolerated_growth = 1.25f;
/* A move that alone makes a leaf this much larger is a jump, which even a transient tree follows:
 * holding it would slow searches all along the way. */
static const float jump_growth = 2;

/* ---- Bounds ---- */

AABB_INLINE aabbi_corners_t corners_at(const aabbi_node_t *node, uint32_t entry, bool is_2d) {
    const float(*faces)[AABB_SIDES][AABB_FANOUT] = node->faces;
    return (aabbi_corners_t){
        lanes_set(faces[AABB_X][AABB_LOW][entry], faces[AABB_Y][AABB_LOW][entry],
                  is_2d ? -AABB_LIMIT : faces[AABB_Z][AABB_LOW][entry], 0),
        lanes_set(faces[AABB_X][AABB_HIGH][entry], faces[AABB_Y][AABB_HIGH][entry],
                  is_2d ? AABB_LIMIT : faces[AABB_Z][AABB_HIGH][entry], 0)};
}

AABB_INLINE aabbi_corners_t corners_of(const aabb_box_t *box) {
    return (aabbi_corners_t){lanes_set(box->min.x, box->min.y, box->min.z, 0),
                             lanes_set(box->max.x, box->max.y, box->max.z, 0)};
}

/* Returns whether that changed the entry. */
AABB_INLINE bool set_box_at(const aabbi_bvh_t *tree, uint32_t at, const aabb_box_t *box) {
    aabbi_node_t *node = aabbi_node_at(tree, at);
    const aabbi_corners_t old = corners_at(node, at % AABB_FANOUT, tree->is_2d);
    aabbi_node_set_box(node, at % AABB_FANOUT, box, tree->is_2d ? 2 : AABB_AXES);
    return aabbi_equal_axes(old, corners_of(box)) != AABB_XYZ;
}

/* Fits a node's entry to it, and so on upward. Returns how many entries changed. */
static uint32_t fit_boxes(const aabbi_bvh_t *tree, uint32_t node) {
    uint32_t count = 0;
    for (; node; count++) {
        const aabb_box_t bounds = aabbi_bounds_of_node(aabbi_node(tree, node), tree->is_2d);
        const uint32_t at = aabbi_info(tree, node)->parent;
        if (!set_box_at(tree, at, &bounds)) break;
        node = at / AABB_FANOUT;
    }
    return count;
}

static void fit_filters(const aabbi_bvh_t *tree, uint32_t node) {
    while (node) {
        const aabbi_filter_bits_t any = aabbi_node_any_filter(aabbi_node(tree, node));
        const uint32_t at = aabbi_info(tree, node)->parent;
        const aabbi_filter_bits_t old =
            aabbi_node_filter(aabbi_node_at(tree, at), at % AABB_FANOUT);
        if (any.layers == old.layers && any.mask == old.mask) return;
        aabbi_node_set_filter(aabbi_node_at(tree, at), at % AABB_FANOUT, any);
        node = at / AABB_FANOUT;
    }
}

/* Counts an edit of a node that is still in the tree. */
static void wear_above(aabbi_bvh_t *tree, uint32_t node) {
    const uint32_t above = aabbi_info(tree, node)->parent / AABB_FANOUT;
    if (above && !tree->is_transient) aabbi_tree_add_wear(tree, above);
}

/* ---- Inserting ---- */

static void put(const aabbi_bvh_t *tree, uint32_t node, const aabbi_entry_t *value) {
    aabbi_node_info_t *info = aabbi_info(tree, node);
    const uint32_t entry = aabbi_lowest_bit(~(uint32_t)info->used);
    info->used |= (uint16_t)(1U << entry);
    aabbi_node_set_entry(aabbi_node(tree, node), entry, value);
    aabbi_link_child(tree, info->height, value->id, node * AABB_FANOUT + entry);
}

static void take_out(const aabbi_bvh_t *tree, uint32_t at) {
    aabbi_node_clear_entry(aabbi_node_at(tree, at), at % AABB_FANOUT);
    aabbi_info(tree, at / AABB_FANOUT)->used &= (uint16_t) ~(1U << at % AABB_FANOUT);
}

static uint32_t take_empty_node(aabbi_bvh_t *tree, uint32_t height) {
    const uint32_t node = aabbi_tree_take_node(tree, height);
    aabbi_node_clear(aabbi_node(tree, node));
    return node;
}

/* The entry that is to point at a node which has just been split. */
static aabbi_entry_t entry_for(const aabbi_bvh_t *tree, uint32_t node) {
    const aabbi_entry_t entry = {aabbi_bounds_of_node(aabbi_node(tree, node), tree->is_2d), node,
                                 aabbi_node_any_filter(aabbi_node(tree, node))};
    aabbi_info(tree, node)->built_size = aabbi_half_perimeter(&entry.box);
    return entry;
}

/* Twice the centres of a full node's entries and one more, on the axis where they spread most. */
static void find_middles(const aabbi_node_t *node, const aabb_box_t *extra,
                         float middles[SPLIT_COUNT]) {
    float widest = -1;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        float own[SPLIT_COUNT];
        own[AABB_FANOUT] = aabbi_on(&extra->min, axis) + aabbi_on(&extra->max, axis);
        lanes_t low = lanes_splat(own[AABB_FANOUT]), high = low;
        for (int i = 0; i < AABB_FANOUT; i += LANE_COUNT) {
            const lanes_t sums = lanes_add(lanes_load(&node->faces[axis][AABB_LOW][i]),
                                           lanes_load(&node->faces[axis][AABB_HIGH][i]));
            lanes_store(&own[i], sums);
            low = lanes_min(low, sums);
            high = lanes_max(high, sums);
        }
        float negated[LANE_COUNT];
        lanes_store(negated, lanes_least(lanes_sub(lanes_least(low), high)));
        if (-negated[0] > widest) memcpy(middles, own, sizeof own);
        widest = AABB_MAX(-negated[0], widest);
    }
}

/* Shares a full node's entries and one more with a new node, which it returns. */
static uint32_t split(aabbi_bvh_t *tree, uint32_t node, const aabbi_entry_t *extra) {
    float middles[SPLIT_COUNT];
    find_middles(aabbi_node(tree, node), &extra->box, middles);
    int32_t ranks[AABB_FANOUT] = {0};
    for (int32_t other = 0; other < SPLIT_COUNT; other++)
        for (int32_t i = 0; i < AABB_FANOUT; i++)
            ranks[i] +=
                (middles[other] < middles[i]) | ((middles[other] == middles[i]) & (other < i));
    uint32_t leaving = 0, leaving_count = 0;
    for (uint32_t i = 0; i < AABB_FANOUT; i++)
        leaving |= (uint32_t)(ranks[i] > SPLIT_COUNT / 2) << i;

    const uint32_t sibling = take_empty_node(tree, aabbi_info(tree, node)->height);
    for (; leaving; leaving &= leaving - 1, leaving_count++) {
        const uint32_t entry = aabbi_lowest_bit(leaving);
        const aabbi_entry_t value = aabbi_node_entry(aabbi_node(tree, node), entry);
        take_out(tree, node * AABB_FANOUT + entry);
        put(tree, sibling, &value);
    }
    put(tree, leaving_count < SPLIT_COUNT / 2 ? sibling : node, extra);
    return sibling;
}

static void raise_root(aabbi_bvh_t *tree) {
    aabbi_node_t *top = aabbi_node_at(tree, AABB_ROOT);
    const aabbi_entry_t old_root = aabbi_node_entry(top, AABB_ROOT);
    top->children[AABB_ROOT] = take_empty_node(tree, ++tree->height);
    put(tree, top->children[AABB_ROOT], &old_root);
}

static void grow_ancestors(const aabbi_bvh_t *tree, uint32_t node, const aabbi_entry_t *item) {
    const aabbi_corners_t added = corners_of(&item->box);
    while (node) {
        const uint32_t at = aabbi_info(tree, node)->parent, entry = at % AABB_FANOUT;
        aabbi_node_t *above = aabbi_node_at(tree, at);
        const aabbi_corners_t old = corners_at(above, entry, false);
        const aabbi_corners_t grown = aabbi_corners_union(old, added);
        const aabbi_filter_bits_t filter = aabbi_node_filter(above, entry);
        const bool lacks_bits =
            (item->filter.layers & ~filter.layers) | (item->filter.mask & ~filter.mask);
        if (lacks_bits) {
            aabbi_node_set_filter(above, entry, aabbi_filter_union(filter, item->filter));
        } else if (aabbi_equal_axes(old, grown) == AABB_XYZ) {
            return;
        }
        const aabb_box_t box = aabbi_box_of_corners(grown);
        aabbi_node_set_box(above, entry, &box, AABB_AXES);
        node = at / AABB_FANOUT;
    }
}

void aabbi_bvh_insert(aabbi_bvh_t *tree, const aabbi_bvh_item_t *item) {
    const uint32_t leaf = aabbi_bvh_kernel(tree)->choose_leaf(tree, &item->box);
    tree->item_count++;
    aabbi_prefetch_node(aabbi_node(tree, leaf));
    grow_ancestors(tree, leaf, item);
    aabbi_entry_t entry = *item;
    uint32_t node = leaf;
    while (aabbi_info(tree, node)->used == AABB_ALL_ENTRIES) {
        if (aabbi_info(tree, node)->parent == AABB_ROOT) raise_root(tree);
        entry = entry_for(tree, split(tree, node, &entry));
        const aabbi_entry_t kept = entry_for(tree, node);
        const uint32_t at = aabbi_info(tree, node)->parent;
        aabbi_node_set_entry(aabbi_node_at(tree, at), at % AABB_FANOUT, &kept);
        node = at / AABB_FANOUT;
    }
    put(tree, node, &entry);

    if (tree->is_transient) return;
    /* This is the best leaf that there is, so it must not shed the item at its next move. */
    aabbi_node_info_t *info = aabbi_info(tree, leaf);
    const aabb_box_t bounds = aabbi_box_at(tree, info->parent);
    const float least_built_size = aabbi_half_perimeter(&bounds) * 2 / (1 + tolerated_growth);
    info->built_size = AABB_MAX(info->built_size, least_built_size);
    wear_above(tree, leaf);
}

/* ---- Removing ---- */

static void remove_item(aabbi_bvh_t *tree, uint32_t id, bool fits) {
    uint32_t at = tree->leaf_indices[id];
    AABB_ASSERT(aabbi_child_at(tree, at) == id);
    if (--tree->item_count == 0) {
        aabbi_bvh_clear(tree);
        return;
    }
    uint32_t node = at / AABB_FANOUT;
    for (take_out(tree, at); !aabbi_info(tree, node)->used; node = at / AABB_FANOUT) {
        at = aabbi_info(tree, node)->parent;
        aabbi_tree_give_node(tree, node);
        take_out(tree, at);
    }
    if (fits) (void)fit_boxes(tree, node);
    if (!tree->is_transient) fit_filters(tree, node);
    const bool lost_node = aabbi_info(tree, node)->height > 1;
    wear_above(tree, node);
    if (lost_node) aabbi_tree_lower_root(tree);
}

void aabbi_bvh_remove(aabbi_bvh_t *tree, uint32_t id) {
    remove_item(tree, id, !tree->is_transient);
}

void aabbi_bvh_rename(aabbi_bvh_t *tree, uint32_t id, uint32_t new_id) {
    const uint32_t at = tree->leaf_indices[new_id] = tree->leaf_indices[id];
    aabbi_node_at(tree, at)->children[at % AABB_FANOUT] = new_id;
}

void aabbi_bvh_set_filter(aabbi_bvh_t *tree, uint32_t id, aabbi_filter_bits_t filter) {
    const uint32_t at = tree->leaf_indices[id];
    aabbi_node_set_filter(aabbi_node_at(tree, at), at % AABB_FANOUT, filter);
    fit_filters(tree, at / AABB_FANOUT);
}

/* ---- Moving ---- */

/* Starts loading the leaf of a later item, and the parent of a sooner one's, since callers tend to
 * go in order. Either may be in another tree. Inlined, or GCC drops the call as having no effect.
 */
AABB_INLINE void look_ahead(const aabbi_bvh_t *tree, uint32_t id) {
    if (tree->node_count <= AABB_CACHED_NODES) return;
    const uint32_t leaf = tree->leaf_indices[id + AABB_BVH_SPARE_ROWS] / AABB_FANOUT;
    const uint32_t sooner = tree->leaf_indices[id + AABB_BVH_SPARE_ROWS / 2] / AABB_FANOUT;
    if (leaf >= tree->node_count || sooner >= tree->node_count) return;
    aabbi_prefetch_faces(aabbi_node(tree, leaf), tree->is_2d);
    AABB_PREFETCH(aabbi_info(tree, leaf));
    aabbi_prefetch_faces(aabbi_node_at(tree, aabbi_info(tree, sooner)->parent), tree->is_2d);
}

static float size_of(aabbi_corners_t corners) {
    const aabb_box_t box = aabbi_box_of_corners(corners);
    return aabbi_half_perimeter(&box);
}

bool aabbi_bvh_move(aabbi_bvh_t *tree, uint32_t id, const aabb_box_t *box) {
    const bool is_2d = tree->is_2d;
    const uint32_t at = tree->leaf_indices[id], leaf = at / AABB_FANOUT;
    look_ahead(tree, id);
    const aabbi_node_info_t info = *aabbi_info(tree, leaf);
    const aabbi_corners_t bounds =
        corners_at(aabbi_node_at(tree, info.parent), info.parent % AABB_FANOUT, is_2d);
    const aabbi_corners_t both = aabbi_corners_union(
        corners_at(aabbi_node(tree, leaf), at % AABB_FANOUT, is_2d), corners_of(box));
    aabbi_node_set_box(aabbi_node(tree, leaf), at % AABB_FANOUT, box, is_2d ? 2 : AABB_AXES);
    const uint32_t inside =
        lanes_mask(lanes_and(lanes_less(bounds.min, both.min), lanes_less(both.max, bounds.max)));
    if ((inside | (uint32_t)is_2d << AABB_Z) == AABB_XYZ) return false;

    const float size = size_of(bounds), stretched = size_of(aabbi_corners_union(bounds, both));
    const float most = tree->is_transient ? jump_growth * size : tolerated_growth * info.built_size;
    if (stretched > AABB_MAX(most, size)) return true;
    /* Only a move that reaches past its leaf's parent counts as wear. */
    if (fit_boxes(tree, leaf) > 1) wear_above(tree, leaf);
    return false;
}

void aabbi_bvh_reinsert(aabbi_bvh_t *tree, uint32_t id) {
    const uint32_t at = tree->leaf_indices[id];
    const aabbi_entry_t item = aabbi_node_entry(aabbi_node_at(tree, at), at % AABB_FANOUT);
    remove_item(tree, id, true);
    aabbi_bvh_insert(tree, &item);
}

void aabbi_bvh_keep_in_leaf(aabbi_bvh_t *tree, uint32_t id) {
    (void)fit_boxes(tree, tree->leaf_indices[id] / AABB_FANOUT);
}
