/* A check for code that tests and fuzzers share. */
#ifndef TESTS_REQUIRE_H
#define TESTS_REQUIRE_H

/* Each program defines it, to fail in its own way. */
_Noreturn void requirement_failed(const char *condition, const char *file, int line);

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : requirement_failed(#condition, __FILE__, __LINE__))

#endif
