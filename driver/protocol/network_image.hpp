// An evaluation as the words that network jobs carry. docs/lane.md gives the layout.
#pragma once

#include <span>
#include <vector>

#include "eval/weight_set.hpp"
#include "quadrille/deepen.hpp"

namespace quadrille {

/// Weights with no network get one that is all zeros, which adds nothing.
std::vector<NetworkJob> network_jobs(const WeightSet& weights);

/// `image` is every part's words, in order.
WeightSet weights_of_image(std::span<const wire::Word> image);

}  // namespace quadrille
