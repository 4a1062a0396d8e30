permea_library(permea_output .)
target_link_libraries(permea_output PUBLIC permea_study permea_vtk)

file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/view.py digest) # compiler caches do not see embedded files
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS view.py)
set_source_files_properties(script.c PROPERTIES
  COMPILE_DEFINITIONS "VIEW_SCRIPT=\"${CMAKE_CURRENT_SOURCE_DIR}/view.py\";VIEW_DIGEST=\"${digest}\"")
