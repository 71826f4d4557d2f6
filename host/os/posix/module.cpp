#include "os/module.hpp"

#include <gmodule.h>

namespace quadrille {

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
