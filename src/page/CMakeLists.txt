pkg_check_modules(PAGE REQUIRED IMPORTED_TARGET plplot)
permea_library(permea_page .)
target_link_libraries(permea_page PUBLIC permea_study PkgConfig::PAGE)

# The style sheet and the files that PLplot opens at run time become part of the program: see plotter.h.
pkg_get_variable(plplot_drivers plplot drvdir)
find_path(PLPLOT_DATA plstnd5.fnt REQUIRED
  HINTS ${PAGE_INCLUDEDIR}/../../share PATH_SUFFIXES plplot${PAGE_VERSION})
set_property(SOURCE plotter.c PROPERTY COMPILE_DEFINITIONS PLPLOT_DATA="${PLPLOT_DATA}")
if(EXISTS ${plplot_drivers}/svg.so)
  set_property(SOURCE plotter.c APPEND PROPERTY COMPILE_DEFINITIONS PLPLOT_DRIVERS="${plplot_drivers}")
  set_property(SOURCE plotter.c PROPERTY OBJECT_DEPENDS ${plplot_drivers}/svg.so)
endif()
file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/style.css style_digest) # compiler caches do not see embedded files
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
set_source_files_properties(page.c PROPERTIES
  COMPILE_DEFINITIONS "STYLE_SHEET=\"${CMAKE_CURRENT_SOURCE_DIR}/style.css\";STYLE_DIGEST=\"${style_digest}\"")
