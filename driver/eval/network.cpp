#include "eval/network.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

namespace quadrille {
namespace {

const Network::Row& row_of(const Network& network, Color perspective, int input) {
  return network.weights[Network::seen_by(perspective, input)];
}

void update_portably(const Network& network, const HiddenLayer& before, InputDelta delta,
                     HiddenLayer& after) {
  static constexpr Network::Row kZeros{};
  for (const Color side : {White, Black}) {
    const Network::Row& added = row_of(network, side, delta.added);
    const Network::Row& removed = row_of(network, side, delta.removed);
    const Network::Row& captured =
        delta.captured == InputDelta::kNone ? kZeros : row_of(network, side, delta.captured);
    auto sums = before.sums[side];
    for (int unit = 0; unit < Network::kWidth; ++unit) {
      sums[unit] =
          static_cast<std::int16_t>(sums[unit] + added[unit] - removed[unit] - captured[unit]);
    }
    after.sums[side] = sums;
  }
}

int output_portably(const Network::Output& output, const HiddenLayer& hidden, Color mover) {
  int total = 0;
  for (const Color side : {White, Black}) {
    const Network::Row& weights = output.weights[side ^ mover];
    for (int unit = 0; unit < Network::kWidth; ++unit) {
      const auto active = std::clamp<std::int16_t>(hidden.sums[side][unit], 0, Network::kClip);
      total += active * static_cast<std::int16_t>(active * weights[unit]);
    }
  }
  return (total >> Network::kShift) + output.bias;
}

#ifdef __x86_64__
// NOLINTBEGIN(portability-simd-intrinsics,*-reinterpret-cast): the portable kernels are above
constexpr int kLanes = 16;

[[gnu::target("avx2")]] inline __m256i lanes_at(const std::int8_t& first) {
  return _mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(&first)));
}

[[gnu::target("avx2")]] inline __m256i lanes_at(const std::int16_t& first) {
  return _mm256_load_si256(reinterpret_cast<const __m256i*>(&first));
}

[[gnu::target("avx2")]] void update_with_avx2(const Network& network, const HiddenLayer& before,
                                              InputDelta delta, HiddenLayer& after) {
  for (const Color side : {White, Black}) {
    for (int unit = 0; unit < Network::kWidth; unit += kLanes) {
      __m256i change = _mm256_sub_epi16(lanes_at(row_of(network, side, delta.added)[unit]),
                                        lanes_at(row_of(network, side, delta.removed)[unit]));
      if (delta.captured != InputDelta::kNone) {
        change = _mm256_sub_epi16(change, lanes_at(row_of(network, side, delta.captured)[unit]));
      }
      _mm256_store_si256(reinterpret_cast<__m256i*>(&after.sums[side][unit]),
                         _mm256_add_epi16(lanes_at(before.sums[side][unit]), change));
    }
  }
}

[[gnu::target("avx2")]] int output_with_avx2(const Network::Output& output,
                                             const HiddenLayer& hidden, Color mover) {
  const __m256i zero = _mm256_setzero_si256();
  const __m256i clip = _mm256_set1_epi16(Network::kClip);
  __m256i totals = zero;
  for (const int view : {0, 1}) {
    for (int unit = 0; unit < Network::kWidth; unit += kLanes) {
      const __m256i active =
          _mm256_min_epi16(_mm256_max_epi16(lanes_at(hidden.sums[view ^ mover][unit]), zero), clip);
      // The weight comes between the two factors of the square, so that both products are 16-bit.
      const __m256i weighted = _mm256_mullo_epi16(active, lanes_at(output.weights[view][unit]));
      totals = _mm256_add_epi32(totals, _mm256_madd_epi16(active, weighted));
    }
  }
  __m128i total =
      _mm_add_epi32(_mm256_castsi256_si128(totals), _mm256_extracti128_si256(totals, 1));
  total = _mm_add_epi32(total, _mm_unpackhi_epi64(total, total));
  total = _mm_add_epi32(total, _mm_srli_epi64(total, 32));
  return (_mm_cvtsi128_si32(total) >> Network::kShift) + output.bias;
}
// NOLINTEND(portability-simd-intrinsics,*-reinterpret-cast)
#elif defined(__aarch64__)
constexpr int kLanes = 8;

void update_with_neon(const Network& network, const HiddenLayer& before, InputDelta delta,
                      HiddenLayer& after) {
  for (const Color side : {White, Black}) {
    for (int unit = 0; unit < Network::kWidth; unit += kLanes) {
      int16x8_t change = vsubl_s8(vld1_s8(&row_of(network, side, delta.added)[unit]),
                                  vld1_s8(&row_of(network, side, delta.removed)[unit]));
      if (delta.captured != InputDelta::kNone) {
        change = vsubw_s8(change, vld1_s8(&row_of(network, side, delta.captured)[unit]));
      }
      vst1q_s16(&after.sums[side][unit], vaddq_s16(vld1q_s16(&before.sums[side][unit]), change));
    }
  }
}

int output_with_neon(const Network::Output& output, const HiddenLayer& hidden, Color mover) {
  const int16x8_t zero = vdupq_n_s16(0);
  const int16x8_t clip = vdupq_n_s16(Network::kClip);
  int32x4_t low = vdupq_n_s32(0);
  int32x4_t high = low;
  for (const int view : {0, 1}) {
    for (int unit = 0; unit < Network::kWidth; unit += kLanes) {
      const int16x8_t active =
          vminq_s16(vmaxq_s16(vld1q_s16(&hidden.sums[view ^ mover][unit]), zero), clip);
      const int16x8_t weighted = vmulq_s16(active, vmovl_s8(vld1_s8(&output.weights[view][unit])));
      low = vmlal_s16(low, vget_low_s16(active), vget_low_s16(weighted));
      high = vmlal_high_s16(high, active, weighted);
    }
  }
  return (vaddvq_s32(vaddq_s32(low, high)) >> Network::kShift) + output.bias;
}
#endif

}  // namespace

HiddenLayer HiddenLayer::of(const Network& network, const Position& position) {
  HiddenLayer hidden{};
  for (const Color side : {White, Black}) {
    auto& sums = hidden.sums[side];
    std::ranges::copy(network.biases, sums.begin());
    for (const Square square : Squares(position.occupied())) {
      const int input = Network::input(position.color_at(square), position.kind_at(square), square);
      std::ranges::transform(sums, row_of(network, side, input), sums.begin(), std::plus());
    }
  }
  return hidden;
}

NetworkKernels NetworkKernels::portable() { return {update_portably, output_portably}; }

NetworkKernels NetworkKernels::fastest() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2")) {
    return {update_with_avx2, output_with_avx2};
  }
#elif defined(__aarch64__)
  return {update_with_neon, output_with_neon};
#endif
  return portable();
}

}  // namespace quadrille
