# Sets `result` to the GPUs that this nvcc should build for, or to nothing if it is too old for the kernels.
function(permea_gpu_architectures nvcc result)
  set(${result} "" PARENT_SCOPE)
  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner)
  if(banner MATCHES "release ([0-9]+\\.[0-9]+)" AND CMAKE_MATCH_1 VERSION_LESS 11.7) # for __grid_constant__
    message(WARNING "${nvcc} is of CUDA ${CMAKE_MATCH_1}, and the GPU back end needs 11.7 or later")
    return()
  endif()

  # Turing, Ampere and Ada, Hopper, and Blackwell for servers and for desktops.
  execute_process(COMMAND "${nvcc}" --list-gpu-code OUTPUT_VARIABLE known)
  set(chosen "")
  foreach(architecture 75 80 90 100 120)
    if(known MATCHES "sm_${architecture}([^0-9]|$)")
      list(APPEND chosen ${architecture})
    endif()
  endforeach()
  if(NOT chosen)
    message(WARNING "${nvcc} builds for none of the GPUs from Turing to Blackwell")
    return()
  endif()

  # One of them also keeps its PTX, which the driver compiles for any later card that the list lacks.
  list(GET chosen 0 portable)
  foreach(architecture ${chosen})
    if(architecture LESS_EQUAL 90)
      set(portable ${architecture})
    endif()
  endforeach()
  list(TRANSFORM chosen APPEND -real)
  list(TRANSFORM chosen REPLACE "^${portable}-real$" ${portable})
  set(${result} "${chosen}" PARENT_SCOPE)
endfunction()
