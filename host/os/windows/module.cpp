#include "os/module.hpp"

namespace quadrille {

const void* load_module(const std::filesystem::path& /*path*/, const char* /*symbol*/,
                        bool /*shared*/) {
  throw ModuleError("a build for Windows has no modules");
}

}  // namespace quadrille
