// The genetic operators. Each keeps a program well typed, and leaves its constants to the Judge.
#pragma once

#include "match/random.hpp"
#include "rules/program.hpp"

namespace quadrille::rules {

Program random_program(Random& random);

/// Replaces a subtree of `mother` with one of the same type from `father`.
Program crossed(Program mother, const Program& father, Random& random);

/// Grows a decision or an expression, or hoists a branch over its decision.
Program mutated(Program program, Random& random);

}  // namespace quadrille::rules
