// An FTDI chip, wired to the UART pins of a Verilated board.
#include <utility>

#include "link/board_models.hpp"
#include "link/mock_device.hpp"
#include "models/ftdi_chip.hpp"

namespace quadrille::testing {
namespace {

struct ChipFacts {
  unsigned product_id, release;
  int channels, wired_channel;
  FtdiChip::Model model;
};

ChipFacts facts_of(const nlohmann::json& spec) {
  const std::map<std::string, ChipFacts> chips = {
      {"ft231x", {0x6015, 0x1000, 1, 0, {false, 512}}},
      {"ft2232h", {0x6010, 0x0700, 2, 1, {true, 4096}}},
      {"ft4232h", {0x6011, 0x0800, 4, 2, {true, 2048}}}};
  return chips.at(spec.at("chip"));
}

Bytes descriptors_of(const ChipFacts& chip, unsigned packet_bytes, bool has_serial) {
  Bytes bytes;
  const auto append = [&](std::initializer_list<unsigned> values) {
    bytes.insert(bytes.end(), values.begin(), values.end());
  };
  const auto channels = static_cast<unsigned>(chip.channels);
  append({18, 1, 0, 2, 0, 0, 0, 64, 0x03, 0x04, chip.product_id, chip.product_id >> 8U});
  append({0, chip.release >> 8U, 1, 2, has_serial ? 3U : 0U, 1});
  append({9, 2, 9 + 23 * channels, 0, channels, 1, 0, 0x80, 250});
  for (unsigned channel = 0; channel < channels; ++channel) {
    append({9, 4, channel, 0, 2, 0xff, 0xff, 0xff, 2});
    for (const unsigned endpoint : {0x81 + 2 * channel, 0x02 + 2 * channel}) {
      append({7, 5, endpoint, 2, packet_bytes, packet_bytes >> 8U, 0});
    }
  }
  return bytes;
}

class FtdiBoard final : public MockDevice {
 public:
  explicit FtdiBoard(const nlohmann::json& spec)
      : facts_(facts_of(spec)),
        chip_(facts_.model),
        description_{descriptors_of(facts_, chip_.packet_bytes(), spec.contains("serial")),
                     facts_.model.high_speed ? 480 : 12,
                     spec.at("product"),
                     spec.contains("serial")
                         ? std::optional<std::string>(spec.at("serial").get<std::string>())
                         : std::nullopt,
                     0x02 + 2 * facts_.wired_channel,
                     0x81 + 2 * facts_.wired_channel,
                     true} {
    if (const std::string design = spec.at("design"); design != "none") {
      pins_ = board_model(design).pins;
    }
  }

  [[nodiscard]] const Description& description() const override { return description_; }

  bool control(std::span<const std::uint8_t> setup) override {
    // The FT231X's baud request may carry no port number.
    const bool other_channel = facts_.channels > 1 && setup[4] != facts_.wired_channel + 1;
    return other_channel ||
           chip_.control(setup[1], setup[2] | setup[3] << 8U, setup[4] | setup[5] << 8U);
  }

  void exchange(BulkRequest* write, BulkRequest* read) override {
    const Seconds now = pins_ ? pins_->now() : idle_time_ += std::chrono::microseconds(100);
    if (write != nullptr) {
      write->moved += chip_.accept(write->buffer.subspan(write->moved));
      write->done = write->moved == write->buffer.size();
    }
    if (const auto packet =
            read != nullptr && starve_bytes_ == 0 ? chip_.next_packet(now) : std::nullopt) {
      std::ranges::copy(*packet, read->buffer.subspan(read->moved).begin());
      read->moved += packet->size();
      read->done = packet->size() < chip_.packet_bytes() || read->moved == read->buffer.size();
    }
    if (pins_) {
      cross_wire();
    }
    while (!pins_ && chip_.byte_for_wire()) {
    }
  }

  bool run(bool claimed) override {
    constexpr int kClocks = 60;
    if (pins_ && claimed) {
      pins_->run(kClocks);
    }
    return pins_ && claimed;
  }

  nlohmann::json update(const nlohmann::json& changes) override {
    mute_ = changes.value("mute", mute_);
    top_baud_ = changes.value("top_baud", top_baud_);
    starve_bytes_ = changes.value("starve_bytes", starve_bytes_);
    spoil_after_ = changes.value("spoil_after", spoil_after_);
    return {{"bytes_to_host", bytes_to_host_},
            {"latency_ms", chip_.latency_ms()},
            {"overruns", chip_.overruns()},
            {"baud", chip_.baud()},
            {"spoil_after", spoil_after_}};
  }

 private:
  void cross_wire() {
    pins_->baud = chip_.baud();
    for (std::optional<std::uint8_t> byte;
         pins_->to_card.size() < 2 && (byte = chip_.byte_for_wire());) {
      pins_->to_card.push_back(*byte);
    }
    for (const std::uint8_t byte : std::exchange(pins_->from_card, {})) {
      starve_bytes_ -= starve_bytes_ > 0 ? 1 : 0;
      const bool lost = spoil_after_ == 0;
      spoil_after_ -= spoil_after_ >= 0 ? 1 : 0;
      const bool garbled = ++bytes_to_host_ % 100 == 0 && chip_.baud() > top_baud_;
      if (!lost && !mute_) {
        chip_.byte_from_wire(garbled ? byte ^ 0x10U : byte);
      }
    }
  }

  ChipFacts facts_;
  FtdiChip chip_;
  Description description_;
  std::unique_ptr<SerialDevice> pins_;
  Seconds idle_time_{};
  int bytes_to_host_ = 0;

  bool mute_ = false;
  double top_baud_ = 1e9;  ///< above this, the wire spoils every hundredth byte
  int starve_bytes_ = 0;   ///< the host controller reads nothing while this many arrive
  int spoil_after_ = -1;   ///< one byte to the host is lost after this many
};

}  // namespace

std::unique_ptr<MockDevice> ftdi_board(const nlohmann::json& spec) {
  return std::make_unique<FtdiBoard>(spec);
}

}  // namespace quadrille::testing
