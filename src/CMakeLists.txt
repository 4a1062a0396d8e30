permea_library(permea_solver solver)
target_link_libraries(permea_solver PUBLIC permea_geometry)

permea_library(permea_study study)
target_link_libraries(permea_study PUBLIC permea_solver permea_sources permea_vtk)

find_package(Threads REQUIRED)
pkg_check_modules(PLUMBING REQUIRED IMPORTED_TARGET jansson popt inih)
file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
add_executable(permea ${sources})
permea_warnings(permea)
target_compile_definitions(permea PRIVATE PERMEA_VERSION="${PROJECT_VERSION}")
target_link_libraries(permea PRIVATE permea_study PkgConfig::PLUMBING Threads::Threads)
set_target_properties(permea PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
