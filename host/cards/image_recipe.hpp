#pragma once

#include <filesystem>
#include <string>

#include "os/process.hpp"

namespace quadrille {

/// How to bring a board's bitstream up to date, and where it then is.
struct ImageRecipe {
  CommandLine command;
  std::filesystem::path image;
};

/// A program in its build folder builds there. An installed one builds from the sources that were
/// installed with it, in the user's cache. Throws InputError if either is missing.
ImageRecipe image_recipe(const std::string& board);

}  // namespace quadrille
