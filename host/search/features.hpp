#pragma once

#include <array>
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

class Features {
 public:
  constexpr Features(std::initializer_list<Feature> features) {
    for (const Feature feature : features) {
      bits_ |= 1U << static_cast<unsigned>(feature);
    }
  }
  static constexpr Features all() { return Features((1U << kFeatureNames.size()) - 1); }
  /// Reads names that spaces or commas separate. Throws InputError.
  static Features parse(std::string_view names);

  [[nodiscard]] constexpr bool has(Feature feature) const {
    return (bits_ >> static_cast<unsigned>(feature) & 1U) != 0;
  }
  [[nodiscard]] constexpr Features without(Features others) const {
    return Features(bits_ & ~others.bits_);
  }

 private:
  constexpr explicit Features(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

/// Those that can hide a mate within the search's depth.
inline constexpr Features kSelectiveFeatures = {
    Feature::Aspiration,       Feature::NullMove,        Feature::Lmr,
    Feature::Futility,         Feature::LateMovePruning, Feature::See,
    Feature::SingularExtension};

}  // namespace quadrille
