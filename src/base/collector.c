#include "base/collector.h"

bool aabbi_collector_add(aabbi_collector_t *collector, const uint64_t *keys, uint32_t count) {
    const uint64_t first = aabbi_atomic_add(&collector->added, count);
    if (first + count <= collector->capacity)
        memcpy(collector->keys + first, keys, count * sizeof *keys);
    return first + count <= collector->limit;
}

collide_status_t aabbi_collect(aabbi_collector_t *collector, aabbi_arena_t *arena,
                               uint64_t expected, bool (*search)(void *data), void *data) {
    const aabbi_scope_t scope = aabbi_open_scope(arena);
    for (collector->capacity = expected;; collector->capacity = collector->count) {
        collector->keys =
            aabbi_take_scratch(arena, "collected keys", collector->capacity * sizeof(uint64_t));
        aabbi_atomic_store(&collector->added, 0);
        if (!collector->keys || !search(data)) return COLLIDE_ERROR_MEMORY;
        collector->count = aabbi_atomic_load(&collector->added);
        if (collector->count > collector->limit) return COLLIDE_ERROR_LIMIT;
        if (collector->count <= collector->capacity || collector->only_counts) return COLLIDE_OK;
        aabbi_close_scope(arena, scope);
    }
}
