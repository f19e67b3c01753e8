/* Builds an index by sorting. Each box gets an entry for every column of space that it touches, and
 * a counting sort orders the entries by column and then by position along one axis. */
#include "columns/entry.h"

enum {
    BOXES_PER_TASK = 16 * AABB_CHUNK_BOXES,
    SORTS_PER_TUNING = 16,
    /* If the average box must be tested against more boxes than this, a tree is quicker. Either the
     * boxes are piled up, or no one size of column suits them. */
    MAX_MEAN_REACH = 160,
    REACH_SAMPLES = 64
};

typedef struct sorting {
    aabbi_columns_t *columns;
    aabbi_box_set_t set;
    uint32_t *left_out;
    uint32_t *keys, *faces, *ids, *places; /* The entries' fields, before sorting. */
    uint32_t capacity, part_count;
    aabbi_extremes_t *extremes; /* For each task. */
    /* For each worker's range of keys, the index of its first entry in the sorted order. */
    uint32_t part_starts[AABB_MAX_WORKERS];
    aabbi_atomic_t entry_count, left_out_count;
} sorting_t;

/* ---- Making entries ---- */

/* Starts to load the lines that the entries after `at` will be copied to. */
static void prefetch_room(const sorting_t *sorting, uint64_t at, uint32_t count) {
    const uint64_t end = AABB_MIN(at + count, sorting->capacity);
    for (; at < end; at += AABB_CACHE_LINE / sizeof(uint32_t)) {
        AABB_PREFETCH_TO(1, &sorting->keys[at]);
        AABB_PREFETCH_TO(1, &sorting->faces[at]);
        AABB_PREFETCH_TO(1, &sorting->ids[at]);
        AABB_PREFETCH_TO(1, &sorting->places[at]);
    }
}

static void make_some_entries(void *data, uint32_t task, uint32_t worker) {
    (void)worker;
    sorting_t *sorting = data;
    const aabbi_box_set_t set = sorting->set;
    aabbi_extremes_t *extremes = &sorting->extremes[task];
    *extremes = (aabbi_extremes_t){{FLT_MAX, FLT_MAX, FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}, {0}};
    const uint32_t end = AABB_MIN((task + 1) * BOXES_PER_TASK, set.count);
    for (uint32_t first = task * BOXES_PER_TASK; first < end; first += AABB_CHUNK_BOXES) {
        aabbi_entry_chunk_t chunk;
        const aabbi_box_set_t part = {set.boxes, set.ids + first,
                                      AABB_MIN(end - first, AABB_CHUNK_BOXES)};
        aabbi_columns_kernel(sorting->columns)
            ->make_entries(sorting->columns, part, &chunk, extremes);
        if (chunk.left_out_count)
            memcpy(sorting->left_out +
                       aabbi_atomic_add(&sorting->left_out_count, chunk.left_out_count),
                   chunk.left_out, chunk.left_out_count * sizeof *chunk.left_out);
        const uint64_t at = aabbi_atomic_add(&sorting->entry_count, chunk.count);
        if (at + chunk.count > sorting->capacity) continue;
        const size_t size = chunk.count * sizeof(uint32_t);
        memcpy(sorting->keys + at, chunk.keys, size);
        memcpy(sorting->faces + at, chunk.faces, size);
        memcpy(sorting->ids + at, chunk.ids, size);
        memcpy(sorting->places + at, chunk.places, size);
        prefetch_room(sorting, at + chunk.count, chunk.count);
    }
}

static void merge_extremes(const sorting_t *sorting, uint32_t task_count) {
    aabbi_columns_t *columns = sorting->columns;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        float low = FLT_MAX, high = FLT_MAX, size = 0;
        for (uint32_t task = 0; task < task_count; task++) {
            low = AABB_MIN(low, sorting->extremes[task].low[axis]);
            high = AABB_MIN(high, sorting->extremes[task].high[axis]);
            size = AABB_MIN(size, sorting->extremes[task].size[axis]);
        }
        *aabbi_at(&columns->bounds.min, axis) = low;
        *aabbi_at(&columns->bounds.max, axis) = -high;
        columns->largest.on[axis] = -size;
    }
}

/* Makes, in the arena, an unsorted entry for each box in each column of space that it touches. If
 * they overflow the estimated room, it runs again with more. False if out of memory. */
static bool make_all_entries(sorting_t *sorting) {
    aabbi_columns_t *columns = sorting->columns;
    aabbi_context_t *context = columns->context;
    const uint32_t count = sorting->set.count, task_count = (count - 1) / BOXES_PER_TASK + 1;
    sorting->extremes = aabbi_take_scratch(&context->arena, "the tasks' extremes",
                                           (uint64_t)task_count * sizeof *sorting->extremes);
    if (!sorting->extremes) return false;
    const aabbi_scope_t scope = aabbi_open_scope(&context->arena);
    uint64_t needed = (uint64_t)((double)columns->layout.entries_per_box * count);
    for (;; aabbi_close_scope(&context->arena, scope)) {
        const size_t capacity = sorting->capacity =
            (uint32_t)AABB_MIN(needed + needed / 8, 4ULL * count + AABB_CHUNK_ENTRIES);
        sorting->keys = aabbi_take_scratch(&context->arena, "unsorted entries",
                                           4ULL * capacity * sizeof(uint32_t));
        if (!sorting->keys) return false;
        sorting->faces = sorting->keys + capacity;
        sorting->ids = sorting->faces + capacity;
        sorting->places = sorting->ids + capacity;
        aabbi_atomic_store(&sorting->entry_count, 0);
        aabbi_atomic_store(&sorting->left_out_count, 0);
        aabbi_workers_run(&context->workers, count, make_some_entries, sorting, task_count);
        needed = aabbi_atomic_load(&sorting->entry_count);
        if (needed <= capacity) break;
    }
    columns->entry_count = (uint32_t)needed;
    columns->layout.entries_per_box = (float)needed / (float)count;
    merge_extremes(sorting, task_count);
    return true;
}

/* ---- Sorting the entries. Each worker takes a range of keys, and picks out its entries. ---- */

typedef struct key_range {
    uint32_t first, count;
} key_range_t;

static key_range_t keys_of_part(const sorting_t *sorting, uint32_t part) {
    const uint64_t count = (uint64_t)sorting->columns->layout.column_count * AABB_STEPS;
    const uint32_t first = (uint32_t)(count * part / sorting->part_count);
    return (key_range_t){first, (uint32_t)(count * (part + 1) / sorting->part_count) - first};
}

enum { PICKED_AT_ONCE = 512 };

static uint32_t pick(const sorting_t *sorting, key_range_t range, uint32_t first,
                     uint32_t *picked) {
    const uint32_t end = AABB_MIN(first + PICKED_AT_ONCE, sorting->columns->entry_count);
    const uint32_t *keys = sorting->keys;
    size_t count = 0;
    for (uint32_t entry = first; entry < end; entry++) {
        picked[count] = entry;
        count += keys[entry] - range.first < range.count;
    }
    return (uint32_t)count;
}

/* Counts the entries for each key in one worker's range. Key k's count goes in `starts[k + 1]`,
 * which the sort later turns into the end of key k and so the start of key k + 1. */
static void count_keys(void *data, uint32_t part, uint32_t worker) {
    (void)worker;
    sorting_t *sorting = data;
    const key_range_t range = keys_of_part(sorting, part);
    const uint32_t entry_count = sorting->columns->entry_count, *keys = sorting->keys;
    uint32_t *counts = sorting->columns->starts + 1, total = 0;
    memset(counts + range.first, 0, range.count * sizeof *counts);
    if (sorting->part_count == 1) {
        AABB_UNROLL
        for (const uint32_t *key = keys; key < keys + entry_count; key++) counts[*key]++;
        return;
    }
    for (uint32_t first = 0; first < entry_count; first += PICKED_AT_ONCE) {
        uint32_t picked[PICKED_AT_ONCE];
        const uint32_t count = pick(sorting, range, first, picked);
        for (uint32_t i = 0; i < count; i++) counts[keys[picked[i]]]++;
        total += count;
    }
    sorting->part_starts[part] = total;
}

/* Copies `count` entries to their sorted positions: those listed in `entries`, or if that is NULL,
 * consecutive ones from `first`. All the positions are found first, so that they can be
 * prefetched. */
AABB_INLINE void place_entries(const sorting_t *sorting, const uint32_t *entries, uint32_t first,
                               uint32_t count) {
    uint32_t *next = sorting->columns->starts + 1, *faces = sorting->columns->faces;
    aabbi_owner_t *owners = sorting->columns->owners;
    const uint32_t *keys = sorting->keys, *own_faces = sorting->faces, *ids = sorting->ids,
                   *places = sorting->places;
    uint32_t targets[PICKED_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        const uint32_t at = targets[i] = next[keys[entries ? entries[i] : first + i]]++;
        AABB_PREFETCH(&faces[at]);
        AABB_PREFETCH(&owners[at]);
    }
    for (size_t i = 0; i < count; i++) {
        const size_t entry = entries ? entries[i] : first + i;
        faces[targets[i]] = own_faces[entry];
        owners[targets[i]] = (aabbi_owner_t){ids[entry], places[entry]};
    }
}

static void sort_part(void *data, uint32_t part, uint32_t worker) {
    (void)worker;
    const sorting_t *sorting = data;
    const key_range_t range = keys_of_part(sorting, part);
    uint32_t *next = sorting->columns->starts + 1 + range.first;
    for (uint32_t key = 0, start = sorting->part_starts[part]; key < range.count; key++) {
        const uint32_t count = next[key];
        next[key] = start;
        start += count;
    }
    const uint32_t entry_count = sorting->columns->entry_count;
    for (uint32_t first = 0; first < entry_count; first += PICKED_AT_ONCE) {
        uint32_t picked[PICKED_AT_ONCE];
        if (sorting->part_count == 1) {
            place_entries(sorting, NULL, first, AABB_MIN(entry_count - first, PICKED_AT_ONCE));
        } else {
            place_entries(sorting, picked, 0, pick(sorting, range, first, picked));
        }
    }
}

static bool sort_entries(sorting_t *sorting) {
    aabbi_columns_t *columns = sorting->columns;
    aabbi_context_t *context = columns->context;
    const uint64_t entry_count = columns->entry_count;
    const uint64_t start_count = (uint64_t)columns->layout.column_count * AABB_STEPS + 1;
    const uint64_t size = entry_count * sizeof(aabbi_owner_t) +
                          (entry_count + AABB_SPARE_FACES + start_count) * sizeof(uint32_t);
    if (size > columns->buffer.size) {
        /* Allocate room for twice the `starts`, as the next rebuild may double the column count. */
        aabbi_buffer_free(&context->allocator, &columns->buffer);
        if (!aabbi_buffer_resize(&context->allocator, &columns->buffer,
                                 size + start_count * sizeof(uint32_t) + aabbi_headroom(size)))
            return false;
    }
    columns->owners = columns->buffer.data;
    columns->faces = (void *)(columns->owners + entry_count);
    columns->starts = columns->faces + entry_count + AABB_SPARE_FACES;
    memset(columns->faces + entry_count, 0, (AABB_SPARE_FACES + 1) * sizeof(uint32_t));

    sorting->part_starts[0] = 0;
    sorting->part_count = aabbi_workers_for(&context->workers, entry_count / 4);
    aabbi_workers_run(&context->workers, entry_count, count_keys, sorting, sorting->part_count);
    for (uint32_t part = 0, start = 0; part < sorting->part_count; part++) {
        const uint32_t count = sorting->part_starts[part];
        sorting->part_starts[part] = start;
        start += count;
    }
    aabbi_workers_run(&context->workers, entry_count, sort_part, sorting, sorting->part_count);
    return true;
}

static bool is_too_dense(const sorting_t *sorting) {
    const aabbi_columns_t *columns = sorting->columns;
    if (columns->entry_count < 2 * MAX_MEAN_REACH) return false;
    uint64_t total = 0;
    for (uint32_t i = 0; i < REACH_SAMPLES; i++) {
        const size_t entry = (size_t)((uint64_t)(i * 0x9E3779B9U) * columns->entry_count >> 32);
        const uint32_t key = sorting->keys[entry];
        const uint32_t last = key / AABB_STEPS * AABB_STEPS + (uint8_t)sorting->places[entry];
        total += columns->starts[last + 1] - columns->starts[key];
    }
    return total > (uint64_t)MAX_MEAN_REACH * REACH_SAMPLES;
}

/* ---- Choosing the columns' size, and sorting ---- */

static bool try_layout(aabbi_columns_t *columns, aabbi_box_set_t set, uint32_t *left_out) {
    aabbi_arena_t *arena = &columns->context->arena;
    sorting_t sorting;
    sorting.columns = columns;
    sorting.set = set;
    sorting.left_out = left_out;
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    const bool has_memory = make_all_entries(&sorting) && sort_entries(&sorting);
    columns->box_count = has_memory && !is_too_dense(&sorting)
                             ? set.count - (uint32_t)aabbi_atomic_load(&sorting.left_out_count)
                             : 0;
    aabbi_close_scope(arena, scope);
    return has_memory;
}

bool aabbi_columns_sort(aabbi_columns_t *columns, aabbi_box_set_t set, aabbi_margin_t padding,
                        uint32_t *left_out) {
    const uint32_t change =
        AABB_MAX(set.count, columns->tuned_count) - AABB_MIN(set.count, columns->tuned_count);
    columns->padding = padding;
    columns->box_count = 0;
    /* Divide space as the previous sort did, unless an eighth of the boxes turn out not to fit. */
    if (columns->sorts_before_tuning && change < set.count / 4) {
        columns->sorts_before_tuning--;
        if (!try_layout(columns, set, left_out)) return false;
        if (columns->box_count > set.count - set.count / 8) return true;
    }
    if (set.count >= AABB_MIN_SORTED_BOXES) {
        columns->layout = aabbi_tune_layout(set, columns->is_only_searched);
        columns->tuned_count = set.count;
        if (!try_layout(columns, set, left_out)) return false;
    }
    columns->sorts_before_tuning =
        columns->box_count > set.count - set.count / 8 ? SORTS_PER_TUNING : 0;
    if (!columns->box_count) memcpy(left_out, set.ids, set.count * sizeof *set.ids);
    return true;
}

void aabbi_columns_free(aabbi_columns_t *columns) {
    aabbi_buffer_free(&columns->context->allocator, &columns->buffer);
    columns->box_count = columns->sorts_before_tuning = 0;
}
