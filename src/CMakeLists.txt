# No two files have the same name, since an archive keeps only that.
add_library(aabb
  base/arena.c
  base/assert.c
  base/collector.c
  base/context.c
  base/cpu.c
  base/errors.c
  base/memory.c
  base/pool.c
  base/sort.c
  base/version.c
  base/workers.c
  simd/dispatch.c
  math/box_cast.c
  math/input.c
  math/make.c
  math/measure.c
  math/path_overlap.c
  math/penetration.c
  math/slope.c
  bvh/build.c
  bvh/bvh_avx2.c
  bvh/bvh_avx512.c
  bvh/bvh_neon.c
  bvh/bvh_scalar.c
  bvh/bvh_simd128.c
  bvh/bvh_sse2.c
  bvh/edit_tree.c
  bvh/giants.c
  bvh/insert.c
  bvh/kd_order.c
  bvh/rebalance.c
  bvh/refit.c
  bvh/search_tree.c
  bvh/select.c
  bvh/str_order.c
  bvh/tree.c
  columns/columns_avx2.c
  columns/columns_neon.c
  columns/columns_scalar.c
  columns/columns_simd128.c
  columns/columns_sse2.c
  columns/search_columns.c
  columns/select_columns.c
  columns/sort_entries.c
  columns/tune.c
  index/index.c
  index/probe.c
  sieve/sieve_avx2.c
  sieve/sieve_neon.c
  sieve/sieve_scalar.c
  sieve/sieve_simd128.c
  sieve/sieve_sse2.c
  colliders/family.c
  colliders/groups.c
  colliders/past.c
  colliders/slots.c
  grid/bricks.c
  grid/cell_casts.c
  grid/cells.c
  grid/grids.c
  grid/nearest_cells.c
  grid/outline.c
  grid/region_cells.c
  grid/tiles.c
  broadphase/arrivals.c
  broadphase/follow_edits.c
  broadphase/join.c
  broadphase/new_pairs.c
  broadphase/ordered.c
  broadphase/pair_cache.c
  broadphase/partitions.c
  broadphase/paths.c
  broadphase/reverse_contacts.c
  broadphase/search_partitions.c
  broadphase/upkeep.c
  broadphase/volumes.c
  seams/neighbours.c
  seams/seam.c
  contacts/cell_contacts.c
  contacts/commit.c
  contacts/edit_lists.c
  contacts/events.c
  contacts/hits.c
  contacts/hits_avx2.c
  contacts/hits_avx512.c
  contacts/hits_neon.c
  contacts/hits_scalar.c
  contacts/hits_simd128.c
  contacts/hits_sse2.c
  contacts/layers.c
  contacts/list_storage.c
  contacts/plan_lists.c
  contacts/read_lists.c
  contacts/restore.c
  contacts/stale.c
  impacts/find.c
  impacts/impact_storage.c
  impacts/meeting.c
  world/add.c
  world/attach.c
  world/baseline.c
  world/boxes.c
  world/distinct.c
  world/edit.c
  world/grid_calls.c
  world/grid_edits.c
  world/remove.c
  world/results.c
  world/separation.c
  world/shift.c
  world/step.c
  world/world.c
  snapshot/check.c
  snapshot/check_extras.c
  snapshot/check_grids.c
  snapshot/copies.c
  snapshot/load.c
  snapshot/load_changes.c
  snapshot/load_grids.c
  snapshot/read.c
  snapshot/save.c
  snapshot/write.c
  query/cast_at_seam.c
  query/casts.c
  query/ignore.c
  query/lowest.c
  query/nearest.c
  query/pairs.c
  query/ray_batch.c
  query/ray_order.c
  query/region.c
  query/search.c
  move/carry.c
  move/check_mover.c
  move/clip.c
  move/ground.c
  move/links.c
  move/many.c
  move/members.c
  move/move.c
  move/path.c
  move/plan.c
  move/platform.c
  move/push_out.c
  move/pushing.c
  move/quantum.c
  move/report.c
  move/resize.c
  move/ride.c
  move/round.c
  move/scene.c
  move/shape.c
  move/shortcuts.c
  move/slide.c
  move/surface.c
  move/trace.c
  move/walk.c
  debug/draw.c
  debug/draw_cells.c
  debug/explain.c
  debug/frame.c
  debug/stats.c
  debug/svg.c
  debug/svg_legend.c
  debug/text.c
)
add_library(aabb::aabb ALIAS aabb)

if(APPLE AND CMAKE_FRAMEWORK)
  file(GLOB headers ${PROJECT_SOURCE_DIR}/include/aabb/*.h)
  target_sources(aabb PRIVATE ${headers})
  set_target_properties(aabb PROPERTIES PUBLIC_HEADER "${headers}")
endif()
if(EMSCRIPTEN) # So that it links into programs with threads, as well as without.
  target_compile_options(aabb PRIVATE -matomics -mbulk-memory)
endif()

if(AABB_ASSERTIONS)
  target_compile_definitions(aabb PRIVATE AABB_ASSERTIONS)
endif()
if(AABB_SCALAR_KERNEL)
  target_compile_definitions(aabb PRIVATE AABB_SCALAR_KERNEL)
endif()

# Plain flags, unlike Threads::Threads, need nothing found again by those who import the target.
set(aabb_system_libraries "")
if(NOT WIN32 AND NOT EMSCRIPTEN)
  set(aabb_system_libraries -lm)
  include(CheckSymbolExists)
  check_symbol_exists(pthread_create pthread.h AABB_LIBC_HAS_THREADS)
  if(NOT AABB_LIBC_HAS_THREADS)
    list(APPEND aabb_system_libraries -pthread)
  endif()
endif()
target_link_libraries(aabb PRIVATE ${aabb_system_libraries})
set(aabb_system_libraries ${aabb_system_libraries} PARENT_SCOPE)

aabb_library(aabb)
