# What depends on the operating system: each header is implemented in posix/ and in windows/.

if(WIN32)
  set(system windows)
else()
  set(system posix)
  pkg_check_modules(edit REQUIRED IMPORTED_TARGET libedit)
  pkg_check_modules(gio REQUIRED IMPORTED_TARGET gio-unix-2.0)
  pkg_check_modules(gmodule REQUIRED IMPORTED_TARGET gmodule-no-export-2.0)
  set(libraries PkgConfig::edit PkgConfig::gio PkgConfig::gmodule)
endif()
file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR}
  ${CMAKE_CURRENT_LIST_DIR}/*.cpp ${CMAKE_CURRENT_LIST_DIR}/${system}/*.cpp)
quadrille_folder(os COLD USES threads PRIVATELY common ${libraries} SOURCES ${sources})

file(RELATIVE_PATH modules_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/quadrille)
target_compile_definitions(quadrille_os PRIVATE QUADRILLE_MODULES_FROM_PROGRAM="${modules_from_program}")

if(WIN32)
  target_link_options(quadrille_os INTERFACE LINKER:--wrap=mbrtowc)
  # The manifest makes UTF-8 the encoding of arguments and of files' names.
  enable_language(RC)
  target_sources(quadrille_os INTERFACE
    $<$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>:${CMAKE_CURRENT_LIST_DIR}/windows/manifest.rc>)
endif()
