#include "timed/platform.hpp"

#include "link/link_transport.hpp"
#include "protocol/wire_card.hpp"
#include "timed/core_stage.hpp"
#include "timed/kernel.hpp"
#include "timed/link_stages.hpp"

// The library's own main, which this program does not use, refers to this.
int sc_main(int /*argc*/, char* /*argv*/[]) { return EXIT_FAILURE; }  // NOLINT(*-c-arrays)

namespace quadrille::timed {
namespace {

std::unique_ptr<Core> core_for(const Slot& slot) {
  if (slot.rtl) {
    return rtl_core(slot.board);
  }
  return slot.board.search ? clocked_core(slot.board, slot.shape) : costed_core(slot.board);
}

struct Arrivals {
  Bytes bytes;
  int reads = 0;
};

/// The host's end of one link, where the loop of stages starts and ends.
class HostStage final : public Stage {
 public:
  HostStage(const sc_core::sc_module_name& name, const bool& waiting)
      : Stage(name), waiting_(waiting) {}

  void write(std::span<const std::uint8_t> bytes) { pass_on(bytes, kernel_time()); }
  Arrivals& arrived() { return arrived_; }

 private:
  void receive(Bytes bytes) override {
    arrived_.bytes.insert(arrived_.bytes.end(), bytes.begin(), bytes.end());
    ++arrived_.reads;
    if (waiting_) {
      sc_core::sc_pause();
    }
  }

  const bool& waiting_;
  Arrivals arrived_;
};

/// The host runs ahead of the simulation, which catches up whenever the host touches a link.
class Platform final : public ModelledTime {
 public:
  explicit Platform(std::span<const Slot> slots) {
    std::vector<std::unique_ptr<Core>> cores;
    for (const Slot& slot : slots) {
      cores.push_back(core_for(slot));
    }
    const Kernel::Turn turn(kernel_);
    for (std::size_t index = 0; index < slots.size(); ++index) {
      assemble(slots[index], std::move(cores[index]));
    }
    sc_core::sc_start(sc_core::sc_time::from_value(host_time_));
  }
  ~Platform() override {
    const Kernel::Turn turn(kernel_);
    stages_.clear();
  }

  [[nodiscard]] Seconds now() const override { return to_seconds(host_time_) + unsettled_; }
  void spend(Seconds host_work) override { unsettled_ += host_work; }

  [[nodiscard]] Seconds busy() const override {
    const Kernel::Turn turn(kernel_);
    Seconds busy{};
    int contexts = 0;
    for (const CoreStage* core : cores_) {
      busy += core->busy();
      contexts += core->contexts();
    }
    return busy / contexts;
  }

  [[nodiscard]] std::uint64_t cycles(int slot) const {
    return to_time(now()) / cores_[slot]->period();
  }

  void write(int slot, std::span<const std::uint8_t> bytes) {
    const Kernel::Turn turn(kernel_);
    catch_up();
    hosts_[slot]->write(bytes);
  }

  /// Waits up to `patience` unless some link has bytes for the host.
  Arrivals read(int slot, Seconds patience) {
    const Kernel::Turn turn(kernel_);
    catch_up();
    if (patience > Seconds() &&
        std::ranges::all_of(hosts_, [](HostStage* host) { return host->arrived().reads == 0; })) {
      waiting_ = true;
      sc_core::sc_start(sc_core::sc_time::from_value(to_time(patience)));
      waiting_ = false;
      host_time_ = kernel_time();
    }
    return std::exchange(hosts_[slot]->arrived(), {});
  }

 private:
  template <typename SomeStage, typename... Arguments>
  SomeStage* add(const char* name, Arguments&&... arguments) {
    auto stage = std::make_unique<SomeStage>(sc_core::sc_gen_unique_name(name),
                                             std::forward<Arguments>(arguments)...);
    return static_cast<SomeStage*>(stages_.emplace_back(std::move(stage)).get());
  }

  void assemble(const Slot& slot, std::unique_ptr<Core> core) {
    hosts_.push_back(add<HostStage>("host", waiting_));
    cores_.push_back(add<CoreStage>("core", std::move(core), slot.board));
    std::vector<Stage*> loop = {hosts_.back(), add<BusOut>("bus_out", slot.link)};
    if (slot.link.kind == Link::Kind::Uart) {
      auto* const sender = add<FrameSender>("sender", ftdi::pace_at(slot.link.baud).bytes_a_second,
                                            wire::kWindowWords);
      loop.insert(loop.end(), {add<ChipToCard>("chip_to_card", slot.link),
                               add<FrameReceiver>("receiver", *sender), cores_.back(), sender,
                               add<ChipToHost>("chip_to_host", slot.link)});
    } else if (slot.link.kind == Link::Kind::HighSpeed) {
      auto* const sender = add<FrameSender>("sender", slot.link.bus_rate, wire::usb::kReceiveWords);
      loop.insert(loop.end(), {add<FrameReceiver>("receiver", *sender), cores_.back(), sender,
                               add<TransferEnder>("ender")});
    } else {
      loop.push_back(cores_.back());
    }
    loop.push_back(add<BusIn>("bus_in", slot.link));
    for (std::size_t index = 0; index < loop.size(); ++index) {
      loop[index]->feed(*loop[(index + 1) % loop.size()]);
    }
  }

  void catch_up() {
    host_time_ += to_time(std::exchange(unsettled_, {}));
    if (host_time_ > kernel_time()) {
      sc_core::sc_start(sc_core::sc_time::from_value(host_time_ - kernel_time()));
    }
  }

  Kernel kernel_;
  std::vector<std::unique_ptr<Stage>> stages_;
  std::vector<HostStage*> hosts_;
  std::vector<CoreStage*> cores_;
  bool waiting_ = false;
  Time host_time_ = 1;
  Seconds unsettled_{};
};

/// One link, as the driver sees a port.
class Port final : public ByteStream {
 public:
  Port(std::shared_ptr<Platform> platform, int slot, const Link& link)
      : platform_(std::move(platform)), slot_(slot), link_(link) {}

  void write(std::span<const std::uint8_t> bytes) override {
    platform_->spend(link_.host_call + bytes.size() * link_.host_byte);
    platform_->write(slot_, bytes);
  }
  void read(Bytes& bytes) override { read_within(Seconds(1e-3), bytes); }
  void read_arrived(Bytes& bytes) override { read_within({}, bytes); }
  [[nodiscard]] Seconds now() const override { return platform_->now(); }
  [[nodiscard]] std::optional<LinkPace> pace() const override {
    switch (link_.kind) {
      case Link::Kind::Uart: return ftdi::pace_at(link_.baud);
      case Link::Kind::HighSpeed: return high_speed::kPace;
      default: return pcie::kPace;
    }
  }

 private:
  void read_within(Seconds patience, Bytes& bytes) {
    const auto [arrived, reads] = platform_->read(slot_, patience);
    platform_->spend(link_.host_call + arrived.size() * link_.host_byte + reads * link_.host_read);
    bytes.insert(bytes.end(), arrived.begin(), arrived.end());
  }

  std::shared_ptr<Platform> platform_;
  int slot_;
  Link link_;
};

/// For a bus that loses nothing, so that packets need no frames.
class PlainTransport final : public Transport {
 public:
  explicit PlainTransport(std::shared_ptr<ByteStream> port) : port_(std::move(port)) {}

  void send(wire::PacketView request) override {
    unsent_.insert(unsent_.end(), request.begin(), request.end());
  }
  void poll(std::vector<wire::Packet>& replies) override { collect(&ByteStream::read, replies); }
  void exchange(std::vector<wire::Packet>& replies) override {
    collect(&ByteStream::read_arrived, replies);
  }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return port_->pace(); }

 private:
  void collect(void (ByteStream::*read)(Bytes&), std::vector<wire::Packet>& replies) {
    if (!unsent_.empty()) {
      port_->write(bytes_of(std::exchange(unsent_, {})));
    }
    Bytes bytes;
    (*port_.*read)(bytes);
    cutter_.push(bytes, [&](wire::Packet reply) { replies.push_back(std::move(reply)); });
  }

  std::shared_ptr<ByteStream> port_;
  wire::Packet unsent_;
  PacketCutter cutter_;
};

/// USB gets the driver's own link code. A simulated card cannot die, so it has no answer time.
class TimedTransport final : public Transport {
 public:
  TimedTransport(std::shared_ptr<Platform> platform, int slot, const Link& link)
      : platform_(std::move(platform)), slot_(slot) {
    const auto port = std::make_shared<Port>(platform_, slot, link);
    if (link.kind != Link::Kind::Pcie) {
      inner_ = std::make_unique<LinkTransport>(port, LinkTiming(), slot);
    } else {
      inner_ = std::make_unique<PlainTransport>(port);
    }
  }

  void send(wire::PacketView request) override { inner_->send(request); }
  void poll(std::vector<wire::Packet>& replies) override { inner_->poll(replies); }
  void exchange(std::vector<wire::Packet>& replies) override { inner_->exchange(replies); }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return inner_->pace(); }
  [[nodiscard]] ModelledTime* modelled_time() const override { return platform_.get(); }
  [[nodiscard]] std::optional<std::uint64_t> cycles() const override {
    return platform_->cycles(slot_);
  }

 private:
  std::shared_ptr<Platform> platform_;
  int slot_;
  std::unique_ptr<Transport> inner_;
};

}  // namespace

std::vector<std::unique_ptr<Card>> open_cards(std::span<const Slot> slots) {
  const auto platform = std::make_shared<Platform>(slots);
  std::vector<std::unique_ptr<Card>> cards;
  for (const Slot& slot : slots) {
    cards.push_back(std::make_unique<WireCard>(
        std::make_unique<TimedTransport>(platform, static_cast<int>(cards.size()), slot.link)));
  }
  return cards;
}

}  // namespace quadrille::timed
