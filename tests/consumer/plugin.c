#include <aabb/collide.h>
#include <string.h>

static void ignore(void *context, collide_status_t status, const char *message) {
    (void)context, (void)status, (void)message;
}

int count_faults(void) {
    const collide_options_t options = {.threads = 2, .on_error = ignore};
    collide_world_t *world = collide_world_create(&options);
    const collide_collider_t floor = {.box = {{0, 0, 0}, {10, 1, 10}}, .layers = 1};
    collide_collider_t hero = {
        .box = {{4, 0.75f, 4}, {5, 3, 5}}, .mask = 1, .flags = COLLIDE_DYNAMIC};
    collide_id_t id = COLLIDE_NONE;
    collide_world_add(world, &floor, NULL);
    collide_world_add(world, &hero, &id);
    collide_world_step(world);
    const collide_contacts_t contacts = collide_world_contacts(world, id);
    int faults = contacts.count != 1 || contacts.items[0].hit.y != 0.25f;

    /* A parent's -ffast-math must neither hide NaNs from the library, nor make loading it flush
     * denormals. */
    const uint32_t nan_bits = 0x7fc00000, denormal_bits = 1;
    memcpy(&hero.box.min.x, &nan_bits, sizeof nan_bits);
    faults += collide_world_set_box(world, id, hero.box) != COLLIDE_ERROR_RANGE;
    aabb_box_t sliver = {{-1, 0, 0}, {0, 1, 1}};
    memcpy(&sliver.max.x, &denormal_bits, sizeof denormal_bits);
    faults += !aabb_overlaps(sliver, floor.box);
    collide_world_destroy(world);
    return faults;
}
