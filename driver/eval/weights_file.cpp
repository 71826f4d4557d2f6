#include "eval/weights_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kMagic = "quadrille-weights";
constexpr int kTablesVersion = 1;
constexpr int kNetworkVersion = 2;
constexpr std::array<std::string_view, 2> kOwners = {"own", "enemy"};
constexpr std::array<std::pair<std::string_view, int>, 6> kShape = {
    {{"inputs", Network::kInputs},
     {"width", Network::kWidth},
     {"bits", Network::kWeightBits},
     {"clip", Network::kClip},
     {"shift", Network::kShift},
     {"buckets", Network::kBuckets}}};
/// A line at a time, as compilers limit the length of a string.
constexpr std::initializer_list<const char*> kShippedLines = {
#include "shipped_weights.inc"
};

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

  WeightSet parse() {
    if (next_word() != kMagic) {
      fail(fmt::format("this is not a weights file, which starts with '{}'", kMagic));
    }
    const std::string stated = word("a version");
    const std::optional<int> version = parse_integer<int>(stated);
    if (version != kTablesVersion && version != kNetworkVersion) {
      fail(fmt::format("the format is version {}, but this program reads versions {} and {}",
                       quote(stated), kTablesVersion, kNetworkVersion));
    }
    WeightSet weights = {tables()};
    if (version == kNetworkVersion) {
      weights.network = network();
      check_sum(weights);
    }
    expect("end");
    if (const auto extra = next_word()) {
      fail(fmt::format("found {} after 'end'", quote(*extra)));
    }
    return weights;
  }

 private:
  Weights tables() {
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
    return weights;
  }

  std::shared_ptr<Network> network() {
    expect("network");
    for (const auto& [name, size] : kShape) {
      expect(name);
      if (const std::string found = word("a size"); parse_integer<int>(found) != size) {
        fail(fmt::format("the network has another shape: '{}' is {}, but this program's is {}",
                         name, quote(found), size));
      }
    }
    auto network = std::make_shared<Network>();
    for (const Kind kind : kKinds) {
      for (const Color owner : {White, Black}) {
        expect(kOwners[owner]);
        expect(kKindNames[kind]);
        for (int index = 0; index < 64; ++index) {
          network->weights[Network::input(owner, kind, diagram_square(index))] =
              row(Network::kLeastWeight, Network::kMostWeight);
        }
      }
    }
    expect("biases");
    network->biases = row();
    for (Network::Output& output : network->outputs) {
      expect("output");
      output.bias = number(-Network::kMostOutputBias, Network::kMostOutputBias);
      output.weights = {row(), row()};
    }
    return network;
  }

  void check_sum(const WeightSet& weights) {
    expect("checksum");
    const std::string found = word("a checksum");
    if (const std::string right = fmt::format("{:08x}", weights.id()); found != right) {
      fail(fmt::format(
          "the file is damaged: its checksum is {}, but its weights give {}. If you changed them "
          "on purpose, write that here",
          quote(found), right));
    }
  }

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

  std::int16_t number(int least, int most) {
    const std::string found = word("a weight");
    const auto value = parse_integer<std::int16_t>(found);
    if (!value || *value < least || *value > most) {
      fail(fmt::format("expected a whole number from {} to {}, not {}", least, most, quote(found)));
    }
    return *value;
  }

  std::int16_t weight() { return number(-Weight::kLimit, Weight::kLimit); }

  Network::Row row(int least = INT8_MIN, int most = INT8_MAX) {
    Network::Row values{};
    std::ranges::generate(values, [&] { return static_cast<std::int8_t>(number(least, most)); });
    return values;
  }

  NextLine next_line_;
  Locate locate_;
  std::istringstream words_;
};

std::string text_of(const Weights& tables) {
  std::string text = fmt::format("tempo {}\n", tables.tempo);
  for (const Kind kind : kKinds) {
    for (const Stage& stage : kStages) {
      text += fmt::format("\n{} {}\n", kKindNames[kind], stage.name);
      for (int index = 0; index < 64; ++index) {
        text +=
            fmt::format(" {:5}{}", tables.squares[kind - Pawn][diagram_square(index)].*stage.weight,
                        index % 8 == 7 ? "\n" : "");
      }
    }
  }
  return text;
}

std::string text_of(const Network& network) {
  const auto line = [](const Network::Row& row) {
    return fmt::format("{:d}\n", fmt::join(row, " "));
  };
  std::string text = "\nnetwork";
  for (const auto& [name, size] : kShape) {
    text += fmt::format(" {} {}", name, size);
  }
  text += '\n';
  for (const Kind kind : kKinds) {
    for (const Color owner : {White, Black}) {
      text += fmt::format("\n{} {}\n", kOwners[owner], kKindNames[kind]);
      for (int index = 0; index < 64; ++index) {
        text += line(network.weights[Network::input(owner, kind, diagram_square(index))]);
      }
    }
  }
  text += "\nbiases\n" + line(network.biases);
  for (const Network::Output& output : network.outputs) {
    text += fmt::format("\noutput {}\n{}{}", output.bias, line(output.weights[0]),
                        line(output.weights[1]));
  }
  return text;
}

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

const WeightSet& shipped_weights() {
  static const WeightSet weights = [] {
    const auto next_line = [line = kShippedLines.begin()]() mutable {
      return line == kShippedLines.end() ? std::nullopt : std::optional<std::string>(*line++);
    };
    const auto locate = [](std::string_view message) {
      return fmt::format("the shipped weights: {}", message);
    };
    return parse_weights(next_line, locate);
  }();
  return weights;
}

WeightSet parse_weights(NextLine next_line, Locate locate) {
  return WeightsParser(std::move(next_line), std::move(locate)).parse();
}

std::string to_text(const WeightSet& weights) {
  if (!weights.network) {
    return fmt::format("{} {}\n{}\nend\n", kMagic, kTablesVersion, text_of(weights.tables));
  }
  return fmt::format("{} {}\n{}{}\nchecksum {:08x}\nend\n", kMagic, kNetworkVersion,
                     text_of(weights.tables), text_of(*weights.network), weights.id());
}

}  // namespace quadrille
