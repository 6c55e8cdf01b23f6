if(RULEVEIL_TESTS AND NOT DEFINED Python_EXECUTABLE)
  cmake_path(REPLACE_FILENAME PYTEST python3 OUTPUT_VARIABLE Python_EXECUTABLE)
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS native/*.cpp)
Python_add_library(ruleveil_python MODULE WITH_SOABI ${sources})
target_link_libraries(ruleveil_python PRIVATE ruleveil_cli pybind11::headers Boost::headers MPI::MPI_CXX)
target_compile_definitions(ruleveil_python PRIVATE RULEVEIL_VERSION="${PROJECT_VERSION}")
# With a RUNPATH, conda's Python would give the module the system's OpenSSL, and HDF5 its own curl, which needs a newer.
target_link_options(ruleveil_python PRIVATE LINKER:--exclude-libs,ALL LINKER:--disable-new-dtags)
set_target_properties(ruleveil_python PROPERTIES OUTPUT_NAME _native LIBRARY_OUTPUT_DIRECTORY ruleveil
                      CXX_VISIBILITY_PRESET hidden INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS ruleveil_python DESTINATION ruleveil COMPONENT python EXCLUDE_FROM_ALL)

# With these links, this folder of the build can go on PYTHONPATH.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ruleveil/*.py)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/ruleveil)
foreach(module IN LISTS modules)
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${module} ${CMAKE_CURRENT_BINARY_DIR}/${module} SYMBOLIC)
endforeach()
