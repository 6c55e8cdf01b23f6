# All that building and testing need, without root. See docs/install.md.
name: ruleveil
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - openmpi
  - hdf5=*=mpi_openmpi*
  - libboost-devel
  - libboost-mpi
  - cli11
  - tomlplusplus
  - nlohmann_json
  - fmt
  - coin-or-cbc
  - libsodium
  - gmp
  - icu
  - openssl
  - zlib
  # Tests and the scaling study
  - catch2
  - pytest
  - h5py
  - scipy
  - pandas
  - matplotlib-base
  - pybind11
  - mpi4py
  - openpyxl
