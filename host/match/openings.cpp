#include "match/openings.hpp"

#include <fmt/format.h>

#include <map>
#include <unordered_set>

#include "emulator/emulator_card.hpp"
#include "notation/pgn.hpp"
#include "quadrille/error.hpp"
#include "quadrille/text.hpp"
#include "search/ending.hpp"
#include "search/engine.hpp"
#include "search/random.hpp"

namespace quadrille::match {

Game Opening::game() const {
  Game played(start);
  for (const Move move : moves) {
    played.play(move);
  }
  return played;
}

Openings choose_openings(const std::string& path, int count, std::uint32_t seed,
                         CastlingLetters letters, const Warn& warn) {
  Random random = random_stream(seed, 0);
  std::map<std::uint64_t, Opening> drawn;
  std::unordered_set<std::uint64_t> seen;
  int repeats = 0;
  Openings openings;
  const auto offer = [&](Opening opening) {
    const Game game = opening.game();
    if (const auto ending = ending_of(game)) {
      throw InputError(fmt::format("this is no opening, as it ends in {}", ending->reason));
    }
    if (letters != CastlingLetters::Outermost && needs_chess960(opening.start)) {
      throw InputError("this opening has Chess960 castling rights, so the match needs --chess960");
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
  if (path.size() >= 4 && same_ignoring_case(path.substr(path.size() - 4), ".pgn")) {
    read_pgn(path, letters, warn, [&](const PgnGame& game) {
      Opening opening = {.start = game.start};
      for (const PgnMove& move : game.moves) {
        opening.moves.push_back(move.move);
      }
      offer(std::move(opening));
    });
  } else {
    read_epd(path, letters, warn, [&](const EpdRecord& record) { offer({record.position}); });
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
  EmulatorCard card;
  Engine judge(plain_weights(), 1);
  while (true) {
    Opening opening = {.moves = random_opening(kPlies, random)};
    if (std::abs(judge.search(card, opening.game(), {.depth = 4}).score) <= kLargestLead) {
      return opening;
    }
  }
}

}  // namespace quadrille::match
