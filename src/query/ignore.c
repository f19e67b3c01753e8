#include "query/ignore.h"

enum {
    SHORT_LIST = 32,
    BLOCK_COUNT = 64,
    HASH_COUNT = 4 /* A list of 5,000 then has one block in 200 scanned in vain. */
};

static size_t hash_of(collide_id_t id, int number) {
    uint64_t mixed = id * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 32) * 0x9E3779B97F4A7C15U;
    return (size_t)(mixed << AABB_IGNORE_HASH_BITS * number >> (64 - AABB_IGNORE_HASH_BITS));
}

static size_t block_size(const aabbi_ignore_list_t *list) { return list->count / BLOCK_COUNT + 1; }

static bool scan(const aabbi_ignore_list_t *list, size_t first, size_t end, collide_id_t id) {
    for (size_t i = first; i < end; i++)
        if (list->ids[i] == id) return true;
    return false;
}

void aabbi_ignore_index(aabbi_ignore_list_t *list) {
    if (list->count <= SHORT_LIST) return;
    memset(list->blocks_by_hash, 0, sizeof list->blocks_by_hash);
    const size_t size = block_size(list);
    uint64_t block = 1;
    for (size_t first = 0; first < list->count; first += size, block <<= 1)
        for (size_t i = first; i < AABB_MIN(first + size, list->count); i++)
            for (int number = 0; number < HASH_COUNT; number++)
                list->blocks_by_hash[hash_of(list->ids[i], number)] |= block;
    list->scans_left = 0;
}

bool aabbi_ignore_has(aabbi_ignore_list_t *list, collide_id_t id) {
    if (list->count <= SHORT_LIST) return scan(list, 0, list->count, id);
    if (list->scans_left) {
        if (--list->scans_left) return scan(list, 0, list->count, id);
        aabbi_ignore_index(list);
    }
    uint64_t blocks = UINT64_MAX;
    for (int number = 0; number < HASH_COUNT; number++)
        blocks &= list->blocks_by_hash[hash_of(id, number)];
    for (const size_t size = block_size(list); blocks; blocks &= blocks - 1) {
        const size_t first = aabbi_lowest_bit(blocks) * size;
        if (scan(list, first, AABB_MIN(first + size, list->count), id)) return true;
    }
    return false;
}
