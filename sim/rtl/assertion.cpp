#include "assertion.hpp"

#include <filesystem>
#include <string>

/// The DPI import of qd_assert.svh. Each module is in a file of its own name.
extern "C" void qd_assertion_failed(const char* file, const char* name, const char* scope) {
  throw quadrille::RtlAssertionFailure("RTL assertion " + std::string(name) + " of " +
                                       std::filesystem::path(file).stem().string() +
                                       " failed, in " + scope);
}
