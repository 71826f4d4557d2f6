#include "formats/pgn.hpp"

#include <fmt/chrono.h>

#include <algorithm>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

template <typename Tags>
auto find_tag(Tags& tags, std::string_view name) {
  return std::ranges::find_if(tags,
                              [&](const auto& tag) { return same_ignoring_case(tag.first, name); });
}

}  // namespace

std::optional<std::string> PgnGame::tag(std::string_view name) const {
  const auto found = find_tag(tags, name);
  return found == tags.end() ? std::nullopt : std::optional(found->second);
}

void PgnGame::set_tag(std::string_view name, std::string value) {
  if (const auto found = find_tag(tags, name); found != tags.end()) {
    *found = {std::string(name), std::move(value)};
  } else {
    tags.emplace_back(name, std::move(value));
  }
}

Position after_move_or_null(const Position& position, Move move) {
  if (move) {
    return position.after(move);
  }
  if (position.checkers() != 0) {
    throw InputError("a null move leaves the king in check");
  }
  Position next = position;
  next.pass();
  return next;
}

void refuse_game(const SkippedGame& game) { throw InputError(game.cause); }

std::string pgn_today() { return fmt::format("{:%Y.%m.%d}", fmt::localtime(std::time(nullptr))); }

void append_comment(std::string& comment, std::string_view more) {
  if (!comment.empty() && !more.empty()) {
    comment += ' ';
  }
  comment += more;
}

bool is_pgn_result(std::string_view text) {
  return text == "1-0" || text == "0-1" || text == "1/2-1/2" || text == "*";
}

}  // namespace quadrille
