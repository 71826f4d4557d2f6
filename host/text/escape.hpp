// One function for each place that users' text goes, so that it stays text there. A control
// character is one of C0, C1 or DEL, or one that breaks a line or turns its direction.
#pragma once

#include <string>
#include <string_view>

namespace quadrille {

/// Shows a control character as \u009b, but for tabs and line feeds, and a byte that is not UTF-8
/// as \xe9.
std::string terminal_text(std::string_view text);

/// For a tag's value or a comment. Control characters become spaces; every other byte is kept.
std::string pgn_text(std::string_view text);

/// For an element's content or an attribute's value.
std::string svg_text(std::string_view text);

/// Valid UTF-8, which is all that a JSON string can hold: any other byte is shown as \xe9.
std::string json_text(std::string_view text);

}  // namespace quadrille
