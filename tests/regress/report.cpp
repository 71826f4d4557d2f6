#include "regress/report.hpp"

#include <fmt/format.h>

#include "emulator/card_codec.hpp"
#include "quadrille/fen.hpp"

namespace quadrille::regress {
namespace {

using namespace wire;

/// As on the wire, where castling is the king taking its rook, and a hint may be nonsense.
std::string text_of(Move move) {
  return !move ? "none"
               : square_name(move.from()) + square_name(move.to()) +
                     std::string(move.promotion() == NoKind ? 0 : 1, "-pnbrqk?"[move.promotion()]);
}

std::string hints_of(const auto& job) {
  return fmt::format("hash move {}, killers {} and {}", text_of(job.hash_move),
                     text_of(job.killers[0]), text_of(job.killers[1]));
}

struct Describer {
  std::string operator()(const GenerateJob& job) const {
    constexpr std::array kModes = {"moves", "captures", "checks"};
    return fmt::format("generate {}\n      {}, skip {}, count {}, {}", to_fen(job.position),
                       kModes.at(static_cast<int>(job.mode)), job.skip, job.count, hints_of(job));
  }
  std::string operator()(const PerftJob& job) const {
    return fmt::format("perft {}\n      depth {}", to_fen(job.position), job.depth);
  }
  std::string operator()(const SearchJob& job) const {
    return fmt::format(
        "search {}\n      depth {}, window {} to {}, {} nodes, pruning {}, bias {}, {} past keys,"
        "\n      {}{}",
        to_fen(job.position), job.depth, job.alpha, job.beta, job.node_limit, job.pruning, job.bias,
        job.past_plies, job.grade_draws ? "graded draws, " : "", hints_of(job));
  }
  std::string operator()(const WeightsJob& job) const {
    return fmt::format("load part {} of weights {:06x}", job.part, job.weights_id);
  }
  std::string operator()(const IdentifyJob& /*job*/) const { return "identify"; }
  std::string operator()(const Job& /*job*/) const { return "a job that the RTL does not run"; }
  std::string operator()(emulator::Abort /*abort*/) const { return "abort"; }
  std::string operator()(emulator::Refusal refusal) const {
    return fmt::format("a request to refuse: {}", status_name(refusal.status));
  }
};

std::string text_of_move_word(Word word) {
  const FlaggedMove move(Move::from_bits(word), word & ~MoveWord::kMoveMask);
  std::string text = text_of(move.move());
  for (const auto& [applies, name] : {std::pair{move.capture(), " capture"},
                                      {move.en_passant(), " e.p."},
                                      {move.castle(), " castle"},
                                      {move.direct_check(), " direct"},
                                      {move.discovered_check(), " discovered"},
                                      {move.double_check(), " double"}}) {
    text += applies ? name : "";
  }
  return text;
}

std::string text_of_word(const Packet& reply, std::size_t index) {
  if (index >= reply.size()) {
    return index == 0 ? "no reply" : "";
  }
  const auto header = ReplyHeader::unpack(reply[0]);
  const auto opcode = static_cast<Opcode>(header.opcode);
  const Word word = reply[index];
  std::string meaning = std::to_string(word);
  if (index == 0) {
    meaning = fmt::format("{}, {} words{}", status_name(static_cast<Status>(header.status)),
                          header.length, header.in_check != 0 ? ", in check" : "");
  } else if (opcode == Opcode::Generate) {
    meaning = text_of_move_word(word);
  } else if (opcode == Opcode::Search && index == 1 + SearchReply::kVerdict) {
    const auto verdict = VerdictWord::unpack(word);
    meaning = fmt::format("score {}, move {}", signed_field(verdict.score, VerdictWord::kScoreMask),
                          text_of(Move::from_bits(verdict.move)));
  } else if (opcode == Opcode::Search) {
    constexpr std::array kBounds = {"no", "upper", "lower", "exact"};
    const auto effort = EffortWord::unpack(word);
    meaning = fmt::format("{} nodes, {} bound", effort.nodes, kBounds.at(effort.bound));
  }
  return fmt::format("{:08x} {}", word, meaning);
}

}  // namespace

std::string report(const Case& played, const Difference& difference) {
  constexpr std::size_t kMostShown = 24;
  std::string text =
      fmt::format("{} request{}, {} stalls:\n", played.transactions.size(),
                  played.transactions.size() == 1 ? "" : "s", played.stalls ? "with" : "without");
  for (std::size_t index = 0; index < played.transactions.size(); ++index) {
    const Transaction& transaction = played.transactions[index];
    if (played.transactions.size() <= kMostShown || index == difference.transaction) {
      text += fmt::format(
          "  {} {}{}\n", index == difference.transaction ? '>' : ' ',
          std::visit(Describer(), emulator::decode_request(transaction.request, ~0U).job),
          transaction.abort_after
              ? fmt::format("; aborted after {} clocks", *transaction.abort_after)
              : "");
    }
  }
  if (!difference.assertion.empty()) {
    return text + "  ! " + difference.assertion + "\n";
  }
  text += fmt::format("    {:<44}{}\n", "The emulator", "The RTL");
  for (std::size_t index = 0;
       index < std::max(difference.expected.size(), difference.actual.size()); ++index) {
    const std::string expected = text_of_word(difference.expected, index);
    const std::string actual = text_of_word(difference.actual, index);
    text += fmt::format("  {} {:<44}{}\n", expected == actual ? ' ' : '!', expected, actual);
  }
  return text;
}

}  // namespace quadrille::regress
