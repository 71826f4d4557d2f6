#include "clocked/loader_model.hpp"

#include <bit>
#include <utility>

#include "protocol/card_codec.hpp"
#include "protocol/network_image.hpp"

namespace quadrille::clocked {
namespace {

using wire::DeepenRequest;
using wire::NetworkRequest;

wire::Opcode opcode_of(wire::Word header) {
  return static_cast<wire::Opcode>(wire::RequestHeader::unpack(header).opcode);
}

}  // namespace

std::optional<wire::ReplyHeader> LoaderModel::answer() const {
  if (state_ != State::Answering) {
    return std::nullopt;
  }
  const auto header = wire::RequestHeader::unpack(request_[0]);
  return wire::ReplyHeader{
      .tag = header.tag,
      .opcode = header.opcode,
      .status = static_cast<wire::Word>(fits_ ? Status::Ok : Status::OtherWeights)};
}

bool LoaderModel::has_weights() const {
  const auto method = wire::MethodWord::unpack(payload(DeepenRequest::kMethod));
  return static_cast<Purpose>(method.purpose) >= Purpose::Mate ||
         (evaluator_ && payload(DeepenRequest::kWeights) == weights_id_);
}

LoaderModel::Effects LoaderModel::clock(const Inputs& inputs, bool answered, Outputs& outputs) {
  const unsigned last_busy = std::exchange(last_busy_, inputs.busy);
  Effects effects;
  switch (state_) {
    case State::Reading: read(inputs, outputs); break;
    case State::Waiting: {
      const auto method = wire::MethodWord::unpack(payload(DeepenRequest::kMethod));
      const bool forgets = method.forget != 0 &&
                           static_cast<Purpose>(method.purpose) == Purpose::Shared && has_weights();
      wanted_ = static_cast<int>(wire::PlanWord::unpack(payload(DeepenRequest::kPlan)).contexts);
      first_context_ = std::countr_one(inputs.busy);
      if (forgets ? inputs.busy == 0 : lane::kContexts - std::popcount(last_busy) >= wanted_) {
        state_ = forgets ? State::Sweeping : after_room();
      }
      break;
    }
    case State::Sweeping:
      effects.sweeps = true;
      swept_ = (swept_ + 1) % (lane::kContexts * lane::History::kCounters);
      if (swept_ == 0) {
        effects.forgets = true;
        state_ = opcode_of(request_[0]) == wire::Opcode::Deepen ? after_room() : State::Answering;
      }
      break;
    case State::Listing:
      outputs.job_ready = true;
      if (inputs.job) {
        request_.push_back(inputs.job->word);
        state_ = inputs.job->last ? State::Starting : state_;
      }
      break;
    case State::Starting:
      if (!team_ && inputs.fetching == first_context_) {
        form_team();
      }
      if (team_ && (inputs.busy >> inputs.fetching & 1U) == 0) {
        team_->contexts |= 1U << inputs.fetching;
        effects.starts = team_;
        outputs.starts = true;
        outputs.starts_last = --wanted_ == 0;
        if (outputs.starts_last) {
          team_.reset();
          request_.clear();
          state_ = State::Reading;
        }
      }
      break;
    case State::Answering:
      if (answered) {
        request_.clear();
        state_ = State::Reading;
      }
  }
  return effects;
}

void LoaderModel::read(const Inputs& inputs, Outputs& outputs) {
  if (!inputs.job) {
    return;
  }
  const auto index = static_cast<int>(request_.size());
  const wire::Opcode opcode = opcode_of(index == 0 ? inputs.job->word : request_[0]);
  const bool deepens = opcode == wire::Opcode::Deepen;
  const bool loads = opcode == wire::Opcode::LoadNetwork;
  if (loads) {
    outputs.job_ready = index > 0 || (inputs.lane_ready && inputs.busy == 0);
  } else if (deepens && index > DeepenRequest::kRoot) {
    outputs.job_ready = true;
  } else {
    outputs.forwarded = {inputs.job->word,
                         inputs.job->last || (deepens && index == DeepenRequest::kRoot)};
    outputs.job_ready = inputs.lane_ready;
  }
  if (!outputs.job_ready) {
    return;
  }
  request_.push_back(inputs.job->word);
  whole_ = inputs.job->last;
  if (deepens && index == DeepenRequest::kWords) {
    state_ = State::Waiting;
  } else if (loads && whole_) {
    load_part();
  } else if (whole_) {
    request_.clear();
  }
}

void LoaderModel::load_part() {
  const wire::Word part = payload(NetworkRequest::kPart);
  const std::size_t before = std::size_t{NetworkJob::kWords} * part;
  fits_ =
      part == 0 || (payload(NetworkRequest::kWeights) == weights_id_ && before <= image_.size());
  state_ = State::Answering;
  if (fits_) {
    weights_id_ = payload(NetworkRequest::kWeights);
    image_.resize(before);
    image_.insert(image_.end(), request_.begin() + 1 + NetworkRequest::kImage, request_.end());
    evaluator_.reset();
    if (part == wire::kNetworkParts - 1) {
      evaluator_.emplace(weights_of_image(image_));
      state_ = State::Sweeping;
    }
  }
}

void LoaderModel::form_team() {
  const wire::Request request =
      wire::decode_request(request_, static_cast<unsigned>(Capability::Search));
  team_ = std::make_shared<Team>();
  team_->tag = request.header.tag;
  if (const auto* const job = std::get_if<DeepenJob>(&request.job)) {
    team_->job = *job;
    team_->team = {&team_->job, evaluator_ ? &*evaluator_ : nullptr};
    team_->status = has_weights() ? Status::Ok : Status::OtherWeights;
  } else {
    team_->status = Status::BadPosition;
  }
}

}  // namespace quadrille::clocked
