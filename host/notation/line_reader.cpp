#include "notation/line_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <bit>
#include <cerrno>
#include <filesystem>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr int kEnd = std::char_traits<char>::eof();
constexpr char32_t kByteOrderMark = 0xfeff;
constexpr char32_t kNoBreakSpace = 0xa0;
constexpr char32_t kDosEndOfFile = 0x1a;
constexpr char32_t kReplacement = 0xfffd;

bool is_surrogate(char32_t code) { return code >= 0xd800 && code <= 0xdfff; }

/// Empty if `bytes` is not valid UTF-8.
std::optional<std::u32string> from_utf8(const std::u32string& bytes) {
  constexpr std::array<char32_t, 5> kSmallest = {0, 0, 0x80, 0x800, 0x10000};
  std::u32string codes;
  for (std::size_t at = 0; at < bytes.size();) {
    const auto length =
        static_cast<std::size_t>(std::countl_one(static_cast<std::uint8_t>(bytes[at])));
    if (length == 1 || length > 4 || at + length > bytes.size()) {
      return std::nullopt;
    }
    char32_t code = bytes[at++] & (0x7fU >> length);
    for (std::size_t more = 1; more < length; ++more, ++at) {
      if ((bytes[at] & 0xc0U) != 0x80) {
        return std::nullopt;
      }
      code = code << 6U | (bytes[at] & 0x3fU);
    }
    if (code < kSmallest[length] || code > 0x10ffff || is_surrogate(code)) {
      return std::nullopt;
    }
    codes += code;
  }
  return codes;
}

std::u32string from_windows_1252(std::u32string bytes) {
  // Where it differs from Latin-1: bytes 0x80 to 0x9f.
  constexpr std::u32string_view kHigh =
      U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  for (char32_t& code : bytes) {
    code = code >= 0x80 && code < 0xa0 ? kHigh[code - 0x80] : code;
  }
  return bytes;
}

std::u32string from_utf16(const std::u32string& units) {
  std::u32string codes;
  for (std::size_t at = 0; at < units.size(); ++at) {
    if (units[at] >> 10U == 0x36 && at + 1 < units.size() && units[at + 1] >> 10U == 0x37) {
      codes +=
          static_cast<char32_t>(0x10000 + ((units[at] & 0x3ffU) << 10U | (units[at + 1] & 0x3ffU)));
      ++at;
    } else {
      codes += is_surrogate(units[at]) ? kReplacement : units[at];
    }
  }
  return codes;
}

std::string to_plain_utf8(const std::u32string& codes) {
  std::string text;
  for (const char32_t code : codes) {
    if (code == kByteOrderMark || code == kDosEndOfFile) {
      continue;
    }
    if (code < 0x80 || code == kNoBreakSpace) {
      text += code == kNoBreakSpace ? ' ' : static_cast<char>(code);
      continue;
    }
    const unsigned more = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
    text += static_cast<char>(0xff80U >> more | code >> (6 * more));
    for (unsigned left = more; left-- > 0;) {
      text += static_cast<char>(0x80U | (code >> (6 * left) & 0x3fU));
    }
  }
  return text;
}

}  // namespace

bool can_read_twice(const std::string& path) {
  std::error_code unreadable;
  return std::filesystem::is_regular_file(path, unreadable);
}

LineReader::LineReader(std::string path, std::size_t longest_line)
    : path_(std::move(path)), longest_line_(longest_line), file_(path_, std::ios::binary) {
  if (!file_) {
    throw InputError(
        fmt::format("cannot read {}: {}", path_, std::generic_category().message(errno)));
  }
  if (std::filesystem::is_directory(path_)) {
    throw InputError(fmt::format("cannot read {}: it is a folder", path_));
  }
  detect_encoding();
}

void LineReader::detect_encoding() {
  read_ahead_.resize(4);
  read_ahead_.resize(file_.rdbuf()->sgetn(read_ahead_.data(), 4));
  if (read_ahead_.starts_with("\x1f\x8b") || read_ahead_ == "PK\x03\x04" ||
      read_ahead_ == "\x28\xb5\x2f\xfd") {
    throw InputError(fmt::format("cannot read {}: it is compressed, so unpack it first", path_));
  }
  if (read_ahead_.starts_with("\xff\xfe")) {
    encoding_ = Encoding::Utf16Little;
  } else if (read_ahead_.starts_with("\xfe\xff")) {
    encoding_ = Encoding::Utf16Big;
  } else if (read_ahead_.starts_with("\xef\xbb\xbf")) {
    read_ahead_.erase(0, 3);
  }
}

int LineReader::next_byte() {
  if (read_ahead_.empty()) {
    return file_.rdbuf()->sbumpc();
  }
  const int byte = static_cast<unsigned char>(read_ahead_.front());
  read_ahead_.erase(0, 1);
  return byte;
}

int LineReader::next_unit() {
  const int first = next_byte();
  if (encoding_ == Encoding::EightBit) {
    return first;
  }
  const int second = next_byte();
  if (second == kEnd) {
    return kEnd;
  }
  return encoding_ == Encoding::Utf16Little ? second * 256 + first : first * 256 + second;
}

std::optional<std::string> LineReader::next() {
  std::u32string units;
  int unit = kEnd;
  ++line_number_;
  for (std::size_t seen = 0; (unit = next_unit()) != kEnd; ++seen) {
    if (seen > longest_line_) {
      throw InputError(locate(fmt::format("the line is longer than {} bytes", longest_line_)));
    }
    if (unit == 0 || (std::exchange(after_return_, unit == '\r') && unit == '\n')) {
      continue;
    }
    if (unit == '\n' || unit == '\r') {
      break;
    }
    units += static_cast<char32_t>(unit);
  }
  if (unit == kEnd && units.empty()) {
    --line_number_;
    return std::nullopt;
  }
  if (encoding_ != Encoding::EightBit) {
    return to_plain_utf8(from_utf16(units));
  }
  const auto codes = from_utf8(units);
  return to_plain_utf8(codes ? *codes : from_windows_1252(units));
}

std::string LineReader::locate(int line, std::string_view message) const {
  return fmt::format("{}:{}: {}", path_, line, message);
}

}  // namespace quadrille
