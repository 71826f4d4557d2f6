# What `cmake --install` installs, and the Debian package that holds it.

include(CMakePackageConfigHelpers)

add_library(libquadrille SHARED)
foreach(folder common boards chess eval protocol link usb serial pcie lane emulator)
  target_sources(libquadrille PRIVATE $<TARGET_OBJECTS:quadrille_${folder}>)
  # The archive adds no code here, but brings the libraries that its objects need.
  target_link_libraries(libquadrille PRIVATE quadrille_${folder})
endforeach()
set_target_properties(libquadrille PROPERTIES OUTPUT_NAME quadrille EXPORT_NAME quadrille
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_features(libquadrille INTERFACE cxx_std_20)
target_link_options(libquadrille PRIVATE LINKER:--no-undefined)

add_executable(describe_commands completion.cpp describe_commands.cpp manual_page.cpp)
target_link_libraries(describe_commands PRIVATE quadrille_cli quadrille_settings fmt::fmt)
set_target_properties(describe_commands PROPERTIES UNITY_BUILD ${QUADRILLE_UNITY})
add_custom_command(OUTPUT quadrille.1 quadrille.bash
  COMMAND describe_commands quadrille.1 quadrille.bash DEPENDS describe_commands)
add_custom_target(installables ALL DEPENDS quadrille libquadrille quadrille.1 quadrille.bash)

set(source ${PROJECT_SOURCE_DIR})
set(built ${CMAKE_CURRENT_BINARY_DIR})
set(data ${CMAKE_INSTALL_DATADIR}/quadrille)
set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/quadrille)

install(TARGETS quadrille)
if(TARGET watched)
  add_dependencies(installables watched)
  install(TARGETS watched DESTINATION ${CMAKE_INSTALL_LIBDIR}/quadrille)
endif()
if(TARGET mpi)
  install(TARGETS mpi DESTINATION ${CMAKE_INSTALL_LIBDIR}/quadrille)
endif()
install(FILES ${built}/quadrille.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${built}/quadrille.bash RENAME quadrille
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${source}/driver/udev/70-quadrille.rules DESTINATION lib/udev/rules.d)
install(FILES ${source}/README.md ${source}/CHANGELOG.md ${source}/LICENSE TYPE DOC)
install(DIRECTORY ${source}/docs TYPE DOC)
install(FILES ${source}/sim/rtl/quadrille.gtkw DESTINATION ${data})

# `flash` builds its images from these.
install(DIRECTORY ${source}/constraints ${source}/firmware ${source}/rtl DESTINATION ${data}
  REGEX "CMakeLists.txt|\\.cmake$|__pycache__" EXCLUDE)
install(FILES ${source}/driver/protocol/definition.py ${source}/driver/protocol/schema.py
  DESTINATION ${data}/driver/protocol)

install(TARGETS libquadrille EXPORT quadrille INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${source}/driver/include/ ${source}/sim/include/ TYPE INCLUDE)
install(EXPORT quadrille NAMESPACE quadrille:: FILE quadrille-config.cmake DESTINATION ${cmake_files})
# A program that builds against one release builds against every later one, but for upgrade steps.
write_basic_package_version_file(quadrille-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${built}/quadrille-config-version.cmake DESTINATION ${cmake_files})

# Its paths start from its own place, so that any prefix will do.
set(pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH headers_from_pkgconfig ${pkgconfig} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(quadrille.pc.in quadrille.pc @ONLY)
install(FILES ${built}/quadrille.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Quadrille project")
set(CPACK_PACKAGE_DESCRIPTION
  "The engine, its command line, a C++ library, and the sources of the images for each board.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "g++, gnuplot-nox | gnuplot, openfpgaloader, python3-venv")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gtkwave, openmpi-bin")
include(CPack)
