/* Checks a whole world, between two calls. */
#include "world/world.h"

void aabbi_world_validate(const collide_world_t *world, aabbi_verify_fn *verify) {
    /* A block of scratch memory that has outlived its call is reported by its name. */
    for (const aabbi_block_header_t *block = world->context.arena.top; block; block = block->below)
        verify(false, block->name);
    aabbi_colliders_validate(&world->colliders, verify);
    aabbi_broadphase_validate(&world->broadphase, verify);
    aabbi_contacts_validate(&world->contacts, verify);
}
