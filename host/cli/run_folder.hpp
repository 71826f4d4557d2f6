#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "eval/weight_set.hpp"
#include "files/file_kind.hpp"

namespace quadrille::cli {

/// Makes it if need be. Throws InputError.
std::filesystem::path make_folder(const std::string& name);

inline constexpr std::pair<std::string_view, FileKind> kWeightsResult = {"weights.txt",
                                                                         FileKind::Weights};

/// Where a run of `learn` keeps its record, from which it carries on, and its results.
class RunFolder {
 public:
  /// Throws InputError, before any work, if a result could not be written, or would replace one
  /// that came from no such record.
  RunFolder(const std::string& name, std::string_view record,
            std::initializer_list<std::pair<std::string_view, FileKind>> results);

  [[nodiscard]] const std::filesystem::path& record() const { return record_; }
  [[nodiscard]] std::filesystem::path path_of(std::string_view name) const {
    return folder_ / name;
  }
  [[nodiscard]] std::filesystem::path weights() const { return path_of(kWeightsResult.first); }

  /// Writes the last of a run's results, and replaces nothing but one of them.
  void save_weights(std::span<const WeightSet> results) const;
  /// Ends the text with its checksum, and replaces only a file that still matches its own. Gives
  /// the path.
  std::string save_text(std::string_view name, FileKind kind, const std::string& text) const;
  /// The results matter, so a picture that cannot be drawn is only a warning.
  void save_picture(std::string_view name, const std::function<std::string()>& draw) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path record_;
};

}  // namespace quadrille::cli
