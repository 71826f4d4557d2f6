// Ctrl-C while a board is claimed. Dying at once would leave the kernel's driver detached.
#pragma once

#include <atomic>

namespace quadrille {

/// From now on, the first SIGINT or SIGTERM only sets this flag, and ends a blocked read. A second
/// one kills as usual.
const std::atomic<bool>& defer_interrupt();

/// Dies of the deferred signal, if there was one.
void resume_interrupt();

}  // namespace quadrille
