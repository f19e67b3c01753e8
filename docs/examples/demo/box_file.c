#include "box_file.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FIELDS = 6 };

typedef struct row {
    unsigned long line;
    size_t count, number_count;
    const char *fields[MAX_FIELDS];
    bool has_gap;           /* An empty field before a full one. */
    const char *first_word; /* The first field that is no number. */
    float numbers[MAX_FIELDS];
} row_t;

static bool fail(box_file_t *file, unsigned long line, const char *format, ...) {
    const int length = line ? snprintf(file->error, sizeof file->error, "line %lu: ", line) : 0;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.*): it errs on a file that two targets compile. */
    (void)vsnprintf(file->error + length, sizeof file->error - (size_t)length, format, arguments);
    va_end(arguments);
    free(file->boxes);
    file->boxes = NULL;
    file->count = 0;
    return false;
}

/* ---- Fields ---- */

/* Where spaces or semicolons part the fields, a comma between digits belongs to a number. Taking it
 * for a separator would read "1,5 2,5 3,5" as six numbers. */
static bool commas_separate(const char *line) {
    for (const char *at = line; *at; at++) {
        const size_t gap = strspn(at + 1, " \t");
        if (*at == ';' || (isdigit((unsigned char)*at) && gap && at[1 + gap] && at[1 + gap] != ','))
            return false;
    }
    return true;
}

static void add_field(row_t *row, const char *field) {
    char *end;
    const float number = strtof(field, &end);
    if (!*end) row->number_count++;
    if (*end && !row->first_word) row->first_word = field;
    if (row->count < MAX_FIELDS) {
        row->fields[row->count] = field;
        row->numbers[row->count] = number;
    }
    row->count++;
}

static void split(char *line, row_t *row) {
    /* A spreadsheet's #N/A or #REF! is a bad cell, not a comment. */
    char *mark = strchr(line, '#');
    if (mark && !(isupper((unsigned char)mark[1]) && strpbrk(mark, "/!?"))) *mark = '\0';
    const bool bare_commas = commas_separate(line);
    bool is_quoted = false;
    size_t separators = 1; /* Since the last field. */
    for (char *at = line, *field = NULL;; at++) {
        const char next = *at;
        is_quoted ^= next == '"';
        const bool is_in_number =
            (is_quoted || !bare_commas) && field && next == ',' && isdigit((unsigned char)at[1]);
        if (next && (is_in_number || !strchr(" \t,;\"", next))) {
            if (!field) field = at;
            continue;
        }
        *at = '\0';
        if (field) {
            row->has_gap |= separators > 1 && row->count;
            add_field(row, field);
            separators = 0;
            field = NULL;
        }
        if (!next) return;
        separators += next == ',' || next == ';';
    }
}

/* ---- Rows ---- */

static bool is_heading(const row_t *row) {
    return row->first_word == row->fields[0] && row->number_count < 3 &&
           !strchr("+-.0123456789", *row->first_word);
}

/* Whether a heading's name belongs to another column than the one that it is over. */
static bool is_misplaced(const char *heading, size_t column, size_t column_count) {
    static const char *const corners[] = {" minx xmin x0 ",
                                          " miny ymin y0 ",
                                          " minz zmin z0 ",
                                          " maxx xmax x2 right ",
                                          " maxy ymax y2 ",
                                          " maxz zmax z2 ",
                                          " w width h height d depth sizex sizey sizez id ",
                                          NULL};
    static const char *const rectangle[] = {" x minx xmin left ",
                                            " y miny ymin ",
                                            " w width ",
                                            " h height ",
                                            " maxx xmax x2 right maxy ymax y2 cx cy id ",
                                            NULL};
    char name[32] = " ";
    size_t length = 1;
    for (; *heading && length < sizeof name - 2; heading++)
        if (isalnum((unsigned char)*heading))
            name[length++] = (char)tolower((unsigned char)*heading);
    name[length] = ' ';
    const char *const *names = column_count == 4 ? rectangle : corners;
    for (size_t i = 0; names[i]; i++)
        if (i != column && strstr(names[i], name)) return true;
    return false;
}

static bool check_heading(box_file_t *file, const row_t *heading, size_t column_count) {
    for (size_t i = 0; heading->count == column_count && i < column_count; i++) {
        if (!is_misplaced(heading->fields[i], i, column_count)) continue;
        return fail(file, heading->line,
                    "column %lu is headed \"%.30s\", but the columns must be %s",
                    (unsigned long)i + 1, heading->fields[i],
                    column_count == 4 ? "x, y, width, height" : "min x, y, z, then max x, y, z");
    }
    return true;
}

static bool check_row(box_file_t *file, const row_t *row) {
    const unsigned long count = (unsigned long)row->count;
    if (row->first_word)
        return fail(file, row->line, "\"%.30s\" is not a number%s", row->first_word,
                    strchr(row->first_word, ',')
                        ? "; write decimals with a point, and no commas in numbers"
                        : "");
    if (row->has_gap) return fail(file, row->line, "a field is empty");
    if (count != 4 && count != 6)
        return fail(file, row->line,
                    "%lu numbers; a box is 6 (min, max) or 4 (x, y, width, height)", count);
    if (file->count && count != 2UL * file->dimensions)
        return fail(file, row->line, "%lu numbers, but the boxes before it have %lu", count,
                    2UL * file->dimensions);
    for (size_t i = 0; i < count; i++)
        if (!(fabsf(row->numbers[i]) <= AABB_LIMIT))
            return fail(file, row->line, "%.30s is not a number between -1e18 and 1e18",
                        row->fields[i]);
    for (size_t axis = 0; count == 6 && axis < 3; axis++)
        if (row->numbers[axis] > row->numbers[axis + 3])
            return fail(file, row->line, "min %c (%.30s) is above max %c (%.30s)",
                        (int)('x' + axis), row->fields[axis], (int)('x' + axis),
                        row->fields[axis + 3]);
    return true;
}

static bool add_box(box_file_t *file, const row_t *row) {
    const float *n = row->numbers;
    const aabb_box_t box = row->count == 4 ? aabb_from_rect((aabb_rect_t){n[0], n[1], n[2], n[3]})
                                           : (aabb_box_t){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    if (!aabb_is_valid(box)) return fail(file, row->line, "the rectangle reaches beyond 1e18");
    if (!(file->count & (file->count + 1))) { /* Full at 0, 1, 3, 7 and so on. */
        aabb_box_t *boxes = realloc(file->boxes, (2 * file->count + 1) * sizeof *boxes);
        if (!boxes) return fail(file, row->line, "out of memory");
        file->boxes = boxes;
    }
    file->boxes[file->count++] = box;
    file->dimensions = (uint32_t)row->count / 2;
    return true;
}

/* ---- Files ---- */

bool box_file_parse(char *text, size_t size, box_file_t *file) {
    *file = (box_file_t){0};
    text[size] = '\0';
    if (strlen(text) != size)
        return fail(file, 1, "the file is UTF-16 or not text; save it as UTF-8");
    if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3;

    row_t heading = {0};
    for (unsigned long line = 1; *text; line++) {
        char *start = text, *end = text + strcspn(text, "\r\n\x1A");
        text = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
        *end = '\0';
        row_t row = {.line = line};
        split(start, &row);
        if (!row.count) continue;
        if (!file->count && is_heading(&row)) {
            heading = row;
        } else if (!check_row(file, &row) ||
                   (!file->count && !check_heading(file, &heading, row.count)) ||
                   !add_box(file, &row)) {
            return false;
        }
    }
    return file->count ||
           fail(file, 0, "no line has a box: 6 numbers (min, max) or 4 (x, y, width, height)");
}

bool box_file_read(const char *path, box_file_t *file) {
    *file = (box_file_t){0};
    FILE *stream = fopen(path, "rb");
    if (!stream) return fail(file, 0, "%s", strerror(errno));
    char *text = NULL;
    size_t size = 0;
    bool is_read = false;
    for (size_t capacity = 1 << 16; !is_read; capacity *= 2) {
        char *larger = realloc(text, capacity + 1);
        if (!larger) break;
        text = larger;
        size += fread(text + size, 1, capacity - size, stream);
        is_read = size < capacity;
    }
    const bool is_parsed = is_read && !ferror(stream) ? box_file_parse(text, size, file)
                                                      : fail(file, 0, "%s", strerror(errno));
    free(text);
    (void)fclose(stream);
    return is_parsed;
}
