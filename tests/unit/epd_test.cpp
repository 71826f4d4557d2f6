#include <fmt/format.h>
#include <fmt/ranges.h>

#include "files/line_reader.hpp"
#include "perft/suite.hpp"
#include "quadrille/error.hpp"
#include "quadrille/fen.hpp"
#include "support/catch.hpp"
#include "support/temporary_file.hpp"

namespace quadrille::testing {
namespace {

using namespace std::string_literals;

const std::string kKings = "4k3/8/8/8/8/8/8/4K3 w - -";

void ignore(const std::string& /*warning*/) {}

void read_suite(const std::string& path) {
  const EpdFile suite({path}, CastlingLetters::Guarded, ignore, suite_entry_of);
}

std::string summary(const std::string& content, std::optional<std::string> encoding = {}) {
  const TemporaryFile file(content);
  LineReader reader({file.path(), std::move(encoding)});
  std::string text;
  read_epd(reader, CastlingLetters::Guarded, ignore, [&](const EpdRecord& record) {
    text += to_fen(record.position);
    for (const EpdOperation& operation : record.operations) {
      text += fmt::format(" {}({})", operation.name, fmt::join(operation.operands, ","));
    }
    text += '\n';
  });
  return text;
}

std::string utf16(const std::string& latin_1, bool little) {
  std::string bytes = little ? "\xff\xfe" : "\xfe\xff";
  for (const char letter : latin_1) {
    bytes += little ? std::string{letter, 0} : std::string{0, letter};
  }
  return bytes;
}

}  // namespace

TEST_CASE("A file reads the same however it was saved") {
  const std::string latin_1 = kKings + " id \"R\xe9ti; 1921\"; D1 5;";
  const std::string line = kKings + " 0 1 ;id \"R\xc3\xa9ti; 1921\" ;D1 5";
  const std::string expected = kKings + " 0 1 id(R\xc3\xa9ti; 1921) D1(5)\n";
  const std::string content = GENERATE_COPY(
      line + "\n" + line, line + "\r\n" + line + "\r\n", line + "\r" + line + "\r\x1a",
      "\xef\xbb\xbf" + line + "\n\xef\xbb\xbf" + line, "\0"s + line + "\r\0\n"s + line + "\0\0"s,
      utf16(latin_1 + "\r\n" + latin_1, true), utf16(latin_1 + "\n" + latin_1, false),
      "# a\n\n \t\n" + line + "; // b\n; c\n% d\n\t  " + line + "\xc2\xa0;;\n");
  CHECK(summary(content) == expected + expected);
  CHECK(summary(latin_1, "windows-1252") == expected);
  CHECK(summary(latin_1) == kKings + " 0 1 id(R\xe9ti; 1921) D1(5)\n");
}

TEST_CASE("A move on the c-file is no comment, even in the first operation") {
  CHECK(summary(kKings + " pv e4 c5 Nf3; sm c4;") == kKings + " 0 1 pv(e4,c5,Nf3) sm(c4)\n");
  CHECK(summary(kKings + " 0 1 sm c4;") == kKings + " 0 1 sm(c4)\n");
  CHECK(summary(kKings + " 0 1 c0 no bm here;") == kKings + " 0 1 c0(no,bm,here)\n");
}

TEST_CASE("Written operands never read back as operations") {
  using Operands = std::vector<std::string>;
  const Operands operands = GENERATE(values<Operands>(
      {{"fmvn", "9"}, {"1", "bm", "Kd1"}, {"a b", "D1"}, {"x", "c4", "a b"}, {"e4", "c5"}}));
  const EpdRecord record = {.position = parse_fen(kKings).position,
                            .operations = {{"a", operands}, {"b", operands}}};
  CHECK(summary(to_epd(record)) ==
        fmt::format("{0} 0 1 a({1}) b({1})\n", kKings, fmt::join(operands, ",")));
}

TEST_CASE("A bad suite line is refused with its line and cause") {
  using Row = std::pair<std::string, std::string>;
  const auto [line, cause] = GENERATE(values<Row>({
      {"4k3/8 w - - ;D1 5", "2 ranks"},
      {kKings, "no count"},
      {kKings + " ;D1", "needs one count"},
      {kKings + " ;D1 5 D2 25", "needs one count"},
      {kKings + " ;D1 five", "'five'"},
      {kKings + " ;D1 -5", "'-5'"},
      {kKings + " ;D1 18446744073709551616", "below 2^64"},
      {kKings + " ;D31 5", "depth 31"},
      {kKings + " ;E1 5", "'E1'"},
      {kKings + " ;D1 5 ;D1 6", "two different counts"},
      {kKings + " ;D1 5 ;id \"open", "not closed"},
      {std::string(LineReader::kLongestLine + 1, ' '), "longer than"},
  }));
  const TemporaryFile file(kKings + " ;D1 5\r\n\r\n" + line + "\r\n");
  const std::string message = message_of<InputError>([&] { read_suite(file.path()); });
  CAPTURE(message);
  CHECK(message.starts_with(file.path() + ":3: "));
  CHECK(mentions(message, cause));
}

TEST_CASE("A file that is no suite at all is refused") {
  const auto refusal = [](const std::string& path) {
    return message_of<InputError>([&] { read_suite(path); });
  };
  CHECK(mentions(refusal(TemporaryFile("# nothing\n").path()), "no positions"));
  CHECK(mentions(refusal(TemporaryFile("\x1f\x8b\x08\0\0\0\0\0\0\x03K"s).path()), "truncated"));
  CHECK(mentions(refusal("/"), "folder"));
  CHECK(mentions(refusal("/no/such/file"), "No such file"));
}

}  // namespace quadrille::testing
