// What Boost.Context's library would hold if the distribution had built it for ucontext.
#include <boost/context/fiber_ucontext.hpp>

namespace boost::context::detail {

fiber_activation_record_initializer::fiber_activation_record_initializer() noexcept = default;
fiber_activation_record_initializer::~fiber_activation_record_initializer() = default;

fiber_activation_record*& fiber_activation_record::current() noexcept {
  thread_local fiber_activation_record of_thread;
  thread_local fiber_activation_record* running = &of_thread;
  return running;
}

}  // namespace boost::context::detail
