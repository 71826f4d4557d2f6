// All that the program asks of MPI. A module holds these, so that no other run needs the library.
#pragma once

#include <string>

namespace quadrille::queue {

/// Any thread may call them, one at a time. MPI itself ends the run if one fails.
struct MpiCalls {
  void (*start)(int& rank, int& size);
  /// It does not wait. Messages to one rank keep their order.
  void (*send)(int rank, std::string bytes);
  /// False if nothing has arrived.
  bool (*receive)(int& rank, std::string& bytes);
  /// Waits for every rank to do the same.
  void (*finish)();
};

}  // namespace quadrille::queue
