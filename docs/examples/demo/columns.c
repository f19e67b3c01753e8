#include "columns.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

typedef enum role {
    LOW,
    HIGH,
    END_0,
    END_1,
    END_2,
    TOP,
    BOTTOM,
    POSITION,
    CENTER,
    SIZE,
    HALF,
    ROLE_COUNT
} role_t;

/* A ? stands for the axis's letter. */
static const char *const any_axis[ROLE_COUNT] = {
    [LOW] = " min? ?min low? lower? ?lo start? ?start topleft? ?topleft tl? ?tl ",
    [HIGH] = " max? ?max high? upper? ?hi end? ?end bottomright? ?bottomright br? ?br ",
    [END_0] = " ?0 ",
    [END_1] = " ?1 ",
    [END_2] = " ?2 ",
    [POSITION] = " ? pos? ?pos position? ",
    [CENTER] = " c? ?c center? ?center centre? ?centre mid? ?mid ",
    [SIZE] = " size? ?size ",
    [HALF] = " half? ?half halfsize? halfextent? halfextents? "};

static const char *const one_axis[3][ROLE_COUNT] = {
    {[LOW] = " left west ",
     [HIGH] = " right east ",
     [SIZE] = " w width ",
     [HALF] = " hw halfwidth "},
    {[LOW] = " south ",
     [HIGH] = " north ",
     [TOP] = " top ",
     [BOTTOM] = " bottom ",
     [SIZE] = " h height ",
     [HALF] = " hh halfheight "},
    {[SIZE] = " d depth ", [HALF] = " hd halfdepth "}};

/* Best first. A width beside both ends is skipped, since it is often the whole image's. */
static const struct {
    role_t first, second;
    form_t form;
} pairings[] = {
    {LOW, HIGH, MIN_MAX},        {END_0, END_1, TWO_ENDS},    {END_1, END_2, TWO_ENDS},
    {TOP, BOTTOM, TWO_ENDS},     {POSITION, HIGH, MIN_MAX},   {POSITION, END_2, TWO_ENDS},
    {CENTER, HALF, CENTER_HALF}, {CENTER, SIZE, CENTER_SIZE}, {LOW, SIZE, MIN_SIZE},
    {END_0, SIZE, MIN_SIZE},     {END_1, SIZE, MIN_SIZE},     {TOP, SIZE, MIN_SIZE},
    {BOTTOM, SIZE, MIN_SIZE},    {POSITION, SIZE, MIN_SIZE}};

enum { MAX_NAME = 40 };

/* Writes " minx " for "BBox Min X (px)". */
static void normalise(span_t field, char name[MAX_NAME]) {
    static const char *const prefixes[] = {"boundingbox", "bounds", "bbox", "box",
                                           "aabb",        "bb",     "rect"};
    char letters[MAX_NAME - 2] = "";
    size_t length = 0, skipped = 0;
    for (const char *at = field.start; at < field.end && !(length && strchr("([", *at)); at++)
        if ((isalnum((unsigned char)*at) || *at & 0x80) && length + 1 < sizeof letters)
            letters[length++] = (char)tolower((unsigned char)*at);
    if (length > 2 && strcmp(letters + length - 2, "px") == 0) letters[length - 2] = '\0';
    for (size_t i = 0; !skipped && i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(letters, prefixes[i], strlen(prefixes[i])) == 0) skipped = strlen(prefixes[i]);
    (void)snprintf(name, MAX_NAME, " %s ", letters + skipped);
}

bool has_name(span_t field, const char *name) {
    char own[MAX_NAME];
    normalise(field, own);
    return strlen(own) == strlen(name) + 2 && strncmp(own + 1, name, strlen(name)) == 0;
}

static bool has_role(const char *name, uint32_t axis, role_t role) {
    if (one_axis[axis][role] && strstr(one_axis[axis][role], name)) return true;
    char names[128] = "";
    for (size_t i = 0; any_axis[role] && any_axis[role][i]; i++)
        names[i] = (char)(any_axis[role][i] == '?' ? "xyz"[axis] : any_axis[role][i]);
    return strstr(names, name) != NULL;
}

typedef struct roles {
    size_t counts[3][ROLE_COUNT], columns[3][ROLE_COUNT], total;
} roles_t;

static roles_t find_roles(const fields_t *names) {
    roles_t roles = {0};
    for (size_t column = 0; column < names->count && column < MAX_FIELDS; column++) {
        char name[MAX_NAME];
        normalise(names->items[column], name);
        for (uint32_t axis = 0; axis < 3; axis++)
            for (role_t role = 0; role < ROLE_COUNT; role++) {
                if (!has_role(name, axis, role)) continue;
                roles.counts[axis][role]++;
                roles.columns[axis][role] = column;
                roles.total++;
            }
    }
    return roles;
}

size_t count_known_names(const fields_t *names) { return find_roles(names).total; }

static bool place_axis(const roles_t *roles, uint32_t axis, layout_t *layout) {
    const size_t *counts = roles->counts[axis];
    if (counts[END_0] && counts[END_1] && counts[END_2]) return false; /* A polygon. */
    for (size_t i = 0; i < sizeof pairings / sizeof *pairings; i++) {
        const role_t first = pairings[i].first, second = pairings[i].second;
        if (!counts[first] || !counts[second]) continue;
        layout->columns[0][axis] = roles->columns[axis][first];
        layout->columns[1][axis] = roles->columns[axis][second];
        layout->forms[axis] = pairings[i].form;
        return counts[first] == 1 && counts[second] == 1;
    }
    return false;
}

bool place_columns(const fields_t *names, layout_t *layout) {
    const roles_t roles = find_roles(names);
    layout_t placed = {.dimensions = 2, .column_count = names->count};
    for (role_t role = 0; role < SIZE; role++) /* A depth alone is an image's. */
        if (roles.counts[2][role]) placed.dimensions = 3;
    for (size_t i = 0; i < names->count && i < MAX_FIELDS; i++)
        if (has_name(names->items[i], "x3")) return false; /* A quadrilateral. */
    for (uint32_t axis = 0; axis < placed.dimensions; axis++)
        if (!place_axis(&roles, axis, &placed)) return false;
    *layout = placed;
    return true;
}

const char *column_name(const layout_t *layout, int number, uint32_t axis) {
    static const char *const names[][2][3] = {
        [MIN_MAX] = {{"min_x", "min_y", "min_z"}, {"max_x", "max_y", "max_z"}},
        [TWO_ENDS] = {{"x0", "y0", "z0"}, {"x1", "y1", "z1"}},
        [MIN_SIZE] = {{"min_x", "min_y", "min_z"}, {"width", "height", "depth"}},
        [CENTER_SIZE] = {{"center_x", "center_y", "center_z"}, {"width", "height", "depth"}},
        [CENTER_HALF] = {{"center_x", "center_y", "center_z"}, {"half_x", "half_y", "half_z"}}};
    return names[layout->forms[axis]][number][axis];
}

aabb_box_t box_from_columns(const layout_t *layout, const float first[3], const float second[3]) {
    float low[3] = {0, 0, -AABB_LIMIT}, high[3] = {0, 0, AABB_LIMIT};
    for (uint32_t axis = 0; axis < layout->dimensions; axis++) {
        const form_t form = layout->forms[axis];
        float from = first[axis], to = second[axis];
        if (form == CENTER_SIZE) to /= 2;
        if (form == CENTER_SIZE || form == CENTER_HALF) from -= to;
        if (form != MIN_MAX && form != TWO_ENDS) to += first[axis];
        low[axis] = from < to ? from : to;
        high[axis] = from < to ? to : from;
    }
    return (aabb_box_t){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}
