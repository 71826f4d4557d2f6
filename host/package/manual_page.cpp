#include <fmt/format.h>

#include "descriptions.hpp"

namespace quadrille::package {
namespace {

constexpr std::string_view kOpening = R"(.SH NAME
quadrille \- chess coprocessor and UCI engine
.SH SYNOPSIS
.B quadrille
.RI [ options ]
.RI [ command ]
.SH DESCRIPTION
Quadrille generates, counts and searches chess moves on a
.IR card :
an FPGA board on USB or PCIe, a simulation of its RTL, or an emulator with the same replies.
With no command, it speaks UCI.
No image has run on a physical board.
.SH OPTIONS
These go before or after the command.
)";

constexpr std::string_view kClosing = R"(.SH EXIT STATUS
0 for success, 1 if a check or the card failed, and 2 for bad input.
.SH FILES
.TP
.I ~/.cache/quadrille
The FPGA tools and images of
.BR flash .
.B XDG_CACHE_HOME
moves it.
.SH SEE ALSO
The manual, which starts at
.I share/doc/quadrille/README.md
under the program's prefix.
)";

/// A line that roff takes as text, whatever it starts with.
std::string plain(std::string_view text) {
  std::string line = "\\&";
  for (const char letter : text) {
    line += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
  }
  return line;
}

std::string options_of(const CLI::App& parser) {
  std::string text;
  for (const CLI::Option* option : parser.get_options()) {
    if (parser.get_parent() != nullptr && option == parser.get_help_ptr()) {
      continue;
    }
    const std::string value = takes_value(*option) ? option->get_type_name() : "";
    text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", plain(option->get_name(false, true)),
                        plain(value), plain(option->get_description()));
  }
  return text;
}

std::string synopsis_of(const CLI::App& command, const std::string& name) {
  std::string line = "quadrille " + name + " [options]";
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_positional()) {
      line += option->get_required() ? " " + option->get_name() : " [" + option->get_name() + "]";
    } else if (option->get_required()) {
      line += " " + option->get_name() + " " + option->get_type_name();
    }
  }
  return commands_of(command).empty() ? line : line + " command";
}

std::string sections_of(const CLI::App& parser, const std::string& path) {
  std::string text;
  for (const CLI::App* command : commands_of(parser)) {
    const std::string name = path + command->get_name();
    text += fmt::format(".SS {}\n\\fB{}\\fR\n.PP\n{}\n{}{}", plain(name),
                        plain(synopsis_of(*command, name)), plain(command->get_description()),
                        options_of(*command), sections_of(*command, name + " "));
  }
  return text;
}

}  // namespace

std::string manual_page(const CLI::App& program) {
  return fmt::format(".TH QUADRILLE 1 \"\" \"Quadrille {}\"\n{}{}.SH COMMANDS\n{}{}",
                     QUADRILLE_VERSION, kOpening, options_of(program), sections_of(program, ""),
                     kClosing);
}

}  // namespace quadrille::package
