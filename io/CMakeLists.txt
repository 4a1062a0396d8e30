pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5 libpng expat zlib nettle jansson>=2.14 glib-2.0>=2.68)
permea_library(permea_io . volume)
target_link_libraries(permea_io PUBLIC permea_base PkgConfig::FORMATS ${CSV_LIBRARY})
