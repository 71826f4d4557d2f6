// What each system gives process.cpp.
#pragma once

#include "os/process.hpp"

namespace quadrille {

class Subprocess {
 public:
  enum class Streams {
    Piped,   ///< stdin and stdout
    Merged,  ///< stderr goes into stdout's pipe, and stdin is this program's
  };

  /// Throws ProcessError.
  Subprocess(const CommandLine& command, Streams streams);
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  ~Subprocess();

  /// These two may be called beside a read. If the program has gone, the next read shows it.
  void write(std::string_view bytes) const;
  void close_input() const;
  /// Whether a read would end at once, or comes to within `patience`.
  [[nodiscard]] bool has_output(std::chrono::milliseconds patience) const;
  /// Waits for some output. Empty at its end.
  [[nodiscard]] std::string read() const;
  /// Waits for its end.
  [[nodiscard]] bool succeeds() const;
  void kill() const;

 private:
  struct Handles;

  std::unique_ptr<Handles> handles_;
};

}  // namespace quadrille
