// Finding tables on disk. Each function throws InputError for a file that it cannot use.
#pragma once

#include <filesystem>
#include <functional>

#include "endgame/tables.hpp"

namespace quadrille::endgame {

/// KRK.qet, say.
std::string file_name(const Material& material);
/// Empty unless the file has such a name.
std::optional<Material> material_named_by(const std::filesystem::path& path);

/// Gives a table that is not on disk. The set holds its subendings by then.
using Maker = std::function<std::unique_ptr<Table>(const Material&)>;

/// Adds the table, and its subendings before it, from `folder` or else from `make`.
const Table& supply(Tables& tables, const Material& material, const std::filesystem::path& folder,
                    const Maker& make);

/// Every table in a folder; or one file, with the subendings that lie beside it.
std::shared_ptr<const Tables> open_tables(const std::filesystem::path& path);

}  // namespace quadrille::endgame
