#include "base/memory.h"

#include <stdlib.h>

void *aabbi_reallocate(aabbi_allocator_t *allocator, void *block, size_t old_size,
                       size_t new_size) {
    void *result = NULL;
    if (allocator->allocate) {
        result = allocator->allocate(allocator->context, block, old_size, new_size);
    } else if (new_size) {
        result = realloc(block, new_size);
    } else {
        free(block);
    }
    if (result || !new_size) allocator->bytes_held += new_size - old_size;
    return result;
}

bool aabbi_buffer_resize(aabbi_allocator_t *allocator, aabbi_buffer_t *buffer, uint64_t size) {
    if (size > (uint64_t)PTRDIFF_MAX - AABB_CACHE_LINE) return false;
    const size_t old_offset = (size_t)((uintptr_t)buffer->data - (uintptr_t)buffer->block);
    const size_t old_size = buffer->block ? buffer->size + AABB_CACHE_LINE : 0;
    char *block =
        aabbi_reallocate(allocator, buffer->block, old_size, (size_t)size + AABB_CACHE_LINE);
    if (!block) return false;

    const size_t offset = (size_t)(0 - (uintptr_t)block) % AABB_CACHE_LINE;
    if (offset != old_offset)
        memmove(block + offset, block + old_offset, AABB_MIN(buffer->size, (size_t)size));
    *buffer = (aabbi_buffer_t){block + offset, (size_t)size, block};
    return true;
}

bool aabbi_buffer_extend(aabbi_allocator_t *allocator, aabbi_buffer_t *buffer, uint64_t size) {
    const size_t old_size = buffer->size;
    if (size <= old_size) return true;
    if (!aabbi_buffer_resize(allocator, buffer, size)) return false;
    memset((char *)buffer->data + old_size, 0, buffer->size - old_size);
    return true;
}

void aabbi_buffer_free(aabbi_allocator_t *allocator, aabbi_buffer_t *buffer) {
    const aabbi_buffer_t old = *buffer;
    *buffer = (aabbi_buffer_t){0};
    if (old.block) (void)aabbi_reallocate(allocator, old.block, old.size + AABB_CACHE_LINE, 0);
}
