permea_library(permea_lattice lattice)
set_source_files_properties(lattice/balance.c lattice/friction.c lattice/wall_distance.c PROPERTIES COMPILE_OPTIONS "-fno-math-errno;-fno-trapping-math") # to vectorise
target_link_libraries(permea_lattice PUBLIC permea_geometry permea_kernels)

permea_library(permea_solver solver)
target_link_libraries(permea_solver PUBLIC permea_lattice)

permea_library(permea_study study study/classic)
target_link_libraries(permea_study PUBLIC permea_solver permea_sources)

add_subdirectory(report)
add_subdirectory(output)

find_package(Threads REQUIRED)
add_subdirectory(checkpoint)

pkg_check_modules(PLUMBING REQUIRED IMPORTED_TARGET popt)
# The commands, of which the program and the shared library are both thin clients.
file(GLOB sources CONFIGURE_DEPENDS options/*.c job/*.c commands/*.c cli/*.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(permea_jobs STATIC ${sources})
permea_warnings(permea_jobs)
target_compile_definitions(permea_jobs PUBLIC PERMEA_VERSION="${PROJECT_VERSION}")
target_link_libraries(permea_jobs PUBLIC permea_report permea_output permea_checkpoint PkgConfig::PLUMBING ${INIH_LIBRARY} Threads::Threads)
add_subdirectory(api)
add_subdirectory(manual)

add_library(permea_main OBJECT cli/main.c ranks/launch.c)
permea_warnings(permea_main)
target_link_libraries(permea_main PUBLIC permea_jobs)

# Only the program links MPI. The rest knows the communicator by its calls.
option(PERMEA_MPI "Build for runs on several ranks, if MPI is found" ON)
if(PERMEA_MPI)
  find_package(MPI COMPONENTS C)
endif()
if(PERMEA_MPI AND MPI_C_FOUND)
  add_executable(permea ranks/with_mpi.c)
  target_link_libraries(permea PRIVATE MPI::MPI_C)
else()
  add_executable(permea ranks/without_mpi.c)
endif()
permea_warnings(permea)
target_link_libraries(permea PRIVATE permea_main)
set_target_properties(permea PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
