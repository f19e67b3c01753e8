#include "fields.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LINE_ENDS "\r\n\x1A"
#define DIGITS "0123456789"

static bool is_blank(char letter) { return letter == ' ' || letter == '\t'; }

span_t trim(span_t span) {
    while (span.start < span.end && is_blank(*span.start)) span.start++;
    while (span.start < span.end && is_blank(span.end[-1])) span.end--;
    return span;
}

/* The quote that closes a field which starts at `start`, or NULL if it is not in quotes. */
static const char *closing_quote(const char *start) {
    const char *at = *start == '"' ? strchr(start + 1, '"') : NULL;
    while (at && at[1] == '"') at = strchr(at + 2, '"');
    return at && strchr(SEPARATORS LINE_ENDS, at[1]) ? at : NULL;
}

const char *record_end(const char *start) {
    const char *at = start;
    for (; !strchr(LINE_ENDS, *at); at++) {
        const bool may_open = *start != '#' && (at == start || strchr(SEPARATORS, at[-1]));
        const char *quote = may_open ? closing_quote(at) : NULL;
        if (quote) at = quote;
    }
    return at;
}

/* Among blanks, a comma between digits belongs to a number: "1,5 2,5 3,5" is not six of them. */
static bool is_separator(const char *at, char separator) {
    if (separator != ' ') return *at == separator;
    return is_blank(*at) || *at == ';' || (*at == ',' && !isdigit((unsigned char)at[1]));
}

void split_record(span_t record, char separator, size_t column_count, fields_t *fields) {
    fields->count = 0;
    const char *at = record.start;
    for (size_t index = 0; at < record.end; at++) {
        while (at < record.end && is_blank(*at) && *at != separator) at++;
        const char *start = at, *quote = closing_quote(at);
        if (quote >= record.end) quote = NULL;
        if (quote) at = quote;
        for (; at < record.end && !is_separator(at, separator); at++) {
            /* A spreadsheet's #N/A or #REF! is a bad cell, not a comment. */
            const bool is_cell = at == start && isupper((unsigned char)at[1]);
            if (*at == '#' && !is_cell && index + 1 >= column_count) record.end = at--;
        }
        const span_t field = trim(quote ? (span_t){start + 1, quote} : (span_t){start, at});
        if (separator == ' ' && at == start) continue;
        if (index < MAX_FIELDS) fields->items[index] = field;
        index++;
        if (field.start < field.end) fields->count = index;
    }
}

/* ---- Numbers ---- */

enum { MAX_DIGITS = 400 }; /* Room for any double, written out in full. */

/* Copies a field, with ASCII for typographic signs and full-width digits. */
static bool to_ascii(span_t field, char *text) {
    static const char *const spellings[][2] = {{"\xE2\x88\x92", "-"},
                                               {"\xEF\xBC\x8D", "-"},
                                               {"\xEF\xBC\x8E", "."},
                                               {"\xC2\xA0", ""},
                                               {"\xE2\x80\xAF", ""},
                                               {"\xE2\x80\x89", ""},
                                               {"'", ""}};
    if (field.end - field.start >= MAX_DIGITS) return false;
    for (const char *at = field.start; at < field.end;) {
        size_t i = 0;
        const size_t count = sizeof spellings / sizeof *spellings;
        while (i < count && strncmp(at, spellings[i][0], strlen(spellings[i][0])) != 0) i++;
        if (i < count) {
            if (*spellings[i][1]) *text++ = *spellings[i][1];
            at += strlen(spellings[i][0]);
        } else if (strncmp(at, "\xEF\xBC", 2) == 0 && (unsigned char)at[2] >> 4 == 9) {
            *text++ = (char)('0' + (at[2] & 15));
            at += 3;
        } else {
            *text++ = *at++;
        }
    }
    *text = '\0';
    return true;
}

/* Turns (14) and 14- into -14. */
static void move_sign_first(char *text) {
    const size_t length = strlen(text);
    if (length < 2 || text[length - 1] != (*text == '(' ? ')' : '-')) return;
    text[length - 1] = '\0';
    if (*text != '(') memmove(text + 1, text, length);
    *text = '-';
}

/* Whether the digits start as in 1,234 or 12.345, so that the mark may part thousands. */
static bool starts_grouped(const char *digits) {
    const size_t lead = strspn(digits, DIGITS);
    return lead >= 1 && lead <= 3 && *digits != '0' && digits[lead] && strchr(".,", digits[lead]) &&
           strspn(digits + lead + 1, DIGITS) == 3;
}

/* Returns the decimal mark of a number without its sign, or 0 if it may be either. */
static char decimal_mark(const char *digits, unsigned *marks) {
    const char *first = strpbrk(digits, ".,");
    if (!first) return '.';
    const char other = *first == '.' ? ',' : '.';
    const unsigned bit = *first == '.' ? DECIMAL_POINT : DECIMAL_COMMA;
    if (!starts_grouped(digits) || strpbrk(first, "eE")) {
        *marks |= bit;
        return *first;
    }
    if (first[4]) {
        *marks |= bit ^ (DECIMAL_POINT | DECIMAL_COMMA);
        return other;
    }
    if (*marks == bit || (!*marks && *first == '.')) return *first;
    if (*marks && !(*marks & bit)) return other;
    return 0;
}

reading_t read_number(span_t field, unsigned *marks, float *number) {
    char text[MAX_DIGITS + 1];
    if (!to_ascii(field, text)) return NO_NUMBER;
    move_sign_first(text);
    char *const digits = text + (*text == '-' || *text == '+'), *kept = digits, *end;
    unsigned shown = *marks;
    const char mark = decimal_mark(digits, &shown);
    if (!mark) return AMBIGUOUS_NUMBER;
    bool is_whole = true;
    for (const char *at = digits; *at; at++) {
        is_whole &= *at != mark;
        if (is_whole && strchr(".,", *at) && strspn(at + 1, DIGITS) == 3) continue;
        *kept++ = (char)(*at == mark ? '.' : *at == '.' ? ',' : *at);
    }
    *kept = '\0';
    *number = strtof(text, &end);
    if (*end || end == text) return NO_NUMBER;
    *marks = shown;
    return NUMBER;
}
