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

/* ---- Baselines: snapshots of only what has changed ---- */

/* Keeps a copy of the world as it is now, such as a level just loaded, to measure changes from. It
 * lasts until it is replaced or dropped, through any load. The copy is stepped, so this fails where
 * a step would, and what has been added counts as changed until the world's own next step. */
AABB_API collide_status_t collide_world_set_baseline(collide_world_t *world);
AABB_API void collide_world_drop_baseline(collide_world_t *world);
/* Like collide_world_checksum, of the baseline's checksum and of the values that differ from it. */
AABB_API uint64_t collide_world_changes_checksum(const collide_world_t *world);
/* Like collide_world_save, but of the values that differ from the baseline; an error with none.
 * collide_world_load takes these bytes into any world whose baseline has the same checksum,
 * whatever has happened to it since, and refuses them elsewhere. These calls take time in
 * proportion to the changes, and a load to those that it undoes too. A shift changes everything. */
AABB_API size_t collide_world_save_changes_size(const collide_world_t *world);
AABB_API collide_status_t collide_world_save_changes(const collide_world_t *world, void *buffer,
                                                     size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
