#include <immintrin.h>

#include "emulator/reply_counter.hpp"

namespace quadrille::emulator {
namespace {

/// Eight lanes, with a population count of their own.
struct Avx512 {
  using Vector = std::uint64_t __attribute__((vector_size(64)));

  static Vector tally(Vector set) { return Vector(_mm512_popcnt_epi64(__m512i(set))); }
  static Vector total(Vector counts) { return counts; }
};

}  // namespace

std::uint64_t count_replies_avx512(const Siblings& siblings) {
  return ReplyCounter<Avx512>::count(siblings);
}

}  // namespace quadrille::emulator
