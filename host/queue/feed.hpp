#pragma once

#include <string>

namespace quadrille::queue {

/// A piece of work. Only these two strings cross to another rank and back; work that stays on one
/// host may use the members of a derived class instead.
struct Task {
  std::string request{};
  std::string reply{};
};

/// Where a queue's tasks come from, and go back to. Calls come from any thread, one at a time.
class Feed {
 public:
  Feed() = default;
  Feed(const Feed&) = delete;
  Feed& operator=(const Feed&) = delete;
  virtual ~Feed() = default;

  /// Null if there is none just now. It must stay in place until it is given back, or the run ends.
  virtual Task* take() = 0;
  virtual void give(Task& done) = 0;
  /// Once this is true, the tasks that are still out are dropped.
  [[nodiscard]] virtual bool over() const = 0;
};

}  // namespace quadrille::queue
