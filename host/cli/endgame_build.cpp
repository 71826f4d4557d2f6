#include "cli/endgame_build.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "endgame/builder.hpp"
#include "endgame/folder.hpp"
#include "endgame/statistics.hpp"
#include "files/output_file.hpp"
#include "quadrille/error.hpp"

namespace quadrille::cli {
namespace {

using endgame::Material;
using endgame::Table;
using endgame::Tables;
using Path = std::filesystem::path;

/// Where a table goes, and where its subendings are kept. It creates that folder.
std::pair<Path, Path> file_and_folder(const Material& material,
                                      const std::optional<std::string>& output,
                                      const Globals& globals) {
  std::error_code error;
  Path path = output.value_or(globals.endgames.value_or(""));
  if (!output && is_regular_file(path, error)) {
    path = path.parent_path();
  }
  if (!output || !path.has_filename() || is_directory(path, error)) {
    path /= endgame::file_name(material);
  }
  if (const auto named = endgame::material_named_by(path); named && named != material) {
    throw InputError(fmt::format("{} is the name for the table of {}, not of {}", path.string(),
                                 named->name(), material.name()));
  }
  const Path folder = is_other(status(path, error)) ? "" : path.parent_path();
  if (!folder.empty() && !create_directories(folder, error) && error) {
    throw InputError(
        fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
  }
  return {path, folder};
}

Json counts_json(const endgame::ResultCounts& results) {
  Json counts = {{"draw", results.draws}};
  for (const Color winner : {White, Black}) {
    for (const auto& [moves, positions] : results.mates[winner]) {
      counts[fmt::format("{}{}", winner == White ? "" : "-", moves)] = positions;
    }
  }
  return counts;
}

void print_counts(const std::array<endgame::ResultCounts, 2>& by_mover) {
  constexpr std::string_view kRow = "{:<18}{:>15}{:>15}\n";
  print_output(kRow, "", "White to move", "Black to move");
  print_output(kRow, "Draw", by_mover[White].draws, by_mover[Black].draws);
  for (const Color winner : {White, Black}) {
    std::map<int, std::array<std::uint64_t, 2>> rows;
    for (const Color mover : {White, Black}) {
      for (const auto& [moves, positions] : by_mover[mover].mates[winner]) {
        rows[moves][mover] = positions;
      }
    }
    for (const auto& [moves, positions] : rows) {
      print_output(kRow, fmt::format("{} mates in {}", color_name(winner), moves), positions[White],
                   positions[Black]);
    }
  }
}

int longest_mate(const std::array<endgame::ResultCounts, 2>& by_mover) {
  int longest = 0;
  for (const Color mover : {White, Black}) {
    const auto& mates = by_mover[mover].mates[mover];
    longest = std::max(longest, mates.empty() ? 0 : mates.rbegin()->first);
  }
  return longest;
}

}  // namespace

std::unique_ptr<Table> build_table(const Material& material, const Tables& subendings,
                                   const CardSet& cards) {
  ProgressLine progress("building " + material.name());
  return endgame::build(material, subendings, cards, progress.callback());
}

void run_endgame_build(const std::string& name, const std::optional<std::string>& output,
                       const Globals& globals) {
  globals.refuse_fen("endgame build");
  const Material material = Material::parse(name);
  const CardSet cards = globals.open_cards();
  Path path;
  Path folder;
  std::tie(path, folder) = file_and_folder(material, output, globals);
  { const Output refused_before_any_work(path, FileKind::EndgameTable); }
  const Stopwatch stopwatch;
  Tables subendings;
  std::vector<std::string> files;
  const auto build_into = [&](const Material& ending, const Path& target) {
    const Output file(target, FileKind::EndgameTable);
    std::unique_ptr<Table> table = build_table(ending, subendings, cards);
    file.replace_with(table->bytes());
    files.push_back(target.string());
    if (!globals.json) {
      print_output("Wrote {} to {}: {} bytes\n", ending.name(), target.string(),
                   table->bytes().size());
    }
    return table;
  };
  for (const Material& subending : material.subendings()) {
    endgame::supply(subendings, subending, folder, [&](const Material& missing) {
      return build_into(missing, folder / endgame::file_name(missing));
    });
  }
  const std::unique_ptr<Table> table = build_into(material, path);

  const std::array by_mover = {count_results(*table, White), count_results(*table, Black)};
  if (globals.json) {
    Json object = {{"ending", material.name()},
                   {"files", files},
                   {"longest_mate", longest_mate(by_mover)},
                   {"white_to_move", counts_json(by_mover[White])},
                   {"black_to_move", counts_json(by_mover[Black])},
                   {"seconds", stopwatch.seconds()}};
    add_cycles(cards, object);
    print_json(object);
  } else {
    print_counts(by_mover);
    print_cycles(cards);
  }
}

}  // namespace quadrille::cli
