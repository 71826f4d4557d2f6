#include "files/file_kind.hpp"

#include <algorithm>
#include <array>
#include <regex>

#include "common/text.hpp"

namespace quadrille {
namespace {

using namespace std::string_view_literals;

/// Titles and comments may come first.
constexpr std::size_t kBytesLookedAt = 1U << 16U;

struct Sign {
  FileKind kind;
  const char* line_start;  ///< a regular expression
  std::string_view extension{};
};

constexpr std::array kSigns = {
    Sign{FileKind::Pgn,
         R"(\[\w+\s+"|1\s*\.?\s*([a-h][34]|N[acfh]3)\s*([a-h][56]|N[acfh]6|[^a-z\s]|$))", ".pgn"},
    Sign{FileKind::Epd, R"(([1-8A-Za-z]+/){7})", ".epd"},
    Sign{FileKind::Svg, R"(<svg\b)", ".svg"},
    Sign{FileKind::Html, "<!DOCTYPE html>", ".html"},
    Sign{FileKind::Results, R"(\{"positions":\[|line +id +(bestmove|solution))"},
    Sign{FileKind::Csv, R"(([a-h],[1-8],){2,4}[a-z-]+$)"},
    Sign{FileKind::Weights, "quadrille-weights"},
    Sign{FileKind::Style, "quadrille-style"},
    Sign{FileKind::Report, "The style of .*, from \\d+ moves"},
    Sign{FileKind::Rules, "# quadrille-rules"},
    Sign{FileKind::Population, "quadrille-population"},
    Sign{FileKind::Journal, "quadrille-journal"},
};

std::optional<FileKind> kind_of_line(std::string_view line) {
  static const std::vector<std::regex> patterns = [] {
    std::vector<std::regex> all;
    all.reserve(kSigns.size());
    for (const Sign& sign : kSigns) {
      all.emplace_back(std::string(R"(\s*()") + sign.line_start + ')');
    }
    return all;
  }();
  line = line.substr(0, 200);
  for (std::size_t index = 0; index < kSigns.size(); ++index) {
    if (std::regex_search(line.begin(), line.end(), patterns[index],
                          std::regex_constants::match_continuous)) {
      return kSigns[index].kind;
    }
  }
  return std::nullopt;
}

std::string extension_of(const std::filesystem::path& path) {
  return in_small_letters(path.extension().string());
}

FileKind kind_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(has_compressed_name(path) ? path.stem() : path);
  const auto* const sign = std::ranges::find(kSigns, extension, &Sign::extension);
  return extension.empty() || sign == kSigns.end() ? FileKind::OtherText : sign->kind;
}

struct KnownLine {
  FileKind kind;
  bool first;  ///< of those that are not blank
};

std::optional<KnownLine> first_known_line(LineReader& text) {
  bool first = true;
  const std::string* line = nullptr;
  for (std::size_t index = 0, bytes = 0;
       bytes < kBytesLookedAt && (line = text.peek(index)) != nullptr; ++index) {
    if (const auto kind = kind_of_line(*line)) {
      return KnownLine{*kind, first};
    }
    first = first && split_words(*line).empty();
    bytes += line->size() + 1;
  }
  return std::nullopt;
}

}  // namespace

std::string_view describe(FileKind kind) {
  constexpr std::array kNames = {"a PGN file",
                                 "an EPD file",
                                 "an SVG picture",
                                 "a web page",
                                 "an ending's CSV rows",
                                 "a list of results",
                                 "a weights file",
                                 "a style file",
                                 "a style's report",
                                 "an evolved program",
                                 "a population of programs",
                                 "a journal",
                                 "a file of self-play games",
                                 "a training checkpoint",
                                 "an endgame table",
                                 "an FST waveform",
                                 "a compressed file",
                                 "some other text",
                                 "some other data"};
  return kNames.at(static_cast<std::size_t>(kind));
}

bool has_compressed_name(const std::filesystem::path& path) {
  constexpr std::array kExtensions = {".gz"sv, ".bz2"sv, ".xz"sv, ".zst"sv, ".zip"sv};
  return std::ranges::count(kExtensions, extension_of(path)) != 0;
}

FileKind kind_of_text(LineReader& text) {
  const auto found = first_known_line(text);
  return found ? found->kind : kind_named_by(text.file().path());
}

std::optional<FileKind> kind_of_file(const std::filesystem::path& path) {
  // The type and the length of an FST file's first block.
  constexpr std::string_view kWaveformStart = "\0\0\0\0\0\0\0\x01\x49"sv;
  constexpr std::array kBinaryStarts = {std::pair(kWaveformStart, FileKind::Waveform),
                                        std::pair("QDENDING"sv, FileKind::EndgameTable),
                                        std::pair("quadrille-games "sv, FileKind::SelfPlayGames),
                                        std::pair("quadrille-checkpoint "sv, FileKind::Checkpoint)};
  if (file_size(path) == 0) {
    return std::nullopt;
  }
  InputFile file(path, InputFile::Use::Output);
  if (file.packed()) {
    return FileKind::Compressed;
  }
  const std::string_view start = file.read();
  for (const auto& [bytes, kind] : kBinaryStarts) {
    if (start.starts_with(bytes)) {
      return kind;
    }
  }
  // Text may have a stray control character, but in other data one byte in ten is one.
  const auto controls = std::ranges::count_if(
      start, [](unsigned char byte) { return byte > 0 && byte < ' ' && std::isspace(byte) == 0; });
  if (controls > 1 + std::ssize(start) / 50 && !wide_encoding_of(start)) {
    return FileKind::OtherBytes;
  }
  LineReader text({path.string()}, InputFile::Use::Output);
  const auto found = first_known_line(text);
  const FileKind named = kind_named_by(path);
  // Notes may quote a game.
  if (found && !found->first && found->kind != named) {
    return FileKind::OtherText;
  }
  return found ? found->kind : named;
}

}  // namespace quadrille
