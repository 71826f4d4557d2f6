// The jobs of a card whose contexts each search the whole tree. docs/lane.md says what they mean.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "quadrille/job.hpp"

namespace quadrille {

using wire::Purpose;
using wire::Technique;

/// What a context knows of the root so far.
struct Report {
  Bound bound = Bound::None;  ///< None until it has scored a move
  Score score = 0;
  int depth = 0;
  bool whole = false;  ///< the iteration has ended, so no move is better
  int context = 0;
  std::vector<Move> line{};  ///< at most kMaxLineMoves; one move for a lower bound

  bool operator==(const Report&) const = default;
};

struct DeepenJob : Job {
  static constexpr unsigned kAllTechniques = wire::MethodWord::kTechniquesMask;
  static constexpr int kMostContexts = 16;
  static constexpr int kMostMargin = 255;
  static constexpr int kAges = 16;

  Position position;       ///< with its halfmove clock
  std::uint64_t salt = 0;  ///< XORed into every Zobrist key
  /// The `game_key` of each position that is a draw if it stands again.
  std::vector<std::uint32_t> game_keys{};
  std::vector<Move> root_moves{};  ///< empty for all; an illegal one is passed over
  Purpose purpose = Purpose::Isolated;
  int contexts = 1;
  int first_depth = 1;
  int last_depth = 1;
  Score alpha = -kInfinity;
  Score beta = kInfinity;
  Score margin = 0;              ///< of aspiration windows; 0 keeps the first window
  std::uint32_t node_limit = 0;  ///< for each context; 0 for none
  unsigned techniques = kAllTechniques;
  bool grade_draws = false;
  int age = 0;
  bool forget = false;
  std::uint32_t weights_id = 0;

  Report report;  ///< of the first context to end
  std::uint32_t nodes = 0;

  static std::uint32_t game_key(std::uint64_t salted_key) { return salted_key >> 32U; }
  [[nodiscard]] bool in_range() const;
};

/// A transposition table entry on its way between host and card. It never holds a mate.
struct TableEntry {
  /// The bits of a key that cross the link. Neither table reads the others.
  static constexpr std::uint64_t kKeyMask = ~std::uint64_t{0} << 32U | wire::CheckWord::kKeyMask;

  std::uint64_t key = 0;
  Move move{};
  Score score = 0;
  int depth = 0;
  Bound bound = Bound::None;

  /// The same, with a score beyond `most` either way made a bound there.
  [[nodiscard]] TableEntry within(Score most) const {
    if (std::abs(score) <= most) {
      return *this;
    }
    const Bound kept = score > 0 ? Bound::Lower : Bound::Upper;
    return {key, move, score > 0 ? most : -most, depth,
            bound == kept || bound == Bound::Exact ? kept : Bound::None};
  }
  /// So that no collision can give a false mate.
  [[nodiscard]] TableEntry without_mate() const { return within(wire::kMaxTableScore); }

  bool operator==(const TableEntry&) const = default;
};

struct ExchangeJob : Job {
  std::vector<TableEntry> to_card{};
  int most_entries = wire::kMaxEntries;  ///< to send back
  int entry_depth = 0;                   ///< the least to export from now on; 0 for none
  int report_depth = 0;                  ///< the least to report; 0 for none

  std::vector<TableEntry> from_card{};
  std::vector<Report> reports{};  ///< those that have changed
  std::uint32_t nodes = 0;        ///< of shared jobs, since the last exchange
  int offered = 0;                ///< entries deep enough since then, sent or not

  [[nodiscard]] bool in_range() const;
  void forget_reply() {
    from_card.clear();
    reports.clear();
    nodes = 0;
    offered = 0;
  }
};

/// One part of an evaluation. A card holds it once it has had every part, in order.
struct NetworkJob : Job {
  static constexpr int kWords = wire::NetworkRequest::kWords - wire::NetworkRequest::kImage;

  std::uint32_t weights_id = 0;
  int part = 0;
  std::array<wire::Word, kWords> image{};

  [[nodiscard]] bool in_range() const { return part >= 0 && part < wire::kNetworkParts; }
};

/// Every part of the evaluation that the engine ships with.
std::vector<NetworkJob> shipped_network();

void require_in_range(const DeepenJob& job);
void require_in_range(const ExchangeJob& job);
void require_in_range(const NetworkJob& job);

}  // namespace quadrille
