/* The columns' storage, and which slot a new collider takes. */
#include "world/world.h"

enum {
    MIN_GROWTH = 16,
    SPARE_ROWS = 64 /* For looking ahead, and for reading a run of rows from the last one on. */
};

_Static_assert((int)SPARE_ROWS >= (int)AABB_LOOKAHEAD, "the index reads places that far ahead");

static bool extend(aabbi_allocator_t *allocator, aabbi_buffer_t *buffer, uint64_t size) {
    const size_t old_size = buffer->size;
    if (size <= old_size) return true;
    if (!aabbi_buffer_resize(allocator, buffer, size)) return false;
    memset((char *)buffer->data + old_size, 0, buffer->size - old_size);
    return true;
}

static bool extend_private_columns(collide_world_t *world, uint32_t capacity) {
    bool extended = true;
#define EXTEND(type, name)                                                                         \
    extended =                                                                                     \
        extended && extend(world->index.allocator, &world->storage.name, rows * sizeof(type));     \
    world->name = world->storage.name.data;
    uint64_t rows = (uint64_t)capacity + SPARE_ROWS;
    AABB_PRIVATE_COLUMNS(EXTEND)
    rows = aabbi_page_count(capacity);
    AABB_PAGED_COLUMNS(EXTEND)
#undef EXTEND
    return extended;
}

/* They share a block, so that they move together or not at all. Growing that in place and spreading
 * them out from the last touches far fewer new pages than copying them would. */
static bool extend_viewed_columns(collide_world_t *world, uint32_t capacity) {
#define ROW_SIZE(type, name) sizeof(type),
    static const size_t row_sizes[] = { AABB_VIEWED_COLUMNS(ROW_SIZE) };
#undef ROW_SIZE
    size_t column = sizeof row_sizes / sizeof *row_sizes, before = 0;
    for (size_t i = 0; i < column; i++) before += row_sizes[i];
    if (!aabbi_buffer_resize(world->index.allocator, &world->storage.viewed,
                             (uint64_t)capacity * before))
        return false;

    char *block = world->storage.viewed.data;
    while (column--) {
        const size_t row_size = row_sizes[column], used = world->slot_count * row_size;
        before -= row_size;
        memmove(block + capacity * before, block + world->slot_capacity * before, used);
        memset(block + capacity * before + used, 0, capacity * row_size - used);
    }
#define POINT(type, name)                                                                          \
    world->name = (void *)block;                                                                   \
    block += capacity * sizeof(type);
    AABB_VIEWED_COLUMNS(POINT)
#undef POINT
    return true;
}

bool aabbi_reserve_slots(collide_world_t *world, uint32_t capacity) {
    if (capacity <= world->slot_capacity) return true;
    capacity = (capacity + 15) & ~15U; /* Each viewed column then starts on a cache line. */
    const bool grown =
        extend_private_columns(world, capacity) && extend_viewed_columns(world, capacity);
    aabbi_index_set_columns(&world->index, world->boxes, world->places, world->group_of);
    if (!grown) return false;
    memset(world->group_of + world->slot_capacity, AABB_NO_GROUP, capacity - world->slot_capacity);
    world->slot_capacity = capacity;
    return true;
}

void aabbi_free_columns(collide_world_t *world) {
#define FREE(type, name) aabbi_buffer_free(world->index.allocator, &world->storage.name);
    FREE(void, viewed)
    AABB_PRIVATE_COLUMNS(FREE)
    AABB_PAGED_COLUMNS(FREE)
#undef FREE
}

static uint32_t take_lowest_vacant(collide_world_t *world) {
    while (!world->vacant[world->first_vacant_page].used_words) world->first_vacant_page++;
    aabbi_bit_page_t *page = &world->vacant[world->first_vacant_page];
    const uint32_t word = aabbi_lowest_bit(page->used_words);
    const uint64_t bits = page->words[word];
    aabbi_bits_set_word(page, word, bits & (bits - 1));
    world->free_count--;
    return world->first_vacant_page * AABB_PAGE_SIZE + word * 64 + aabbi_lowest_bit(bits);
}

/* Never double: unused rows count against the memory budget. That is tightest in a small world,
 * where growing also costs least. */
static uint32_t next_capacity(uint32_t count) {
    return AABB_MIN(count + count / (count < AABB_PAGE_SIZE ? 8 : 4) + MIN_GROWTH, AABB_MAX_SLOTS);
}

bool aabbi_take_slot(collide_world_t *world, uint32_t *slot) {
    const uint32_t count = world->slot_count;
    if (!world->free_count && count == world->slot_capacity &&
        !aabbi_reserve_slots(world, next_capacity(count)))
        return false;
    *slot = world->free_count ? take_lowest_vacant(world) : world->slot_count++;
    world->ids[*slot] = aabbi_id_of(*slot, ++world->generations[*slot]);
    world->collider_count++;
    return true;
}

void aabbi_give_slot(collide_world_t *world, uint32_t slot) {
    world->collider_count -= world->ids[slot] != COLLIDE_NONE;
    world->ids[slot] = COLLIDE_NONE;
    world->boxes[slot] = (aabb_box_t){{0, 0, 0}, {0, 0, 0}};
    world->layers[slot] = world->masks[slot] = world->users[slot] = 0;
    world->flags[slot] = 0;
    world->marks[slot] &= (uint8_t)~AABB_REMEMBERS_SIZE;
    if (world->generations[slot] == UINT32_MAX) return;
    aabbi_bits_add(world->vacant, slot);
    world->first_vacant_page = AABB_MIN(world->first_vacant_page, slot / AABB_PAGE_SIZE);
    world->free_count++;
}
