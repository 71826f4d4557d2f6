#include <fmt/format.h>

#include "cli/analyse.hpp"
#include "endgame/tables.hpp"
#include "formats/san.hpp"
#include "os/interrupt.hpp"
#include "queue/bytes.hpp"
#include "queue/ranks.hpp"
#include "study/analyst.hpp"

namespace quadrille::cli {
namespace {

/// A reply has this, and then each variation's head and moves.
struct ResultHead {
  std::uint64_t nodes, card_nodes, jobs, endgame_hits, nanoseconds;
};
struct VariationHead {
  std::int32_t score, depth, moves;
};

std::string reply_of(const SearchResult& result, double seconds) {
  std::string bytes =
      queue::to_bytes(ResultHead{result.nodes, result.card_nodes, result.jobs, result.endgame_hits,
                                 static_cast<std::uint64_t>(1e9 * seconds)});
  const auto add = [&](const Variation& variation) {
    bytes += queue::to_bytes(VariationHead{variation.score, variation.depth,
                                           static_cast<std::int32_t>(variation.line.size())});
    for (const Move move : variation.line) {
      bytes += queue::to_bytes(move);
    }
  };
  add(result);
  std::ranges::for_each(result.runners_up, add);
  return bytes;
}

/// Its `elapsed` is wall time.
SearchResult result_of(std::string_view reply) {
  const auto head = queue::take_bytes<ResultHead>(reply);
  const auto take_variation = [&] {
    const auto [score, depth, moves] = queue::take_bytes<VariationHead>(reply);
    Variation variation = {.line = std::vector<Move>(moves), .score = score, .depth = depth};
    std::ranges::generate(variation.line, [&] { return queue::take_bytes<Move>(reply); });
    return variation;
  };
  SearchResult result;
  static_cast<Variation&>(result) = take_variation();
  while (!reply.empty()) {
    result.runners_up.push_back(take_variation());
  }
  result.nodes = head.nodes;
  result.card_nodes = head.card_nodes;
  result.jobs = head.jobs;
  result.endgame_hits = head.endgame_hits;
  result.elapsed = std::chrono::nanoseconds(head.nanoseconds);
  return result;
}

std::string analysis_row(std::string_view label, std::string_view move, std::string_view score,
                         std::string_view depth, std::string_view line) {
  return fmt::format("{:<19} {:<8} {:>7} {:>5}  {}\n", label, move, score, depth, line);
}

std::string analysis_text(const Record& record, const SearchResult& result) {
  const Position& position = record.epd.position;
  const auto row = [&](const Variation& variation, std::string_view label) {
    const bool is_over = variation.line.empty();
    const char* const ending = position.checkers() != 0 ? "checkmate" : "stalemate";
    return analysis_row(label, to_san(position, variation.best_move()),
                        study::score_text(variation.score), std::to_string(variation.depth),
                        is_over ? ending : to_numbered_san(position, variation.line));
  };
  std::string text = row(result, RecordRun::text_label(record));
  for (const Variation& other : result.runners_up) {
    text += row(other, "");
  }
  return text;
}

std::string analysis_epd(EpdRecord record, const SearchResult& result) {
  // The standard's score for a mate on the board.
  constexpr Score kEpdMate = 32767;
  using Operands = std::vector<std::string>;
  Operands line;
  Position position = record.position;
  for (const Move move : result.line) {
    line.push_back(to_san(position, move));
    position.play(move);
  }
  const std::optional<int> mate = mate_in_moves(result.score);
  const Score score = result.score + (!mate ? 0 : (result.score > 0 ? 1 : -1) * (kEpdMate - kMate));
  record.set("acd", {std::to_string(result.depth)});
  record.set("acn", {std::to_string(result.nodes)});
  record.set("bm", line.empty() ? line : Operands{line.front()});
  record.set("ce", {std::to_string(score)});
  record.set("dm", mate > 0 ? Operands{std::to_string(*mate)} : Operands());
  record.set("pv", line);
  // Another search's, which would contradict these.
  record.set("acs", {});
  record.set("pm", {});
  return to_epd(std::move(record)) + '\n';
}

}  // namespace

ExitStatus analyse_file(const RecordRun::Options& options, const Limits& limits,
                        const std::optional<style::Style>& style, Globals globals) {
  queue::Ranks ranks;
  CardSet cards = globals.open_cards();
  if (!limits.movetime && globals.offload.mode == Offload::Mode::Auto &&
      globals.offload.applies_to_any(cards) && !globals.offload.uses_contexts(cards)) {
    globals.offload = kSameOnEveryCard;
    warn("one card has no search, so the others only generate moves too, that results may repeat");
  }
  globals.warn_of_weak_search(cards);
  const SearchQueue::Settings search_settings = globals.search_settings(limits);
  SearchQueue searches(cards, search_settings, &defer_termination());
  cards.restart_counts();
  const queue::Work work = [&](queue::Task& task, queue::Worker& worker) {
    const Stopwatch stopwatch;
    const Game game(parse_fen(task.request).position);
    const SearchResult result = searches.search(worker, game, limits);
    task.reply = reply_of(result, stopwatch.seconds());
  };
  const char* const searcher = searches.uses_contexts() ? "contexts" : "the host";
  const std::string settings = fmt::format(
      "analyse {} --mate {} --multipv {} weights={:x} endgames={}{}{}", limits_text(limits),
      limits.mate.value_or(0), limits.variations, globals.load_weights().id(),
      search_settings.endgames ? search_settings.endgames->size() : 0,
      style ? fmt::format(" style={:x}", checksum_of(style->to_text())) : "",
      limits.movetime ? "" : fmt::format(" searched by {}", searcher));
  if (searches.queue().serve_unless_first(ranks, settings, work)) {
    return Success;
  }

  RecordRun run(options, globals, settings,
                analysis_row("line   id", "bestmove", "score", "depth", "pv"), "analysing");
  const auto take = [&] {
    std::optional<Record> record = run.next();
    if (record) {
      record->request = to_fen(record->epd.position);
    }
    return record;
  };
  const auto deliver = [&](const Record& record) {
    if (run.skip(record)) {
      return;
    }
    const SearchResult result = result_of(record.reply);
    if (run.format() == RecordRun::Format::JsonList) {
      Json object = RecordRun::json_label(record);
      object.update(
          analysis_json(record.epd.position, result, result.elapsed.count(), globals.style()));
      run.add(record, json_line(std::move(object)), result.nodes);
    } else {
      run.add(record,
              run.format() == RecordRun::Format::Epd ? analysis_epd(record.epd, result)
                                                     : analysis_text(record, result),
              result.nodes);
    }
  };
  return run.run(cards, [&] {
    queue::in_order<Record>(searches.queue(), take, work, deliver, [&] { return run.has_line(); });
  });
}

}  // namespace quadrille::cli
