// Parts of the program that are loaded only when they are needed.
#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

namespace quadrille {

class ModuleError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Whether the program runs from the folder that it was built in.
bool in_build_folder();
/// Where this build or installation keeps NAME.so.
std::filesystem::path module_path(const std::string& name);
/// The address of a symbol. Later modules can use this one's symbols only if it is `shared`. Throws
/// ModuleError.
const void* load_module(const std::filesystem::path& path, const char* symbol, bool shared = false);

}  // namespace quadrille
