#include "validate.h"

#include "require.h"
#include "world/world.h"

enum { ALWAYS_VALIDATED_SLOTS = 256, SLOTS_PER_EDIT = 8 };

static void verify(bool holds, const char *rule) {
    if (!holds) requirement_failed(rule, __FILE__, __LINE__);
}

void validate(const collide_world_t *world) { aabbi_world_validate(world, verify); }

void validate_edit(const collide_world_t *world) {
    static _Thread_local size_t credit;
    const size_t slots = collide_world_view(world).slots;
    credit += SLOTS_PER_EDIT;
    if (slots > ALWAYS_VALIDATED_SLOTS && credit < slots) return;
    credit = 0;
    validate(world);
}
