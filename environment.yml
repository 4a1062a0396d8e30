# All that builds permea without root: see docs/install.md.
name: permea
channels:
  - conda-forge
  - nodefaults
dependencies:
  - binutils
  - c-compiler
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - expat
  - glib
  - hdf5=*=nompi*
  - jansson
  - libjpeg-turbo
  - libpng
  - libtiff
  - nettle
  - openmpi=4.1  # the mpirun of 5.0 can garble what is printed: see docs/clusters.md
  - popt
  - tbb-devel
  - vtk-base
  - zlib
  - python
  - pip
  - numpy
variables:
  PERMEA_DOWNLOAD: "ON"  # conda-forge has no libcsv and no inih
