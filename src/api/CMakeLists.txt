# The shared library takes from permea_jobs only what it calls, and so links neither MPI nor the parsers of
# the command line and of case files.
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(permea_shared SHARED ${sources})
permea_warnings(permea_shared)
target_link_libraries(permea_shared PRIVATE permea_jobs)
target_include_directories(permea_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# nodelete: OpenMP's threads may still be ending when a caller unloads the library.
target_link_options(permea_shared PRIVATE LINKER:--version-script=${exports},--as-needed,-z,nodelete)
set_target_properties(permea_shared PROPERTIES OUTPUT_NAME permea EXPORT_NAME permea LINK_DEPENDS ${exports}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
if(NOT SKBUILD) # A wheel can hold no links.
  set_target_properties(permea_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
endif()

# With build/python on PYTHONPATH, the package works without being installed.
set(package ${PROJECT_BINARY_DIR}/python/permea)
add_custom_target(python ALL
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/python/permea ${package}
  COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:permea_shared> ${package}/libpermea.so
  DEPENDS permea_shared VERBATIM)

# pip puts the program beside its Python, as the command `permea`.
if(SKBUILD)
  install(PROGRAMS $<TARGET_FILE:permea> DESTINATION ${SKBUILD_SCRIPTS_DIR})
endif()
