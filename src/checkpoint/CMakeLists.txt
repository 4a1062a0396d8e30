# Debian's shared HDF5 brings curl and some thirty more libraries, for a driver that its archive leaves out.
# So the archive is linked where there is one (docs/reference/checkpoint-format.md has the figures).
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial>=1.10.7 hdf5>=1.10.7)
permea_library(permea_checkpoint .)
target_link_libraries(permea_checkpoint PUBLIC permea_solver permea_io)

find_library(HDF5_ARCHIVE libhdf5_serial.a)
find_library(SZIP_ARCHIVE libsz.a)
find_library(AEC_ARCHIVE libaec.a)
if(HDF5_MODULE_NAME STREQUAL hdf5-serial AND HDF5_ARCHIVE AND SZIP_ARCHIVE AND AEC_ARCHIVE)
  target_include_directories(permea_checkpoint SYSTEM PRIVATE ${HDF5_INCLUDE_DIRS})
  # The archives are not position-independent, and so serve programs only.
  set(archives ${HDF5_ARCHIVE} ${SZIP_ARCHIVE} ${AEC_ARCHIVE} PkgConfig::FORMATS Threads::Threads ${CMAKE_DL_LIBS})
  target_link_libraries(permea_checkpoint INTERFACE
    "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,SHARED_LIBRARY>,${HDF5_LINK_LIBRARIES},${archives}>")
else()
  target_link_libraries(permea_checkpoint PRIVATE PkgConfig::HDF5)
endif()
