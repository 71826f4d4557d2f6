// What the engine's own work costs in modelled time. `./check host-costs` compares it with a
// machine.
#pragma once

#include "quadrille/timing.hpp"

namespace quadrille::timed::host_costs {

inline constexpr Seconds kNode{230e-9};
/// A request to the software move generator, and each move that it gives.
inline constexpr Seconds kList{90e-9};
inline constexpr Seconds kListedMove{10e-9};
/// Making, encoding and decoding a job.
inline constexpr Seconds kJob{600e-9};
/// Encoding or decoding a table entry, and storing it, with its cache miss.
inline constexpr Seconds kEntry{100e-9};
/// A move that the mate prover makes, beside its lists of moves.
inline constexpr Seconds kProofNode{40e-9};
/// A node at the top of a proof, which becomes a task or is split.
inline constexpr Seconds kProofBranch{1000e-9};

}  // namespace quadrille::timed::host_costs
