/* The two hooks through which the WebAssembly build calls JavaScript. The module calls the rest of
 * the C API as it is. */
#include <aabb/query.h>

/* Imported from native.ts. */
void aabb_web_report(void *context, collide_status_t status, const char *message);
float aabb_web_refine(void *context, const collide_candidate_t *candidate);

AABB_API void aabb_web_hook_options(collide_options_t *options) {
    options->on_error = aabb_web_report;
}
AABB_API void aabb_web_hook_refiner(collide_refiner_t *refiner) {
    refiner->refine = aabb_web_refine;
}
