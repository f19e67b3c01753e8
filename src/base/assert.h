/* Invariants. An assertion states what the library's own code guarantees, and is compiled in only
 * with AABB_ASSERTIONS. Bad input is never asserted: it gets an error in every build. */
#ifndef AABB_BASE_ASSERT_H
#define AABB_BASE_ASSERT_H

#include "base/compiler.h"

#ifdef AABB_ASSERTIONS
/* Prints the condition to stderr, and aborts. */
_Noreturn void aabbi_assertion_failed(const char *condition, const char *file, int line);
#define AABB_ASSERT(condition)                                                                     \
    ((condition) ? (void)0 : aabbi_assertion_failed(#condition, __FILE__, __LINE__))
#else
#define AABB_ASSERT(condition) ((void)sizeof(!(condition)))
#endif

/* A module's validate.c checks all of its state, in time proportional to that. Validators are
 * linked into the tests, and are not part of the library. They hand each rule to one of these,
 * which does not return if it is broken. */
typedef void aabbi_verify_fn(bool holds, const char *rule);

#endif
