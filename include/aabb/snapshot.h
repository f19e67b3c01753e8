/* Snapshots, for rollback netcode, replays and saved games.
 *
 * A loaded world goes on exactly as the saved one would have: the same contacts, events and future
 * ids. So an id issued after the save may be issued again after the load. The bytes are the same on
 * every platform, and every later release opens them. No buffer needs any alignment.
 */
#ifndef AABB_SNAPSHOT_H
#define AABB_SNAPSHOT_H

#include <aabb/collide.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The exact number of bytes that saving the world now would write. */
AABB_API size_t collide_world_save_size(const collide_world_t *world);
/* Allocates nothing. If `capacity` is too small, it fails and writes nothing. */
AABB_API collide_status_t collide_world_save(const collide_world_t *world, void *buffer,
                                             size_t capacity);
/* Replaces the world's contents and dimensions; its other options stay. `size` is the size that was
 * saved. Damaged bytes are refused, and so are more contacts than this world's max_contacts.
 * Earlier results and views become invalid. */
AABB_API collide_status_t collide_world_load(collide_world_t *world, const void *buffer,
                                             size_t size);
/* For finding desyncs: a hash of all that a snapshot holds but `user` values, which may be
 * pointers. */
AABB_API uint64_t collide_world_checksum(const collide_world_t *world);

#ifdef __cplusplus
}
#endif
#endif
