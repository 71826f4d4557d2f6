#pragma once

#include "lane/context.hpp"

namespace quadrille::clocked {

/// A deepen job, from when its contexts start until they are freed.
struct Team {
  DeepenJob job;
  lane::Team team;
  wire::Word tag = 0;
  Status status = Status::Ok;  ///< if it is not, no context searches
  unsigned contexts = 0;       ///< a bit for each
};

}  // namespace quadrille::clocked
