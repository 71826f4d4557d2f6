#include "syzygy/folders.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "common/text.hpp"
#include "os/path_list.hpp"
#include "syzygy/table_file.hpp"

namespace quadrille::syzygy {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

/// The first few.
std::string listing(const Names& names) {
  constexpr std::ptrdiff_t kMost = 5;
  const std::ptrdiff_t shown = std::min(std::ssize(names), kMost);
  return fmt::format(
      "{}{}", fmt::join(names.begin(), std::next(names.begin(), shown), ", "),
      shown < std::ssize(names) ? fmt::format(" and {} more", std::ssize(names) - shown) : "");
}

/// Empty if the folder must be left out.
Names tables_in(const std::string& folder, const Warn& warn) {
  Names whole;
  Names damaged;
  std::error_code error;
  for (const fs::path& file : fs::directory_iterator(folder, error)) {
    if ((file.extension() == ".rtbw" || file.extension() == ".rtbz") &&
        is_table_name(file.stem().string())) {
      (is_whole(file) ? whole : damaged).insert(file.filename().string());
    }
  }
  if (error) {
    warn(fmt::format("cannot read the Syzygy folder {}: {}", quote(folder), error.message()));
  } else if (!damaged.empty()) {
    warn(
        fmt::format("the Syzygy folder {} is left out until these are fetched again or removed, as "
                    "they are cut short, damaged or unreadable: {}",
                    quote(folder), listing(damaged)));
    whole.clear();
  } else if (whole.empty()) {
    warn(fmt::format("there is no Syzygy table in {}", quote(folder)));
  }
  return whole;
}

/// With each side's men in order, and the stronger side first.
std::string table_name(const std::string& men) {
  const std::size_t split = men.find('v');
  std::array sides = {men.substr(0, split), men.substr(split + 1)};
  const auto place = [](char man) { return std::string_view("KQRBNP").find(man); };
  for (std::string& side : sides) {
    std::ranges::sort(side, {}, place);
  }
  if (sides[0].size() != sides[1].size()
          ? sides[0].size() < sides[1].size()
          : std::ranges::lexicographical_compare(sides[1], sides[0], {}, place, place)) {
    std::swap(sides[0], sides[1]);
  }
  return sides[0] + 'v' + sides[1];
}

/// The tables that a capture or a promotion leads to.
Names tables_after(const std::string& stem) {
  Names names;
  for (std::size_t man = 0; man < stem.size(); ++man) {
    if (stem[man] != 'K' && stem[man] != 'v') {
      names.insert(table_name(std::string(stem).erase(man, 1)));
    }
    for (const char piece : std::string_view(stem[man] == 'P' ? "QRBN" : "")) {
      names.insert(table_name(std::string(stem).replace(man, 1, 1, piece)));
    }
  }
  names.erase("KvK");
  return names;
}

/// Each table's other half, and the tables that a probe of it needs.
Names missing_from(const Names& files) {
  Names missing;
  for (const std::string& file : files) {
    const std::string stem = fs::path(file).stem().string();
    for (const std::string& half : {stem + ".rtbw", stem + ".rtbz"}) {
      if (!files.contains(half)) {
        missing.insert(half);
      }
    }
    for (const std::string& next : tables_after(stem)) {
      if (!files.contains(next + ".rtbw")) {
        missing.insert(next + ".rtbw");
      }
    }
  }
  return missing;
}

}  // namespace

Folders::Folders(std::string given, const Warn& warn) : list(std::move(given)) {
  std::vector<std::string> kept;
  Names files;
  for (const std::string& folder : path_list(list)) {
    if (Names found = folder.empty() ? Names() : tables_in(folder, warn); !found.empty()) {
      kept.push_back(folder);
      for (const std::string& file : found) {
        std::error_code error;
        lengths[fs::path(folder) / file] = fs::file_size(fs::path(folder) / file, error);
      }
      files.merge(found);
    }
  }
  if (const Names missing = missing_from(files); !missing.empty()) {
    warn("positions that need these missing Syzygy files are left to the search: " +
         listing(missing));
  }
  path = fmt::to_string(fmt::join(kept, std::string_view(&kPathSeparator, 1)));
  for (const std::string& file : files) {
    ++(file.ends_with('w') ? wdl_files : dtz_files);
  }
}

bool Folders::have_changed() const {
  return std::ranges::any_of(lengths, [](const auto& file) {
    std::error_code error;
    return fs::file_size(file.first, error) != file.second;
  });
}

}  // namespace quadrille::syzygy
