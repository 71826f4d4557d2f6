#include "perft/deep_count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <sstream>
#include <utility>

#include "queue/bytes.hpp"
#include "queue/in_order.hpp"

namespace quadrille {
namespace {

using Clock = std::chrono::steady_clock;

/// Enough for thousands of contexts, and that a kill loses little.
constexpr std::size_t kTasks = 1U << 16U;
constexpr std::size_t kMostEntriesATask = 256;
constexpr std::size_t kJobsAtOnce = 16;
/// A shallower job costs more to merge, or to send, than to count.
constexpr int kLeastPlies = 3;
constexpr int kLeastPliesOverLink = 4;

/// A request has the plies to count, and then entries. Its reply has their leaves.
void count_entries(queue::Task& task, queue::Worker& worker) {
  std::string_view bytes = task.request;
  const auto plies = queue::take_bytes<std::int32_t>(bytes);
  std::uint64_t leaves = 0;
  while (!bytes.empty()) {
    std::vector<PerftJob> jobs;
    std::vector<std::uint64_t> paths;
    while (!bytes.empty() && jobs.size() < kJobsAtOnce) {
      const auto entry = queue::take_bytes<Frontier::Entry>(bytes);
      jobs.push_back({{}, entry.position.unpack(), plies});
      paths.push_back(entry.paths);
    }
    worker.await(std::span(jobs));
    for (std::size_t index = 0; index < jobs.size(); ++index) {
      Card::require_ok(jobs[index]);
      leaves = leaves_plus(leaves, leaves_times(jobs[index].leaves, paths[index]));
    }
  }
  task.reply = queue::to_bytes(leaves);
}

}  // namespace

/// A line of the checkpoint. The last of its part is the one that counts.
struct DeepCounter::Saved {
  int part = 0;
  int split_depth = 0;
  std::uint64_t checksum = 0;  ///< of the frontier
  std::uint64_t entries = 0;
  std::uint64_t entries_done = 0;  ///< from the first on
  std::uint64_t leaves = 0;        ///< below those

  static std::optional<Saved> last_in(const queue::Checkpoint& checkpoint, int part) {
    std::optional<Saved> last;
    for (const std::string& line : checkpoint.earlier()) {
      Saved saved;
      std::istringstream words(line);
      words >> saved.part >> saved.split_depth >> saved.checksum >> saved.entries >>
          saved.entries_done >> saved.leaves;
      last = words && saved.part == part ? saved : last;
    }
    return last;
  }

  [[nodiscard]] std::string line() const {
    return fmt::format("{} {} {} {} {} {}", part, split_depth, checksum, entries, entries_done,
                       leaves);
  }
};

bool DeepCounter::serve_unless_first(queue::Ranks& ranks) {
  return queue_.serve_unless_first(ranks, "perft", count_entries);
}

bool DeepCounter::advance(Frontier& frontier) const {
  return frontier.advance(static_cast<std::uint64_t>(settings_.megabytes) << 20U,
                          [this](double share) { settings_.progress(Stage::Splitting, share); });
}

Frontier DeepCounter::split(const Position& position, int depth) const {
  const bool linked = std::ranges::any_of(
      queue_.seats(), [](const queue::Seat& seat) { return seat.card->pace().has_value(); });
  // However shallow a count is, it is split once.
  const int deepest = std::max(depth - (linked ? kLeastPliesOverLink : kLeastPlies), depth / 2);
  Frontier frontier(position, settings_.merges);
  while (frontier.depth() < deepest && (settings_.merges || frontier.entries().size() < kTasks) &&
         advance(frontier)) {
  }
  return frontier;
}

Frontier DeepCounter::split_as(const Position& position, const Saved& saved) const {
  Frontier frontier(position, settings_.merges);
  while (frontier.depth() < saved.split_depth) {
    if (!advance(frontier)) {
      throw InputError(fmt::format(
          "the checkpoint's count is split into {} positions, which do not fit in {} MiB; raise "
          "--memory",
          saved.entries, settings_.megabytes));
    }
  }
  if (frontier.checksum() != saved.checksum) {
    throw InputError("the checkpoint's count was split into other positions, so it cannot go on");
  }
  return frontier;
}

std::uint64_t DeepCounter::count(const Position& position, int depth, queue::Checkpoint& checkpoint,
                                 int part) {
  const std::optional<Saved> earlier = Saved::last_in(checkpoint, part);
  if (earlier && earlier->entries_done == earlier->entries) {
    return earlier->leaves;
  }
  const Frontier frontier = earlier ? split_as(position, *earlier) : split(position, depth);
  const std::deque<Frontier::Entry>& entries = frontier.entries();
  Saved done = earlier.value_or(Saved{part, frontier.depth(), frontier.checksum(), entries.size()});

  // Once a second at first, and then more seldom, so that the file stays small.
  const Clock::time_point started = Clock::now();
  Clock::time_point save_due = started + std::chrono::seconds(1);
  std::uint64_t entries_saved = done.entries_done;
  const auto save = [&] {
    if (std::exchange(entries_saved, done.entries_done) != done.entries_done) {
      checkpoint.add(done.line());
    }
    save_due = Clock::now() + std::chrono::seconds(1) + (Clock::now() - started) / 1000;
  };

  struct Range : queue::OrderedTask {
    std::uint64_t end = 0;
  };
  const std::size_t step = std::min(entries.size() / kTasks + 1, kMostEntriesATask);
  std::uint64_t next = done.entries_done;
  const auto take = [&]() -> std::optional<Range> {
    if (next == entries.size()) {
      return std::nullopt;
    }
    Range range;
    range.request = queue::to_bytes<std::int32_t>(depth - frontier.depth());
    for (range.end = std::min(next + step, entries.size()); next < range.end; ++next) {
      range.request += queue::to_bytes(entries[next]);
    }
    return range;
  };
  const auto deliver = [&](const Range& range) {
    done.leaves = leaves_plus(done.leaves, queue::from_bytes<std::uint64_t>(range.reply));
    done.entries_done = range.end;
    if (Clock::now() >= save_due) {
      save();
    }
    settings_.progress(Stage::Counting,
                       static_cast<double>(range.end) / static_cast<double>(entries.size()));
  };
  try {
    queue::in_order<Range>(queue_, take, count_entries, deliver);
  } catch (const std::exception&) {
    save();
    throw;
  }
  save();
  return done.leaves;
}

}  // namespace quadrille
