#pragma once

#include <boost/context/protected_fixedsize_stack.hpp>
#include <vector>

namespace quadrille {

/// Stacks for fibers. A thread keeps its own, as mapping one costs more than a short search.
class StackPool {
 public:
  using Stack = boost::context::stack_context;

  static Stack allocate() {
    std::vector<Stack>& stacks = spare().stacks;
    if (stacks.empty()) {
      return Mapper(kStackBytes).allocate();
    }
    const Stack stack = stacks.back();
    stacks.pop_back();
    return stack;
  }
  static void deallocate(const Stack& stack) { spare().stacks.push_back(stack); }

 private:
  using Mapper = boost::context::protected_fixedsize_stack;
  static constexpr std::size_t kStackBytes = 1U << 21U;

  struct Spare {
    std::vector<Stack> stacks;

    ~Spare() {
      for (Stack& stack : stacks) {
        Mapper().deallocate(stack);
      }
    }
  };

  static Spare& spare() {
    thread_local Spare spare;
    return spare;
  }
};

}  // namespace quadrille
