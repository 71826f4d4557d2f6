#include "cards/watched_card.hpp"

#include <filesystem>

#include "os/interrupt.hpp"
#include "os/module.hpp"
#include "os/process.hpp"
#include "rtl/rtl_card.hpp"
#include "rtl/watched_rtl.hpp"

namespace quadrille {
namespace {

namespace fs = std::filesystem;

/// In a build folder, the module is built when it is first needed, and after each new program.
fs::path find_module() {
  fs::path module = module_path("watched");
  if (in_build_folder() && (!fs::exists(module) ||
                            fs::last_write_time(module) < fs::last_write_time("/proc/self/exe"))) {
    const fs::path here = module.parent_path();
    const CommandLine build = {
        "flock",  (here / "lock").string(), "cmake", "--build", here.string(), "--target",
        "watched"};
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
  try {
    return *static_cast<const WatchedRtl*>(load_module(find_module(), "quadrille_watched_rtl"));
  } catch (const ModuleError& error) {
    throw CardError(std::string("explain and --trace need a whole build or installation: ") +
                    error.what());
  }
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
