#include "chess/reply_counter.hpp"

namespace quadrille {
namespace {

/// Two lanes, which every 64-bit processor has. A tally is a count for each byte.
struct Portable {
  using Vector = std::uint64_t __attribute__((vector_size(16)));

  static Vector tally(Vector set) {
    set -= set >> 1U & 0x5555555555555555U;
    set = (set & 0x3333333333333333U) + (set >> 2U & 0x3333333333333333U);
    return (set + (set >> 4U)) & 0x0f0f0f0f0f0f0f0fU;
  }

  static Vector total(Vector bytes) {
    Vector sum = (bytes & 0x00ff00ff00ff00ffU) + (bytes >> 8U & 0x00ff00ff00ff00ffU);
    sum += sum >> 16U;
    return (sum + (sum >> 32U)) & 0xffffU;
  }
};

}  // namespace

std::uint64_t count_replies_portable(const Siblings& siblings) {
  return ReplyCounter<Portable>::count(siblings);
}

}  // namespace quadrille
