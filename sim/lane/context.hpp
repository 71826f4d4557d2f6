#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "lane/node.hpp"
#include "lane/table.hpp"

namespace quadrille::lane {

/// What the contexts of one job share.
struct Team {
  DeepenJob* job = nullptr;
  const Evaluator* evaluator = nullptr;  ///< a mate job needs none
  int deepest = 0;                       ///< the last iteration that any has finished
  bool ended = false;                    ///< as soon as one context has
};

/// One alpha-beta search, as a state machine that makes one pass at a time. A pass makes at most
/// one move, and reads and writes each memory no more often than it has ports for. Work that takes
/// several passes and that nothing can see half done is done at once, and the passes are then owed.
///
/// context.cpp has the pass, enter.cpp and moves.cpp have the pruning, and root.cpp the iterations.
class Context {
 public:
  Context(int index, Table& table, Correction& correction)
      : index_(index), table_(table), correction_(correction) {}

  /// It waits for `delay` passes first. `team` must outlive the job.
  void start(Team& team, int delay);
  void stop();
  void forget_history() { history_ = {}; }

  [[nodiscard]] Team* team() const { return team_; }
  [[nodiscard]] const Report& report() const { return report_; }
  /// Since the job started.
  [[nodiscard]] std::uint64_t nodes() const { return nodes_; }
  /// As a reply gives them.
  [[nodiscard]] std::uint32_t saturated_nodes() const {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(nodes_, UINT32_MAX));
  }
  /// For a scoreboard, which cannot wait for the count to wrap.
  void add_nodes(std::uint32_t nodes) { nodes_ += nodes; }
  /// Whether the report has changed since `take_news`, and its line is not being written.
  [[nodiscard]] bool has_news() const { return has_news_ && (ply_ > 0 || owed_ == 0); }
  const Report& take_news() {
    has_news_ = false;
    return report_;
  }

  /// Whether the next pass ends the job.
  [[nodiscard]] bool is_ending() const { return owed_ == 0 && task_ == Task::End; }
  /// The card finishes a sweep that it has begun, and so puts off an abort.
  [[nodiscard]] bool is_preparing() const { return owed_ == 0 && task_ == Task::Prepare; }
  /// Whether the next pass works at `node(ply())`, rather than owing or opening the root.
  [[nodiscard]] bool is_searching() const { return owed_ == 0 && task_ >= Task::NullMove; }
  /// For the child that waits for the SDRAM.
  [[nodiscard]] const std::optional<Sdram::Fetch>& fetch() const { return fetch_; }
  [[nodiscard]] int ply() const { return ply_; }
  [[nodiscard]] const Node& node(int ply) const { return stack_[ply]; }

  /// It must have a team. It ends the team's job when its own work is over.
  void pass() {
    if (owed_ == 0) {
      work();
    } else if (--owed_; punished_ != nullptr) {
      give_malus();
    }
  }

 private:
  /// What the next pass does.
  enum class Task : std::uint8_t {
    Prepare,
    OpenRoot,
    End,
    NullMove,
    Pick,
    FinishMove,
    Widen,
    Await,
    Receive
  };

  /// The array scans a position after a move to it, so to do so again takes two null moves.
  static constexpr int kRescanPasses = 2;

  struct Deferred {
    Move move{};
    std::uint8_t place = 0;
    std::uint8_t level = 0;
  };
  struct Line {
    std::array<Move, wire::kMaxLineMoves> moves{};
    int length = 0;
  };

  // context.cpp
  void work();
  bool advance(Node& node, Task task);
  void widen(Node& node);
  void make_null_move(Node& node);
  bool make_move(Node& node);
  void take_score(Node& node, Score score);
  [[nodiscard]] bool is_done(const Node& node) const;
  [[nodiscard]] bool has_lesson(const Node& node) const;
  [[nodiscard]] bool vindicates_last_move(const Node& node) const;
  void close(Node& node);
  void store(const Node& node);
  void learn(Node& node);
  void give_malus();
  void correct(const Node& node);
  void leave(Node& node);
  [[gnu::noinline]] void extend_line(Move move);

  // enter.cpp. Each `bool` says that the child is a leaf, whose score is then in its `best`.
  // A child that needs the SDRAM is not entered yet, and the task becomes `Await`.
  bool enter(Node& parent, Node& child);
  bool is_decided_by_rule(const Node& parent, Node& child);
  [[nodiscard]] bool is_repetition(const Node& child) const;
  void evaluate(const Node& parent, Node& child);
  [[nodiscard]] Score static_eval(const Node& node) const;
  bool enter_quiescence(Node& child);
  bool enter_full_width(Node& child, Table::Found found, bool may_fetch);
  bool enter_mate_search(Node& child);
  void begin_moves(Node& node);
  [[gnu::noinline]] void begin_other_defences(Node& node);
  [[gnu::noinline]] void end_singular_search(Node& node);

  // moves.cpp
  bool pick(Node& node);
  std::optional<int> admit(Node& node, Node& child);
  std::optional<int> admit_in_quiescence(Node& node, Node& child);
  [[nodiscard]] std::optional<Score> futility_bound(const Node& node, int depth) const;
  [[nodiscard]] int reduction_of(const Node& node, bool check) const;
  bool prunes(Node& node, int reduction, int exchange);
  bool defer(Node& node);
  void drop_quiet_moves(Node& node) const;

  // root.cpp
  [[nodiscard]] Score first_margin() const;
  [[gnu::noinline]] void prepare();
  [[gnu::noinline]] void open_root();
  [[gnu::noinline]] void note_root_move(const Node& root, Score score);
  [[gnu::noinline]] void close_root(const Node& root);
  void end();

  [[nodiscard]] bool uses(Technique technique) const {
    return (techniques_ & static_cast<unsigned>(technique)) != 0;
  }
  [[nodiscard]] Score graded(Score evaluation) const {
    return grades_draws_ ? beyond_draws(evaluation) : evaluation;
  }
  [[nodiscard]] Score plain(Score score) const { return grades_draws_ ? ungraded(score) : score; }
  [[nodiscard]] std::uint64_t key_of(const Node& node) const { return node.board.key() ^ salt_; }

  int index_;
  Table& table_;
  Correction& correction_;
  Team* team_ = nullptr;

  // The job, where each pass has it to hand.
  const Evaluator* evaluator_ = nullptr;
  std::uint64_t salt_ = 0;
  unsigned techniques_ = 0;
  int slice_ = Table::kNoSlice;
  bool proves_mate_ = false;
  bool grades_draws_ = false;
  bool has_game_keys_ = false;
  std::size_t root_moves_ = 0;  ///< that the job lists
  std::uint64_t node_limit_ = 0;

  Task task_ = Task::OpenRoot;
  int owed_ = 0;
  int prepared_ = 0;                ///< passes
  const Node* punished_ = nullptr;  ///< whose quiet moves the owed passes give a malus
  int ply_ = 0;
  Score returned_ = 0;    ///< by the last child, for the mover at `ply_`
  bool halfway_ = false;  ///< through a move that takes two passes
  bool repeats_ = false;  ///< the move has been made before, for a narrower search or for a fetch
  int null_reduction_ = 0;
  std::optional<Sdram::Fetch> fetch_;
  std::uint64_t nodes_ = 0;

  Goal iteration_;
  Score margin_ = 0;
  std::size_t next_root_move_ = 0;
  bool has_news_ = false;
  Report report_;

  History history_;
  std::array<Deferred, kDeferredMoves> deferred_{};
  std::array<Line, wire::kMaxLineMoves + 1> lines_{};  ///< the triangular PV table
  std::array<Node, kPlies> stack_{};
};

}  // namespace quadrille::lane
