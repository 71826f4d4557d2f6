#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

namespace quadrille::cli {

void warn(const std::string& message) { fmt::print(stderr, "quadrille: warning: {}\n", message); }

void print_json(const Json& object) {
  fmt::print("{}\n", object.dump(-1, ' ', false, Json::error_handler_t::replace));
}

Json to_json(const Position& position, std::span<const FlaggedMove> moves, CastlingStyle style) {
  Json list = Json::array();
  for (const FlaggedMove move : moves) {
    list.push_back({{"uci", to_uci(position, move.move(), style)},
                    {"capture", move.capture()},
                    {"direct_check", move.direct_check()},
                    {"discovered_check", move.discovered_check()},
                    {"double_check", move.double_check()}});
  }
  return list;
}

void add_cycles(const CardSet& cards, Json& object) {
  if (const auto cycles = cards.cycles()) {
    object["cycles"] = *cycles;
    object["lanes"] = cards.lanes();
  }
  if (const auto modelled = cards.modelled()) {
    object["modelled_seconds"] = modelled->time.count();
    object["busy"] = modelled->busy_share();
  }
}

void print_cycles(const CardSet& cards) {
  const auto modelled = cards.modelled();
  if (const auto cycles = cards.cycles()) {
    fmt::print("{} clocks on {} {} ({})\n", *cycles, cards.lanes(),
               cards.lanes() == 1 ? "lane" : "lanes", modelled ? "modelled" : "simulated");
  }
  if (modelled) {
    fmt::print("{:.6f} s, with contexts {:.0f}% busy (modelled)\n", modelled->time.count(),
               100 * modelled->busy_share());
  }
}

void ProgressLine::show(double share, const std::string& detail) {
  constexpr double kSecondsBetweenUpdates = 0.25;
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  if (terminal && since_shown_.seconds() >= kSecondsBetweenUpdates) {
    fmt::print(stderr, "\r{} {:.0f}% {}\x1b[K", label_, 100 * share, detail);
    since_shown_ = {};
    visible_ = true;
  }
}

void ProgressLine::wipe() {
  if (std::exchange(visible_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

}  // namespace quadrille::cli
