cmake_minimum_required(VERSION 3.22)
project(permea VERSION 0.1.0 DESCRIPTION "Permeability and pressure drop of porous samples" LANGUAGES C CXX)

option(PERMEA_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(PERMEA_WERROR "Treat compiler warnings as errors" OFF)
option(PERMEA_CUDA "Build the GPU back end, if nvcc is found" ON)
option(BUILD_TESTING "Build the tests" ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
include_directories(${PROJECT_SOURCE_DIR})
add_compile_definitions(_GNU_SOURCE)
if(PERMEA_SANITIZE)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-fsanitize=address,undefined;-fno-sanitize-recover=all;-g1>")
  add_link_options(-fsanitize=address,undefined)
endif()

if(PERMEA_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(PERMEA_CUDA AND CMAKE_CUDA_COMPILER)
  # Turing, Ampere and Ada, Hopper; the driver compiles Hopper's PTX for later cards.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "GPUs to build for")
  set(CMAKE_CUDA_STANDARD 17)
  enable_language(CUDA)
else()
  set(PERMEA_CUDA OFF)
  unset(CMAKE_CUDA_COMPILER CACHE) # so that a toolkit installed later is found
  message(STATUS "Building for the CPU only")
endif()

find_package(OpenMP REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)

function(permea_warnings target)
  target_compile_options(${target} PRIVATE
    "$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wconversion;-Wshadow>"
    "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra,-Wconversion>")
  if(PERMEA_WERROR)
    target_compile_options(${target} PRIVATE "$<IF:$<COMPILE_LANGUAGE:CUDA>,-Werror=all-warnings,-Werror>")
  endif()
endfunction()

# A static library of the C files in the given folders.
function(permea_library name)
  list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC OpenMP::OpenMP_C m)
  permea_warnings(${name})
endfunction()

permea_library(permea_base src/base)
add_subdirectory(kernels)
if(PERMEA_SANITIZE) # Tracking the scope of each local in unrolled kernels takes minutes to compile and to run.
  set_property(TARGET launch_SINGLE launch_DOUBLE APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize-address-use-after-scope)
endif()
add_subdirectory(io)
add_subdirectory(geometry)
add_subdirectory(io/vtk)
add_subdirectory(src)
include(src/package.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
