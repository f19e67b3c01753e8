/* Text that goes to a file, or to a buffer that may be too short for it. */
#ifndef AABB_DEBUG_TEXT_H
#define AABB_DEBUG_TEXT_H

#include <stdio.h>

#include "base/compiler.h"

typedef struct aabb_text {
    FILE *file;
    char *buffer;
    size_t capacity;
    size_t length; /* Of all that was printed, whether it fitted or not. */
} aabb_text_t;

aabb_text_t aabb_text_in(char *buffer, size_t capacity);

AABB_PRINTF(2) void aabb_print(aabb_text_t *text, const char *format, ...);

/* In hexadecimal, which not every C library's printf can do for 64 bits. */
void aabb_print_bits(aabb_text_t *text, uint64_t bits);

#endif
