pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC permea_report permea_output PkgConfig::CMOCKA)

# Tests run side by side, so each takes one thread unless it asks for more, and an idle thread must not spin.
set(environment OMP_NUM_THREADS=1 OMP_WAIT_POLICY=passive)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 LABELS unit ENVIRONMENT "${environment}")
endforeach()

# One test for each pytest file. The quick ones are those that also suit a build with sanitizers.
set(PERMEA_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pytest, numpy, scipy, tifffile and hypothesis")
set(quick cli_interface cli_bad_input cli_case_files cli_fields cli_inspect cli_units
    cli_batch cli_checkpoint_format cli_diffusion cli_report cli_rig_data cli_studies cli_transient)
list(APPEND environment PERMEA=$<TARGET_FILE:permea> PYTHONDONTWRITEBYTECODE=1)
file(GLOB cli_sources CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${cli_sources})
  string(REGEX REPLACE ".*/test_(.*)\\.py" "cli_\\1" name ${source})
  add_test(NAME ${name} COMMAND ${PERMEA_PYTHON} -m pytest -q -rsfE -p no:cacheprovider ${source})
  set_tests_properties(${name} PROPERTIES LABELS cli ENVIRONMENT "${environment}")
  if(name IN_LIST quick)
    set_property(TEST ${name} APPEND PROPERTY LABELS quick)
  endif()
endforeach()

# The wheel is compiled as this build was, so that a compiler cache has its objects.
foreach(name PERMEA_CUDA PERMEA_DOWNLOAD PERMEA_WERROR PERMEA_CPU_ARCH CMAKE_CUDA_ARCHITECTURES CMAKE_C_FLAGS
        CMAKE_C_COMPILER CMAKE_CXX_COMPILER CMAKE_CUDA_COMPILER
        CMAKE_C_COMPILER_LAUNCHER CMAKE_CXX_COMPILER_LAUNCHER CMAKE_CUDA_COMPILER_LAUNCHER)
  if(DEFINED ${name})
    string(APPEND same_options "set(${name} [[${${name}}]] CACHE STRING \"\")\n")
  endif()
endforeach()
file(WRITE ${PROJECT_BINARY_DIR}/same_options.cmake "${same_options}")

add_subdirectory(api)

# It replaces malloc, as the sanitizers do.
if(NOT PERMEA_SANITIZE)
  add_library(faults MODULE faults/allocations.c faults/trials.c faults/writes.c)
  add_library(locks MODULE faults/locks.c)
  permea_warnings(faults)
  permea_warnings(locks)
  target_compile_options(faults PRIVATE -fno-builtin)
  set_target_properties(faults locks PROPERTIES C_VISIBILITY_PRESET default)
endif()

option(PERMEA_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
if(PERMEA_FUZZ)
  add_subdirectory(fuzz)
endif()
