#pragma once

#include <stdexcept>

namespace quadrille::testing {

/// The design broke a rule of its bus. Not a CardError, so that no driver code can swallow it.
struct Violation : std::logic_error {
  using std::logic_error::logic_error;
};

inline void require(bool rule_holds, const char* breach) {
  if (!rule_holds) {
    throw Violation(breach);
  }
}

}  // namespace quadrille::testing
