#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <utility>

#include "text/escape.hpp"

namespace quadrille::cli {
namespace {

void write_all(std::FILE* stream, std::string_view bytes) {
  const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() &&
                       std::fflush(stream) == 0;
  // A message that cannot be shown is no reason to stop.
  if (!written && stream != stderr) {
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  }
}

void make_strings_valid(Json& value) {
  if (value.is_string()) {
    value = json_text(value.get<std::string>());
  } else if (value.is_structured()) {
    std::for_each(value.begin(), value.end(), make_strings_valid);
  }
}

}  // namespace

void print_text(std::FILE* stream, std::string_view text) {
  write_all(stream, terminal_text(text));
}

void print_document(std::string_view text) {
  (isatty(STDOUT_FILENO) != 0 ? print_text : write_all)(stdout, text);
}

void warn(const std::string& message) { print_error("quadrille: warning: {}\n", message); }

void print_json(Json object) {
  make_strings_valid(object);
  write_all(stdout, object.dump(-1, ' ', true) + '\n');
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
    print_output("{} clocks on {} {} ({})\n", *cycles, cards.lanes(),
                 cards.lanes() == 1 ? "lane" : "lanes", modelled ? "modelled" : "simulated");
  }
  if (modelled) {
    print_output("{:.6f} s, with contexts {:.0f}% busy (modelled)\n", modelled->time.count(),
                 100 * modelled->busy_share());
  }
}

void ProgressLine::show(double share, const std::string& detail) {
  constexpr double kSecondsBetweenUpdates = 0.25;
  static const bool terminal = isatty(STDERR_FILENO) != 0;
  if (terminal && since_shown_.seconds() >= kSecondsBetweenUpdates) {
    constexpr int kBarWidth = 16;
    const std::string bar(std::lround(kBarWidth * std::clamp(share, 0.0, 1.0)), '#');
    fmt::print(stderr, "\r{} {:.0f}% [{:<{}}] {}\x1b[K", label_, 100 * share, bar, kBarWidth,
               detail);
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
