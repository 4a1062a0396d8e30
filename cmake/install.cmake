# `cmake --install` gives the components `program` and `common`. A wheel takes the library, and src/api adds the program.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME common)
# Otherwise CMake pads the search path in the build folder with empty entries, which mean the working folder.
set(search_path INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
set_target_properties(permea permea_shared PROPERTIES ${search_path})

if(SKBUILD)
  install(TARGETS permea_shared LIBRARY DESTINATION permea)
  return()
endif()

install(TARGETS permea RUNTIME COMPONENT program)
install(TARGETS permea_shared EXPORT permea RUNTIME_DEPENDENCY_SET libraries
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/permea.h TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/permea.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/permea.bash RENAME permea
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY cases docs DESTINATION ${CMAKE_INSTALL_DATADIR}/permea PATTERN __pycache__ EXCLUDE)
install(FILES README.md CONTRIBUTING.md LICENSE CITATION.cff DESTINATION ${CMAKE_INSTALL_DATADIR}/permea)

# Both descriptions find the library from their own place, so the tree may be moved.
install(EXPORT permea NAMESPACE permea:: FILE permeaConfig.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/permea)
write_basic_package_version_file(permeaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/permeaConfigVersion.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/permea)
file(RELATIVE_PATH lib_to_include ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/permea.pc.in permea.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/permea.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

# What `./run` builds: all that is installed or packed, without the tests.
add_custom_target(product)
add_dependencies(product permea python manual)

include(cmake/package.cmake)
