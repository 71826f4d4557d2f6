#include "os/module.hpp"

#include <gmodule.h>

#include "os/process.hpp"

namespace quadrille {

bool in_build_folder() { return exists(own_program().parent_path() / "CMakeCache.txt"); }

std::filesystem::path module_path(const std::string& name) {
  const std::filesystem::path here = own_program().parent_path();
  return ((in_build_folder() ? here : here / QUADRILLE_MODULES_FROM_PROGRAM) / (name + ".so"))
      .lexically_normal();
}

const void* load_module(const std::filesystem::path& path, const char* symbol, bool shared) {
  GModule* const module =
      g_module_open(path.c_str(), shared ? G_MODULE_BIND_LAZY : G_MODULE_BIND_LOCAL);
  void* address = nullptr;
  if (module == nullptr || g_module_symbol(module, symbol, &address) == 0) {
    throw ModuleError(g_module_error());
  }
  return address;
}

}  // namespace quadrille
