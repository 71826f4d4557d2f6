// Which part is in which slot, and the rules of a tile.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <stdexcept>
#include <tuple>
#include <vector>

#include "design.hpp"

namespace quadrille::pnr {

class Layout {
 public:
  static constexpr int kFree = -1;

  // Puts each part as near to its wish as it can, the most awkward first.
  Layout(const Design& design, const std::vector<Tile>& wishes)
      : design_(design), tiles_(wishes), slots_(wishes.size()), holders_(design.sites.size()) {
    for (auto& holders : holders_) {
      holders.fill(kFree);
    }
    std::vector<int> order(wishes.size());
    std::iota(order.begin(), order.end(), 0);
    const auto awkwardness = [&](int p) {
      const Part& part = design.parts[p];
      return std::tuple(part.length, part.aligned, part.luts != 0 && part.flip_flops != 0,
                        part.control);
    };
    std::ranges::stable_sort(order, [&](int a, int b) { return awkwardness(a) > awkwardness(b); });
    for (const int p : order) {
      if (design.parts[p].head == p && design.parts[p].kind != Kind::Fixed) {
        put_near(p, wishes[p]);
      }
    }
  }

  const std::vector<Tile>& tiles() const { return tiles_; }
  int slot(int p) const { return slots_[p]; }
  int holder(Tile tile, int bit) const { return holders_[design_.index(tile)][bit]; }

  // A bit for each LUT that the part takes, and above those for each flip-flop.
  unsigned footprint(int p, int slot) const {
    const Part& part = design_.parts[p];
    return part.kind == Kind::Logic
               ? (part.luts | (part.flip_flops << unsigned{kSlots})) << static_cast<unsigned>(slot)
               : 1;
  }

  void lift(int p) { mark(p, kFree); }
  void put(int p, Tile tile, int slot) {
    tiles_[p] = tile;
    slots_[p] = static_cast<std::uint8_t>(slot);
    mark(p, p);
  }
  // For weighing a move: the slots stay as they are.
  void suppose(int p, Tile tile) { tiles_[p] = tile; }

  // Whether its flip-flops can share the tile's clock and reset, and each slice's enable.
  bool agrees(Tile tile) const {
    int control = 0;
    std::array<int, kSlots / 2> enables{};
    const auto shares = [](int& held, int wanted) {
      held = held == 0 ? wanted : held;
      return wanted == 0 || wanted == held;
    };
    for (int slot = 0; slot < kSlots; ++slot) {
      const int p = holder(tile, kSlots + slot);
      if (p != kFree && !(shares(control, design_.parts[p].control) &&
                          shares(enables[slot / 2], design_.parts[p].enables[slot - slots_[p]]))) {
        return false;
      }
    }
    return true;
  }

 private:
  void mark(int p, int holder) {
    for (unsigned bits = footprint(p, slots_[p]); bits != 0; bits &= bits - 1) {
      holders_[design_.index(tiles_[p])][std::countr_zero(bits)] = holder;
    }
  }

  bool try_part(int p, Tile tile, int slot) {
    if (design_.site(tile) != design_.parts[p].kind) {
      return false;
    }
    for (unsigned bits = footprint(p, slot); bits != 0; bits &= bits - 1) {
      if (holder(tile, std::countr_zero(bits)) != kFree) {
        return false;
      }
    }
    put(p, tile, slot);
    if (!agrees(tile)) {
      lift(p);
      return false;
    }
    return true;
  }

  bool try_chain(int head, Tile tile) {
    const Part& part = design_.parts[head];
    for (int slot = 0; slot < (part.aligned ? 1 : kSlots); ++slot) {
      int done = 0;
      while (done < part.length && try_part(head + done, tile_at(tile.x + done, tile.y), slot)) {
        ++done;
      }
      if (done == part.length) {
        return true;
      }
      while (done > 0) {
        lift(head + --done);
      }
    }
    return false;
  }

  void put_near(int head, Tile wish) {
    for (int reach = 0; reach < design_.width + design_.height; ++reach) {
      for (int dx = -reach; dx <= reach; ++dx) {
        const int dy = reach - std::abs(dx);
        if (try_chain(head, tile_at(wish.x + dx, wish.y + dy)) ||
            (dy > 0 && try_chain(head, tile_at(wish.x + dx, wish.y - dy)))) {
          return;
        }
      }
    }
    throw std::runtime_error("the design does not fit the chip");
  }

  const Design& design_;
  std::vector<Tile> tiles_;
  std::vector<std::uint8_t> slots_;
  std::vector<std::array<int, 2 * std::size_t{kSlots}>> holders_;
};

}  // namespace quadrille::pnr
