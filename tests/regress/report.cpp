#include "regress/report.hpp"

#include <fmt/format.h>

#include "protocol/card_codec.hpp"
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
  std::string operator()(const DeepenJob& job) const {
    constexpr std::array kPurposes = {"shared", "isolated", "mate", "checking mate"};
    return fmt::format(
        "deepen {}\n      {} on {}, depths {} to {}, window {} to {}, margin {}, {} nodes,"
        "\n      techniques {:04x}, {} game keys, {} root moves{}",
        to_fen(job.position), kPurposes.at(static_cast<int>(job.purpose)), job.contexts,
        job.first_depth, job.last_depth, job.alpha, job.beta, job.margin, job.node_limit,
        job.techniques, job.game_keys.size(), job.root_moves.size(),
        job.grade_draws ? ", graded draws" : "");
  }
  std::string operator()(const ExchangeJob& job) const {
    return fmt::format("exchange {} entries for up to {}", job.to_card.size(), job.most_entries);
  }
  std::string operator()(const NetworkJob& job) const {
    return fmt::format("load part {} of network {:08x}", job.part, job.weights_id);
  }
  std::string operator()(const IdentifyJob& /*job*/) const { return "identify"; }
  std::string operator()(wire::Abort /*abort*/) const { return "abort"; }
  std::string operator()(wire::Refusal refusal) const {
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
  } else if (opcode == Opcode::Deepen && index == 1 + DeepenReply::kNodes) {
    meaning += " nodes";
  } else if (opcode == Opcode::Deepen && index == 1 + DeepenReply::kReport) {
    constexpr std::array kBounds = {"no", "upper", "lower", "exact"};
    const auto report = ReportWord::unpack(word);
    meaning = fmt::format("depth {}, {} score {}", report.depth, kBounds.at(report.bound),
                          signed_field(report.score, ReportWord::kScoreMask));
  } else if (opcode == Opcode::Deepen) {
    const auto pair = PairWord::unpack(word);
    meaning = text_of(Move::from_bits(pair.first)) + ' ' + text_of(Move::from_bits(pair.second));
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
      text +=
          fmt::format("  {} {}{}\n", index == difference.transaction ? '>' : ' ',
                      std::visit(Describer(), wire::decode_request(transaction.request, ~0U).job),
                      transaction.abort_after
                          ? fmt::format("; aborted after {} clocks", *transaction.abort_after)
                          : "");
    }
  }
  if (!difference.assertion.empty()) {
    return text + "  ! " + difference.assertion + "\n";
  }
  text += fmt::format("    {:<44}{}\n",
                      played.lockstep ? "The model, in this clock" : "The emulator", "The RTL");
  for (std::size_t index = 0;
       index < std::max(difference.expected.size(), difference.actual.size()); ++index) {
    const std::string expected = text_of_word(difference.expected, index);
    const std::string actual = text_of_word(difference.actual, index);
    text += fmt::format("  {} {:<44}{}\n", expected == actual ? ' ' : '!', expected, actual);
  }
  return text;
}

}  // namespace quadrille::regress
