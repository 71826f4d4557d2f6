// The supported boards. The table itself is firmware/boards.json.
#pragma once

#include <span>
#include <string_view>

namespace quadrille {

/// How one revision of a board shows on USB, and what its image holds.
struct BoardRevision {
  std::string_view board;
  int number;  ///< as identify reports it
  int fast_baud;
  int slow_baud;
  int product_id;
  std::string_view name_prefix;  ///< of the product string; empty if nothing tells the board apart
  char channel;                  ///< of the FTDI chip, wired to the UART
  std::string_view loader;       ///< openFPGALoader's arguments
  int clock_khz;
  int lanes;
  int contexts;  ///< in each lane
  bool search;
  bool bulk_counter;
};

std::span<const BoardRevision> board_revisions();

/// "unknown board" for a number that is not in the table.
std::string_view board_name(int number);

}  // namespace quadrille
