#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

#include "common/warn.hpp"

namespace quadrille::syzygy {

/// The folders of a `SyzygyPath` that are safe to give to Fathom.
struct Folders {
  /// Warns of a folder that it leaves out, as unreadable or for a damaged file, and of missing
  /// files.
  Folders(std::string given, const Warn& warn);

  /// Whether a file has gone or changed its length since.
  [[nodiscard]] bool have_changed() const;

  std::string list;  ///< as it was given
  std::string path;
  std::map<std::filesystem::path, std::uintmax_t> lengths;
  int wdl_files = 0;
  int dtz_files = 0;
};

}  // namespace quadrille::syzygy
