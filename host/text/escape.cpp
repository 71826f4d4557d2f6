#include "text/escape.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "text/encoding.hpp"

namespace quadrille {
namespace {

/// Joins what `write` makes of each character's code and bytes. The code is negative for bytes that
/// are not UTF-8.
template <typename Write>
std::string rewritten(std::string_view text, Write write) {
  std::string result;
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 code = 0;
    U8_NEXT(text.data(), next, text.size(), code);  // NOLINT(bugprone-*): ICU's macro
    result += write(code, text.substr(start, next - start));
  }
  return result;
}

bool is_control(UChar32 code) {
  const auto type = static_cast<UCharCategory>(u_charType(code));
  // Hebrew and Arabic names need the marks among the bidi controls, which act as letters do.
  const UCharDirection direction = u_charDirection(code);
  const bool mark = direction == U_LEFT_TO_RIGHT || direction == U_RIGHT_TO_LEFT ||
                    direction == U_RIGHT_TO_LEFT_ARABIC;
  return type == U_CONTROL_CHAR || type == U_LINE_SEPARATOR || type == U_PARAGRAPH_SEPARATOR ||
         (u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) != 0 && !mark);
}

std::string in_hex(std::string_view bytes) {
  std::string text;
  for (const unsigned char byte : bytes) {
    text += fmt::format("\\x{:02x}", byte);
  }
  return text;
}

}  // namespace

std::string terminal_text(std::string_view text) {
  return rewritten(text, [](UChar32 code, std::string_view bytes) {
    if (code < 0) {
      return in_hex(bytes);
    }
    return code != '\n' && code != '\t' && is_control(code) ? fmt::format("\\u{:04x}", code)
                                                            : std::string(bytes);
  });
}

std::string pgn_text(std::string_view text) {
  // In a code page, some letters side by side happen to spell a control character in UTF-8.
  const UChar32 end = is_utf8(text) ? UCHAR_MAX_VALUE : 0x80;
  return rewritten(text, [end](UChar32 code, std::string_view bytes) {
    return code >= 0 && code < end && is_control(code) ? std::string_view(" ") : bytes;
  });
}

std::string svg_text(std::string_view text) {
  return rewritten(terminal_text(text), [](UChar32 code, std::string_view bytes) {
    const bool markup = bytes.find_first_of("&<>\"'") != std::string_view::npos;
    return markup ? fmt::format("&#{};", code) : std::string(bytes);
  });
}

std::string json_text(std::string_view text) {
  return rewritten(text, [](UChar32 code, std::string_view bytes) {
    return code < 0 ? in_hex(bytes) : std::string(bytes);
  });
}

}  // namespace quadrille
