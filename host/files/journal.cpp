#include "files/journal.hpp"

#include <fmt/format.h>

#include <fstream>
#include <limits>

namespace quadrille {
namespace {

constexpr std::string_view kHeading = "quadrille-journal 1";

/// The size without a last line that a kill cut short.
std::uint64_t size_of_whole_lines(const std::filesystem::path& path, std::uint64_t size) {
  std::ifstream file(path, std::ios::binary);
  while (size > 0 && file.seekg(static_cast<std::streamoff>(size - 1)).get() != '\n') {
    --size;
  }
  return size;
}

}  // namespace

bool holds_only_part_of(const std::filesystem::path& path, const std::string& start) {
  std::string held(start.size(), 0);
  held.resize(std::ifstream(path, std::ios::binary).read(held.data(), std::ssize(held)).gcount());
  return held != start && start.starts_with(held);
}

Journal::Journal(const std::filesystem::path& path, const std::string& settings,
                 std::string_view place)
    : path_(path), file_(path) {
  file_.claim();
  if (const std::string start = fmt::format("{}\n{}\n", kHeading, settings);
      holds_only_part_of(path, start)) {
    file_.cut_to(0);
    file_.write(start);
    return;
  }
  LineReader heading({path.string()}, InputFile::Use::Output);
  if (heading.next() != kHeading || heading.file().packed() || heading.decodes()) {
    throw InputError(
        heading.locate(fmt::format("expected '{}'; choose another {}", kHeading, place)));
  }
  if (const std::string found = heading.next().value_or(""); found != settings) {
    throw InputError(heading.locate(
        fmt::format("this is a run of '{}', not '{}'; repeat its settings or choose another {}",
                    found, settings, place)));
  }
  file_.cut_to(size_of_whole_lines(path, file_.size()));
  earlier_.emplace(TextFile{path.string()}, InputFile::Use::Output);
  earlier_->allow_lines_of(LineReader::kLongestAllowed);
  earlier_->next();
  earlier_->next();
}

bool Journal::replay(const std::function<void(std::string_view)>& read) {
  const auto line = earlier_ ? earlier_->next() : std::nullopt;
  if (!line) {
    earlier_.reset();
    return false;
  }
  try {
    read(*line);
  } catch (const InputError& error) {
    throw InputError(earlier_->locate(error.what()));
  }
  return true;
}

void Journal::retract() {
  file_.cut_to(start_of_line(path_, earlier_->line_number()));
  earlier_.reset();
}

std::uint64_t start_of_line(const std::filesystem::path& path, int line) {
  std::ifstream file(path, std::ios::binary);
  std::uint64_t offset = 0;
  while (--line > 0) {
    offset += file.ignore(std::numeric_limits<std::streamsize>::max(), '\n').gcount();
  }
  return offset;
}

}  // namespace quadrille
