permea_library(permea_report .)
target_link_libraries(permea_report PUBLIC permea_study permea_output)

file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/style.css style_digest) # compiler caches do not see embedded files
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
set_source_files_properties(report.c PROPERTIES
  COMPILE_DEFINITIONS "STYLE_SHEET=\"${CMAKE_CURRENT_SOURCE_DIR}/style.css\";STYLE_DIGEST=\"${style_digest}\"")
