// Signals while a board is claimed. Dying at once would leave the kernel's driver detached.
#pragma once

#include <atomic>

namespace quadrille {

/// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGPIPE only sets this flag, and ends a
/// blocked read. The same signal again kills as usual.
const std::atomic<bool>& defer_interrupt();

/// Dies of the deferred signal, if there was one.
void resume_interrupt();

}  // namespace quadrille
