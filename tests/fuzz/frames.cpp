#include <algorithm>
#include <cstring>
#include <tuple>

#include "fuzz/parsers.hpp"
#include "link/link_transport.hpp"
#include "quadrille/error.hpp"

namespace quadrille::fuzz {
namespace {

using wire::Frame;
using wire::FrameKind;
using wire::Packet;
using wire::Word;

constexpr unsigned kRaw = 0x80;

/// A card that says what a script tells it to. A byte gives a count, and then come that many bytes
/// of noise, or a frame of that many words. A frame gets the right connection number and CRC, which
/// no fuzzer would find.
class ScriptedCard final : public ByteStream {
 public:
  explicit ScriptedCard(std::string_view script) : script_(script) {}

  void write(std::span<const std::uint8_t> bytes) override {
    for (const std::uint8_t byte : bytes) {
      const auto frame = deframer_.push(byte);
      connection_ = frame ? frame->control.connection : connection_;
    }
  }

  void read(Bytes& bytes) override {
    now_ += Seconds(0.01);
    if (script_.empty()) {
      return;
    }
    const unsigned count = take<std::uint8_t>();
    if (count >= kRaw) {
      std::generate_n(std::back_inserter(bytes), count - kRaw,
                      [&] { return take<std::uint8_t>(); });
      return;
    }
    Frame frame = {wire::ControlWord::unpack(take<Word>()), wire::PlaceWord::unpack(take<Word>())};
    frame.control.connection ^= connection_;
    std::generate_n(std::back_inserter(frame.payload), count, [&] { return take<Word>(); });
    wire::append_frame(bytes, frame);
  }

  [[nodiscard]] Seconds now() const override { return now_; }
  [[nodiscard]] bool has_more() const { return !script_.empty(); }

 private:
  template <typename Number>
  Number take() {
    Number number = 0;
    const std::size_t size = std::min(sizeof number, script_.size());
    std::memcpy(&number, script_.data(), size);
    script_.remove_prefix(size);
    return number;
  }

  std::string_view script_;
  wire::Deframer deframer_;
  Word connection_ = 0;
  Seconds now_{};
};

bool frames(const std::string& input) try {
  const auto card = std::make_shared<ScriptedCard>(input);
  LinkTransport link(card, {.tries = 5}, 1);
  std::tuple<GenerateJob, PerftJob, DeepenJob, IdentifyJob, NetworkJob, ExchangeJob> jobs;
  Word tags = 0;
  std::apply([&](auto&... job) { (link.send(wire::encode_request(job, tags++)), ...); }, jobs);

  std::vector<Packet> replies;
  while (card->has_more() && replies.size() < tags) {
    link.poll(replies);
  }
  for (const Packet& reply : replies) {
    Word tag = 0;
    const auto offer = [&](auto& job) {
      if (wire::ReplyHeader::unpack(reply.at(0)).tag == tag++) {
        wire::decode_reply(reply, job);
      }
    };
    std::apply([&](auto&... job) { (offer(job), ...); }, jobs);
  }
  const GenerateJob& list = std::get<GenerateJob>(jobs);
  require(list.found <= list.count, "a list is no longer than was asked");
  return !replies.empty();
} catch (const CardError&) {
  return false;
}

std::string scripted(FrameKind kind, Word offset, Packet words = {}) {
  const std::size_t count = words.size();
  words.insert(words.begin(),
               {wire::ControlWord{.kind = static_cast<Word>(kind), .credit = 200}.pack(),
                wire::PlaceWord{.offset = offset}.pack()});
  std::string bytes(1 + words.size() * sizeof(Word), static_cast<char>(count));
  std::memcpy(&bytes[1], words.data(), bytes.size() - 1);
  return bytes;
}

Word header(Word tag, wire::Opcode opcode, Word length) {
  return wire::ReplyHeader{.tag = tag, .opcode = static_cast<Word>(opcode), .length = length}
      .pack();
}

}  // namespace

Parser frame_parser() {
  using wire::Opcode;
  const std::string closed = scripted(FrameKind::Closed, wire::kProtocolVersion);
  const std::string opening = closed + scripted(FrameKind::Data, 0);
  const std::string count = scripted(FrameKind::Data, 0, {header(1, Opcode::Perft, 2), 20, 0});
  const std::string rest =
      scripted(FrameKind::Gap, 3,
               {header(0, Opcode::Generate, 1), 0x70c, header(2, Opcode::Deepen, 2), 0, 1,
                header(4, Opcode::LoadNetwork, 0)});
  return {"frame",
          frames,
          {opening + count + "\x83\x7e\x01\x7d" + rest, opening + closed + opening + count}};
}

}  // namespace quadrille::fuzz
