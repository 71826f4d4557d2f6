#include "match/contestant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "common/text.hpp"
#include "quadrille/error.hpp"
#include "uci/info.hpp"

namespace quadrille::match {
namespace {

using namespace std::chrono_literals;
using Clock = Child::Clock;

constexpr auto kGreetingTime = 10s;
constexpr auto kReadyTime = 60s;
/// Beyond a search's own time, before the engine is taken to have hung.
constexpr auto kGrace = 5s;
constexpr auto kLongestSilence = 10min;  ///< of a search with no limit in wall time

void read_info(const std::vector<std::string_view>& words, Contestant::Reply& reply) {
  const auto number_after = [&](std::string_view name) {
    const auto word = std::ranges::find(words, name);
    return words.end() - word < 2 ? std::nullopt : parse_integer<int>(word[1]);
  };
  if (words.size() < 2 || words[1] == "string" || number_after("multipv").value_or(1) != 1) {
    return;
  }
  reply.depth = number_after("depth").value_or(reply.depth);
  if (const auto milliseconds = number_after("time")) {
    reply.time = std::chrono::milliseconds(std::max(*milliseconds, 0));
  }
  if (const auto centipawns = number_after("cp")) {
    reply.score = std::clamp(*centipawns, 1 - kMateBound, kMateBound - 1);
  } else if (const auto mate = number_after("mate")) {
    const int moves = std::clamp(*mate, -400, 400);
    reply.score = moves > 0 ? mates_at(2 * moves - 1) : mated_at(-2 * moves);
  }
}

}  // namespace

Contestant::Contestant(const Entry& entry) try : child_(entry.command) {
  const std::vector<std::string> declared = read_options();
  for (const auto& option : entry.options) {
    if (std::ranges::none_of(declared, [&](const std::string& name) {
          return same_ignoring_case(name, option.first);
        })) {
      throw InputError(fmt::format("{} has no option {}; it has {}", entry.name,
                                   quote(option.first), fmt::join(declared, ", ")));
    }
    child_.write_line(fmt::format("setoption name {} value {}", option.first, option.second));
  }
  if (const auto error = synchronise()) {
    throw InputError(fmt::format("{} says: {}", entry.name, *error));
  }
} catch (const ProcessError& error) {
  throw InputError(error.what());
} catch (const EngineLost& error) {
  throw InputError(
      fmt::format("{} did not start as a UCI engine: it {}", entry.name, error.what()));
}

std::string Contestant::read(Deadline deadline) {
  auto line = child_.read_line(deadline);
  if (!line) {
    throw EngineLost(child_.gone() ? "exited" : "stopped answering");
  }
  return std::move(*line);
}

std::vector<std::string> Contestant::read_options() {
  child_.write_line("uci");
  std::vector<std::string> names;
  for (const Deadline deadline = Clock::now() + kGreetingTime;;) {
    const std::string line = read(deadline);
    const std::vector<std::string_view> words = split_words(line);
    if (!words.empty() && words[0] == "uciok") {
      return names;
    }
    if (words.size() > 2 && words[0] == "option" && words[1] == "name") {
      names.push_back(
          fmt::format("{}", fmt::join(words.begin() + 2, std::ranges::find(words, "type"), " ")));
    }
  }
}

std::optional<std::string> Contestant::synchronise() {
  constexpr std::string_view kErrorPrefix = "info string error: ";
  child_.write_line("isready");
  std::optional<std::string> error;
  for (const Deadline deadline = Clock::now() + kReadyTime;;) {
    const std::string line = read(deadline);
    if (line.starts_with("readyok")) {
      return error;
    }
    if (line.starts_with(kErrorPrefix) && !error) {
      error = line.substr(kErrorPrefix.size());
    }
  }
}

void Contestant::new_game() {
  child_.write_line("ucinewgame");
  synchronise();
}

Contestant::Reply Contestant::think(const std::string& position, const std::string& go,
                                    std::optional<Seconds> allowed) {
  const Deadline start = Clock::now();
  const Deadline deadline =
      start + std::chrono::duration_cast<Clock::duration>(allowed.value_or(Seconds()) + kGrace);
  child_.write_line(position + '\n' + go);
  bool modelled = false;
  for (Reply reply;;) {
    const std::string line = read(allowed && !modelled ? deadline : Clock::now() + kLongestSilence);
    modelled = modelled || line == uci::kModelledTimeNotice;
    const std::vector<std::string_view> words = split_words(line);
    if (!words.empty() && words[0] == "info") {
      read_info(words, reply);
    } else if (!words.empty() && words[0] == "bestmove") {
      reply.move = words.size() > 1 ? words[1] : "";
      reply.time = modelled ? reply.time : Clock::now() - start;
      return reply;
    }
  }
}

}  // namespace quadrille::match
