if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "PERMEA_FUZZ needs clang; configure with -DCMAKE_C_COMPILER=clang")
endif()

# A target compiles the code under test itself, so that only that code is instrumented, and runs on one thread.
function(permea_fuzzer name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE sources)
  add_executable(${name} ${name}.c ${sources})
  target_compile_options(${name} PRIVATE -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined)
  target_link_libraries(${name} PRIVATE m)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # clang-tidy would see each source twice
endfunction()

permea_fuzzer(fuzz_stl io/stl.c io/stl_ascii.c io/stl_read.c src/base/error.c src/base/machine.c)
