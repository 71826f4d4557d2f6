#pragma once

#include "cli/common.hpp"

namespace quadrille::cli {

/// No card runs search jobs, so both settings ask the card for every node's moves.
inline void add_offload_option(CLI::App& parser) {
  parser.add_option("--offload", "Whether to send the card whole subtrees; no card takes them")
      ->check(CLI::IsMember({"auto", "off"}));
}

}  // namespace quadrille::cli
