#include "formats/pgn_appender.hpp"

#include <fmt/format.h>

#include <fstream>

namespace quadrille {
namespace {

/// The line ends that put a blank line between what the file holds and another game.
std::string gap_after(const std::filesystem::path& path) {
  std::string end(2, 0);
  std::ifstream(path, std::ios::binary).seekg(-2, std::ios::end).read(end.data(), 2);
  if (end.back() != '\n') {
    return "\n\n";
  }
  return end.front() == '\n' ? "" : "\n";
}

}  // namespace

PgnAppender::PgnAppender(const std::string& path)
    : output_(path, FileKind::Pgn), file_(output_.path()) {
  if (file_.size() > 0 && LineReader({output_.path().string()}, InputFile::Use::Output).decodes()) {
    throw InputError(fmt::format("cannot add a game to {}: it is UTF-16, not UTF-8", path));
  }
}

void PgnAppender::add(const std::string& games) const {
  file_.write(file_.size() == 0 ? games : gap_after(output_.path()) + games);
  file_.sync();
}

}  // namespace quadrille
