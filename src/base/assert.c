#include "base/assert.h"

#ifdef AABB_ASSERTIONS
#include <stdio.h>
#include <stdlib.h>

void aabbi_assertion_failed(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "libaabb: %s:%d: assertion failed: %s\n", file, line, condition);
    abort();
}
#endif
