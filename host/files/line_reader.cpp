#include "files/line_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "quadrille/error.hpp"

namespace quadrille {
namespace {

constexpr std::string_view kByteOrderMark = "\ufeff";
constexpr char kDosEndOfFile = 0x1a;

/// Files that were joined have marks in the middle, and text from the web has no-break spaces.
void tidy(std::string& line) {
  std::erase_if(line, [](char byte) { return byte == 0 || byte == kDosEndOfFile; });
  if (is_utf8(line)) {
    boost::replace_all(line, kByteOrderMark, "");
    boost::replace_all(line, "\u00a0", " ");
  } else if (line.starts_with(kByteOrderMark)) {
    line.erase(0, kByteOrderMark.size());
  }
}

}  // namespace

LineReader::LineReader(TextFile file, InputFile::Use use)
    : file_(std::move(file.path), use), encoding_(std::move(file.encoding)) {
  start();
}

void LineReader::start() {
  std::string bytes;
  for (std::string_view block;
       bytes.size() < kBytesToTellWideEncoding && !(block = file_.read()).empty();) {
    bytes += block;
  }
  encoding_ = encoding_ ? encoding_ : wide_encoding_of(bytes);
  if (encoding_) {
    decoder_.emplace(*encoding_);
  }
  accept(bytes);
  earlier_bytes_ = 0;
  line_number_ = 0;
  after_return_ = false;
}

void LineReader::rewind() {
  file_.rewind();
  start();
}

void LineReader::accept(std::string_view bytes) {
  earlier_bytes_ += text_.size();
  used_ = 0;
  text_ = decoder_ ? "" : bytes;
  undecodable_ = decoder_ && !decoder_->decode(bytes, text_);
}

void LineReader::refuse_length(int line) const {
  throw InputError(locate(line, fmt::format("the line is longer than {} bytes", longest_line_)));
}

bool LineReader::read_ahead() {
  const int number = line_number_ + static_cast<int>(ahead_.size()) + 1;
  std::string line;
  for (bool ended = false; !ended;) {
    if (used_ == text_.size()) {
      if (undecodable_) {
        throw InputError(locate(number, fmt::format("this is not {}", *encoding_)));
      }
      const std::string_view block = file_.read();
      if (block.empty() && line.empty()) {
        return false;
      }
      ended = block.empty();
      accept(block);
    } else if (const char byte = text_[used_++]; byte == '\n' || byte == '\r') {
      ended = !std::exchange(after_return_, byte == '\r') || byte == '\r';
    } else {
      after_return_ = after_return_ && byte == 0;
      line += byte;
      if (line.size() > kLongestAllowed) {
        refuse_length(number);
      }
    }
  }
  tidy(line);
  ahead_.push_back(std::move(line));
  return true;
}

const std::string* LineReader::peek(std::size_t skipped) {
  while (ahead_.size() <= skipped && read_ahead()) {
  }
  return skipped < ahead_.size() ? &ahead_[skipped] : nullptr;
}

std::optional<std::string> LineReader::next() {
  if (peek(0) == nullptr) {
    return std::nullopt;
  }
  std::string line = std::move(ahead_.front());
  ahead_.pop_front();
  ++line_number_;
  if (line.size() > longest_line_) {
    refuse_length(line_number_);
  }
  return line;
}

std::optional<double> LineReader::share_read() const {
  const auto share = file_.share_read();
  const auto given = static_cast<double>(earlier_bytes_ + used_);
  const auto read = static_cast<double>(std::max<std::uint64_t>(earlier_bytes_ + text_.size(), 1));
  return share ? std::optional(*share * given / read) : std::nullopt;
}

std::string LineReader::locate(int line, std::string_view message) const {
  return fmt::format("{}:{}: {}", file_.path(), line, message);
}

}  // namespace quadrille
