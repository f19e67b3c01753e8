/* How a program with no cmocka fails. */
#include <stdio.h>
#include <stdlib.h>

#include "require.h"

void requirement_failed(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    abort();
}
