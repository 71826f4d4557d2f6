# The engine and the command line, each folder after those that it uses.

find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(ZLIB REQUIRED)
pkg_check_modules(gio REQUIRED IMPORTED_TARGET gio-unix-2.0)

add_compile_definitions(QUADRILLE_VERSION="${PROJECT_VERSION}")

quadrille_folder(os COLD USES Threads::Threads PRIVATELY PkgConfig::gio)
quadrille_folder(text COLD USES common PRIVATELY ICU::i18n ICU::uc)
quadrille_folder(files COLD USES text PRIVATELY LibArchive::LibArchive ZLIB::ZLIB)
quadrille_folder(formats COLD USES chess eval files)
quadrille_folder(jobs USES os protocol)
quadrille_folder(cards COLD USES jobs usb pcie PRIVATELY emulator rtl timed watched)
quadrille_folder(endgame USES files jobs PRIVATELY ZLIB::ZLIB)
quadrille_folder(search USES endgame)
quadrille_folder(offload USES search Boost::context)
quadrille_folder(engine COLD USES cards offload)
quadrille_folder(uci COLD USES engine formats)
quadrille_folder(match COLD USES uci)
quadrille_folder(learn USES match)
quadrille_folder(study COLD USES engine formats)
quadrille_folder(perft USES formats jobs)
quadrille_folder(explain COLD USES formats protocol)
quadrille_folder(selftest COLD USES cards)
quadrille_folder(cli USES explain learn perft selftest study CLI11::CLI11 nlohmann_json::nlohmann_json)
# Parsing arguments needs no speed, and optimising those two libraries triples the build time.
target_compile_options(quadrille_cli PUBLIC -O0)

add_executable(quadrille main.cpp)
target_link_libraries(quadrille PRIVATE quadrille_cli quadrille_settings)
set_target_properties(quadrille PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/quadrille)
target_compile_definitions(quadrille_cards PRIVATE QUADRILLE_DATA_FROM_PROGRAM="${data_from_program}")

if(NOT QUADRILLE_FLAVOUR)
  add_subdirectory(package)
endif()
