#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "notation/line_reader.hpp"
#include "os/output_file.hpp"

namespace quadrille::learn {

/// A run's checkpoint: a version, the run's settings, then a line for each game. A run that was
/// killed reads back what it had played, and then plays on.
class Journal {
 public:
  /// Throws InputError if the file holds anything but a run with these settings.
  Journal(const std::filesystem::path& path, const std::string& settings);

  /// Gives `read` the next game from before, and returns false if there is none. An InputError from
  /// `read` gets the file and line.
  bool replay(const std::function<void(std::string_view)>& read);
  /// Only once `replay` has returned false.
  void add(const std::string& line) const { file_.write(line + '\n'); }

 private:
  AppendedFile file_;
  std::optional<LineReader> earlier_;
};

}  // namespace quadrille::learn
