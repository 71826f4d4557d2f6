#include "scoreboard/host_model.hpp"

#include <array>
#include <utility>

#include "protocol/card_codec.hpp"
#include "scoreboard/mismatch.hpp"
#include "support/reference_card.hpp"

namespace quadrille::scoreboard {

void HostModel::send(const wire::Packet& request) {
  plumbing_.on_request(request);
  const auto header = wire::RequestHeader::unpack(request[0]);
  if (header.opcode != static_cast<wire::Word>(wire::Opcode::Abort)) {
    unanswered_[header.tag] = {request};
  } else if (const auto job = unanswered_.find(header.tag); job != unanswered_.end()) {
    job->second.aborted = true;
  }
  append_beats(outgoing_, request);
}

void HostModel::abort_all() {
  for (const auto& [tag, request] : unanswered_) {
    send(wire::encode_abort(static_cast<int>(tag)));
  }
}

std::string HostModel::describe_wait() const {
  std::string text =
      fmt::format("{} words are not taken, and these have no reply:", outgoing_.size());
  for (const auto& [tag, request] : unanswered_) {
    text += fmt::format(" {:#x} ({} words)", request.words[0], request.words.size());
  }
  return text;
}

void HostModel::forget() {
  outgoing_.clear();
  incoming_.clear();
  unanswered_.clear();
  plumbing_ = {};
}

HostModel::Drive HostModel::clock(bool request_ready, std::optional<Beat> reply) {
  if (now_++ % 1000 == 0) {
    constexpr std::array kPercents = {100U, 100U, 90U, 50U, 10U};
    offer_percent_ = kPercents[random_() % kPercents.size()];
    take_percent_ = kPercents[random_() % kPercents.size()];
  }
  Drive drive = {.reply_ready = random_() % 100 < take_percent_};
  if (random_() % 100 < offer_percent_ && !outgoing_.empty()) {
    drive.request = outgoing_.front();
    if (request_ready) {
      outgoing_.pop_front();
    }
  }
  if (drive.reply_ready && reply) {
    incoming_.push_back(reply->word);
    if (reply->last) {
      check(std::exchange(incoming_, {}));
    }
  }
  return drive;
}

void HostModel::check(const wire::Packet& reply) {
  const auto header = wire::ReplyHeader::unpack(reply[0]);
  const auto sent = unanswered_.extract(header.tag);
  if (!sent) {
    throw Mismatch(fmt::format("the reply {:#x} answers no request", reply[0]));
  }
  ++tally_["replies"];
  plumbing_.on_reply(reply);
  const wire::Packet& words = sent.mapped().words;
  const wire::Request request = wire::decode_request(words, ~0U);
  expect("a reply's opcode", header.opcode, request.header.opcode);
  expect("a reply's length", header.length, std::ssize(reply) - 1);
  const auto status = static_cast<Status>(header.status);
  if (status == Status::Aborted) {
    expect("that a job was aborted", 1, sent.mapped().aborted ? 1 : 0);
    ++tally_["aborted jobs"];
  } else if (const auto* const refusal = std::get_if<wire::Refusal>(&request.job)) {
    expect("a refusal's status", header.status, static_cast<int>(refusal->status));
  } else if (std::holds_alternative<GenerateJob>(request.job) ||
             std::holds_alternative<PerftJob>(request.job)) {
    if (reply != testing::reference_reply(words)) {
      throw Mismatch(fmt::format("the reply {:#x} differs from the emulator's", reply[0]));
    }
  } else if (status == Status::OtherWeights) {
    ++tally_[std::holds_alternative<NetworkJob>(request.job) ? "parts of networks refused"
                                                             : "jobs refused for their network"];
  } else {
    expect("a valid job's status", header.status, static_cast<int>(Status::Ok));
    if (const auto* const search = std::get_if<DeepenJob>(&request.job)) {
      DeepenJob done = *search;
      wire::decode_reply(reply, done);
      const bool none = !done.root_moves.empty() && done.report.bound == Bound::None;
      tally_["lists of root moves answered with none"] += none ? 1 : 0;
      tally_["replies with a full count of nodes"] += done.nodes == UINT32_MAX ? 1 : 0;
    }
  }
}

}  // namespace quadrille::scoreboard
