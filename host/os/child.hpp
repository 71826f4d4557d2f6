#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>

#include "os/process.hpp"

namespace quadrille {

/// A running program that is spoken to in lines. It is ended with this object.
class Child {
 public:
  using Clock = std::chrono::steady_clock;

  /// Throws std::system_error if it cannot start.
  explicit Child(const CommandLine& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  /// If the program has gone, the next read shows it.
  void write_line(const std::string& line) const;
  /// Empty at the deadline, or if the program has gone. A line over a megabyte comes in pieces.
  std::optional<std::string> read_line(Clock::time_point deadline);
  [[nodiscard]] bool gone() const { return gone_; }

 private:
  int socket_ = -1;
  pid_t id_ = 0;
  std::string unread_;
  bool gone_ = false;
};

}  // namespace quadrille
