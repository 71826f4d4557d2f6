#include "clocked/replier_model.hpp"

#include <utility>

#include "lane/shape.hpp"
#include "protocol/records.hpp"

namespace quadrille::clocked {

bool ImporterModel::waits() const {
  return std::ssize(words_) ==
         (past_wish_ ? wire::EntryLayout::kWords : 1 + wire::ExchangeRequest::kWords);
}

std::optional<ImporterModel::Wish> ImporterModel::wish() const {
  if (!waits() || past_wish_) {
    return std::nullopt;
  }
  return Wish{wire::RequestHeader::unpack(words_[0]).tag, wire::WishWord::unpack(words_[1])};
}

std::optional<TableEntry> ImporterModel::offer() const {
  return waits() && past_wish_ ? std::optional(wire::RecordReader(words_).entry()) : std::nullopt;
}

void ImporterModel::clock(const Inputs& inputs, bool taken, Outputs& outputs) {
  outputs.exchange_ready = !waits();
  waited_ = waits() && past_wish_ && !taken ? waited_ + 1 : 0;
  if (taken) {
    words_.clear();
    past_wish_ = !last_;
  } else if (outputs.exchange_ready && inputs.exchange) {
    words_.push_back(inputs.exchange->word);
    last_ = inputs.exchange->last;
  }
}

ReplierModel::Taken ReplierModel::clock(const Inputs& inputs, const Passing& passing,
                                        const Arrivals& arrivals, Outputs& outputs) {
  const bool keeps = state_ == State::Tallying || state_ == State::Sending;
  const bool offers = arrivals.stored && wish_.entry_depth != 0 &&
                      arrivals.stored->depth >= static_cast<int>(wish_.entry_depth);
  const bool has_room = offers && std::ssize(exports_) < wire::kExportEntries;
  const bool exchanges = header_.opcode == static_cast<wire::Word>(wire::Opcode::Exchange);

  Taken taken;
  switch (state_) {
    case State::Free:
      if (passing.ended || arrivals.answer || arrivals.wish) {
        taken = begin(passing, arrivals);
      }
      break;
    case State::Gathering: taken.news = passing.index == turn_ && examine(passing); break;
    case State::Copying:
      copied_ = (copied_ + 1) % lane::kContexts;
      if (copied_ == 0) {
        const bool gathered = turns_ == lane::kContexts || reports_ == wire::kMaxReports;
        const State next = gathered ? State::Tallying : State::Gathering;
        state_ = exchanges ? next : State::Sending;
      }
      break;
    case State::Tallying: tally(); break;
    case State::Sending: send(inputs, outputs);
  }

  nodes_ += arrivals.node ? 1 : 0;
  offered_ += offers && offered_ < UINT16_MAX ? 1 : 0;
  if (has_room) {
    exports_.push_back(*arrivals.stored);
  }
  if (arrivals.new_age) {
    nodes_ = offered_ = 0;
    stale_ = true;
  }
  if (!keeps && std::exchange(stale_, false)) {
    exports_.clear();
  }
  return taken;
}

ReplierModel::Taken ReplierModel::begin(const Passing& passing, const Arrivals& arrivals) {
  payload_.clear();
  turns_ = reports_ = sent_ = entries_ = 0;
  if (passing.ended) {
    header_ = *passing.ended;
    state_ = State::Sending;
    if (header_.status == static_cast<wire::Word>(Status::Ok)) {
      payload_.push_back(passing.nodes);
      wire::append_report(payload_, *passing.report);
      state_ = State::Copying;
    }
    return {.ending = true};
  }
  if (arrivals.answer) {
    header_ = *arrivals.answer;
    state_ = State::Sending;
    return {.answer = true};
  }
  if (arrivals.wish) {
    header_ = {.tag = arrivals.wish->tag,
               .opcode = static_cast<wire::Word>(wire::Opcode::Exchange)};
    wish_ = arrivals.wish->word;
    state_ = State::Gathering;
    return {.wish = true};
  }
  return {};
}

bool ReplierModel::examine(const Passing& passing) {
  const bool told = passing.has_news && wish_.report_depth != 0 &&
                    (passing.report->depth >= static_cast<int>(wish_.report_depth) ||
                     is_mate(passing.report->score));
  turn_ = (turn_ + 1) % lane::kContexts;
  ++turns_;
  if (told) {
    ++reports_;
    wire::append_report(payload_, *passing.report);
    state_ = State::Copying;
  } else if (turns_ == lane::kContexts) {
    state_ = State::Tallying;
  }
  return told;
}

void ReplierModel::tally() {
  entries_ = static_cast<int>(std::min<std::size_t>(exports_.size(), wish_.entries));
  wire::Packet first = {
      std::exchange(nodes_, 0),
      wire::TrafficWord{static_cast<wire::Word>(entries_), static_cast<wire::Word>(reports_),
                        std::exchange(offered_, 0)}
          .pack()};
  for (int entry = 0; entry < entries_; ++entry) {
    wire::append_entry(first, exports_[entry]);
  }
  payload_.insert(payload_.begin(), first.begin(), first.end());
  state_ = State::Sending;
}

void ReplierModel::send(const Inputs& inputs, Outputs& outputs) {
  header_.length = payload_.size();
  outputs.reply = {sent_ == 0 ? header_.pack() : payload_[sent_ - 1],
                   sent_ == std::ssize(payload_)};
  if (!inputs.reply_ready) {
    return;
  }
  // An entry leaves the queue with its last word.
  const int entry_words = sent_++ - wire::ExchangeReply::kWords;
  if (entry_words > 0 && entry_words % wire::EntryLayout::kWords == 0 &&
      entry_words <= entries_ * wire::EntryLayout::kWords) {
    exports_.pop_front();
  }
  state_ = outputs.reply->last ? State::Free : state_;
}

}  // namespace quadrille::clocked
