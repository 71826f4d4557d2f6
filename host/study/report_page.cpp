#include "study/report_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "chess/move_generator.hpp"
#include "common/text.hpp"
#include "explain/diagram.hpp"
#include "formats/san.hpp"
#include "quadrille/error.hpp"
#include "study/analyst.hpp"
#include "study/page_files.hpp"
#include "text/escape.hpp"

namespace quadrille::study {
namespace {

using nlohmann::json;

/// A person's words, without commands such as [%clk 0:01:00].
std::string words_of(std::string comment) {
  for (std::size_t start = 0, end = 0; (start = comment.find("[%", start)) != std::string::npos &&
                                       (end = comment.find(']', start)) != std::string::npos;) {
    comment.erase(start, end + 1 - start);
  }
  return terminal_text(fmt::format("{}", fmt::join(split_words(comment), " ")));
}

json position_json(const Position& position, const Assessment& assessment) {
  const std::string fen = to_fen(position);
  const int sign = position.mover() == White ? 1 : -1;
  const bool mated = assessment.score == mated_at(0);
  return {{"board", fen.substr(0, fen.find(' '))},
          {"score", mated ? "checkmate" : score_text(assessment.score, position.mover())},
          {"centipawns", sign * assessment.score}};
}

std::string_view sign_of(Mark mark) {
  switch (mark) {
    case Mark::Inaccuracy: return "?!";
    case Mark::Mistake: return "?";
    case Mark::Blunder: return "??";
    case Mark::None: break;
  }
  return "";
}

json positions_json(const PgnGame& game, std::span<const Assessment> assessments) {
  Position position = game.start;
  json positions = json::array({position_json(position, assessments.front())});
  positions[0]["comment"] = words_of(game.comment);
  for (std::size_t ply = 0; ply < game.moves.size(); ++ply) {
    const PgnMove& played = game.moves[ply];
    const Position next = after_move_or_null(position, played.move);
    json& entry = positions.emplace_back(position_json(next, assessments[ply + 1]));
    const Mark mark =
        played.move ? mark_between(assessments[ply], assessments[ply + 1]) : Mark::None;
    entry["number"] = move_number(position);
    entry["san"] = to_san(position, played.move);
    entry["mark"] = sign_of(mark);
    entry["comment"] = words_of(played.comment_before + ' ' + played.comment);
    entry["squares"] =
        played.move ? json::array({played.move.from(), played.move.to()}) : json::array();
    const Move best = assessments[ply].best;
    if (mark != Mark::None &&
        std::ranges::count(legal_moves(position), best, &FlaggedMove::move) != 0) {
      entry["better"] = to_san(position, best);
    }
    position = next;
  }
  return positions;
}

}  // namespace

ReportPage::ReportPage() {
  if (page_files::chart_library().empty()) {
    throw InputError("--html needs a build with Chart.js; install libjs-chart.js and build again");
  }
}

bool ReportPage::add(const PgnGame& game, std::span<const Assessment> assessments) {
  if (count_ == kMostGames) {
    return false;
  }
  if (assessments.size() != game.moves.size() + 1) {
    return true;  // it has no move
  }
  json entry = {{"result", game.result}, {"positions", positions_json(game, assessments)}};
  entry["details"] = json::array();
  for (const char* const name : {"Event", "Site", "Date", "Round"}) {
    if (const std::string value = game.tag(name).value_or("");
        value.find_first_not_of("?.-") != std::string::npos) {
      entry["details"].push_back(terminal_text(value));
    }
  }
  for (const PlayerReport& player : report_players(game, assessments)) {
    const auto mean = [&](double value, int digits) {
      return player.moves == 0 ? "-" : fmt::format("{:.{}f}", value, digits);
    };
    entry["players"].push_back(
        {{"name", terminal_text(player.name)},
         {"figures",
          {mean(player.accuracy(), 1), mean(player.average_centipawn_loss(), 0),
           player.inaccuracies, player.mistakes, player.blunders}}});
  }
  // With no "<", nothing in a name can end the element that holds this.
  games_ += (count_++ == 0 ? "" : ",\n") +
            boost::replace_all_copy(entry.dump(-1, ' ', true), "<", "\\u003c");
  return true;
}

std::string ReportPage::html() const {
  std::string page(page_files::markup());
  // The games go in last, so that no text of theirs is taken for a place to fill.
  boost::replace_first(page, "<!-- pieces -->", explain::Diagram::definitions());
  boost::replace_first(page, "/* script */", page_files::script());
  boost::replace_first(page, "/* chart library */", page_files::chart_library());
  boost::replace_first(page, "/* games */", games_);
  return page;
}

}  // namespace quadrille::study
