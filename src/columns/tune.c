/* Chooses how to divide space into columns (the layout), from a sample of the boxes: their sizes,
 * their span and how dense they are. */
#include "base/sort.h"
#include "columns/entry.h"

enum {
    MIN_SAMPLES = 32,
    MAX_SAMPLES = 128,
    BOXES_PER_SAMPLE = 16,
    NEIGHBOUR_SAMPLES = 16, /* How many of the sampled boxes look for their nearest neighbour. */
    TRIMMED_SHARE = 16,     /* One sample in this many at an extreme is ignored, as an outlier. */
    MAX_COLUMNS = 1 << 22
};

_Static_assert((int)MIN_SAMPLES <= (int)AABB_MIN_SORTED_BOXES, "no box is sampled twice");

/* Space is cut into columns, with the boxes in each sorted along one axis. This is the target
 * number of a column's boxes that start within one box's length on that axis. At this density, one
 * SIMD test of AABB_WINDOW boxes nearly always covers all that a box can overlap. */
static const double entries_per_box_length = 7;
static const double entries_per_step = 1.5;
/* The least width of the columns that space is cut into, in box sizes: any narrower, and most boxes
 * would lie in several. Columns used only for region searches are wider, as width slows those less
 * than it slows a search for pairs. */
static const double least_width_in_boxes = 2.8, least_searched_width_in_boxes = 8;
/* The least length of columns used only for region searches, in box sizes. In a dense crowd, it
 * keeps the table small and few boxes in two columns. Boxes are still placed to a quarter of their
 * size. */
static const double least_searched_length_in_boxes = AABB_STEPS / 4.0;
/* The greatest width of a column of space, in mean spacings between boxes. A wider one makes a
 * search test too many. */
static const double most_width_in_gaps = 5;
/* If the density around a typical box is this many times the density over the whole span, the boxes
 * are taken to lie in separate clusters. */
static const double clustered_density = 4;

typedef struct sample {
    aabb_box_t boxes[MAX_SAMPLES];
    uint32_t count;
    /* On each axis: the mean size of a box, and the start and length of the range that the boxes
     * cover. `is_cut` says whether they are spread out enough to divide that axis into columns. */
    double size[AABB_AXES], low[AABB_AXES], span[AABB_AXES];
    bool is_cut[AABB_AXES];
    int cut_count;
} sample_t;

static void sort_floats(float *values, uint32_t count) {
    uint64_t keys[2 * MAX_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t bits = aabbi_float_bits(values[i]);
        keys[i] = bits >> 31 ? ~bits : bits | 1U << 31;
    }
    aabbi_sort(keys, keys + count, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] =
            aabbi_bits_float(keys[i] >> 31 ? (uint32_t)keys[i] ^ 1U << 31 : ~(uint32_t)keys[i]);
}

static void measure_axis(sample_t *sample, int axis) {
    const uint32_t count = sample->count, trimmed = count / TRIMMED_SHARE;
    AABB_ASSERT(count > 0);
    float lows[MAX_SAMPLES], sizes[MAX_SAMPLES];
    for (uint32_t i = 0; i < count; i++) {
        lows[i] = aabbi_on(&sample->boxes[i].min, axis);
        sizes[i] = aabbi_on(&sample->boxes[i].max, axis) - lows[i];
    }
    sort_floats(lows, count);
    sort_floats(sizes, count);
    double total = 0;
    for (uint32_t i = 0; i < count - trimmed; i++) total += sizes[i];
    const double size = total / (count - trimmed);
    /* Extend the range to make up for the trimmed outliers, as if the boxes were spread evenly. */
    const double inner = (double)lows[count - 1 - trimmed] - lows[trimmed];
    const double outer = inner * (trimmed + 2) / (count - 1 - 2 * trimmed);
    sample->size[axis] = size;
    sample->low[axis] = lows[trimmed] - outer;
    sample->span[axis] = inner + 2 * outer + size;
    sample->is_cut[axis] = inner > size / 2;
    sample->cut_count += sample->is_cut[axis];
}

/* Splits the set into equal runs and takes a pseudo-random box from each, so that a pattern in the
 * boxes' order does not bias the sample. */
static void take_sample(aabbi_box_set_t set, sample_t *sample) {
    sample->count = AABB_MIN(AABB_MAX(set.count / BOXES_PER_SAMPLE, MIN_SAMPLES), MAX_SAMPLES);
    sample->cut_count = 0;
    for (uint32_t i = 0; i < sample->count; i++) {
        const uint64_t first = (uint64_t)i * set.count / sample->count;
        const uint64_t within = (uint64_t)(i * 0x9E3779B9U) * (set.count / sample->count) >> 32;
        sample->boxes[i] = set.boxes[set.ids[first + within]];
    }
    for (int axis = 0; axis < AABB_AXES; axis++) measure_axis(sample, axis);
}

/* Returns the typical distance from one sample to the nearest other. Counts, for each axis, the
 * pairs that overlap on it. */
static double compare_samples(const sample_t *sample, uint32_t overlaps[AABB_AXES]) {
    float nearest[NEIGHBOUR_SAMPLES];
    for (uint32_t i = 0; i < NEIGHBOUR_SAMPLES; i++) {
        const aabb_box_t *own = &sample->boxes[i * sample->count / NEIGHBOUR_SAMPLES];
        nearest[i] = FLT_MAX;
        for (const aabb_box_t *other = sample->boxes; other < sample->boxes + sample->count;
             other++) {
            float distance = other == own ? FLT_MAX : 0;
            AABB_UNROLL
            for (int axis = 0; axis < AABB_AXES; axis++) {
                const float apart = fabsf(aabbi_on(&own->min, axis) - aabbi_on(&other->min, axis));
                distance = AABB_MAX(distance, sample->is_cut[axis] ? apart : 0);
                overlaps[axis] += apart <= sample->size[axis];
            }
            nearest[i] = AABB_MIN(nearest[i], distance);
        }
    }
    sort_floats(nearest, NEIGHBOUR_SAMPLES);
    return nearest[NEIGHBOUR_SAMPLES / 2];
}

/* Estimates the boxes per unit of volume, over only the axes that are divided into columns.
 * `distance` is the median distance from a sampled box to its nearest neighbour in the sample. */
static double density_of(const sample_t *sample, uint32_t box_count, double distance) {
    /* ln 2: for random points, the expected number within the median nearest-neighbour distance. */
    const double median_count = 0.693;
    double overall = box_count, local = median_count * box_count / sample->count;
    for (int axis = 0; axis < AABB_AXES; axis++) {
        if (!sample->is_cut[axis]) continue;
        overall /= sample->span[axis];
        local /= AABB_MIN(2 * distance + sample->size[axis] + FLT_MIN, sample->span[axis]);
    }
    return local > clustered_density * overall ? local : overall;
}

static double root_of(double value, int degree) {
    return degree == 3 ? cbrt(value) : degree == 2 ? sqrt(value) : value;
}

/* Divides an axis into a whole number of columns of about this width, and returns that number. */
static double cut_axis(aabbi_layout_t *layout, const sample_t *sample, int axis, double width) {
    const int own = layout->axes[axis];
    if (!sample->is_cut[own]) return 1;
    const double span = sample->span[own], size = sample->size[own];
    const double count =
        AABB_MAX(floor(span / AABB_MAX(width, least_width_in_boxes * size) + 0.5), 1);
    layout->least[own] = count > 1 ? -AABB_MAX_STEP : 0;
    layout->most[own] = count > 1 ? AABB_MAX_STEP : AABB_LAST_STEP;
    layout->origin[own] = (float)sample->low[own];
    layout->scale[own] = (float)AABB_MIN(AABB_STEPS * count / span, AABB_LIMIT);
    layout->entries_per_box *= (float)(1 + (count - 1) * size / span);
    return count;
}

/* Columns of space are stored in a table. Sets its size, and the strides that turn a column's
 * coordinates into its number there. Numbering is row-major if the table can hold every column.
 * Otherwise the strides are irrational fractions of the table's size, which spreads neighbouring
 * columns evenly over it. */
static void number_columns(aabbi_layout_t *layout, const double counts[AABB_AXES],
                           uint32_t box_count) {
    const double wanted =
        (double)layout->entries_per_box * box_count / (entries_per_step * AABB_STEPS);
    const double all = counts[0] * counts[1] * counts[2];
    const bool fits = all <= AABB_MIN(4 * wanted, MAX_COLUMNS);
    const double needed = fits ? all : AABB_MIN(2 * wanted, MAX_COLUMNS);
    for (layout->column_count = 1; layout->column_count < needed;) layout->column_count *= 2;
    layout->strides[0] = 1;
    layout->strides[1] =
        fits ? (uint32_t)counts[0] : (uint32_t)(layout->column_count * 0.7548776662) | 1;
    layout->strides[2] = fits ? (uint32_t)(counts[0] * counts[1])
                              : (uint32_t)(layout->column_count * 0.5698402910) | 1;
}

aabbi_layout_t aabbi_tune_layout(aabbi_box_set_t set, bool is_only_searched) {
    AABB_ASSERT(set.count >= AABB_MIN_SORTED_BOXES);
    sample_t sample;
    take_sample(set, &sample);
    uint32_t overlaps[AABB_AXES] = {0};
    const double density = density_of(&sample, set.count, compare_samples(&sample, overlaps));
    const double gap = sample.cut_count ? root_of(1 / density, sample.cut_count) : 0;
    int sweep = AABB_X;
    for (int axis = AABB_Y; axis < AABB_AXES; axis++)
        if (sample.is_cut[axis] && (!sample.is_cut[sweep] || overlaps[axis] < overlaps[sweep]))
            sweep = axis;

    aabbi_layout_t layout = {.axes = {sweep, (sweep + 1) % AABB_AXES, (sweep + 2) % AABB_AXES},
                             .entries_per_box = 1};
    const double area = entries_per_box_length / (density * (sample.size[sweep] + FLT_MIN));
    double counts[AABB_AXES], entries_per_length = density;
    for (int axis = 1; axis < AABB_AXES; axis++) {
        const int own = layout.axes[axis];
        const double width = root_of(area, sample.cut_count - 1) - sample.size[own];
        const double least =
            is_only_searched ? least_searched_width_in_boxes * sample.size[own] : 0;
        counts[axis] =
            cut_axis(&layout, &sample, axis,
                     AABB_MAX(AABB_MIN(width, most_width_in_gaps * gap), AABB_MAX(gap, least)));
        if (sample.is_cut[own]) entries_per_length *= sample.span[own] / counts[axis];
    }
    entries_per_length *= layout.entries_per_box;
    const double length = entries_per_step * AABB_STEPS / entries_per_length;
    const double least = is_only_searched ? least_searched_length_in_boxes * sample.size[sweep] : 0;
    counts[0] = cut_axis(&layout, &sample, 0, AABB_MAX(length, least));
    number_columns(&layout, counts, set.count);
    for (int axis = 0; axis < AABB_AXES; axis++)
        layout.grain.on[axis] = (float)AABB_MAX(sample.size[axis], gap / 2);
    return layout;
}
