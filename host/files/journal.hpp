#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "files/appended_file.hpp"
#include "files/line_reader.hpp"

namespace quadrille {

/// A run's checkpoint: a version, the run's settings, then a line for each piece of work. A run
/// that was killed reads back what it had done, and then goes on.
class Journal {
 public:
  /// Throws InputError if the file holds anything but a run with these settings. The message
  /// says to choose another `place`.
  Journal(const std::filesystem::path& path, const std::string& settings,
          std::string_view place = "folder");

  /// Gives `read` the next line from before, and returns false if there is none. An InputError from
  /// `read` gets the file and line.
  bool replay(const std::function<void(std::string_view)>& read);
  /// Drops the line last replayed, and all after it.
  void retract();
  /// Only once `replay` has returned false, or after `retract`.
  void add(const std::string& line) const { file_.write(line + '\n'); }

 private:
  std::filesystem::path path_;
  AppendedFile file_;
  std::optional<LineReader> earlier_;
};

/// Whether a file is empty, or was cut short while `start` was being written to it.
bool holds_only_part_of(const std::filesystem::path& path, const std::string& start);

/// The offset at which a line of a plain file starts; the first line is 1.
std::uint64_t start_of_line(const std::filesystem::path& path, int line);

}  // namespace quadrille
