#include "clocked/core_model.hpp"

#include <utility>

namespace quadrille::clocked {
namespace {

constexpr std::size_t kExchangeWords = 512;
constexpr int kResponder = 1;  // the arbiter's other source is the lane

}  // namespace

CoreModel::CoreModel(const Identity& identity, lane::Shape shape, emulator::Leaves leaves)
    : decoder_(identity),
      queue_(identity.queue_words),
      exchanges_(kExchangeWords),
      lane_(shape, leaves) {}

void CoreModel::tick(bool offer, bool take, std::vector<wire::Packet>& replies) {
  const ReplyArbiter::Offers sources = {lane_replies_.shown(), decoder_.answer()};
  const bool room = replies_.ready();
  const Offer from_lane = take_requests(offer, room && arbiter_.grants(kResponder));
  const Offer leaving = replies_.shown();
  if (!from_lane && !sources[0] && !sources[1] && !leaving) [[likely]] {
    return;
  }
  if (leaving && take) {
    incoming_.push_back(leaving->word);
    if (leaving->last) {
      replies.push_back(std::exchange(incoming_, {}));
    }
  }
  replies_.clock(arbiter_.choose(sources), take);
  lane_replies_.clock(from_lane, room && !arbiter_.grants(kResponder));
  arbiter_.clock(sources, room);
}

Offer CoreModel::take_requests(bool offer, bool answer_ready) {
  const bool granted = granted_;
  granted_ = granted || lane_.vacant();
  if (drained_) [[likely]] {
    return lane_.clock({.reply_ready = lane_replies_.ready()}).reply;
  }

  const Offer job = granted ? jobs_.shown() : std::nullopt;
  const LaneModel::Shown shown = lane_.clock({.job = job,
                                              .exchange = exchanges_.shown(),
                                              .age = decoder_.age(),
                                              .mark = decoder_.mark(),
                                              .reply_ready = lane_replies_.ready()});
  granted_ = granted_ && !(job && shown.job_ready && job->last);

  const Offer arrived = requests_.shown();
  const bool decodes = arrived && decoder_.takes(*arrived, queue_, exchanges_);
  const bool dequeues = jobs_.ready();
  jobs_.clock(queue_.shown(), job && shown.job_ready);
  queue_.clock(dequeues);
  exchanges_.clock(shown.exchange_ready);
  decoder_.clock(decodes ? arrived : std::nullopt, answer_ready, queue_, exchanges_);

  const Offer sent = offer && !outgoing_.empty() ? Offer(outgoing_.front()) : std::nullopt;
  if (sent && requests_.ready()) {
    outgoing_.pop_front();
  }
  requests_.clock(sent, decodes);

  drained_ = outgoing_.empty() && !requests_.shown() && decoder_.idle() && queue_.empty() &&
             exchanges_.empty() && !jobs_.shown();
  return shown.reply;
}

bool CoreModel::is_blocked() const {
  return outgoing_.empty() && !requests_.shown() && decoder_.idle() && exchanges_.empty() &&
         !jobs_.ready() && queue_.shown() && !granted_ && !lane_.vacant();
}

Clock CoreModel::rest() const {
  const Clock rest = lane_.rest();
  return rest > 0 && (drained_ || is_blocked()) && !lane_replies_.shown() && !replies_.shown()
             ? rest
             : 0;
}

}  // namespace quadrille::clocked
