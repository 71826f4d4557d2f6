// Perft jobs, which the emulator runs a slice at a time.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "quadrille/job.hpp"

namespace quadrille::emulator {

/// A job under way. Destroying it early leaves the job as it is.
class Run {
 public:
  Run() = default;
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  virtual ~Run() = default;

  /// Works for a few milliseconds at most. The last slice marks the job done, and returns true.
  virtual bool advance() = 0;
  /// The passes that a lane of the RTL would have made so far.
  [[nodiscard]] virtual std::uint64_t passes() const = 0;
};

/// Every job first scans its root twice, once for its check squares and blockers. Perft also
/// stores two words of reply.
inline constexpr int kOpeningPasses = 2;
inline constexpr int kClosingPasses = 2;

/// What a lane does with perft's last ply: it has the bulk counter, or makes each move.
enum class Leaves { Counted, Made };

/// Without `leaves`, the run is a little faster and counts no passes.
std::unique_ptr<Run> start(PerftJob& job, std::optional<Leaves> leaves = {});

/// The passes that a lane makes for a job that is done, but for a few that hints waste.
int passes_of(const GenerateJob& job);

}  // namespace quadrille::emulator
