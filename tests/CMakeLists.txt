find_package(Catch2 REQUIRED)
find_program(PYTEST NAMES pytest-3 pytest NAMES_PER_DIR REQUIRED)

# Lets Open MPI run as root, without ssh, on loopback, and with more ranks than cores.
set(test_environment
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1
    OMPI_MCA_btl=^tcp,openib,ofi,uct OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_odls_base_sigkill_timeout=0 OMP_WAIT_POLICY=passive PYTHONDONTWRITEBYTECODE=1)
# Open MPI 4 removes this folder whenever it is empty, and two launches that then make it at once may fail.
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/launches/kept)
list(APPEND test_environment OMPI_MCA_orte_top_session_dir=${CMAKE_CURRENT_BINARY_DIR}/launches)
if(RULEVEIL_SANITIZE)
  # The sanitizers' usual exit status is one of the program's own, and Open MPI leaks.
  list(APPEND test_environment RULEVEIL_SANITIZED=1 ASAN_OPTIONS=exitcode=99:detect_leaks=0
       UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)
endif()

# The test files of a layer reuse their helpers' names.
set(CMAKE_UNITY_BUILD OFF)
# Unoptimised tests compile in a third of the time.
add_compile_options(-O0)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support OBJECT EXCLUDE_FROM_ALL ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ruleveil_parallel Catch2::Catch2)
add_custom_target(unit_tests)

if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
  # It would shuffle the cases, on each rank in its own way, and fail a layer that has none for ranks.
  set(options_on_ranks --order decl --allow-running-no-tests)
endif()

# A folder named after a layer is one test program. Cases tagged [ranks] also run on three ranks.
file(GLOB layers RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/*)
foreach(layer IN LISTS layers)
  file(GLOB sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  if(NOT sources)
    continue()
  endif()
  add_executable(test_${layer} EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(test_${layer} PRIVATE ruleveil_${layer} test_support)
  add_dependencies(unit_tests test_${layer})
  add_test(NAME ${layer} COMMAND test_${layer})
  add_test(NAME ${layer}_on_3_ranks COMMAND ${MPIEXEC_EXECUTABLE} --oversubscribe --bind-to none -n 3
                                            $<TARGET_FILE:test_${layer}> ${options_on_ranks} [ranks])
endforeach()

# Known to the build so that the linter has its options. scripts/test_install.sh builds it against an installation.
add_executable(library_example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/library/main.cpp)
target_link_libraries(library_example PRIVATE ruleveil_solver)

add_subdirectory(fuzz)
add_test(NAME fuzz_inputs COMMAND test_fuzz_inputs)

file(GLOB scenarios CONFIGURE_DEPENDS end_to_end/test_*.py)
foreach(scenario IN LISTS scenarios)
  cmake_path(GET scenario STEM name)
  string(REPLACE test_ program_ name ${name})
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E env RULEVEIL=$<TARGET_FILE:ruleveil_program> ${PYTEST} -q ${scenario})
endforeach()

if(RULEVEIL_PYTHON)
  add_test(NAME python COMMAND ${CMAKE_COMMAND} -E env RULEVEIL=$<TARGET_FILE:ruleveil_program>
                               PYTHONPATH=${PROJECT_BINARY_DIR}/python ${PYTEST} -q ${CMAKE_CURRENT_SOURCE_DIR}/python)
endif()

get_property(tests DIRECTORY PROPERTY TESTS)
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${test_environment}" TIMEOUT 900)
