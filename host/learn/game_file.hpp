// The file of self-play games. docs/learning.md gives its layout.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "files/input_file.hpp"
#include "learn/self_play.hpp"

namespace quadrille::learn {

inline constexpr std::uint32_t kMostGames = 100'000'000;

struct NumberedGame {
  std::uint32_t number;  ///< in its run; a file may have them in any order
  PlayedGame game;
};

/// Where `learn games` puts the file.
inline std::filesystem::path games_in(const std::filesystem::path& folder) {
  return folder / "games.bin";
}

/// What a file starts with: the version, and the run's settings.
std::string games_heading(const std::string& settings);
std::string to_record(const NumberedGame& numbered);

/// Streams a file's games. Damage costs only the games that it touches.
class GameReader {
 public:
  /// Throws InputError, as does `next`.
  explicit GameReader(const std::string& path, InputFile::Use use = InputFile::Use::Once);

  [[nodiscard]] const std::string& settings() const { return settings_; }
  std::optional<NumberedGame> next();

  /// The offset after the last game given.
  [[nodiscard]] std::uint64_t end_of_games() const { return end_of_games_; }
  /// At the end: whether all that follows the last game could be one that a kill cut short.
  [[nodiscard]] bool tail_is_short() const;
  /// At the end: a warning, if some bytes were neither a game nor such a tail.
  [[nodiscard]] std::optional<std::string> damage() const;

 private:
  /// The next `count` bytes, or fewer at the end.
  std::string_view peek(std::size_t count);
  void skip(std::size_t count);
  std::string heading_line();

  InputFile file_;
  std::string buffer_;
  std::size_t used_ = 0;  ///< of the buffer
  std::uint64_t offset_ = 0;
  std::uint64_t end_of_games_ = 0;
  std::uint64_t damaged_bytes_ = 0;
  std::string settings_;
};

}  // namespace quadrille::learn
