#include "os/mapped_files.hpp"

namespace quadrille {

/// Windows lets nobody cut a file that is mapped.
bool try_reading_mapped_files(const std::function<void()>& read) {
  read();
  return true;
}

}  // namespace quadrille
