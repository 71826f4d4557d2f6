// The supported boards. The table itself is firmware/boards.json.
#pragma once

#include <set>
#include <span>
#include <string_view>

namespace quadrille {

/// How one revision of a board shows on USB, and what its image holds.
struct BoardRevision {
  std::string_view board;
  int number;     ///< as identify reports it
  int fast_baud;  ///< 0 if the image is a USB device itself, and the FTDI chip only loads it
  int slow_baud;
  int product_id;                ///< of its FTDI chip; 0 if it has none, and is on a serial port
  std::string_view name_prefix;  ///< of the product string; empty if nothing tells the board apart
  char channel;                  ///< of the FTDI chip, wired to the UART
  std::string_view loader;       ///< openFPGALoader's arguments
  int clock_khz;
  int lanes;
  int contexts;  ///< in each lane
  bool search;
  bool bulk_counter;
  int sdram_mib;  ///< that the search has for its table
};

std::span<const BoardRevision> board_revisions();
std::set<std::string_view> board_names();

/// What loading a board's image depends on.
struct BoardFpga {
  std::string_view board;
  int size;            ///< 85 for an 85F
  int last_offset;     ///< in flash, that leaves room for an image
  int bootloader_end;  ///< where a bootloader in flash looks for the user's image; 0 if it has none
};

/// Throws std::out_of_range for a board that is not in the table.
const BoardFpga& board_fpga(std::string_view board);

/// How an image that is a USB device itself shows on the bus.
struct OwnDevice {
  int vendor_id;
  int product_id;
  std::string_view product;
};

/// Null if no image has those ids.
const OwnDevice* own_device(int vendor_id, int product_id);

/// Null for a number that is not in the table.
const BoardRevision* board_numbered(int number);
/// "unknown board" for a number that is not in the table.
std::string_view board_name(int number);

}  // namespace quadrille
