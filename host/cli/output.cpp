#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cmath>
#include <utility>

#include "os/descriptor.hpp"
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

std::string duration_text(double seconds) {
  for (const auto& [unit, length] : {std::pair("days", 86'400), {"h", 3600}, {"min", 60}}) {
    if (seconds >= 2 * length) {
      return fmt::format("{:.0f} {}", seconds / length, unit);
    }
  }
  return fmt::format("{:.0f} s", std::ceil(seconds));
}

}  // namespace

void print_text(std::FILE* stream, std::string_view text) {
  write_all(stream, terminal_text(text));
}

void print_document(std::string_view text) {
  (is_terminal(STDOUT_FILENO) ? print_text : write_all)(stdout, text);
}

void warn(const std::string& message) { print_error("quadrille: warning: {}\n", message); }

std::string json_line(Json object) {
  make_strings_valid(object);
  return object.dump(-1, ' ', true);
}

void print_json(Json object) { write_all(stdout, json_line(std::move(object)) + '\n'); }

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

bool ProgressLine::is_due() const {
  constexpr double kSecondsBetweenUpdates = 0.25;
  static const bool terminal = is_terminal(STDERR_FILENO);
  return terminal && since_shown_.seconds() >= kSecondsBetweenUpdates;
}

void ProgressLine::draw(const std::string& text) {
  fmt::print(stderr, "\r{} {}\x1b[K", label_, text);
  since_shown_ = {};
  visible_ = true;
}

void ProgressLine::show(double share, const std::string& detail) {
  if (std::exchange(last_share_, share) > share || !first_share_) {
    first_share_ = share;
    since_first_ = {};
  }
  if (is_due()) {
    constexpr int kBarWidth = 16;
    const double whole = std::clamp(share, 0.0, 1.0);
    const double seconds = since_first_.seconds();
    const std::string left =
        seconds >= 1 && share > *first_share_
            ? duration_text(seconds * (1 - whole) / (share - *first_share_)) + " left  "
            : "";
    draw(fmt::format("{:.0f}% [{:<{}}] {}{}", 100 * whole,
                     std::string(std::lround(kBarWidth * whole), '#'), kBarWidth, left, detail));
  }
}

void ProgressLine::show_count(const std::string& count) {
  if (is_due()) {
    draw(count);
  }
}

void ProgressLine::relabel(const std::string& label) {
  if (std::exchange(label_, label) != label) {
    first_share_.reset();
  }
}

void ProgressLine::wipe() {
  if (std::exchange(visible_, false)) {
    std::fputs("\r\x1b[K", stderr);
  }
}

}  // namespace quadrille::cli
