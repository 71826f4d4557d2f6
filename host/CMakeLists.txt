find_package(Boost CONFIG REQUIRED COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS search/shipped_weights.txt)
file(READ search/shipped_weights.txt shipped_weights)
file(CONFIGURE OUTPUT shipped_weights.inc CONTENT "R\"(${shipped_weights})\"")

add_library(quadrille_host
  book/polyglot.cpp
  cards/batch.cpp
  cards/card_pool.cpp
  cards/card_set.cpp
  cards/image_recipe.cpp
  cards/interrupt.cpp
  cards/open_card.cpp
  cards/threads.cpp
  cards/timed_cards.cpp
  endgame/builder.cpp
  endgame/census.cpp
  endgame/detours.cpp
  endgame/folder.cpp
  endgame/layout.cpp
  endgame/material.cpp
  endgame/retrograde.cpp
  endgame/table.cpp
  endgame/tables.cpp
  endgame/verdicts.cpp
  explain/diagram.cpp
  explain/picture.cpp
  files/appended_file.cpp
  files/file_kind.cpp
  files/input_file.cpp
  files/journal.cpp
  files/line_reader.cpp
  files/output_file.cpp
  files/resumable_file.cpp
  learn/piece_values.cpp
  learn/plots.cpp
  learn/self_play.cpp
  learn/table_fit.cpp
  learn/tables.cpp
  match/contestant.cpp
  match/identity.cpp
  match/match.cpp
  match/openings.cpp
  match/saved_games.cpp
  match/statistics.cpp
  match/table.cpp
  notation/epd.cpp
  notation/pgn.cpp
  notation/pgn_appender.cpp
  notation/pgn_lexer.cpp
  notation/pgn_reader.cpp
  notation/pgn_writer.cpp
  notation/san.cpp
  notation/uci_move.cpp
  os/child.cpp
  os/process.cpp
  perft/breakdown.cpp
  perft/count.cpp
  perft/suite.cpp
  search/control.cpp
  search/crew.cpp
  search/deepening.cpp
  search/dispatcher.cpp
  search/engine.cpp
  search/features.cpp
  search/material_key.cpp
  search/offload.cpp
  search/searcher.cpp
  search/searcher_endgame.cpp
  search/searcher_offload.cpp
  search/strand.cpp
  search/transposition_table.cpp
  search/weights.cpp
  selftest/sampler.cpp
  selftest/selftest.cpp
  study/annotation.cpp
  study/markup.cpp
  study/puzzles.cpp
  study/terminal_game.cpp
  text/encoding.cpp
  text/escape.cpp
  uci/go.cpp
  uci/info.cpp
  uci/options.cpp
  uci/player.cpp
  uci/server.cpp)
target_include_directories(quadrille_host PUBLIC . PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_compile_definitions(quadrille_host PUBLIC QUADRILLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(quadrille_host
  PUBLIC quadrille_sim quadrille_settings fmt::fmt Boost::context Threads::Threads
  PRIVATE ICU::i18n ICU::uc LibArchive::LibArchive ZLIB::ZLIB)

add_library(quadrille_cli OBJECT
  cli/analyse.cpp
  cli/annotate.cpp
  cli/bench.cpp
  cli/common.cpp
  cli/devices.cpp
  cli/endgame.cpp
  cli/endgame_build.cpp
  cli/explain.cpp
  cli/flash.cpp
  cli/globals.cpp
  cli/grammar.cpp
  cli/learn.cpp
  cli/match.cpp
  cli/moves.cpp
  cli/output.cpp
  cli/perft.cpp
  cli/play.cpp
  cli/selftest.cpp
  cli/solve.cpp
  cli/trace_files.cpp)
target_link_libraries(quadrille_cli
  PUBLIC quadrille_host quadrille_watched CLI11::CLI11 nlohmann_json::nlohmann_json)
target_precompile_headers(quadrille_cli PRIVATE <CLI/CLI.hpp> <nlohmann/json.hpp>)
# Parsing arguments needs no speed, and optimising these two libraries triples the build time.
target_compile_options(quadrille_cli PUBLIC -O0)

add_executable(quadrille main.cpp)
target_link_libraries(quadrille PRIVATE quadrille_cli)
target_precompile_headers(quadrille REUSE_FROM quadrille_cli)
set_target_properties(quadrille PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

file(RELATIVE_PATH data_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR}/quadrille)
set_source_files_properties(cards/image_recipe.cpp PROPERTIES
  COMPILE_DEFINITIONS QUADRILLE_DATA_FROM_PROGRAM="${data_from_program}")

if(NOT QUADRILLE_FLAVOUR)
  add_subdirectory(package)
endif()
