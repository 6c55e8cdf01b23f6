include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# Libraries from environment modules or conda are then found without LD_LIBRARY_PATH. The built program gets the
# same list of folders: CMake would otherwise pad it with an empty entry, which stands for the current folder.
set_target_properties(ruleveil_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS ruleveil_program)

# ruleveil::ruleveil is the solver layer, with the layers below it.
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/ruleveil)
set_target_properties(ruleveil_solver PROPERTIES EXPORT_NAME ruleveil)
target_compile_features(ruleveil_solver INTERFACE cxx_std_20)
install(TARGETS ruleveil_solver ruleveil_hiding ruleveil_search ruleveil_mining ruleveil_parallel ruleveil_core
        EXPORT ruleveil-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT ruleveil-targets NAMESPACE ruleveil:: DESTINATION ${package_folder})
write_basic_package_version_file(ruleveil-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/ruleveil-config.cmake ${PROJECT_BINARY_DIR}/ruleveil-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/ TYPE INCLUDE)

add_custom_command(OUTPUT ruleveil.1 ruleveil.bash COMMAND ruleveil_describe ruleveil.1 ruleveil.bash
                   DEPENDS ruleveil_describe)
add_custom_target(manual ALL DEPENDS ruleveil.1 ruleveil.bash)
install(FILES ${PROJECT_BINARY_DIR}/ruleveil.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/ruleveil.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME ruleveil)

install(DIRECTORY jobs inputs DESTINATION ${CMAKE_INSTALL_DATADIR}/ruleveil)
install(PROGRAMS scripts/scaling.py scripts/hide_runs.py DESTINATION ${CMAKE_INSTALL_DATADIR}/ruleveil/scripts)
install(DIRECTORY docs examples TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The ruleveil developers")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
# For the scaling study, and for building against the library.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "python3-matplotlib, pkg-config, libopenmpi-dev, libboost-mpi-dev, libfmt-dev, \
coinor-libcbc-dev, libsodium-dev")
include(CPack)
