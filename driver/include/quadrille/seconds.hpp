#pragma once

#include <chrono>

namespace quadrille {

using Seconds = std::chrono::duration<double>;

}  // namespace quadrille
