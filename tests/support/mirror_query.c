/* Queries, against a loop over every collider. */
#include <aabb/query.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "mirror.h"

enum { MAX_IGNORED = 3 };

typedef enum kind { BOX, POINT, NEAREST, RAY, SWEEP, KIND_COUNT } kind_t;

typedef struct question {
    kind_t kind;
    aabb_box_t box;
    aabb_vec_t point, delta;
    float radius;
    const collide_filter_t *filter;
    size_t capacity;
} question_t;

typedef struct answer {
    double key;
    int boundaries;
    collide_cast_t cast;
} answer_t;

static int compare_answers(const void *a, const void *b) {
    const answer_t *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    if (first->boundaries != second->boundaries) return first->boundaries - second->boundaries;
    return collide_id_index(first->cast.id) < collide_id_index(second->cast.id) ? -1 : 1;
}

static bool accepts(const collide_filter_t *filter, const model_slot_t *slot) {
    for (size_t i = 0; filter && i < filter->ignore_count; i++)
        if (filter->ignore[i] == slot->id) return false;
    return slot->id != COLLIDE_NONE && !(slot->collider.flags & COLLIDE_DISABLED) &&
           slot->collider.layers & (filter ? filter->mask : COLLIDE_ALL);
}

static bool is_2d(aabb_box_t box) { return box.min.z == -AABB_LIMIT && box.max.z == AABB_LIMIT; }

/* On how many axes the two only touch as they meet: 1 at a face, 2 at an edge, 3 at a corner. */
static int count_boundaries(aabb_box_t moving, aabb_vec_t delta, aabb_box_t other) {
    const double lows[] = {(double)other.min.x - moving.max.x, (double)other.min.y - moving.max.y,
                           (double)other.min.z - moving.max.z};
    const double highs[] = {(double)other.max.x - moving.min.x, (double)other.max.y - moving.min.y,
                            (double)other.max.z - moving.min.z};
    const double speeds[] = {delta.x, delta.y, delta.z};
    const int axis_count = is_2d(moving) || is_2d(other) ? 2 : 3;
    double time = -1;
    for (int axis = 0; axis < axis_count; axis++)
        if (speeds[axis] != 0)
            time = fmax(time, fmin(lows[axis] / speeds[axis], highs[axis] / speeds[axis]));
    int count = 0;
    for (int axis = 0; axis < axis_count; axis++)
        count += speeds[axis] == 0
                     ? lows[axis] == 0 || highs[axis] == 0
                     : lows[axis] / speeds[axis] == time || highs[axis] / speeds[axis] == time;
    return time < 0 ? 1 : count;
}

static bool find_answer(const question_t *question, aabb_box_t box, answer_t *answer) {
    const aabb_vec_t point = question->point, closest = aabb_closest_point(box, point);
    const double x = (double)closest.x - point.x, y = (double)closest.y - point.y,
                 z = (double)closest.z - point.z;
    const bool is_ray = question->kind == RAY;
    switch (question->kind) {
    case BOX: return aabb_overlaps(question->box, box);
    case POINT: return aabb_contains_point(box, point);
    case NEAREST:
        answer->key = x * x + y * y + z * z;
        return answer->key <= (double)question->radius * question->radius;
    default:
        if (!(is_ray ? aabb_raycast(box, point, question->delta, &answer->cast.hit)
                     : aabb_sweep(question->box, question->delta, box, &answer->cast.hit)))
            return false;
        answer->key = answer->cast.hit.fraction;
        answer->boundaries = count_boundaries(is_ray ? (aabb_box_t){point, point} : question->box,
                                              question->delta, box);
        return true;
    }
}

static size_t find_answers(const mirror_t *mirror, question_t question, answer_t *answers) {
    const float z_kept = mirror->options.dimensions == 2 ? 0 : 1;
    question.box = mirror_form(mirror, question.box);
    question.point =
        (aabb_vec_t){question.point.x + 0, question.point.y + 0, question.point.z * z_kept + 0};
    question.delta.z *= z_kept;
    size_t count = 0;
    for (const model_slot_t *slot = mirror->slots; slot < mirror->slots + mirror->slot_count;
         slot++) {
        answers[count] = (answer_t){
            .cast = {.id = slot->id, .user = slot->collider.user, .layers = slot->collider.layers}};
        count += accepts(question.filter, slot) &&
                 find_answer(&question, slot->collider.box, &answers[count]);
    }
    qsort(answers, count, sizeof *answers, compare_answers);
    return count;
}

static void check_ids(const mirror_t *mirror, const question_t *question, const answer_t *answers,
                      size_t total) {
    collide_id_t *ids = question->capacity ? malloc(question->capacity * sizeof *ids) : NULL;
    size_t found = total;
    const size_t count =
        question->kind == BOX
            ? collide_world_query_box(mirror->world, question->box, question->filter, ids,
                                      question->capacity, &found)
        : question->kind == POINT
            ? collide_world_query_point(mirror->world, question->point, question->filter, ids,
                                        question->capacity, &found)
            : collide_world_nearest(mirror->world, question->point, question->radius,
                                    question->filter, ids, question->capacity);
    REQUIRE(found == total && count == (total < question->capacity ? total : question->capacity));
    for (size_t i = 0; i < count; i++) REQUIRE(ids && ids[i] == answers[i].cast.id);
    free(ids);
}

bool same_cast(const collide_cast_t *a, const collide_cast_t *b) {
    return a->id == b->id && a->user == b->user && a->layers == b->layers &&
           a->blocked == b->blocked && a->hit.fraction == b->hit.fraction &&
           same_vec(a->hit.point, b->hit.point) && same_vec(a->hit.normal, b->hit.normal);
}

static void check_casts(const mirror_t *mirror, const question_t *question, const answer_t *answers,
                        size_t total) {
    const collide_world_t *world = mirror->world;
    const size_t capacity = question->capacity;
    collide_cast_t *hits = capacity ? malloc(capacity * sizeof *hits) : NULL, first;
    size_t found = total, *wanted = capacity % 2 ? NULL : &found;
    const size_t count = question->kind == RAY
                             ? collide_world_raycast_all(world, question->point, question->delta,
                                                         question->filter, hits, capacity, wanted)
                             : collide_world_sweep_all(world, question->box, question->delta,
                                                       question->filter, hits, capacity, wanted);
    REQUIRE(found == total && count == (total < capacity ? total : capacity));
    for (size_t i = 0; i < count; i++) REQUIRE(same_cast(&hits[i], &answers[i].cast));
    free(hits);

    const bool any =
        question->kind == RAY
            ? collide_world_raycast(world, question->point, question->delta, question->filter,
                                    &first)
            : collide_world_sweep(world, question->box, question->delta, question->filter, &first);
    REQUIRE(any == (total > 0) && (!any || same_cast(&first, &answers[0].cast)));
}

static question_t roll_question(const mirror_t *mirror, dice_t *dice) {
    static const size_t capacities[] = {0, 1, 2, 3, 8, 31, 64, 1000};
    question_t question = {.kind = (kind_t)roll_below(dice, KIND_COUNT)};
    question.box = roll_box(dice, mirror->terrain, mirror->reach);
    question.point = roll_point(dice, mirror->terrain, mirror->reach);
    question.delta = roll_delta(dice, mirror->terrain, 2 * mirror->reach);
    question.radius = roll_one_in(dice, 4) ? INFINITY : fabsf(question.delta.x);
    question.capacity = capacities[roll_below(dice, sizeof capacities / sizeof *capacities)];
    /* From a corner and along an axis, where ties are. */
    if (mirror->slot_count && roll_one_in(dice, 3))
        question.point = mirror->slots[roll_below(dice, mirror->slot_count)].collider.box.max;
    if (roll_one_in(dice, 3)) question.delta.y = 0;
    if (roll_one_in(dice, 3)) question.delta.z = -0.0f;
    return question;
}

size_t mirror_query(const mirror_t *mirror, dice_t *dice) {
    static const uint64_t masks[] = {COLLIDE_ALL, COLLIDE_ALL, 1, 6, 1 << 13, 1ULL << 63 | 2, 0};
    collide_id_t ignored[MAX_IGNORED];
    collide_filter_t filter = {.ignore = ignored};
    filter.mask = masks[roll_below(dice, sizeof masks / sizeof *masks)];
    question_t question = roll_question(mirror, dice);
    question.filter = roll_one_in(dice, 3) ? NULL : &filter;

    answer_t *answers = malloc((mirror->slot_count + 1) * sizeof *answers);
    REQUIRE(answers);
    size_t total = find_answers(mirror, question, answers);
    /* Some that it would have found, and some stale ids for their slots. */
    for (; total && filter.ignore_count < MAX_IGNORED && roll_one_in(dice, 2);
         filter.ignore_count++) {
        ignored[filter.ignore_count] = answers[roll_below(dice, (uint32_t)total)].cast.id;
        ignored[filter.ignore_count] += (uint64_t)roll_one_in(dice, 4) << 32;
    }
    total = find_answers(mirror, question, answers);
    (question.kind < RAY ? check_ids : check_casts)(mirror, &question, answers, total);
    free(answers);
    return total;
}
