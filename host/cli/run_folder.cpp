#include "cli/run_folder.hpp"

#include <fmt/format.h>

#include <fstream>
#include <sstream>

#include "cli/output.hpp"
#include "eval/weights_file.hpp"
#include "files/output_file.hpp"
#include "os/process.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

/// None, if there is no such file.
std::string bytes_of(const std::filesystem::path& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

}  // namespace

std::filesystem::path make_folder(const std::string& name) {
  std::error_code error;
  std::filesystem::create_directories(name, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", name, error.message()));
  }
  return name;
}

RunFolder::RunFolder(const std::string& name, std::string_view record,
                     std::initializer_list<std::pair<std::string_view, FileKind>> results)
    : folder_(make_folder(name)), record_(folder_ / record) {
  for (const auto& [file, kind] : results) {
    const std::filesystem::path result = path_of(file);
    if (exists(result) && !exists(record_)) {
      throw InputError(fmt::format("{} has a {} from no run's {}; choose another folder", name,
                                   result.filename().string(), record_.stem().string()));
    }
    const Output refused_before_any_work(result, kind);
  }
}

void RunFolder::save_weights(std::span<const WeightSet> results) const {
  const Output file(weights(), FileKind::Weights);
  const std::string held = bytes_of(weights());
  if (!held.empty() && std::ranges::count(results, held, to_text) == 0) {
    throw InputError(fmt::format(
        "{} has been edited, or comes from a longer run, so it is kept. The {} has all the work: "
        "move that file, and run this again",
        weights().string(), record_.stem().string()));
  }
  file.replace_with(to_text(results.back()));
}

std::string RunFolder::save_text(std::string_view name, FileKind kind,
                                 const std::string& text) const {
  constexpr std::string_view kSeal = "# checksum ";
  const auto sealed = [&](std::string_view content) {
    return fmt::format("{}{}{:08x}\n", content, kSeal, checksum_of(content));
  };
  const std::string path = path_of(name).string();
  const std::string held = bytes_of(path);
  if (!held.empty() && held != sealed(held.substr(0, held.rfind(kSeal)))) {
    throw InputError(
        fmt::format("{} has been edited, so it is kept. The {} has all the work: move that file, "
                    "and run this again",
                    path, record_.stem().string()));
  }
  Output(path, kind).replace_with(sealed(text));
  return path;
}

void RunFolder::save_picture(std::string_view name,
                             const std::function<std::string()>& draw) const {
  try {
    Output(folder_ / name, FileKind::Svg).replace_with(draw());
  } catch (const ProcessError& error) {
    warn(fmt::format("{} needs gnuplot, so install that and run this again: {}", name,
                     error.what()));
  }
}

}  // namespace quadrille::cli
