#pragma once

#include "cli/common.hpp"
#include "search/limits.hpp"
#include "style/style.hpp"

namespace quadrille::cli {

/// `--depth`, `--nodes` and `--movetime`. It must stay in place once added to a parser.
struct LimitOptions {
  std::optional<int> depth;
  std::optional<std::uint64_t> nodes;
  std::optional<int> movetime;

  void add_to(CLI::App& parser) {
    parser.add_option("--depth", depth, "Plies")->transform(whole_number(1, kMaxDepth));
    parser.add_option("--nodes", nodes, "Positions to visit")->transform(whole_number(1));
    parser.add_option("--movetime", movetime, "Milliseconds")
        ->transform(whole_number(1, INT32_MAX));
  }

  [[nodiscard]] bool given() const { return depth || nodes || movetime; }

  /// A search takes `default_time` if no limit was given.
  [[nodiscard]] Limits limits(Milliseconds default_time) const {
    Limits chosen{.depth = depth.value_or(kMaxDepth), .nodes = nodes};
    if (movetime || !given()) {
      chosen.movetime = movetime ? Milliseconds(*movetime) : default_time;
    }
    return chosen;
  }
};

/// `--style`. It must stay in place once added to a parser.
struct StyleOption {
  std::optional<std::string> path;

  void add_to(CLI::App& parser) {
    parser.add_option("--style", path, "Choose among sound moves by a style from 'learn style'")
        ->type_name("FILE");
  }

  /// Reads the file, and makes `limits` follow it.
  std::optional<style::Style> apply_to(Limits& limits) const {
    auto style = path ? std::optional(style::Style::load(*path)) : std::nullopt;
    if (style) {
      limits.root_bonus = *style;
    }
    return style;
  }
};

}  // namespace quadrille::cli
