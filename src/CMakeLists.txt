# A layer is a folder and a library. Its headers are reached through a link that only its users have on their
# include path, so an include that runs against the layers does not compile.
function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  set(headers ${PROJECT_BINARY_DIR}/layers/${name})
  file(MAKE_DIRECTORY ${headers})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${name} ${headers}/${name} SYMBOLIC)
  list(TRANSFORM layer_USES PREPEND ruleveil_)
  add_library(ruleveil_${name} STATIC ${sources})
  # With CMAKE_UNITY_BUILD, each folder is compiled as one file, so the names in its files must differ.
  set_target_properties(ruleveil_${name} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  if(CMAKE_UNITY_BUILD)
    # These warnings would be of one file's names meeting another's.
    target_compile_options(ruleveil_${name} PRIVATE -Wno-shadow $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  endif()
  if(NOT RULEVEIL_SANITIZE)
    # The layers also go into shared objects. Nothing replaces their functions there, so these may still be inlined.
    set_target_properties(ruleveil_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_compile_options(ruleveil_${name} PRIVATE -fno-semantic-interposition)
  endif()
  target_include_directories(ruleveil_${name} PUBLIC "$<BUILD_INTERFACE:${headers};${PROJECT_SOURCE_DIR}/include>")
  target_link_libraries(ruleveil_${name} PUBLIC ${layer_USES} fmt::fmt OpenMP::OpenMP_CXX PRIVATE ${layer_LIBRARIES})
endfunction()

# HDF5 and CBC bring 35 more shared libraries along, and loading those is a third of the time of a short run. So the
# program links their archives where the system has them. Other targets keep to the shared libraries.
function(archives_for_program result)
  list(FILTER ARGN INCLUDE REGEX "/lib(hdf5|Cbc|Cgl|Clp|Osi|Coin)[A-Za-z]*\\.so$")
  list(TRANSFORM ARGN REPLACE "\\.so$" ".a")
  foreach(archive IN LISTS ARGN)
    if(EXISTS ${archive})
      list(APPEND archives "$<BUILD_INTERFACE:$<$<BOOL:$<TARGET_PROPERTY:RULEVEIL_LINKS_ARCHIVES>>:${archive}>>")
    endif()
  endforeach()
  set(${result} ${archives} PARENT_SCOPE)
endfunction()
archives_for_program(hdf5_archives ${HDF5_C_LIBRARIES})
archives_for_program(cbc_archives ${cbc_LINK_LIBRARIES})

add_layer(core LIBRARIES PkgConfig::sodium)
add_layer(parallel USES core LIBRARIES Boost::mpi MPI::MPI_CXX)
add_layer(io USES parallel
          LIBRARIES ${hdf5_archives} HDF5::HDF5 MPI::MPI_CXX ZLIB::ZLIB ICU::uc Boost::headers nlohmann_json::nlohmann_json
                    OpenSSL::Crypto)
add_layer(mining USES parallel)
add_layer(synthetic USES parallel)
add_layer(search USES parallel)
add_layer(hiding USES mining search LIBRARIES ${cbc_archives} PkgConfig::cbc)
add_layer(solver USES hiding)
target_link_libraries(ruleveil_solver PUBLIC MPI::MPI_CXX)
add_layer(audit USES hiding)
add_layer(selection USES mining search)
add_layer(confidential USES io mining
          LIBRARIES OpenSSL::SSL PkgConfig::gmp PkgConfig::sodium Boost::headers tomlplusplus::tomlplusplus)
add_layer(records USES io mining LIBRARIES PkgConfig::sodium ICU::i18n ICU::uc Boost::headers)
add_layer(report USES audit selection confidential LIBRARIES nlohmann_json::nlohmann_json)
add_layer(workflow USES report records synthetic)
add_layer(cli USES workflow LIBRARIES CLI11::CLI11 tomlplusplus::tomlplusplus)
set_source_files_properties(cli/parser.cpp report/json.cpp
                            PROPERTIES COMPILE_DEFINITIONS RULEVEIL_VERSION="${PROJECT_VERSION}")

add_executable(ruleveil_program cli/main.cpp)
target_link_libraries(ruleveil_program PRIVATE ruleveil_cli)
set_target_properties(ruleveil_program PROPERTIES RULEVEIL_LINKS_ARCHIVES ON)
target_link_options(ruleveil_program PRIVATE LINKER:--as-needed)
set_target_properties(ruleveil_program PROPERTIES OUTPUT_NAME ruleveil RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# The HTML report's template, style and scripts become strings in the program.
foreach(part report.html report.css elements.js tables.js charts.js questions.js details.js comparison.js page.js)
  file(READ report/page/${part} page_${part})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page/${part})
endforeach()
configure_file(report/page/embedded.hpp.in page/report_page.hpp @ONLY)
target_include_directories(ruleveil_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page)

add_executable(ruleveil_describe cli/describe/main.cpp)
target_link_libraries(ruleveil_describe PRIVATE ruleveil_cli)
