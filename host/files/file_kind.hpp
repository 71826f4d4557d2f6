#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "files/line_reader.hpp"

namespace quadrille {

enum class FileKind {
  Pgn,
  Epd,
  Svg,
  Html,
  Csv,
  Results,
  Weights,
  Style,
  Report,
  Rules,
  Population,
  Journal,
  SelfPlayGames,
  Checkpoint,
  EndgameTable,
  Waveform,
  Compressed,
  OtherText,
  OtherBytes,
};

/// Such as "a PGN file".
std::string_view describe(FileKind kind);

/// By its first line of a known kind, or else by its extension. It only peeks.
FileKind kind_of_text(LineReader& text);

/// What a regular file holds; empty if it holds nothing. Throws InputError if it cannot be read.
std::optional<FileKind> kind_of_file(const std::filesystem::path& path);

bool has_compressed_name(const std::filesystem::path& path);

}  // namespace quadrille
