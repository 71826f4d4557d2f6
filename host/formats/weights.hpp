#pragma once

#include <string>

#include "eval/weights_file.hpp"

namespace quadrille {

/// `name` is "shipped", "plain" or a file. Throws InputError, naming the cause and the line.
WeightSet load_weights(const std::string& name);

}  // namespace quadrille
