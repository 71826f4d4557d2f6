#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "os/process.hpp"
#include "quadrille/timing.hpp"
#include "search/score.hpp"

namespace quadrille::match {

struct Entry {
  std::string name;
  CommandLine command;
  std::vector<std::pair<std::string, std::string>> options;
  bool own = false;  ///< it is this program, by default
  struct NamedWeights {
    std::string name;
    std::uint32_t id;
  };
  std::optional<NamedWeights> weights;  ///< of this program, if they are given
};

/// An engine has exited, or has stopped answering.
class EngineLost : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A running UCI engine. Every call may throw EngineLost.
class Contestant {
 public:
  struct Reply {
    std::string move;
    std::optional<Score> score;
    int depth = 0;
    Seconds time{};  ///< what the move costs on the clock: modelled, if the engine says so
  };

  /// Throws InputError if it does not start, speak UCI, or take one of the options.
  explicit Contestant(const Entry& entry);
  Contestant(const Contestant&) = delete;
  Contestant& operator=(const Contestant&) = delete;
  ~Contestant() { child_.write_line("quit"); }

  void new_game();
  /// Sends two commands. `allowed` is the longest that the search should take, if that is known.
  Reply think(const std::string& position, const std::string& go, std::optional<Seconds> allowed);

 private:
  using Deadline = Child::Clock::time_point;

  std::string read(Deadline deadline);
  std::vector<std::string> read_options();
  /// Returns the first error that the engine reports meanwhile, if any.
  std::optional<std::string> synchronise();

  Child child_;
};

}  // namespace quadrille::match
