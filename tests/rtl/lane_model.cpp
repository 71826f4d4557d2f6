#include "rtl/lane_model.hpp"

#include <algorithm>

namespace quadrille::testing {
namespace {

/// From a context's fetch to the read of its abort mark.
constexpr int kFetchToMark = 13;
/// From that read to the clock in which the reply buffer can take a finished job.
constexpr int kMarkToOutcome = 4;

}  // namespace

JobModel::JobModel(wire::PacketView request) {
  const auto asked = wire::RequestHeader::unpack(request[0]);
  const wire::PacketView payload = request.subspan(1);
  header_ = {.tag = asked.tag, .opcode = asked.opcode};
  stack_.push_back({Frame{.view = View::from_payload(payload), .moves = {}}, {}});
  command_.en_passant = stack_[0].frame.view.state.en_passant;
  if (is_perft()) {
    depth_ = payload[wire::PerftRequest::kDepth];
    return;
  }
  range_ = wire::RangeWord::unpack(payload[wire::GenerateRequest::kRange]);
  const auto killers = wire::KillerWord::unpack(payload[wire::GenerateRequest::kKillers]);
  command_.mode = static_cast<Mode>(range_.mode);
  command_.hash = Move::from_bits(payload[wire::GenerateRequest::kHash]);
  command_.killers = {Move::from_bits(killers.first), Move::from_bits(killers.second)};
}

bool JobModel::is_perft() const {
  return header_.opcode == static_cast<wire::Word>(wire::Opcode::Perft);
}

wire::Packet JobModel::reply(Status status) const {
  wire::ReplyHeader header = {.tag = header_.tag, .opcode = header_.opcode};
  if (status != Status::Ok) {
    header.status = static_cast<wire::Word>(status);
    return {header.pack()};
  }
  header.length = payload_.size();
  header.in_check = header_.in_check;
  wire::Packet words = {header.pack()};
  std::ranges::copy(payload_, std::back_inserter(words));
  return words;
}

/// True when the reply is complete.
bool JobModel::list_move(const Pass& pass) {
  if (pass.move && range_.skip > 0) {
    --range_.skip;
  } else if (pass.move) {
    payload_.push_back(pass.move->move().bits() | pass.move->flags());
  }
  return !pass.more || payload_.size() == range_.count;
}

void JobModel::count_move(Pass pass) {
  if (pass.frame && stack_.size() + 1 < depth_) {
    stack_.push_back({std::move(*pass.frame), {}});
    return;
  }
  leaves_ += pass.frame ? pass.frame->count() : 0;
  if (!pass.more) {
    stack_.pop_back();
    phase_ = stack_.empty() ? Phase::StoreLow : phase_;
  }
}

std::optional<wire::Packet> JobModel::pass(bool aborted) {
  if (aborted) {
    return reply(Status::Aborted);
  }
  if (phase_ == Phase::StoreLow) {
    phase_ = Phase::StoreHigh;
    return std::nullopt;
  }
  if (phase_ == Phase::StoreHigh) {
    payload_ = {static_cast<wire::Word>(leaves_), static_cast<wire::Word>(leaves_ >> 32U)};
    return reply(Status::Ok);
  }

  Node& node = stack_.back();
  Command command = command_;
  command.null_move = phase_ != Phase::MakeMove;
  command.en_passant = phase_ == Phase::ScanRoot ? command_.en_passant : 0;
  Pass pass = model_pass(command, node.frame, node.cursor, check_info_);
  if (phase_ == Phase::MakeMove) {
    node.cursor = pass.cursor;
    if (!is_perft()) {
      return list_move(pass) ? std::optional(reply(Status::Ok)) : std::nullopt;
    }
    count_move(std::move(pass));
    return std::nullopt;
  }

  node.frame = pass.frame.value();
  if (phase_ == Phase::ScanEnemy) {
    check_info_ = pass.check_info.value();
    phase_ = Phase::ScanRoot;
    return pass.in_check ? std::optional(reply(Status::BadPosition)) : std::nullopt;
  }
  header_.in_check = pass.in_check && !is_perft() ? 1 : 0;
  phase_ = Phase::MakeMove;
  if (is_perft() && depth_ < 2) {
    leaves_ = depth_ == 0 ? 1 : node.frame.count();
    phase_ = Phase::StoreLow;
  }
  return std::nullopt;
}

LaneOutputs LaneModel::outputs() const {
  return {.request_ready = !loaded_,
          .vacant = !loaded_ && !std::ranges::all_of(contexts_, &Context::busy),
          .reply = shown_};
}

void LaneModel::clock(const LaneInputs& inputs) {
  load(inputs.request);
  decide();
  send(inputs.reply_ready);
  if (inputs.mark) {
    aborted_[inputs.mark->tag] = inputs.mark->aborted;
  }
  ++now_;
}

void LaneModel::load(const std::optional<Beat>& request) {
  Context& fetching = contexts_[now_ % kContexts];
  if (loaded_ && !fetching.busy) {
    fetching = {.busy = true, .job = JobModel(loading_)};
    loading_.clear();
    loaded_ = false;
  } else if (!loaded_ && request) {
    loading_.push_back(request->word);
    loaded_ = request->last;
  }
}

void LaneModel::decide() {
  const int index = static_cast<int>((now_ + kContexts - kFetchToMark) % kContexts);
  auto& job = contexts_[index].job;
  if (!job) {
    return;
  }
  if (auto words = job->pass(aborted_[job->tag()])) {
    outcomes_.push_back({index, now_ + kMarkToOutcome, std::move(*words)});
    job.reset();
  }
}

void LaneModel::send(bool ready) {
  if (shown_ && !ready) {
    return;
  }
  shown_.reset();
  if (outcomes_.empty() || outcomes_.front().ready_at > now_) {
    return;
  }
  Outcome& outcome = outcomes_.front();
  shown_ = {outcome.words[outcome.sent], outcome.sent + 1 == outcome.words.size()};
  if (++outcome.sent == outcome.words.size()) {
    contexts_[outcome.context].busy = false;
    outcomes_.pop_front();
  }
}

}  // namespace quadrille::testing
