#include "cards/image_recipe.hpp"

#include <cstdlib>

#include "os/module.hpp"
#include "quadrille/error.hpp"

namespace quadrille {
namespace {

namespace fs = std::filesystem;

/// Empty unless the variable holds an absolute path, as the XDG specification asks.
fs::path folder_in(const char* variable) {
  const char* const value = std::getenv(variable);
  return value != nullptr && fs::path(value).is_absolute() ? value : "";
}

fs::path cache_folder() {
  if (fs::path cache = folder_in("XDG_CACHE_HOME"); !cache.empty()) {
    return cache;
  }
  if (const fs::path home = folder_in("HOME"); !home.empty()) {
    return home / ".cache";
  }
  throw InputError("there is nowhere to build the image: set HOME or XDG_CACHE_HOME");
}

}  // namespace

ImageRecipe image_recipe(const std::string& board) {
  const fs::path here = own_program().parent_path();
  const fs::path image = fs::path(board) / "quadrille.bit";
  if (in_build_folder()) {
    return {{"cmake", "--build", here.string(), "--target", "bitstream-" + board},
            here / "firmware" / image};
  }
  const fs::path flow =
      (here / QUADRILLE_DATA_FROM_PROGRAM / "firmware/flow.py").lexically_normal();
  if (!fs::exists(flow)) {
    throw InputError(flow.string() + " is missing: install with cmake --install, or give --image");
  }
  const fs::path output = cache_folder() / "quadrille";
  return {{"python3", "-B", flow.string(), board, "--output", output.string(), "--reuse"},
          output / image};
}

}  // namespace quadrille
