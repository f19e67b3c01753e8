# Run by cpack before it makes an archive: puts aabb.h and aabb.c into the source package.
if(NOT CPACK_INSTALL_CMAKE_PROJECTS)
  execute_process(
    COMMAND python3 ${CMAKE_CURRENT_LIST_DIR}/amalgamate.py ${CPACK_TEMPORARY_DIRECTORY}
    COMMAND_ERROR_IS_FATAL ANY)
endif()
