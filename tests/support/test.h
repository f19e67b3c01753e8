/* What every cmocka test includes. */
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "host.h"
#include "model.h"
#include "script.h"

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Declares a test. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#define VEC(x, y, z) ((aabb_vec_t){x, y, z})
#define BOX(x0, y0, z0, x1, y1, z1) ((aabb_box_t){{x0, y0, z0}, {x1, y1, z1}})
#define FLAT(x0, y0, x1, y1) BOX(x0, y0, -AABB_LIMIT, x1, y1, AABB_LIMIT)

#define assert_ok(status) assert_int_equal(status, COLLIDE_OK)
#define assert_vec(got, want) check_vec(got, want, __FILE__, __LINE__)
#define assert_box(got, want) check_box(got, want, __FILE__, __LINE__)
/* That there has been exactly one error since the last check, whose message has these words. */
#define assert_reported(status, words) check_reported(status, words, __FILE__, __LINE__)
#define assert_refused(call, status, words)                                                        \
    (assert_int_equal(call, status), assert_reported(status, words))

void check_vec(aabb_vec_t got, aabb_vec_t want, const char *file, int line);
void check_box(aabb_box_t got, aabb_box_t want, const char *file, int line);
void check_reported(collide_status_t status, const char *words, const char *file, int line);

/* The world that a test works on, and its hooks. */
extern collide_world_t *world;
extern host_t host;

/* Each replaces the world. */
void open_world(uint32_t dimensions);
void open_world_with(const collide_options_t *options);
/* Also requires that nothing leaked and that no error went unchecked. */
int close_world(void **state);

#define WORLD_TEST(name) cmocka_unit_test_teardown(name, close_world)

collide_id_t add_static(aabb_box_t box, uint64_t layers);
collide_id_t add_dynamic(aabb_box_t box, uint64_t layers, uint64_t mask);
aabb_box_t box_of(collide_id_t id);
size_t contact_total(void);

/* A random world on the host's hooks. The seed chooses its dimensions, terrain and filters. */
model_t open_model(uint64_t seed, uint32_t count, const char *kernel);
/* One that also has groups, and a swept collider in every `swept_odds`. */
model_t open_game(uint64_t seed, uint32_t count, uint32_t swept_odds);
/* Likewise, for a script that has yet to play. */
script_t open_script(uint64_t seed, uint32_t population, uint32_t threads);
/* Forgets the errors too: a script makes bad calls on purpose. */
void close_script(const script_t *script);

#endif
