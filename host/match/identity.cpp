#include "match/identity.hpp"

#include <fmt/format.h>

#include <fstream>
#include <set>

#include "common/text.hpp"
#include "files/input_file.hpp"
#include "os/path_list.hpp"

namespace quadrille::match {
namespace {

namespace fs = std::filesystem;

std::uint32_t checksum_of_file(const fs::path& path, std::uint32_t so_far) {
  std::ifstream file(path, std::ios::binary);
  std::string block(1U << 16U, 0);
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    so_far = checksum_of(std::string_view(block).substr(0, file.gcount()), so_far);
  }
  return so_far;
}

/// Tables can be too large to read, and a name fixes what one holds.
std::uint32_t checksum_of_tables(const fs::path& folder, std::uint32_t so_far) {
  const std::set<fs::path> extensions = {".qet", ".rtbw", ".rtbz", ".cp4"};
  std::set<std::string> names;
  std::error_code unreadable;
  for (const fs::directory_entry& file : fs::directory_iterator(folder, unreadable)) {
    if (extensions.contains(file.path().extension())) {
      names.insert(file.path().filename().string());
    }
  }
  for (const std::string& name : names) {
    so_far = checksum_of(name, so_far);
  }
  return so_far;
}

std::optional<std::uint32_t> checksum_of_named(const std::string& text) {
  std::error_code missing;
  if (fs::is_regular_file(text, missing)) {
    return checksum_of_file(text, 0);
  }
  std::optional<std::uint32_t> checksum;
  for (const std::string& folder : path_list(text)) {
    if (fs::is_directory(folder, missing)) {
      checksum = checksum_of_tables(folder, checksum.value_or(0));
    }
  }
  return checksum;
}

bool names_log(std::string_view flag_or_option) {
  const std::string name = in_small_letters(flag_or_option);
  return name.find("log") != std::string::npos || name == "--trace";
}

}  // namespace

std::vector<Part> parts_of(const Entry& entry) {
  std::vector<Part> parts;
  const auto add = [&](std::string key, const std::string& path) {
    if (const auto checksum = checksum_of_named(path)) {
      parts.push_back({std::move(key), path, *checksum});
    }
  };
  add(std::string(entry.own ? kOwnProgram : "program"), find_program(entry.command.front()));
  for (std::size_t index = 1; index < entry.command.size(); ++index) {
    const std::string& word = entry.command[index];
    const std::size_t equals = word.find('=');
    const std::string flag =
        equals == std::string::npos ? entry.command[index - 1] : word.substr(0, equals);
    // The match's terms have this program's weights by their values.
    if (!(flag.starts_with('-') && names_log(flag)) && !(entry.own && flag == "--weights")) {
      const std::string value = word.substr(equals + 1);
      std::error_code missing;
      add(fmt::format("word{}", index), fs::exists(value, missing) ? value : find_program(value));
    }
  }
  for (std::size_t index = 0; index < entry.options.size(); ++index) {
    const auto& [name, value] = entry.options[index];
    if (!names_log(name) && !(entry.own && same_ignoring_case(name, "Weights"))) {
      add(fmt::format("option{}", index + 1), value);
    }
  }
  return parts;
}

}  // namespace quadrille::match
