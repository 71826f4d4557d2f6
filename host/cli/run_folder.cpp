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

std::filesystem::path make_folder(const std::string& name) {
  std::error_code error;
  std::filesystem::create_directories(name, error);
  if (error) {
    throw InputError(fmt::format("cannot make the folder {}: {}", name, error.message()));
  }
  return name;
}

RunFolder::RunFolder(const std::string& name, std::string_view record,
                     std::initializer_list<std::string_view> pictures)
    : folder_(make_folder(name)), record_(folder_ / record) {
  const auto check = [&](const std::filesystem::path& result, FileKind kind) {
    if (exists(result) && !exists(record_)) {
      throw InputError(fmt::format("{} has a {} from no run's {}; choose another folder", name,
                                   result.filename().string(), record_.stem().string()));
    }
    const Output refused_before_any_work(result, kind);
  };
  check(weights(), FileKind::Weights);
  for (const std::string_view picture : pictures) {
    check(folder_ / picture, FileKind::Svg);
  }
}

void RunFolder::save_weights(std::span<const WeightSet> results) const {
  const Output file(weights(), FileKind::Weights);
  std::ostringstream held;
  held << std::ifstream(weights(), std::ios::binary).rdbuf();
  if (!held.str().empty() && std::ranges::count(results, held.str(), to_text) == 0) {
    throw InputError(fmt::format(
        "{} has been edited, or comes from a longer run, so it is kept. The {} has all the work: "
        "move that file, and run this again",
        weights().string(), record_.stem().string()));
  }
  file.replace_with(to_text(results.back()));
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
