# Debian's plain hdf5 may be the one for MPI.
pkg_search_module(HDF5 REQUIRED IMPORTED_TARGET hdf5-serial>=1.10.7 hdf5>=1.10.7)
permea_library(permea_checkpoint .)
target_link_libraries(permea_checkpoint PUBLIC permea_solver permea_io PRIVATE PkgConfig::HDF5)
