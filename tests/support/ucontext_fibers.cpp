// What Boost.Context's library would hold if the distribution had built it for ucontext.
#include <boost/context/fiber_ucontext.hpp>

namespace boost::context::detail {

// NOLINTNEXTLINE(bugprone-exception-escape): the signature is Boost's
fiber_activation_record*& fiber_activation_record::current() noexcept {
  thread_local fiber_activation_record of_thread;
  thread_local fiber_activation_record* running = &of_thread;
  return running;
}

}  // namespace boost::context::detail
