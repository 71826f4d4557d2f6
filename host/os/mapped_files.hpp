#pragma once

#include <functional>

namespace quadrille {

/// False if `read` was abandoned at a mapped file that has been cut short. It must own nothing that
/// needs a destructor.
bool try_reading_mapped_files(const std::function<void()>& read);

}  // namespace quadrille
