#include "os/module.hpp"

#include "os/system.hpp"

namespace quadrille {

bool in_build_folder() { return exists(own_program().parent_path() / "CMakeCache.txt"); }

std::filesystem::path module_path(const std::string& name) {
  const std::filesystem::path here = own_program().parent_path();
  return ((in_build_folder() ? here : here / QUADRILLE_MODULES_FROM_PROGRAM) / (name + ".so"))
      .lexically_normal();
}

}  // namespace quadrille
