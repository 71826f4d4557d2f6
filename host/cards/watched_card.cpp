#include "cards/watched_card.hpp"

#include <gmodule.h>

#include <filesystem>

#include "os/interrupt.hpp"
#include "os/process.hpp"
#include "rtl/rtl_card.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille {
namespace {

namespace fs = std::filesystem;

/// In a build folder, the module is built when it is first needed, and after each new program.
fs::path find_module() {
  const fs::path here = own_program().parent_path();
  if (!fs::exists(here / "CMakeCache.txt")) {
    return (here / QUADRILLE_MODULES_FROM_PROGRAM / "watched.so").lexically_normal();
  }
  fs::path module = here / "watched.so";
  if (!fs::exists(module) || fs::last_write_time(module) < fs::last_write_time("/proc/self/exe")) {
    const CommandLine build = {"flock", here / "lock", "cmake",  "--build",
                               here,    "--target",    "watched"};
    if (!run_program(build).succeeded) {
      throw CardError("could not build the simulation that shows the RTL's signals");
    }
  }
  return module;
}

const WatchedRtl& watched_rtl() {
#ifndef QUADRILLE_HAS_RTL
  throw no_rtl_simulation();
#endif
  GModule* const module = g_module_open(find_module().c_str(), G_MODULE_BIND_LOCAL);
  void* entry = nullptr;
  if (module == nullptr || g_module_symbol(module, "quadrille_watched_rtl", &entry) == 0) {
    throw CardError(std::string("explain and --trace need a whole build or installation: ") +
                    g_module_error());
  }
  return *static_cast<const WatchedRtl*>(entry);
}

}  // namespace

std::unique_ptr<Card> open_rtl_with_trace(const TraceTarget& target) {
  const WatchedRtl& rtl = watched_rtl();  // first, so that Ctrl-C can still stop its build
  return rtl.open_traced_card(target, defer_interrupt());
}

ArrayView view_array(const Position& position, const std::optional<TraceTarget>& trace) {
  return watched_rtl().watch_array(position, trace);
}

}  // namespace quadrille
