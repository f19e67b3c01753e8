/* Queries, against a loop over every collider. */
#include <aabb/query.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model.h"

enum { MAX_IGNORED = 150 };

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

static size_t find_answers(const model_t *model, question_t question, answer_t *answers) {
    const float z_kept = model->options.dimensions == 2 ? 0 : 1;
    question.box = model_form(model, question.box);
    question.point =
        (aabb_vec_t){question.point.x + 0, question.point.y + 0, question.point.z * z_kept + 0};
    question.delta.z *= z_kept;
    size_t count = 0;
    for (const model_slot_t *slot = model->slots; slot < model->slots + model->slot_count; slot++) {
        answers[count] = (answer_t){
            .cast = {.id = slot->id, .user = slot->collider.user, .layers = slot->collider.layers}};
        count += accepts(question.filter, slot) &&
                 find_answer(&question, slot->collider.box, &answers[count]);
    }
    qsort(answers, count, sizeof *answers, compare_answers);
    return count;
}

static void check_ids(const model_t *model, const question_t *question, const answer_t *answers,
                      size_t total) {
    collide_id_t *ids = question->capacity ? malloc(question->capacity * sizeof *ids) : NULL;
    size_t found = total;
    const size_t count =
        question->kind == BOX
            ? collide_world_query_box(model->world, question->box, question->filter, ids,
                                      question->capacity, &found)
        : question->kind == POINT
            ? collide_world_query_point(model->world, question->point, question->filter, ids,
                                        question->capacity, &found)
            : collide_world_nearest(model->world, question->point, question->radius,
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

static void check_casts(const model_t *model, const question_t *question, const answer_t *answers,
                        size_t total) {
    const collide_world_t *world = model->world;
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
    if (question->kind != RAY) return;
    REQUIRE(collide_world_raycast_many(world, &question->point, &question->delta, 1,
                                       question->filter, &first) == any);
    REQUIRE(any ? same_cast(&first, &answers[0].cast) : first.id == COLLIDE_NONE);
}

static question_t random_question(const model_t *model, random_t *rng) {
    static const size_t capacities[] = {0, 1, 2, 3, 8, 31, 64, 130, 1000};
    question_t question = {.kind = (kind_t)random_below(rng, KIND_COUNT)};
    question.box = random_box(rng, model->terrain, model->reach);
    question.point = random_point(rng, model->terrain, model->reach);
    question.delta = random_delta(rng, model->terrain, 2 * model->reach);
    question.radius = random_one_in(rng, 4) ? INFINITY : fabsf(question.delta.x);
    question.capacity = capacities[random_below(rng, sizeof capacities / sizeof *capacities)];
    if (random_one_in(rng, 8))
        question.box = aabb_union(question.box, random_box(rng, model->terrain, model->reach));
    /* From a corner and along an axis, where ties are. */
    if (model->slot_count && random_one_in(rng, 3))
        question.point = model->slots[random_below(rng, model->slot_count)].collider.box.max;
    if (random_one_in(rng, 3)) question.delta.y = 0;
    if (random_one_in(rng, 3)) question.delta.z = -0.0f;
    return question;
}

size_t model_query(const model_t *model, random_t *rng) {
    static const uint64_t masks[] = {COLLIDE_ALL, COLLIDE_ALL, 1, 6, 1 << 13, 1ULL << 63 | 2, 0};
    collide_id_t ignored[MAX_IGNORED];
    collide_filter_t filter = {.ignore = ignored};
    filter.mask = masks[random_below(rng, sizeof masks / sizeof *masks)];
    question_t question = random_question(model, rng);
    question.filter = random_one_in(rng, 3) ? NULL : &filter;

    answer_t *answers = malloc((model->slot_count + 1) * sizeof *answers);
    REQUIRE(answers);
    size_t total = find_answers(model, question, answers);
    /* Some that it would have found, and some stale ids for their slots. */
    const size_t ignore_count = random_below(rng, random_one_in(rng, 8) ? MAX_IGNORED : 3);
    for (; total && filter.ignore_count < ignore_count; filter.ignore_count++) {
        ignored[filter.ignore_count] = answers[random_below(rng, (uint32_t)total)].cast.id;
        ignored[filter.ignore_count] += (uint64_t)random_below(rng, 1 + (uint32_t)ignore_count)
                                        << 32;
    }
    total = find_answers(model, question, answers);
    (question.kind < RAY ? check_ids : check_casts)(model, &question, answers, total);
    free(answers);
    return total;
}
