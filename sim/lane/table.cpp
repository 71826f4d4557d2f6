#include "lane/table.hpp"

#include <algorithm>
#include <utility>

namespace quadrille::lane {

void Table::set_age(int age) {
  age_ = static_cast<std::uint8_t>(age);
  exports_.clear();
  offered_ = 0;
}

void Table::clear() {
  for (std::size_t index = 0; index < buckets_.size(); ++index) {
    buckets_[index] = is_reserved(index) ? buckets_[index] : Bucket();
  }
  marks_ = {};
}

void Table::reserve(int slice) {
  reserved_ |= 1U << slice;
  std::fill_n(&buckets_[slice * slice_size()], slice_size(), Bucket());
  // The sweep outlasts any write of the context's last job.
  for (Write& write : writes_) {
    write.stores = write.stores && write.slice != slice;
  }
}

void Table::exchange(ExchangeJob& job) {
  imports_.insert(imports_.end(), job.to_card.begin(), job.to_card.end());
  imports_.resize(std::min<std::size_t>(imports_.size(), kWaitingImports));
  export_depth_ = job.entry_depth == 0 ? wire::kMaxDeepenDepth + 1 : job.entry_depth;
  const auto end =
      exports_.begin() + std::min<std::ptrdiff_t>(job.most_entries, std::ssize(exports_));
  job.from_card.assign(exports_.begin(), end);
  exports_.erase(exports_.begin(), end);
  job.offered = static_cast<int>(std::min<std::uint64_t>(std::exchange(offered_, 0), UINT16_MAX));
}

}  // namespace quadrille::lane
