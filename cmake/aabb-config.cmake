# find_package(aabb) gives aabb::aabb. Where both libraries are installed it is the shared one,
# unless `static` is asked for as a component.
set(_aabb_kinds shared static)
foreach(_aabb_component IN LISTS aabb_FIND_COMPONENTS)
  if(_aabb_component MATCHES "^(shared|static)$")
    set(_aabb_kinds ${_aabb_component})
  elseif(aabb_FIND_REQUIRED_${_aabb_component})
    set(_aabb_kinds "")
    break()
  endif()
endforeach()

foreach(_aabb_kind IN LISTS _aabb_kinds)
  if(NOT TARGET aabb::aabb AND EXISTS "${CMAKE_CURRENT_LIST_DIR}/aabb-${_aabb_kind}.cmake")
    include("${CMAKE_CURRENT_LIST_DIR}/aabb-${_aabb_kind}.cmake")
    set(aabb_${_aabb_kind}_FOUND TRUE)
  endif()
endforeach()

if(NOT TARGET aabb::aabb)
  set(aabb_FOUND FALSE)
  set(aabb_NOT_FOUND_MESSAGE "This prefix lacks the library that was asked for (${aabb_FIND_COMPONENTS}). A build installs static, or shared with -DBUILD_SHARED_LIBS=ON.")
endif()
unset(_aabb_kinds)
