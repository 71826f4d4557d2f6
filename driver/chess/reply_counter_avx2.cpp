#include <immintrin.h>

#include "chess/reply_counter.hpp"

namespace quadrille {
namespace {

/// Four lanes. A tally is a count for each byte, looked up a nibble at a time.
struct Avx2 {
  using Vector = std::uint64_t __attribute__((vector_size(32)));

  static Vector tally(Vector set) {
    constexpr std::uint64_t kNibbles = 0x0f0f0f0f0f0f0f0f;
    constexpr std::uint64_t kOnesBelowEight = 0x0302020102010100;
    constexpr std::uint64_t kOnesFromEight = 0x0403030203020201;
    const auto ones =
        __m256i(Vector{kOnesBelowEight, kOnesFromEight, kOnesBelowEight, kOnesFromEight});
    return Vector(_mm256_shuffle_epi8(ones, __m256i(set & kNibbles))) +
           Vector(_mm256_shuffle_epi8(ones, __m256i(set >> 4U & kNibbles)));
  }

  static Vector total(Vector bytes) {
    return Vector(_mm256_sad_epu8(__m256i(bytes), _mm256_setzero_si256()));
  }
};

}  // namespace

std::uint64_t count_replies_avx2(const Siblings& siblings) {
  return ReplyCounter<Avx2>::count(siblings);
}

}  // namespace quadrille
