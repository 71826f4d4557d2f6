// Extended Position Description: a FEN, then operations that each end in a semicolon.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "notation/line_reader.hpp"
#include "quadrille/fen.hpp"

namespace quadrille {

struct EpdOperation {
  std::string name;
  std::vector<std::string> operands;  ///< without their quotes
};

struct EpdRecord {
  int line = 0;
  Position position;
  std::vector<EpdOperation> operations;
};

/// Calls `visit` for each record, skipping blank lines and comments. Warnings, and any InputError
/// from the file or from `visit`, name the file and the line. A file with no record is an error.
void read_epd(const std::string& path, CastlingLetters letters, const Warn& warn,
              const std::function<void(const EpdRecord&)>& visit);

}  // namespace quadrille
