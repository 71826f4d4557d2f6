#pragma once

#include <functional>
#include <string>

#include "cards/open_card.hpp"

namespace quadrille {

struct SelftestStage {
  struct LinkFigures {
    std::optional<int> baud;
    EchoResult echo;
  };

  std::string name;
  int passed = 0;
  int failed = 0;
  std::string first_failure{};
  std::string detail{};
  std::optional<LinkFigures> link{};
  std::optional<bool> searches{};  ///< by the card's own word

  void record(bool right, const std::string& failure);
};

/// Checks one card a layer at a time, from its device up to every kind of job, against
/// published counts and the emulator. It stops at the layer where the card is lost.
class Selftest {
 public:
  /// `listener` hears of each stage as it ends.
  explicit Selftest(std::function<void(const SelftestStage&)> listener, bool tests_sdram = true)
      : listener_(std::move(listener)), tests_sdram_(tests_sdram) {}

  void run(const std::string& name, const CardOptions& options);
  /// The stages that any card has.
  void run(const std::function<std::unique_ptr<Card>()>& open);

 private:
  /// False if `body` threw CardError.
  bool stage(const std::string& name, const std::function<void(SelftestStage&)>& body);
  /// False if the card is lost.
  bool search_stages(const CardSet& cards);

  std::function<void(const SelftestStage&)> listener_;
  bool tests_sdram_;
};

}  // namespace quadrille
