#include "files/resumable_file.hpp"

#include <fmt/format.h>

#include <sstream>
#include <utility>

namespace quadrille {

namespace fs = std::filesystem;

ResumableFile::ResumableFile(Output output, const std::string& settings)
    : output_(std::move(output)), partial_path_(output_.path().string() + ".partial") {
  for (int number = 2; !try_to_take(settings); ++number) {
    partial_path_ = fmt::format("{}.partial{}", output_.path().string(), number);
  }
  partial_.emplace(partial_path_, output_.mode());
  earlier_.open(partial_path_, std::ios::binary);
}

ResumableFile::~ResumableFile() {
  std::error_code missing;
  earlier_.close();
  if (partial_->size() == 0) {
    fs::remove(partial_path_, missing);
    fs::remove(journal_path(), missing);
  }
}

bool ResumableFile::try_to_take(const std::string& settings) {
  const bool taken = fs::exists(fs::symlink_status(partial_path_));
  const bool journalled = fs::exists(journal_path());
  if ((taken && !journalled) || is_input(partial_path_)) {
    return false;
  }
  try {
    journal_.emplace(journal_path(), settings);
    return true;
  } catch (const FileInUse&) {
    throw FileInUse(output_.path());
  } catch (const InputError&) {
    if (!journalled) {
      throw;
    }
    return false;
  }
}

/// A journal's line has the checksum of a record, the size and checksum of its piece, and a note.
std::optional<std::string> ResumableFile::recall(std::string_view record) {
  if (!earlier_.is_open()) {
    return std::nullopt;
  }
  std::optional<std::string> note;
  const bool listed = journal_->replay([&](std::string_view line) {
    std::istringstream words{std::string(line)};
    std::uint32_t of_record = 0;
    std::uint64_t size = 0;
    std::uint32_t of_piece = 0;
    if (!(words >> of_record >> size >> of_piece) || size > partial_->size() - size_) {
      return;
    }
    std::string piece(size, 0);
    earlier_.read(piece.data(), std::ssize(piece));
    if (of_record == checksum_of(record) && of_piece == checksum_of(piece)) {
      std::getline(words >> std::ws, note.emplace());
      size_ += size;
    }
  });
  if (!note) {
    if (listed) {
      journal_->retract();
    }
    partial_->cut_to(size_);
    earlier_.close();
  }
  return note;
}

void ResumableFile::add(std::string_view record, std::string_view piece, std::string_view note) {
  partial_->write(piece);
  size_ += piece.size();
  journal_->add(
      fmt::format("{} {} {} {}", checksum_of(record), piece.size(), checksum_of(piece), note));
}

void ResumableFile::finish() {
  earlier_.close();  // or Windows would not move it
  partial_->cut_to(size_);
  output_.adopt(partial_path_);
  fs::remove(journal_path());
}

}  // namespace quadrille
