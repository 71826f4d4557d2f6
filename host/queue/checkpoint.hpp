#pragma once

#include <optional>
#include <string>
#include <vector>

#include "files/journal.hpp"

namespace quadrille::queue {

/// The finished work of a long count or proof: a journal whose lines each stand alone, under a
/// checksum. With no file they are held in memory, so that an interrupt can still save them.
class Checkpoint {
 public:
  /// `settings` names the work. Throws InputError if the file holds anything else. A damaged line
  /// is left out, with a warning.
  Checkpoint(const std::optional<std::string>& path, std::string settings,
             const Warn& warn = warn_nobody);

  [[nodiscard]] const std::vector<std::string>& earlier() const { return earlier_; }
  void add(const std::string& line);

  /// The file that has the work: if none was named, a new one in the user's cache. Empty if no
  /// work is done.
  std::optional<std::string> keep();

 private:
  std::optional<std::string> path_;
  std::string settings_;
  std::optional<Journal> journal_;
  std::vector<std::string> earlier_;
  std::vector<std::string> unsaved_;
  bool has_work_ = false;
};

}  // namespace quadrille::queue
