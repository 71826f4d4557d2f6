#pragma once

#include <stdexcept>

namespace quadrille {

/// Text or a file from the user is wrong. The message names the cause.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A card cannot be opened, or has failed. Its unfinished jobs are lost, and it must be reopened.
class CardError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The link to a card carries nothing, or nothing whole. Another rate may do better.
class LinkError : public CardError {
 public:
  using CardError::CardError;
};

}  // namespace quadrille
