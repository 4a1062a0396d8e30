# VTK's own package file would also search for MPI, Java and Python, which these few modules do not need.
file(GLOB vtk_of_conda $ENV{CONDA_PREFIX}/include/vtk-9*)
file(GLOB vtk_of_system /usr/include/vtk-9* /usr/local/include/vtk-9*)
find_path(VTK_HEADERS vtkFlyingEdges3D.h HINTS ${vtk_of_conda} ${vtk_of_system} REQUIRED
  DOC "VTK's include/vtk-9.x folder")
string(REGEX MATCH "-[0-9.]+$" vtk_suffix ${VTK_HEADERS})

file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
add_library(permea_vtk STATIC ${sources})
permea_warnings(permea_vtk)
target_include_directories(permea_vtk SYSTEM PRIVATE ${VTK_HEADERS})
target_link_libraries(permea_vtk PUBLIC permea_io)
foreach(module FiltersCore IOCore CommonExecutionModel CommonDataModel CommonMisc CommonCore sys)
  find_library(VTK_${module} vtk${module}${vtk_suffix} HINTS ${VTK_HEADERS}/../../lib REQUIRED)
  target_link_libraries(permea_vtk PRIVATE ${VTK_${module}})
endforeach()
