include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(aabb_cmake_dir ${CMAKE_INSTALL_LIBDIR}/cmake/aabb)
set(aabb_pkgconfig_dir ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# Static and shared have an export file each, so both fit in one prefix and either can be deleted.
if(BUILD_SHARED_LIBS)
  set(aabb_kind shared)
else()
  set(aabb_kind static)
endif()
install(TARGETS aabb EXPORT aabb-${aabb_kind} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT aabb-${aabb_kind} NAMESPACE aabb:: DESTINATION ${aabb_cmake_dir})
install(DIRECTORY include/aabb TYPE INCLUDE)
install(FILES LICENSE TYPE DOC)

write_basic_package_version_file(aabb-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/aabb-config.cmake ${PROJECT_BINARY_DIR}/aabb-config-version.cmake
  DESTINATION ${aabb_cmake_dir})

# aabb.pc finds the prefix from its own place, unless the libdir is absolute and so cannot move.
if(IS_ABSOLUTE "${CMAKE_INSTALL_LIBDIR}")
  set(aabb_pc_prefix ${CMAKE_INSTALL_PREFIX})
else()
  file(RELATIVE_PATH aabb_pc_up /prefix/${aabb_pkgconfig_dir} /prefix)
  string(REGEX REPLACE "/$" "" aabb_pc_prefix "\${pcfiledir}/${aabb_pc_up}")
endif()
cmake_path(APPEND aabb_pc_libdir "\${prefix}" "${CMAKE_INSTALL_LIBDIR}")
cmake_path(APPEND aabb_pc_includedir "\${prefix}" "${CMAKE_INSTALL_INCLUDEDIR}")
configure_file(cmake/aabb.pc.in aabb.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/aabb.pc DESTINATION ${aabb_pkgconfig_dir})

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/[.]git/" "${PROJECT_SOURCE_DIR}/build")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
