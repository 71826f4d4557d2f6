// Bytes into text, by ICU. The program's text is UTF-8, in which bytes that are not UTF-8 stand for
// themselves: nothing tells one code page from another, so they are carried and never guessed at.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct UConverter;

namespace quadrille {

bool is_utf8(std::string_view bytes);

/// For comparing UTF-8 text whatever its case, and however its accents are encoded.
std::string case_folded(std::string_view text);

/// The name of the UTF-16 or UTF-32 that a file is in, if it is, from its first bytes.
std::optional<std::string> wide_encoding_of(std::string_view start);
inline constexpr std::size_t kBytesToTellWideEncoding = 32;

/// Turns a stream of bytes into UTF-8. A character may span two calls.
class Decoder {
 public:
  /// Throws InputError for a name that ICU does not know.
  explicit Decoder(const std::string& encoding);

  /// Adds to `text`. False if it stopped at bytes that the encoding does not have.
  bool decode(std::string_view bytes, std::string& text);

 private:
  std::unique_ptr<UConverter, void (*)(UConverter*)> converter_;
};

}  // namespace quadrille
