#include "protocol/records.hpp"

namespace quadrille::wire {

void append_moves(Packet& packet, std::span<const Move> moves) {
  for (std::size_t index = 0; index < moves.size(); index += 2) {
    const Move second = index + 1 < moves.size() ? moves[index + 1] : Move{};
    packet.push_back(PairWord{moves[index].bits(), second.bits()}.pack());
  }
}

void append_entry(Packet& packet, const TableEntry& entry) {
  packet.push_back(static_cast<Word>(entry.key >> 32U));
  packet.push_back(CheckWord{static_cast<Word>(entry.key), static_cast<Word>(entry.depth),
                             static_cast<Word>(entry.bound)}
                       .pack());
  packet.push_back(VerdictWord{entry.move.bits(), static_cast<Word>(entry.score)}.pack());
}

void append_report(Packet& packet, const Report& report) {
  packet.push_back(ReportWord{.score = static_cast<Word>(report.score),
                              .bound = static_cast<Word>(report.bound),
                              .depth = static_cast<Word>(report.depth),
                              .whole = static_cast<Word>(report.whole),
                              .reporter = static_cast<Word>(report.context),
                              .moves = static_cast<Word>(report.line.size())}
                       .pack());
  append_moves(packet, report.line);
}

std::vector<Move> RecordReader::moves(int count) {
  std::vector<Move> moves;
  while (std::ssize(moves) < count) {
    const auto pair = take<PairWord>();
    moves.push_back(Move::from_bits(pair.first));
    if (std::ssize(moves) < count) {
      moves.push_back(Move::from_bits(pair.second));
    } else {
      clean_ = clean_ && pair.second == 0;
    }
  }
  return moves;
}

TableEntry RecordReader::entry() {
  const std::uint64_t high = take();
  const auto check = take<CheckWord>();
  const auto verdict = take<VerdictWord>();
  return {.key = high << 32U | check.key,
          .move = Move::from_bits(verdict.move),
          .score = signed_field(verdict.score, VerdictWord::kScoreMask),
          .depth = static_cast<int>(check.depth),
          .bound = static_cast<Bound>(check.bound)};
}

Report RecordReader::report() {
  const auto word = take<ReportWord>();
  return {.bound = static_cast<Bound>(word.bound),
          .score = signed_field(word.score, ReportWord::kScoreMask),
          .depth = static_cast<int>(word.depth),
          .whole = word.whole != 0,
          .context = static_cast<int>(word.reporter),
          .line = moves(static_cast<int>(word.moves))};
}

}  // namespace quadrille::wire
