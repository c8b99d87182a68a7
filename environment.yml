# All that building and running corrmatch needs, without root. See docs/install.md.
name: corrmatch
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - binutils
  - gcc
  - gxx
  - cmake
  - ninja
  - pkg-config
  # The library and the command
  - cli11
  - eigen
  - fmt
  - hdf5
  - libarchive
  - libboost-devel
  - libhwy
  - libopenblas=*=*openmp*
  - libutf8proc
  - nlohmann_json
  - openblas
  - openmpi
  - pugixml
  - tomlplusplus
  - utfcpp
  - xxhash
  - nauty
  - zlib
  # The Python package
  - python
  - pip
  - pybind11
  - scikit-build-core
  - numpy
  - scipy
  - h5py
  - mpi4py
