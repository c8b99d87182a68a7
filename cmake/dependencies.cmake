# corrmatch_private: the libraries and flags of all our own code. Users of the library need none.

# A conda environment's compiler goes with that environment's libraries.
if(DEFINED ENV{CONDA_PREFIX})
  set(conda_prefix $ENV{CONDA_PREFIX})
  cmake_path(IS_PREFIX conda_prefix ${CMAKE_CXX_COMPILER} NORMALIZE compiler_is_condas)
  if(compiler_is_condas)
    list(APPEND CMAKE_PREFIX_PATH ${conda_prefix})
  endif()
endif()

find_package(PkgConfig REQUIRED)
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
find_package(Boost REQUIRED CONFIG)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(pugixml REQUIRED)
find_package(Iconv REQUIRED)
find_package(ZLIB REQUIRED)
find_package(LibArchive 3.4 REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_path(UTFCPP_INCLUDE_DIR utf8.h PATH_SUFFIXES utf8cpp REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
pkg_check_modules(openblas REQUIRED IMPORTED_TARGET openblas)
find_path(NAUTY_INCLUDE_DIR nauty.h PATH_SUFFIXES nauty REQUIRED)
find_path(TRACES_INCLUDE_DIR traces.h PATH_SUFFIXES nauty REQUIRED)
find_library(NAUTY_LIBRARY nauty REQUIRED)
pkg_check_modules(hwy REQUIRED IMPORTED_TARGET libhwy)

add_library(corrmatch_private INTERFACE)
target_include_directories(corrmatch_private INTERFACE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(corrmatch_private SYSTEM INTERFACE
  ${UTFCPP_INCLUDE_DIR} ${UTF8PROC_INCLUDE_DIR} ${XXHASH_INCLUDE_DIR})
target_link_libraries(corrmatch_private INTERFACE
  MPI::MPI_CXX OpenMP::OpenMP_CXX Eigen3::Eigen HDF5::HDF5 Boost::headers fmt::fmt
  nlohmann_json::nlohmann_json tomlplusplus::tomlplusplus pugixml::pugixml PkgConfig::openblas
  PkgConfig::hwy ${NAUTY_LIBRARY} Iconv::Iconv ZLIB::ZLIB LibArchive::LibArchive ${UTF8PROC_LIBRARY})
target_compile_definitions(corrmatch_private INTERFACE
  EIGEN_DONT_PARALLELIZE
  # Kernels are built for AVX2, AVX-512, NEON and the baseline. They keep vectors in arrays and take
  # their width for a constant, which the scalable vectors of SVE and RISC-V do not allow.
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
if(fmt_VERSION VERSION_GREATER_EQUAL 12)  # Its fmt/core.h has fmt::format only on request.
  target_compile_definitions(corrmatch_private INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()
target_compile_options(corrmatch_private INTERFACE
  -Wall -Wextra -Wpedantic -Wshadow -fno-math-errno $<$<BOOL:${CORRMATCH_WERROR}>:-Werror>)
# A project that includes this one and names no build type would get code many times slower.
target_compile_options(corrmatch_private INTERFACE "$<$<CONFIG:>:-O3;-DNDEBUG>")
if(CORRMATCH_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  target_compile_options(corrmatch_private INTERFACE ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  target_link_options(corrmatch_private INTERFACE ${sanitizers})
endif()
