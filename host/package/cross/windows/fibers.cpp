// What Boost.Context's library would hold if it had been built for Windows's fibers.
#include <boost/context/fiber_winfib.hpp>
#include <boost/context/stack_traits.hpp>

namespace boost::context {

// NOLINTBEGIN(bugprone-exception-escape,bugprone-unhandled-exception-at-new): Boost's signature
detail::fiber_activation_record*& detail::fiber_activation_record::current() noexcept {
  thread_local fiber_activation_record* running = nullptr;
  // It is never destroyed, as MinGW does that only after the thread's fiber has gone.
  return running != nullptr ? running : running = new fiber_activation_record;
}
// NOLINTEND(bugprone-exception-escape,bugprone-unhandled-exception-at-new)

bool stack_traits::is_unbounded() noexcept { return true; }

std::size_t stack_traits::page_size() noexcept { return 4096; }

std::size_t stack_traits::default_size() noexcept { return 1U << 17U; }

}  // namespace boost::context
