#include "eval/weights_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kMagic = "quadrille-weights";
constexpr int kVersion = 1;
constexpr std::string_view kShippedText =
#include "shipped_weights.inc"
    ;

/// Tables are written as a diagram, from a8 to h1.
constexpr Square diagram_square(int index) { return relative(Black, index); }

Weight plain_weight(Kind kind, Square square) {
  constexpr std::array<int, King + 1> kMaterial = {0, 100, 320, 330, 500, 950, 0};
  constexpr std::array<int, King + 1> kCentreOpening = {0, 4, 10, 5, 1, 1, -10};
  constexpr std::array<int, King + 1> kCentreEnding = {0, 0, 8, 4, 0, 5, 12};
  const int file = file_of(square);
  const int rank = rank_of(square);
  const int centrality = std::min(file, 7 - file) + std::min(rank, 7 - rank) - 3;
  int opening = kMaterial[kind] + kCentreOpening[kind] * centrality;
  int ending = kMaterial[kind] + kCentreEnding[kind] * centrality;
  if (kind == Pawn) {
    opening += (rank - 1) * (rank - 1);
    ending += 4 * (rank - 1) * (rank - 1);
  } else if (kind == King) {
    opening -= 15 * rank;
  }
  return {static_cast<std::int16_t>(opening), static_cast<std::int16_t>(ending)};
}

/// Reads words, whatever lines they are on. `#` starts a comment.
class WeightsParser {
 public:
  WeightsParser(NextLine next_line, Locate locate)
      : next_line_(std::move(next_line)), locate_(std::move(locate)) {}

  Weights parse() {
    if (next_word() != kMagic) {
      fail(fmt::format("this is not a weights file, which starts with '{}'", kMagic));
    }
    if (const std::string version = word("a version"); parse_integer<int>(version) != kVersion) {
      fail(fmt::format("the format is version {}, but this program reads version {}",
                       quote(version), kVersion));
    }
    Weights weights;
    expect("tempo");
    weights.tempo = weight();
    for (const Kind kind : kKinds) {
      for (const Stage& stage : kStages) {
        expect(kKindNames[kind]);
        expect(stage.name);
        for (int index = 0; index < 64; ++index) {
          weights.squares[kind - Pawn][diagram_square(index)].*stage.weight = weight();
        }
      }
    }
    expect("end");
    if (const auto extra = next_word()) {
      fail(fmt::format("found {} after 'end'", quote(*extra)));
    }
    return weights;
  }

 private:
  [[noreturn]] void fail(const std::string& message) const { throw InputError(locate_(message)); }

  std::optional<std::string> next_word() {
    std::string found;
    while (!(words_ >> found)) {
      const auto line = next_line_();
      if (!line) {
        return std::nullopt;
      }
      words_ = std::istringstream(line->substr(0, line->find('#')));
    }
    return found;
  }

  std::string word(std::string_view wanted) {
    const auto found = next_word();
    if (!found) {
      fail(fmt::format("the file is cut short: expected {}", wanted));
    }
    return *found;
  }

  void expect(std::string_view keyword) {
    if (const std::string found = word(quote(keyword)); found != keyword) {
      fail(fmt::format("expected {}, not {}", quote(keyword), quote(found)));
    }
  }

  std::int16_t weight() {
    const std::string found = word("a weight");
    const auto value = parse_integer<std::int16_t>(found);
    if (!value || std::abs(*value) > Weight::kLimit) {
      fail(fmt::format("expected a whole number from -{0} to {0}, not {1}", Weight::kLimit,
                       quote(found)));
    }
    return *value;
  }

  NextLine next_line_;
  Locate locate_;
  std::istringstream words_;
};

}  // namespace

std::int16_t nearest_weight(double value) {
  return static_cast<std::int16_t>(
      std::lround(std::clamp<double>(value, -Weight::kLimit, Weight::kLimit)));
}

Weights plain_weights() {
  Weights weights;
  for (const Kind kind : kKinds) {
    for (Square square = 0; square < 64; ++square) {
      weights.squares[kind - Pawn][square] = plain_weight(kind, square);
    }
  }
  return weights;
}

const Weights& shipped_weights() {
  static const Weights weights = [] {
    std::istringstream text{std::string(kShippedText)};
    const auto next_line = [&text] {
      std::string line;
      return std::getline(text, line) ? std::optional(line) : std::nullopt;
    };
    const auto locate = [](std::string_view message) {
      return fmt::format("the shipped weights: {}", message);
    };
    return parse_weights(next_line, locate);
  }();
  return weights;
}

Weights parse_weights(NextLine next_line, Locate locate) {
  return WeightsParser(std::move(next_line), std::move(locate)).parse();
}

std::string to_text(const Weights& weights) {
  std::string text = fmt::format("{} {}\ntempo {}\n", kMagic, kVersion, weights.tempo);
  for (const Kind kind : kKinds) {
    for (const Stage& stage : kStages) {
      text += fmt::format("\n{} {}\n", kKindNames[kind], stage.name);
      for (int index = 0; index < 64; ++index) {
        text += fmt::format(" {:5}{}",
                            weights.squares[kind - Pawn][diagram_square(index)].*stage.weight,
                            index % 8 == 7 ? "\n" : "");
      }
    }
  }
  return text + "\nend\n";
}

}  // namespace quadrille
