#include "uci/info.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "uci/wdl.hpp"

namespace quadrille::uci {
namespace {

std::string wdl_field(Wdl wdl) {
  return fmt::format(" wdl {} {} {}", wdl.wins, wdl.draws, wdl.losses);
}

}  // namespace

std::string score_text(Score score) {
  const auto mate = mate_in_moves(score);
  return mate ? fmt::format("mate {}", *mate) : fmt::format("cp {}", score);
}

std::string info_lines(const Position& root, const SearchResult& result, int permille_full,
                       CastlingStyle style, bool shows_wdl) {
  if (result.line.empty()) {
    return "info depth 0 score " + score_text(result.score);
  }
  const double seconds = std::max(result.elapsed.count(), 1e-6);
  const std::string hits =
      result.endgame_hits == 0 ? "" : fmt::format(" tbhits {}", result.endgame_hits);
  const auto line_for = [&](const Variation& variation, std::size_t place) {
    return fmt::format(
        "info depth {} seldepth {} multipv {} score {}{}{} nodes {} nps {:.0f} hashfull {}{} time "
        "{:.0f} pv {}",
        variation.depth, result.selective_depth, place, score_text(variation.score),
        variation.lower_bound ? " lowerbound" : "",
        shows_wdl ? wdl_field(wdl_of(root, variation.score)) : "", result.nodes,
        static_cast<double>(result.nodes) / seconds, permille_full, hits, 1000 * seconds,
        fmt::join(to_uci(root, variation.line, style), " "));
  };
  std::string lines = line_for(result, 1);
  for (std::size_t index = 0; index < result.runners_up.size(); ++index) {
    lines += '\n' + line_for(result.runners_up[index], index + 2);
  }
  return lines;
}

std::string card_share_line(const SearchResult& result) {
  return fmt::format("info string the card searched {} of the {} nodes", result.card_nodes,
                     result.nodes);
}

std::string best_move_line(const Position& root, const SearchResult& result, CastlingStyle style) {
  const std::vector<std::string> line = to_uci(root, result.line, style);
  if (line.size() > 1) {
    return fmt::format("bestmove {} ponder {}", line[0], line[1]);
  }
  return "bestmove " + (line.empty() ? "0000" : line[0]);
}

}  // namespace quadrille::uci
