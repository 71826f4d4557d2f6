#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace quadrille {

/// What the search adds to alpha-beta with a transposition table, killers and quiescence.
enum class Feature {
  Pvs,
  Aspiration,
  NullMove,
  Lmr,
  Futility,
  LateMovePruning,
  History,
  QuiescenceSee,
  See,
  CheckExtension,
  SingularExtension,
  CorrectionHistory,
  QuiescenceTt,
  DrawDifferentiation,
  Count,
};

/// For the `Without` option, in the order of `Feature`.
inline constexpr auto kFeatureNames = std::to_array<std::string_view>(
    {"pvs", "aspiration", "null-move", "reductions", "futility", "late-moves", "history",
     "quiescence-exchanges", "exchanges", "check-extension", "singular-extension", "correction",
     "quiescence-table", "draw-differentiation"});
static_assert(kFeatureNames.size() == static_cast<std::size_t>(Feature::Count));

/// What `Without` can turn off on a card that deepens, and not on its host: the protocol's
/// techniques, in their order, and then the two ways in which the host uses the card's work.
inline constexpr auto kCardFeatureNames = std::to_array<std::string_view>(
    {"card-table", "card-null-move", "card-reductions", "card-futility", "card-late-moves",
     "card-exchanges", "card-check-extension", "card-singular-extension", "card-escapes",
     "card-history", "card-killers", "card-deferring", "card-quiet-checks", "card-pawn-threats",
     "card-catching-up", "card-correction", "card-entries", "card-vote"});
enum class CardFeature { Entries = 16, Vote };

class Features {
 public:
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) {
      bits_ |= Bits{1} << static_cast<unsigned>(feature);
    }
  }
  static constexpr Features all() { return Features(~Bits{0}); }
  /// Reads names that spaces or commas separate. Throws InputError.
  static Features parse(std::string_view names);

  [[nodiscard]] constexpr bool has(Feature feature) const {
    return (bits_ >> static_cast<unsigned>(feature) & 1U) != 0;
  }
  [[nodiscard]] constexpr bool has(CardFeature feature) const {
    return (card_bits() >> static_cast<unsigned>(feature) & 1U) != 0;
  }
  /// A bit for each of kCardFeatureNames.
  [[nodiscard]] constexpr unsigned card_bits() const { return bits_ >> kFeatureNames.size(); }
  [[nodiscard]] constexpr Features without(Features others) const {
    return Features(bits_ & ~others.bits_);
  }

 private:
  using Bits = std::uint64_t;

  constexpr explicit Features(Bits bits) : bits_(bits) {}

  Bits bits_ = 0;
};

/// Those that can hide a mate within the search's depth.
inline constexpr Features kSelectiveFeatures = {
    Feature::Aspiration,       Feature::NullMove,        Feature::Lmr,
    Feature::Futility,         Feature::LateMovePruning, Feature::See,
    Feature::SingularExtension};

}  // namespace quadrille
