permea_library(permea_page .)
target_link_libraries(permea_page PUBLIC permea_study)

file(MD5 ${CMAKE_CURRENT_SOURCE_DIR}/style.css style_digest) # compiler caches do not see embedded files
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS style.css)
set_source_files_properties(page.c PROPERTIES
  COMPILE_DEFINITIONS "STYLE_SHEET=\"${CMAKE_CURRENT_SOURCE_DIR}/style.css\";STYLE_DIGEST=\"${style_digest}\"")
