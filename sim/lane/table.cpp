#include "lane/table.hpp"

#include <algorithm>
#include <utility>

namespace quadrille::lane {

Table::Table(Shape shape)
    : deep_bits_(shape.table_bits - 1), check_mask_((1U << shape.check_bits) - 1), sdram_(shape) {
  for (const Way way : {FirstDeep, SecondDeep, Recent}) {
    ways_[way].resize(std::size_t{1} << bits_of(way));
  }
}

void Table::put(const Write& write) {
  if (has_place_for(write)) {
    ways_[write.way][index_of(write.entry.key, write.way, write.slice)] =
        entry_of(write.entry, check_mask_, write.age);
  }
}

void Table::import_one() {
  Write& write = writes_[now_];
  write.stores = true;
  write.entry = imports_.front();
  write.slice = kNoSlice;
  write.age = odd_age_;
  write.way = way_for(write.entry.key, kNoSlice, write.entry.depth, 0);
  sdram_.write(write.entry, clock_);
  imports_.pop_front();
}

void Table::next_age() {
  odd_age_ = !odd_age_;
  exports_.clear();
  offered_ = 0;
}

void Table::clear() {
  for (const Way way : {FirstDeep, SecondDeep, Recent}) {
    for (std::size_t index = 0; index < ways_[way].size(); ++index) {
      ways_[way][index] = is_reserved(way, index) ? ways_[way][index] : Entry();
    }
  }
  sdram_.clear();
  marks_ = {};
}

void Table::reserve(int slice) {
  reserved_ |= 1U << slice;
  for (std::vector<Entry>& way : ways_) {
    const std::size_t size = way.size() / kContexts;
    std::fill_n(&way[slice * size], size, Entry());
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
