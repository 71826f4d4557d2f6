#pragma once

#include <stdexcept>

namespace quadrille {

/// An RTL assertion has failed, and the model is of no further use. This is not a CardError, so
/// that no driver code can take it for a bad link and retry.
class RtlAssertionFailure : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

}  // namespace quadrille
