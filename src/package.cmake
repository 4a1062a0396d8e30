# `cpack` makes an archive that runs wherever it lies: bin/permea, with the libraries that it needs in lib/permea.
# RPATH, unlike RUNPATH, also serves those libraries' own dependencies, and LD_LIBRARY_PATH cannot override it.
set_target_properties(permea PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/permea")
target_link_options(permea PRIVATE LINKER:--disable-new-dtags)

install(TARGETS permea RUNTIME_DEPENDENCY_SET libraries RUNTIME DESTINATION bin)
# glibc must match the machine's loader, and libcuda its driver.
install(RUNTIME_DEPENDENCY_SET libraries
  PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|mvec|dl|rt|pthread|resolv|cuda)\\.so"
  LIBRARY DESTINATION lib/permea)
install(DIRECTORY cases docs DESTINATION share/permea)
install(FILES README.md LICENSE DESTINATION share/permea)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME permea-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
