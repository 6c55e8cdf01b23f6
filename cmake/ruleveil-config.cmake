# The library is static, so a program that links it needs what it was built with.
include(CMakeFindDependencyMacro)
set(MPI_CXX_SKIP_MPICXX ON)
find_dependency(MPI COMPONENTS CXX)
find_dependency(Boost CONFIG COMPONENTS mpi serialization)
find_dependency(OpenMP COMPONENTS CXX)
find_dependency(fmt)
find_dependency(PkgConfig)
pkg_check_modules(cbc REQUIRED QUIET IMPORTED_TARGET cbc)
pkg_check_modules(sodium REQUIRED QUIET IMPORTED_TARGET libsodium)

include(${CMAKE_CURRENT_LIST_DIR}/ruleveil-targets.cmake)
