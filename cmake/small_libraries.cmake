# libcsv and inih are the system's. conda-forge has neither, so environment.yml sets this option.
option(PERMEA_DOWNLOAD "Download libcsv and inih, and build them from source" $ENV{PERMEA_DOWNLOAD})
if(PERMEA_DOWNLOAD)
  include(FetchContent)
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)
  endif()
  FetchContent_Declare(csv
    URL https://downloads.sourceforge.net/project/libcsv/libcsv/libcsv-3.0.3/libcsv-3.0.3.tar.gz
    URL_HASH SHA256=d9c0431cb803ceb9896ce74f683e6e5a0954e96ae1d9e4028d6e0f967bebd7e4)
  FetchContent_Declare(inih URL https://github.com/benhoyt/inih/archive/refs/tags/r59.tar.gz
    URL_HASH SHA256=062279922805f5e9a369551a08d5ddb506140fe50774183ffdbb7c22bb97e3f4)
  FetchContent_MakeAvailable(csv inih)
  add_library(csv STATIC ${csv_SOURCE_DIR}/libcsv.c)
  add_library(inih STATIC ${inih_SOURCE_DIR}/ini.c)
  include_directories(SYSTEM ${csv_SOURCE_DIR} ${inih_SOURCE_DIR})
  # Only Debian's inih takes these at run time, from src/cli/case_file.c.
  target_compile_definitions(inih PUBLIC PERMEA_INIH_PRESET
    INI_ALLOW_MULTILINE=0 INI_STOP_ON_FIRST_ERROR=1 INI_ALLOW_INLINE_COMMENTS=0 INI_MAX_LINE=65539)
  set(CSV_LIBRARY csv)
  set(INIH_LIBRARY inih)
else()
  find_library(CSV_LIBRARY csv REQUIRED)
  find_library(INIH_LIBRARY inih REQUIRED)
endif()
