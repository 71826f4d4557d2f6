#pragma once

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

#include <new>
#include <vector>

namespace quadrille {

/// For large tables that are read at random, where small pages miss the TLB on most reads.
template <typename T>
struct HugePageAllocator {
  using value_type = T;  // NOLINT(readability-identifier-naming)

  static constexpr std::size_t kPage = 1U << 21U;

  HugePageAllocator() = default;
  template <typename Other>
  explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) {
    const std::size_t bytes = (count * sizeof(T) + kPage - 1) / kPage * kPage;
    void* memory = operator new (bytes, std::align_val_t{kPage});
#ifdef MADV_HUGEPAGE
    madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<T*>(memory);
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    operator delete (memory, std::align_val_t{kPage});
  }

  bool operator==(const HugePageAllocator&) const = default;
};

template <typename T>
using HugeVector = std::vector<T, HugePageAllocator<T>>;

}  // namespace quadrille
