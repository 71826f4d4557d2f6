#include "match/openings.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_set>

#include "cards/open_card.hpp"
#include "chess/outcome.hpp"
#include "engine/engine.hpp"
#include "files/file_kind.hpp"
#include "formats/pgn.hpp"
#include "match/random.hpp"
#include "quadrille/error.hpp"

namespace quadrille::match {

Game Opening::game() const {
  Game played(start);
  for (const Move move : moves) {
    played.play(move);
  }
  return played;
}

Openings choose_openings(const TextFile& file, int count, std::uint32_t seed,
                         CastlingLetters letters, const Warn& warn) {
  Random random = random_stream(seed, 0);
  std::map<std::uint64_t, Opening> drawn;
  std::unordered_set<std::uint64_t> seen;
  int repeats = 0;
  std::optional<int> chess960_line;
  Openings openings;
  LineReader text(file);
  const auto leave_out = [&](int line, std::string_view cause) {
    warn(text.locate(line, fmt::format("this is no opening, as {}, so it is left out", cause)));
  };
  const auto offer = [&](int line, Opening opening) {
    if (std::ranges::count(opening.moves, Move{}) != 0) {
      return leave_out(line, "it has a null move");
    }
    const Game game = opening.game();
    if (const auto ending = outcome_of(game)) {
      return leave_out(line, fmt::format("it ends in {}", ending->reason));
    }
    if (letters != CastlingLetters::Outermost && needs_chess960(opening.start)) {
      chess960_line = chess960_line.value_or(line);
    }
    if (!seen.insert(game.position().key()).second) {
      ++repeats;
      return;
    }
    openings.checksum = 31 * openings.checksum + game.position().key();
    drawn.emplace(random(), std::move(opening));
    if (std::ssize(drawn) > count) {
      drawn.erase(std::prev(drawn.end()));
    }
  };
  if (kind_of_text(text) == FileKind::Pgn) {
    const auto offer_game = [&](const PgnGame& game) {
      Opening opening = {.start = game.start};
      for (const PgnMove& move : game.moves) {
        opening.moves.push_back(move.move);
      }
      offer(game.line, std::move(opening));
    };
    read_pgn(text, letters, warn, offer_game, [&](const SkippedGame& game) {
      warn(fmt::format("{}; the game at line {} is left out", game.cause, game.line));
    });
  } else {
    read_epd(text, letters, warn,
             [&](const EpdRecord& record) { offer(record.line, {record.position}); });
  }
  if (chess960_line) {
    throw InputError(
        text.locate(*chess960_line,
                    "this opening has Chess960 castling rights, so the match needs --chess960"));
  }
  if (drawn.empty()) {
    throw InputError(fmt::format("{} holds no opening that can be played", file.path));
  }
  if (repeats > 0) {
    warn(fmt::format("{} of the openings are left out, as they end in an earlier one's position",
                     repeats));
  }
  for (auto& lot : drawn) {
    openings.chosen.push_back(std::move(lot.second));
  }
  return openings;
}

Opening invent_opening(std::uint32_t seed, int number) {
  constexpr int kPlies = 6;
  constexpr Score kLargestLead = 80;
  Random random = random_stream(seed, number);
  const auto card = open_card("emulator");
  Engine engine({plain_weights()}, 1);
  while (true) {
    Opening opening = {.moves = random_opening(kPlies, random)};
    if (std::abs(engine.search(*card, opening.game(), {.depth = 4}).score) <= kLargestLead) {
      return opening;
    }
  }
}

}  // namespace quadrille::match
