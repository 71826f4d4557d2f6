#include "cards/image_recipe.hpp"

#include "os/module.hpp"
#include "os/system.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

namespace fs = std::filesystem;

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
  const fs::path output = user_cache_folder() / "quadrille";
  return {{"python3", "-B", flow.string(), board, "--output", output.string(), "--reuse"},
          output / image};
}

}  // namespace quadrille
