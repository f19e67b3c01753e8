add_library(aabb
  base/cpu.c
  base/memory.c
  base/pool.c
  base/sort.c
  base/version.c
  base/workers.c
  math/cast.c
  math/make.c
  math/measure.c
  math/penetration.c
  index/index.c
  index/index_edit.c
  index/join.c
  index/kernel.c
  index/kernel_avx2.c
  index/kernel_neon.c
  index/kernel_scalar.c
  index/kernel_simd128.c
  index/kernel_sse2.c
  index/nest.c
  index/tile.c
  index/tree.c
  index/tree_edit.c
  index/tree_pack.c
  index/upkeep.c
  index/walk.c
  world/boxes.c
  world/colliders.c
  world/errors.c
  world/results.c
  world/slots.c
  world/snapshot_check.c
  world/snapshot_load.c
  world/snapshot_save.c
  world/step.c
  world/step_commit.c
  world/step_edges.c
  world/step_lists.c
  world/step_search.c
  world/step_watchers.c
  world/world.c
  query/casts.c
  query/nearest.c
  query/pairs.c
  query/region.c
  query/search.c
  move/body.c
  move/context.c
  move/hits.c
  move/move.c
  move/obstacles.c
  move/platform.c
  move/push_out.c
  move/riders.c
  move/rounding.c
  move/travel.c
  debug/draw.c
  debug/explain.c
  debug/frame.c
  debug/stats.c
  debug/svg.c
  debug/svg_legend.c
  debug/text.c
)
add_library(aabb::aabb ALIAS aabb)

target_include_directories(aabb
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
set_target_properties(aabb PROPERTIES
  C_STANDARD 11
  C_STANDARD_REQUIRED ON
  C_EXTENSIONS OFF
  C_VISIBILITY_PRESET hidden
  DEFINE_SYMBOL AABB_BUILDING_SHARED
  POSITION_INDEPENDENT_CODE ON
  UNITY_BUILD OFF # Each kernel's file defines the same names for its own instruction set.
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
if(MSVC AND NOT BUILD_SHARED_LIBS)
  set_target_properties(aabb PROPERTIES OUTPUT_NAME aabb-static) # aabb.lib is the DLL's.
endif()

if(WIN32)
  target_compile_definitions(aabb PRIVATE _CRT_SECURE_NO_WARNINGS) # For fopen.
endif()

# A plain flag, unlike Threads::Threads, needs nothing found again by those who import the target.
if(NOT WIN32 AND NOT EMSCRIPTEN)
  include(CheckSymbolExists)
  check_symbol_exists(pthread_create pthread.h AABB_LIBC_HAS_THREADS)
  if(NOT AABB_LIBC_HAS_THREADS)
    target_link_libraries(aabb PRIVATE -pthread)
    set(aabb_thread_flag " -pthread" PARENT_SCOPE)
  endif()
endif()

aabb_exact_floats(aabb)
aabb_warnings(aabb)
aabb_drop_fast_math_flags()
