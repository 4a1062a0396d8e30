add_executable(permea_manual main.c man_page.c completion.c)
permea_warnings(permea_manual)
target_link_libraries(permea_manual PRIVATE permea_jobs)

set(files ${PROJECT_BINARY_DIR}/permea.1 ${PROJECT_BINARY_DIR}/permea.bash)
add_custom_command(OUTPUT ${files} COMMAND permea_manual ${files} DEPENDS permea_manual VERBATIM)
add_custom_target(manual ALL DEPENDS ${files})
