#include "learn/journal.hpp"

#include <fmt/format.h>

#include <fstream>

#include "quadrille/error.hpp"
#include "quadrille/text.hpp"

namespace quadrille::learn {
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

Journal::Journal(const std::filesystem::path& path, const std::string& settings) : file_(path) {
  file_.claim();
  if (file_.size() == 0) {
    file_.write(fmt::format("{}\n{}\n", kHeading, settings));
    return;
  }
  LineReader heading(path);
  if (heading.next() != kHeading) {
    throw InputError(heading.locate(fmt::format("expected '{}'; choose another folder", kHeading)));
  }
  if (const std::string found = heading.next().value_or(""); found != settings) {
    throw InputError(heading.locate(
        fmt::format("this is a run of '{}', not '{}'; repeat its settings or choose another folder",
                    found, settings)));
  }
  file_.cut_to(size_of_whole_lines(path, file_.size()));
  earlier_.emplace(path);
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

}  // namespace quadrille::learn
