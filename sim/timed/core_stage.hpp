#pragma once

#include "timed/core.hpp"
#include "timed/stage.hpp"

namespace quadrille::timed {

/// A core on its clock: requests in, replies out.
class CoreStage final : public Stage {
 public:
  CoreStage(const sc_core::sc_module_name& name, std::unique_ptr<Core> core,
            const BoardRevision& board)
      : Stage(name),
        core_(std::move(core)),
        period_(to_time(Seconds(1e-3 / board.clock_khz))),
        contexts_(board.lanes * board.contexts) {}

  [[nodiscard]] Time period() const { return period_; }
  [[nodiscard]] int contexts() const { return contexts_; }
  /// Summed over the contexts.
  [[nodiscard]] Seconds busy() const { return held() + core_->deepening(); }

 private:
  /// A request counts as a context from its arrival until its reply leaves, unless it takes none
  /// or the core keeps the count.
  static int contexts_for(wire::Word header) {
    using enum wire::Opcode;
    const auto opcode = static_cast<wire::Opcode>(wire::RequestHeader::unpack(header).opcode);
    return opcode == Abort || opcode == Deepen || opcode == Exchange || opcode == LoadNetwork ? 0
                                                                                              : 1;
  }
  [[nodiscard]] Seconds held() const {
    return busy_ + std::min(unanswered_, contexts_) * to_seconds(kernel_time() - counted_);
  }

  void receive(Bytes bytes) override {
    catch_up();
    cutter_.push(bytes, [this](wire::Packet request) {
      count(contexts_for(request[0]));
      core_->accept(std::move(request), kernel_time() / period_);
    });
    wake();
  }

  void wake() override {
    catch_up();
    if (const auto due = core_->due()) {
      wake_at(*due * period_);
    }
  }

  void catch_up() {
    std::vector<wire::Packet> replies;
    for (auto due = core_->due(); due && *due * period_ <= kernel_time(); due = core_->due()) {
      core_->step(replies);
    }
    for (const wire::Packet& reply : replies) {
      count(-contexts_for(reply[0]));
      pass_on(bytes_of(reply), kernel_time());
    }
  }

  void count(int requests) {
    busy_ = held();
    counted_ = kernel_time();
    unanswered_ += requests;
  }

  std::unique_ptr<Core> core_;
  Time period_;
  int contexts_;
  PacketCutter cutter_;
  int unanswered_ = 0;
  Seconds busy_{};
  Time counted_ = 0;
};

}  // namespace quadrille::timed
