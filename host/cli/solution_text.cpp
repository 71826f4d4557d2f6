#include "cli/solution_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "formats/san.hpp"

namespace quadrille::cli {
namespace {

/// `position` is before the attack. Defences that meet the same mate share a line.
void add_defences(std::string& text, const Position& position, const mate::Attack& attack,
                  int indent) {
  const Position after = position.after(attack.move);
  std::vector<std::pair<std::vector<std::string>, const mate::Defence*>> rows;
  std::vector<std::string> answers;
  for (const mate::Defence& defence : attack.defences) {
    const std::string answer = to_san(after.after(defence.move), defence.answer.move);
    const auto same =
        defence.answer.mate_in == 1 ? std::ranges::find(answers, answer) : answers.end();
    const auto row = static_cast<std::size_t>(same - answers.begin());
    if (row == rows.size()) {
      rows.push_back({{}, &defence});
      answers.push_back(answer);
    }
    rows[row].first.push_back(to_san(after, defence.move));
  }
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const auto& [defences, first] = rows[row];
    const Position defended = after.after(first->move);
    const bool is_cut = first->answer.mate_in > 1 && first->answer.defences.empty();
    text += fmt::format("{:{}}{} {} {}{}{}\n", "", indent, move_number(after),
                        fmt::join(defences, ", "),
                        defended.mover() == White ? move_number(defended) + ' ' : "", answers[row],
                        is_cut ? fmt::format(" (mate in {})", first->answer.mate_in) : "");
    add_defences(text, defended, first->answer, indent + 2);
  }
}

Json attack_json(const Position& position, const mate::Attack& attack) {
  Json object = {{"san", to_san(position, attack.move)}, {"mate_in", attack.mate_in}};
  const Position after = position.after(attack.move);
  for (const mate::Defence& defence : attack.defences) {
    object["defences"].push_back(
        {{"san", to_san(after, defence.move)},
         {"answer", attack_json(after.after(defence.move), defence.answer)}});
  }
  return object;
}

}  // namespace

std::string keys_text(const Position& position, const mate::Solution& solution, int moves) {
  const bool complete = solution.moves_searched == moves;
  if (solution.keys.empty() && complete) {
    return fmt::format("no mate in {}", moves);
  }
  if (solution.keys.empty()) {
    return solution.moves_searched == 0
               ? "unknown"
               : fmt::format("unknown: a mate would take more than {}", solution.moves_searched);
  }
  std::vector<std::string> keys;
  keys.reserve(solution.keys.size());
  for (const mate::Attack& key : solution.keys) {
    keys.push_back(fmt::format("{} ({})", to_san(position, key.move), key.mate_in));
  }
  return fmt::format("mate in {}, with {} {}{}: {}", solution.keys.front().mate_in, keys.size(),
                     keys.size() == 1 ? "key" : "keys", complete ? "" : " so far",
                     fmt::join(keys, ", "));
}

std::string tree_text(const Position& position, const mate::Solution& solution) {
  std::string text;
  for (const mate::Attack& key : solution.keys) {
    text +=
        fmt::format("{} (mate in {})\n", to_numbered_san(position, {&key.move, 1}), key.mate_in);
    add_defences(text, position, key, 2);
  }
  return text;
}

Json solution_json(const Position& position, const mate::Solution& solution, int moves,
                   CastlingStyle style) {
  const bool complete = solution.moves_searched == moves;
  Json object = {{"mate_in", complete ? Json() : Json("unknown")},
                 {"keys", Json::array()},
                 {"complete", complete},
                 {"moves_searched", solution.moves_searched},
                 {"nodes", solution.nodes}};
  if (!solution.keys.empty()) {
    object["mate_in"] = solution.keys.front().mate_in;
  }
  for (const mate::Attack& key : solution.keys) {
    object["keys"].push_back({{"uci", to_uci(position, key.move, style)},
                              {"san", to_san(position, key.move)},
                              {"mate_in", key.mate_in}});
  }
  return object;
}

Json tree_json(const Position& position, const mate::Solution& solution) {
  Json keys = Json::array();
  for (const mate::Attack& key : solution.keys) {
    keys.push_back(attack_json(position, key));
  }
  return keys;
}

}  // namespace quadrille::cli
