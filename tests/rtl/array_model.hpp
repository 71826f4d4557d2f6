// What one pass through qd_array must give. The types mirror qd_array_pkg.
#pragma once

#include <optional>

#include "rtl/plain_rules.hpp"

namespace quadrille::testing {

struct Frame {
  View view;
  Bitboard by_piece = 0;
  Bitboard by_king = 0;
  unsigned promotions = 0;
  unsigned en_passant = 0;
  unsigned castles = 0;
  bool quiet = false;
  bool noisy = false;
  std::vector<PlainMove> moves;  ///< not in the hardware's frame

  static Frame scan(const View& view);
  [[nodiscard]] unsigned options() const;
  [[nodiscard]] unsigned count() const;
};

struct Cursor {
  unsigned done = 0;
  bool masked = false;
  unsigned promotion = 0;
  Bitboard tried = 0;  ///< means nothing unless `masked`
};

struct Survey {
  bool any_discoverer = false;
  Bitboard squares = 0;
};

struct Command {
  bool pass = false;
  unsigned en_passant = 0;
  Mode mode = Mode::All;
  Move hash{};
  std::array<Move, 2> killers{};
};

/// What is left empty here, the hardware may give as it likes.
struct Pass {
  Cursor cursor;
  bool more = false;
  std::optional<FlaggedMove> move;
  std::optional<Survey> survey;
  std::optional<Frame> frame;
  bool in_check = false;  ///< of `frame`
};

Pass model_pass(const Command& command, const Frame& frame, const Cursor& cursor,
                const Survey& survey);

}  // namespace quadrille::testing
