find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_library(quadrille_host
  cards/batch.cpp
  cards/card_set.cpp
  cards/interrupt.cpp
  cards/open_card.cpp
  notation/epd.cpp
  notation/line_reader.cpp
  notation/uci_move.cpp
  os/process.cpp
  perft/breakdown.cpp
  perft/count.cpp
  perft/suite.cpp
  search/control.cpp
  search/engine.cpp
  search/evaluation.cpp
  search/searcher.cpp
  search/strand.cpp
  search/transposition_table.cpp
  selftest/sampler.cpp
  selftest/selftest.cpp
  uci/go.cpp
  uci/info.cpp
  uci/options.cpp
  uci/player.cpp
  uci/server.cpp)
target_include_directories(quadrille_host PUBLIC .)
target_compile_definitions(quadrille_host PUBLIC QUADRILLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(quadrille_host
  PUBLIC quadrille_sim quadrille_settings fmt::fmt Boost::context Threads::Threads)

add_executable(quadrille
  main.cpp
  cli/analyse.cpp
  cli/bench.cpp
  cli/common.cpp
  cli/devices.cpp
  cli/flash.cpp
  cli/moves.cpp
  cli/perft.cpp
  cli/selftest.cpp)
target_link_libraries(quadrille PRIVATE quadrille_host CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(cli/flash.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS QUADRILLE_BUILD_FOLDER="${PROJECT_BINARY_DIR}")
set_target_properties(quadrille PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_precompile_headers(quadrille PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)
# Parsing arguments needs no speed, and optimising these two libraries triples the build time.
target_compile_options(quadrille PRIVATE -O0)
