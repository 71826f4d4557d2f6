// A ply of a context's stack. Its numbers have the widths that the card stores.
#pragma once

#include "eval/evaluator.hpp"
#include "lane/correction.hpp"
#include "lane/cursor.hpp"
#include "lane/shape.hpp"
#include "lane/table.hpp"

namespace quadrille::lane {

enum class NodeType : std::uint8_t { Pv, Cut, All };

/// What a search asks of a node.
struct Goal {
  Score alpha = 0;
  Score beta = 0;
  int depth = 0;  ///< 0 in quiescence
  NodeType type = NodeType::Pv;
};

/// The move that a node is searching.
struct Attempt {
  /// Each is followed by the next only if it beats alpha.
  enum class Kind : std::uint8_t { Reduced, NullWindow, Last };

  FlaggedMove move{};
  Kind kind = Kind::Last;
  std::uint8_t level = 0;  ///< of its history
  std::uint8_t place = 0;  ///< moves tried before it
  std::uint8_t depth = 0;  ///< of the child, unreduced
  std::uint8_t reduction = 0;
  bool hint = false;
  bool deferred = false;  ///< so it cannot be deferred again
  bool doubly_extended = false;
};

/// A pass reads one node. So what a node needs of its parent as it closes, it is given as it is
/// entered: the move between them, and a few bits. The model reads those from the parent.
struct Node {
  static constexpr unsigned kNodeCountBits = 10;

  /// A null move and a singular search come before the node's own moves.
  enum class Phase : std::uint8_t { NullMove, Singular, Moves };
  /// For checks-only mode. A survey is the pass that finds the check squares. In a proof, a
  /// defender has its `Checks`, and then the `Others`.
  enum class Filter : std::uint8_t { None, SurveyDue, QuietChecks, Checks, Others };

  Evaluator::Accumulator accumulator;
  Position board;
  Cursor cursor;
  CorrectionKeys correction_keys;

  Goal goal;
  Goal saved_goal;  ///< during the singular search
  Score best = -kInfinity;
  Score eval = -kInfinity;  ///< -kInfinity in check
  Score table_score = 0;    ///< for the singular search
  Attempt attempt;
  std::uint32_t key = 0;           ///< for repetitions
  std::uint32_t mark = 0;          ///< the busy mark to clear on leaving, or 0
  std::uint16_t nodes_before = 0;  ///< the low `kNodeCountBits` of the count, as it was entered
  Move hash_move{};
  Move best_move{};
  std::array<Move, 2> killers{};        ///< its own, as they were when it was entered
  std::array<Move, 2> child_killers{};  ///< its children's
  std::array<std::uint16_t, kMalusMoves> quiets_tried{};  ///< each 64 * kind + target

  Table::Way way = Table::FirstDeep;  ///< for its entry
  Phase phase = Phase::Moves;
  Filter filter = Filter::None;
  bool in_check = false;
  bool improving = false;
  bool singular = false;  ///< a singular search is due
  bool hash_due = false;
  std::uint8_t killers_due = 0;  ///< a bit for each
  std::int8_t hash_extension = 0;
  std::uint8_t double_extensions = 0;  ///< on the way here
  std::uint8_t quiescence_plies = 0;
  std::uint8_t plies_since_null = 0;  ///< or since the root
  std::uint8_t moves_tried = 0;
  std::uint8_t quiet_count = 0;
  std::uint8_t next_deferred = 0;  ///< places in the context's list
  std::uint8_t end_of_deferred = 0;

  [[nodiscard]] bool pv() const { return goal.type == NodeType::Pv; }
  /// No move is pruned until then, so that a mate score is always proven.
  [[nodiscard]] bool avoids_loss() const { return best > -wire::kMaxTableScore; }
};

}  // namespace quadrille::lane
