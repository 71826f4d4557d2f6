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
  [[nodiscard]] unsigned summary() const;
  [[nodiscard]] unsigned count() const;
};

struct Cursor {
  unsigned done = 0;
  bool masked = false;
  unsigned promotion = 0;
  Bitboard tried = 0;  ///< means nothing unless `masked`
};

struct CheckInfo {
  bool any_blocker = false;
  Bitboard squares = 0;
};

struct Command {
  bool null_move = false;
  unsigned en_passant = 0;
  Mode mode = Mode::All;
  Move hash{};
  std::array<Move, 2> killers{};
};

/// An empty field is a don't-care in the hardware.
struct Pass {
  Cursor cursor;
  bool more = false;
  std::optional<FlaggedMove> move;
  std::optional<CheckInfo> check_info;
  std::optional<Frame> frame;
  bool in_check = false;  ///< of `frame`
};

Pass model_pass(const Command& command, const Frame& frame, const Cursor& cursor,
                const CheckInfo& check_info);

}  // namespace quadrille::testing
