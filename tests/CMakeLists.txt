# What tests share that needs no cmocka.
add_library(aabb_test_model STATIC
  support/dice.c
  support/host.c
  support/mirror_edit.c
  support/mirror_query.c
  support/mirror_step.c
  support/riders.c
  support/room.c
  support/walker.c
)
target_include_directories(aabb_test_model PUBLIC support)
target_link_libraries(aabb_test_model PUBLIC aabb::aabb $<$<NOT:$<BOOL:${WIN32}>>:m>)
aabb_warnings(aabb_test_model)
aabb_exact_floats(aabb_test_model)

find_path(AABB_CMOCKA_INCLUDE_DIR cmocka.h)
find_library(AABB_CMOCKA_LIBRARY cmocka)
if(NOT AABB_CMOCKA_INCLUDE_DIR OR NOT AABB_CMOCKA_LIBRARY)
  message(STATUS "libaabb: no cmocka, so no tests. tests/run installs it.")
  return()
endif()

add_library(aabb_test_support OBJECT support/test.c)
target_include_directories(aabb_test_support SYSTEM PUBLIC ${AABB_CMOCKA_INCLUDE_DIR})
target_link_libraries(aabb_test_support PUBLIC aabb_test_model ${AABB_CMOCKA_LIBRARY} -pthread)
aabb_warnings(aabb_test_support)

foreach(topic IN ITEMS box_file boxes casts errors move platforms push_out queries step walks world)
  add_executable(aabb_test_${topic} test_${topic}.c)
  target_link_libraries(aabb_test_${topic} PRIVATE aabb_test_support)
  aabb_warnings(aabb_test_${topic})
  aabb_exact_floats(aabb_test_${topic})
  add_test(NAME ${topic} COMMAND aabb_test_${topic})
endforeach()

set(demo ${PROJECT_SOURCE_DIR}/docs/examples/demo)
target_sources(aabb_test_box_file PRIVATE ${demo}/box_file.c)
target_include_directories(aabb_test_box_file PRIVATE ${demo})
