#include "debug/text.h"

#include <stdarg.h>

aabbi_text_t aabbi_text_in(char *buffer, size_t capacity) {
    if (capacity) *buffer = '\0';
    return (aabbi_text_t){.buffer = buffer, .capacity = capacity};
}

void aabbi_print(aabbi_text_t *text, const char *format, ...) {
    const size_t room = text->length < text->capacity ? text->capacity - text->length : 0;
    va_list arguments;
    va_start(arguments, format);
    const int length =
        text->file ? vfprintf(text->file, format, arguments)
                   : vsnprintf(room ? text->buffer + text->length : NULL, room, format, arguments);
    va_end(arguments);
    text->length += (size_t)AABB_MAX(length, 0);
}

void aabbi_print_bits(aabbi_text_t *text, uint64_t bits) {
    const unsigned long high = (uint32_t)(bits >> 32), low = (uint32_t)bits;
    if (high) {
        aabbi_print(text, "0x%lx%08lx", high, low);
    } else {
        aabbi_print(text, "0x%lx", low);
    }
}
