#include "endgame/folder.hpp"

#include <fmt/format.h>

#include <set>

#include "common/text.hpp"
#include "quadrille/error.hpp"

namespace quadrille::endgame {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kExtension = ".qet";

std::set<fs::path> table_files(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, error)) {
    // macOS leaves a hidden file of the same extension beside each that it copies.
    if (same_ignoring_case(entry.path().extension().string(), kExtension) &&
        !entry.path().filename().string().starts_with('.')) {
      files.insert(entry.path());
    }
  }
  if (error) {
    throw InputError(fmt::format("cannot read {}: {}", folder.string(), error.message()));
  }
  if (files.empty()) {
    throw InputError(
        fmt::format("{} has no {} files; 'endgame build' makes them", folder.string(), kExtension));
  }
  return files;
}

/// Fewer men, then fewer pawns, come first, and so every subending does.
auto rank_among_subendings(const std::unique_ptr<Table>& table) {
  const std::span<const Man> men = table->layout().material().men();
  return std::pair(men.size(), std::ranges::count(men, Pawn, &Man::kind));
}

}  // namespace

std::string file_name(const Material& material) { return material.name().append(kExtension); }

std::optional<Material> material_named_by(const fs::path& path) {
  try {
    return path.extension() == kExtension ? std::optional(Material::parse(path.stem().string()))
                                          : std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

const Table& supply(Tables& tables, const Material& material, const fs::path& folder,
                    const Maker& make) {
  if (const Table* const table = tables.find(material)) {
    return *table;
  }
  for (const Material& subending : material.subendings()) {
    supply(tables, subending, folder, make);
  }
  const fs::path path = folder / file_name(material);
  if (std::error_code error; !fs::exists(path, error) && !error) {
    return tables.add(make(material));
  }
  std::unique_ptr<Table> table = Table::read(path);
  if (table->layout().material() != material) {
    throw InputError(
        fmt::format("{} holds the table of {}", path.string(), table->layout().material().name()));
  }
  return tables.add(std::move(table));
}

std::shared_ptr<const Tables> open_tables(const fs::path& path) {
  std::error_code unknown;
  const bool is_folder = fs::is_directory(path, unknown);
  const fs::path folder = is_folder ? path : path.parent_path();
  std::vector<std::unique_ptr<Table>> found;
  for (const fs::path& file : is_folder ? table_files(path) : std::set{path}) {
    found.push_back(Table::read(file));
  }
  std::ranges::sort(found, {}, rank_among_subendings);

  const auto tables = std::make_shared<Tables>();
  for (std::unique_ptr<Table>& table : found) {
    const Material& material = table->layout().material();
    for (const Material& subending : material.subendings()) {
      supply(*tables, subending, folder, [&](const Material& missing) -> std::unique_ptr<Table> {
        throw InputError(fmt::format("the table of {} needs {}, which is missing", material.name(),
                                     (folder / file_name(missing)).string()));
      });
    }
    if (tables->find(material) == nullptr) {
      tables->add(std::move(table));
    }
  }
  return tables;
}

}  // namespace quadrille::endgame
