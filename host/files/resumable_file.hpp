#pragma once

#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "files/journal.hpp"
#include "files/output_file.hpp"

namespace quadrille {

/// An output that is long in the making, a piece for each record of an input. The pieces wait in
/// PATH.partial, with a Journal beside it, so that a run with the same settings carries on from
/// them. Other runs' files of that name are left alone, and PATH.partial2 and so on are used.
class ResumableFile {
 public:
  /// `output` must be no stream.
  ResumableFile(Output output, const std::string& settings);
  ResumableFile(const ResumableFile&) = delete;
  ResumableFile& operator=(const ResumableFile&) = delete;
  ~ResumableFile();

  /// If an earlier run made the next piece from this `record`, keeps it and returns its note.
  std::optional<std::string> recall(std::string_view record);
  /// Only after `recall` has failed for this record. `note` is one line.
  void add(std::string_view record, std::string_view piece, std::string_view note);
  void finish();

  [[nodiscard]] const std::string& partial_path() const { return partial_path_; }
  [[nodiscard]] bool holds_work() const { return size_ > 0; }

 private:
  [[nodiscard]] std::string journal_path() const { return partial_path_ + ".journal"; }
  bool try_to_take(const std::string& settings);

  Output output_;
  std::string partial_path_;
  std::optional<Journal> journal_;
  std::optional<AppendedFile> partial_;
  std::ifstream earlier_;   ///< open while pieces are being recalled
  std::uint64_t size_ = 0;  ///< of the pieces recalled or added
};

}  // namespace quadrille
