#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "eval/weight_set.hpp"

namespace quadrille::cli {

/// Makes it if need be. Throws InputError.
std::filesystem::path make_folder(const std::string& name);

/// Where a run of `learn` keeps its record, from which it carries on, and its results.
class RunFolder {
 public:
  /// Throws InputError, before any work, if a result could not be written, or would replace one
  /// that came from no such record.
  RunFolder(const std::string& name, std::string_view record,
            std::initializer_list<std::string_view> pictures);

  [[nodiscard]] const std::filesystem::path& record() const { return record_; }
  [[nodiscard]] std::filesystem::path weights() const { return folder_ / "weights.txt"; }

  /// Writes the last of a run's results, and replaces nothing but one of them.
  void save_weights(std::span<const WeightSet> results) const;
  /// The weights matter, so a picture that cannot be drawn is only a warning.
  void save_picture(std::string_view name, const std::function<std::string()>& draw) const;

 private:
  std::filesystem::path folder_;
  std::filesystem::path record_;
};

}  // namespace quadrille::cli
