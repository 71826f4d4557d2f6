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
  /// Summed over the contexts. A request counts from its arrival until its reply leaves.
  [[nodiscard]] Seconds busy() const {
    return busy_ + std::min(unanswered_, contexts_) * to_seconds(kernel_time() - counted_);
  }

 private:
  void receive(Bytes bytes) override {
    catch_up();
    cutter_.push(bytes, [this](wire::Packet request) {
      const auto opcode = static_cast<wire::Opcode>(wire::RequestHeader::unpack(request[0]).opcode);
      count(opcode == wire::Opcode::Abort ? 0 : 1);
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
      count(-1);
      pass_on(bytes_of(reply), kernel_time());
    }
  }

  void count(int requests) {
    busy_ = busy();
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
