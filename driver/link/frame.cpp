#include "link/frame.hpp"

#include <zlib.h>

#include <utility>

namespace quadrille::wire {
namespace {

constexpr std::size_t kWordBytes = sizeof(Word);
constexpr std::size_t kShortestFrame = 3 * kWordBytes;
constexpr std::size_t kLongestFrame = kShortestFrame + kMaxFrameWords * kWordBytes;

void append_word(Bytes& bytes, Word word) {
  for (unsigned shift = 0; shift < 32; shift += 8) {
    bytes.push_back(static_cast<std::uint8_t>(word >> shift));
  }
}

Word word_at(const Bytes& bytes, std::size_t start) {
  Word word = 0;
  for (std::size_t index = 0; index < kWordBytes; ++index) {
    word |= Word{bytes[start + index]} << (8 * index);
  }
  return word;
}

Word crc_of(const Bytes& bytes, std::size_t size) {
  return static_cast<Word>(crc32_z(0, bytes.data(), size));
}

std::optional<Frame> parse(const Bytes& content) {
  const std::size_t size = content.size();
  if (size < kShortestFrame || size > kLongestFrame || size % kWordBytes != 0 ||
      crc_of(content, size - kWordBytes) != word_at(content, size - kWordBytes)) {
    return std::nullopt;
  }
  Frame frame{ControlWord::unpack(word_at(content, 0)),
              PlaceWord::unpack(word_at(content, kWordBytes))};
  for (std::size_t start = 2 * kWordBytes; start < size - kWordBytes; start += kWordBytes) {
    frame.payload.push_back(word_at(content, start));
  }
  return frame;
}

}  // namespace

void append_frame(Bytes& bytes, const Frame& frame) {
  Bytes content;
  append_word(content, frame.control.pack());
  append_word(content, frame.place.pack());
  for (const Word word : frame.payload) {
    append_word(content, word);
  }
  append_word(content, crc_of(content, content.size()));

  bytes.push_back(kFrameFlag);
  for (const std::uint8_t byte : content) {
    const bool special = byte == kFrameFlag || byte == kFrameEscape;
    if (special) {
      bytes.push_back(kFrameEscape);
    }
    bytes.push_back(special ? byte ^ kFrameEscapeBit : byte);
  }
  bytes.push_back(kFrameFlag);
}

void append_knock(Bytes& bytes) {
  // Each of these is a lone start bit, which brings a receiver into step.
  bytes.insert(bytes.end(), 2, 0xff);
  append_word(bytes, kKnock);
}

std::optional<Frame> Deframer::push(std::uint8_t byte) {
  const bool escaped = std::exchange(escaped_, false);
  if (byte == kFrameFlag) {
    std::optional<Frame> frame = escaped ? std::nullopt : parse(content_);
    spoilt_ += !frame && (escaped || !content_.empty()) ? 1 : 0;
    content_.clear();
    return frame;
  }
  if (byte == kFrameEscape && !escaped) {
    escaped_ = true;
  } else if (content_.size() <= kLongestFrame) {
    content_.push_back(escaped ? byte ^ kFrameEscapeBit : byte);
  }
  return std::nullopt;
}

}  // namespace quadrille::wire
