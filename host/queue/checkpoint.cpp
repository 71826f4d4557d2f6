#include "queue/checkpoint.hpp"

#include <fmt/format.h>

#include <utility>

#include "files/output_file.hpp"
#include "os/process.hpp"

namespace quadrille::queue {
namespace {

constexpr std::size_t kChecksumBytes = 9;

std::string with_checksum(std::string_view line) {
  return fmt::format("{:08x} {}", checksum_of(line), line);
}

}  // namespace

Checkpoint::Checkpoint(const std::optional<std::string>& path, std::string settings,
                       const Warn& warn)
    : path_(path), settings_(std::move(settings)) {
  if (!path) {
    return;
  }
  if (Output(*path, FileKind::Journal).is_stream()) {
    throw InputError(fmt::format("a checkpoint is read back, so {} must be a file", *path));
  }
  journal_.emplace(*path, settings_, "file");
  int damaged = 0;
  const auto read = [&](std::string_view line) {
    const std::string_view content = line.substr(std::min(line.size(), kChecksumBytes));
    if (line == with_checksum(content)) {
      earlier_.emplace_back(content);
    } else {
      ++damaged;
    }
  };
  while (journal_->replay(read)) {
  }
  has_work_ = !earlier_.empty();
  if (damaged > 0) {
    warn(fmt::format("{} has {} damaged {}, whose work is done again", *path, damaged,
                     damaged == 1 ? "line" : "lines"));
  }
}

void Checkpoint::add(const std::string& line) {
  has_work_ = true;
  if (journal_) {
    journal_->add(with_checksum(line));
  } else {
    unsaved_.push_back(line);
  }
}

std::optional<std::string> Checkpoint::keep() {
  if (has_work_ && !path_) {
    const std::filesystem::path folder = user_cache_folder() / "quadrille";
    std::filesystem::create_directories(folder);
    // An earlier run of the same work may have left more than this one has.
    std::string path;
    for (int number = 1; path.empty() || std::filesystem::exists(path); ++number) {
      path =
          (folder / fmt::format("{:08x}-{}.checkpoint", checksum_of(settings_), number)).string();
    }
    Checkpoint file(path, settings_);
    for (const std::string& line : unsaved_) {
      file.add(line);
    }
    path_ = path;
  }
  return has_work_ ? path_ : std::nullopt;
}

}  // namespace quadrille::queue
