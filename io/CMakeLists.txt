pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5 libpng libjpeg expat zlib nettle jansson>=2.14 glib-2.0>=2.68)
# Debian's plain hdf5 may be the one for MPI.
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET GLOBAL hdf5-serial>=1.10.7 hdf5>=1.10.7)
permea_library(permea_io . volume)
target_link_libraries(permea_io PUBLIC permea_base PkgConfig::FORMATS ${CSV_LIBRARY} PRIVATE PkgConfig::HDF5)
