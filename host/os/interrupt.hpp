// Signals that must wait: while a board is claimed, since dying at once would leave the kernel's
// driver detached, and while there is work to save.
#pragma once

#include <atomic>

namespace quadrille {

/// From now on, the first SIGINT, SIGTERM, SIGHUP or SIGPIPE only sets this flag, and ends a
/// blocked read. The same signal again kills as usual.
const std::atomic<bool>& defer_interrupt();

/// The same but for SIGPIPE, after which there is nobody to tell.
const std::atomic<bool>& defer_termination();

/// Dies of the deferred signal, if there was one.
void resume_interrupt();

}  // namespace quadrille
