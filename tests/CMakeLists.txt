# Only the library's coverage is measured, so the brute force here need not be slow.
if(CMAKE_C_FLAGS MATCHES --coverage)
  add_compile_options(-O2 -fprofile-exclude-files=.)
endif()

function(aabb_test_flags target)
  target_compile_definitions(${target} PRIVATE _POSIX_C_SOURCE=200809L)
  aabb_warnings(${target})
  aabb_exact_floats(${target})
endfunction()

# Tests call internal functions, which a shared library hides.
set(library aabb::aabb)
if(BUILD_SHARED_LIBS)
  set(library aabb_unhidden)
  add_library(aabb_unhidden STATIC $<TARGET_OBJECTS:aabb>)
  set_target_properties(aabb_unhidden PROPERTIES LINKER_LANGUAGE C)
  add_dependencies(aabb_unhidden aabb)
  target_include_directories(aabb_unhidden PUBLIC ../include)
  target_link_libraries(aabb_unhidden PUBLIC ${aabb_system_libraries})
endif()

# The modules' validators, which are not part of the library.
file(GLOB validators CONFIGURE_DEPENDS ../src/*/validate.c)
add_library(aabb_validators STATIC ${validators})
target_include_directories(aabb_validators PUBLIC ../src)
target_link_libraries(aabb_validators PUBLIC ${library})
aabb_test_flags(aabb_validators)

# What tests share that needs no cmocka.
add_library(aabb_test_model STATIC
  support/digest.c
  support/host.c
  support/model_bulk.c
  support/model_crowd.c
  support/model_edit.c
  support/model_family.c
  support/model_impacts.c
  support/model_level.c
  support/model_move.c
  support/model_query.c
  support/model_saved.c
  support/model_step.c
  support/pusher.c
  support/random.c
  support/riders.c
  support/room.c
  support/sample.c
  support/saved.c
  support/script.c
  support/script_additions.c
  support/script_ask.c
  support/script_gameplay.c
  support/script_levels.c
  support/validate.c
  support/walker.c
)
target_include_directories(aabb_test_model PUBLIC support)
target_link_libraries(aabb_test_model PUBLIC aabb_validators $<$<NOT:$<BOOL:${WIN32}>>:m>)
aabb_test_flags(aabb_test_model)

add_subdirectory(golden)

add_executable(aabb_soak soak/calls.c soak/checks.c soak/edits.c soak/game.c soak/gameplay.c
  soak/main.c support/abort.c)
target_link_libraries(aabb_soak PRIVATE aabb_test_model)
aabb_test_flags(aabb_soak)
add_test(NAME soak COMMAND aabb_soak)
set_tests_properties(soak PROPERTIES COST 1)

add_executable(aabb_play play/failure.c play/game.c play/geometry.c play/level.c play/main.c
  play/properties.c)
target_link_libraries(aabb_play PRIVATE aabb_test_model)
aabb_test_flags(aabb_play)
add_test(NAME play COMMAND aabb_play)

# fuzz/run builds these, with Clang.
foreach(name IN ITEMS calls snapshot)
  add_executable(aabb_fuzz_${name} EXCLUDE_FROM_ALL fuzz/fuzz_${name}.c support/abort.c)
  target_link_libraries(aabb_fuzz_${name} PRIVATE aabb_test_model -fsanitize=fuzzer)
  aabb_test_flags(aabb_fuzz_${name})
endforeach()

find_package(cmocka CONFIG QUIET)
if(NOT cmocka_FOUND)
  message(STATUS "libaabb: no cmocka, so few tests. tests/run installs it.")
  return()
endif()

add_library(aabb_test_support OBJECT support/test.c)
target_include_directories(aabb_test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(aabb_test_support PUBLIC aabb_test_model ${CMOCKA_LIBRARIES} -pthread)
aabb_test_flags(aabb_test_support)

if(TARGET aabb_box_file)
  list(APPEND optional_topics box_file)
endif()
if(TARGET aabb::maps)
  list(APPEND optional_topics maps_tiled maps_ldtk maps_errors)
endif()

# The slowest first, so that a parallel run ends evenly.
foreach(topic IN ITEMS memory step whole_games deferred_moves indexes threads limits large_inputs snapshot walks
    queries pairs slope_walks bulk symmetry controller slopes grids engine baselines move_faults
    gameplay move_parts move_rules wide_regions
    debug boxes casts seams side_effects mistakes errors move platforms push_out validators world ${optional_topics})
  add_executable(aabb_test_${topic} test_${topic}.c)
  target_link_libraries(aabb_test_${topic} PRIVATE aabb_test_support)
  aabb_test_flags(aabb_test_${topic})
  add_test(NAME ${topic} COMMAND aabb_test_${topic})
endforeach()

if(TARGET aabb_box_file)
  target_link_libraries(aabb_test_box_file PRIVATE aabb_box_file)
endif()
if(TARGET aabb::maps)
  add_library(aabb_test_maps OBJECT support/maps.c)
  target_link_libraries(aabb_test_maps PUBLIC aabb_test_support aabb::maps PkgConfig::AABB_MAPS)
  aabb_test_flags(aabb_test_maps)
  foreach(topic IN ITEMS tiled ldtk errors)
    target_link_libraries(aabb_test_maps_${topic} PRIVATE aabb_test_maps)
  endforeach()
endif()
target_sources(aabb_test_memory PRIVATE ../bench/scenes.c ../bench/peers/aabb.c)
target_include_directories(aabb_test_memory PRIVATE ../bench)
target_sources(aabb_test_indexes PRIVATE ../bench/scenes.c ../bench/peers/aabb.c)
target_include_directories(aabb_test_indexes PRIVATE ../bench)
foreach(topic IN ITEMS snapshot baselines)
  target_compile_definitions(aabb_test_${topic} PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
endforeach()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_compile_definitions(aabb_test_threads PRIVATE WRAPS_THREADS)
  foreach(name IN ITEMS create join mutex_init cond_init)
    target_link_options(aabb_test_threads PRIVATE LINKER:--wrap=pthread_${name})
  endforeach()
endif()
