// What the search asks of endgame tablebases. Threads may share them.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "chess/game.hpp"
#include "quadrille/score.hpp"

namespace quadrille::endgame {

/// With the kings.
inline constexpr int kMostMen = 4;

/// A certain win scores this, less its plies to zeroing, when its quickest mate may not be
/// playable. It lies between the evaluations and the mates.
inline constexpr Score kWinScore = 25000;
inline constexpr Score kLeastWinScore = kWinScore - kFiftyMovePlies;

/// What a move is worth in a game, for the side that makes it.
struct ProbedMove {
  Score score = kDraw;
  std::vector<Move> line{};  ///< whole, for a mate; otherwise empty
};

/// Tables of the distance to mate.
class Prober {
 public:
  virtual ~Prober() = default;

  /// The number of tables.
  [[nodiscard]] virtual int size() const = 0;
  /// The calls below need a position that is covered.
  [[nodiscard]] bool covers(const Position& position) const {
    return at_most(kMostMen, position.occupied()) && position.castling_rooks() == 0 &&
           holds(position);
  }
  /// It ignores the clock.
  [[nodiscard]] virtual Score distance_to_mate(const Position& position) const = 0;
  /// Under the fifty-move rule, if no position can stand a third time.
  [[nodiscard]] virtual Score score(const Position& position) const = 0;
  /// Best play to mate; in a draw, one move that holds it. The host generates the moves.
  [[nodiscard]] virtual std::vector<Move> best_line(Position position) const = 0;
  /// A score for each of `moves`, under the fifty-move rule, and with a draw on reaching a position
  /// that has stood twice. The best `wanted` are exact, unless `may_go_on` ends the work. A win or
  /// loss that is not proven scores as a small lead or deficit.
  [[nodiscard]] virtual std::vector<ProbedMove> probe_root(
      const Game& game, std::span<const FlaggedMove> moves, int wanted,
      const std::function<bool()>& may_go_on) const = 0;

 private:
  [[nodiscard]] virtual bool holds(const Position& position) const = 0;
};

}  // namespace quadrille::endgame

namespace quadrille::syzygy {

/// For the mover. A cursed win and a blessed loss are draws by the fifty-move rule.
enum class Wdl { Loss, BlessedLoss, Draw, CursedWin, Win };

/// What the tables say of a move from the root.
struct RankedMove {
  int rank = 0;              ///< the search chooses only among the moves that rank highest
  std::optional<Wdl> wdl{};  ///< in this game, if that is certain
};

/// Syzygy tables.
class Prober {
 public:
  explicit Prober(int most_men) : most_men_(most_men) {}
  virtual ~Prober() = default;

  [[nodiscard]] int most_men() const { return most_men_; }
  /// A file may still be missing.
  [[nodiscard]] bool may_cover(const Position& position) const {
    return at_most(most_men_, position.occupied()) && position.castling_rooks() == 0;
  }

  /// As if the halfmove clock were 0. These two need `may_cover`, and are empty if a file is
  /// missing.
  [[nodiscard]] virtual std::optional<Wdl> probe(const Position& position) const = 0;
  /// One for each of `moves`. It goes by distance to zeroing (DTZ), so that a win makes progress.
  [[nodiscard]] virtual std::vector<RankedMove> rank(const Game& game,
                                                     std::span<const Move> moves) const = 0;

 private:
  int most_men_;
};

}  // namespace quadrille::syzygy
