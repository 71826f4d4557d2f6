// The routing graph. A route runs over trunk wires, which are the tracks and the outputs that drive
// them, and ends over leaf wires, which lead only to inputs.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <vector>

#include "chip_database.hpp"

namespace quadrille::pnr {

struct Hop {
  int wire;
  std::int16_t delay;  // in ps
  std::int16_t fanout_delay;
  Freedom needs;
};

// The tiles in which a wire can be left.
struct Reach {
  std::uint8_t left = UINT8_MAX;
  std::uint8_t right = 0;
  std::uint8_t top = UINT8_MAX;
  std::uint8_t bottom = 0;
};

class Fabric {
 public:
  explicit Fabric(const ChipDatabase& chip)
      : lengths_(chip.wires()),
        trunks_(chip.wires()),
        reaches_(chip.wires()),
        entries_(chip.wires()),
        starts_(chip.wires() + 1) {
    std::vector<bool> clocks(chip.wires());
    std::vector<int> found;
    for (int wire = 0; wire < chip.wires(); ++wire) {
      const std::string_view name = chip.name_of(wire);
      clocks[wire] = name.size() > 1 && name[1] == '_';
      // Such as H06E0003. Those of length 0 only join a tile's inputs.
      if (name.size() == 8 && (name.starts_with("H0") || name.starts_with("V0")) &&
          name[2] != '0') {
        lengths_[wire] = static_cast<std::uint8_t>(name[2] - '0');
        trunks_[wire] = true;
        found.push_back(wire);
      }
    }
    while (!found.empty()) {
      const int wire = found.back();
      found.pop_back();
      chip.for_each_pip_into(wire, [&](const ChipDatabase::Pip& pip) {
        if (!trunks_[pip.from] && !clocks[pip.from]) {
          trunks_[pip.from] = true;
          found.push_back(pip.from);
        }
      });
    }
    const auto each = [&](auto add) {
      for (int wire = 0; wire < chip.wires(); ++wire) {
        chip.for_each_pip_into(wire, [&](const ChipDatabase::Pip& pip) {
          if (clocks[wire] || clocks[pip.from]) {
            return;
          }
          widen(reaches_[pip.from], pip.tile);
          if (!trunks_[wire]) {
            if (lengths_[pip.from] > 0) {
              entries_[wire] = pip.tile;
            }
            add(wire, pip.from, pip);
          } else if (trunks_[pip.from] && (lengths_[wire] > 0 || lengths_[pip.from] == 0)) {
            add(pip.from, wire, pip);
          }
        });
      }
    };
    each([&](int wire, int, const ChipDatabase::Pip&) { ++starts_[wire]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    hops_.resize(starts_.back());
    each([&](int wire, int other, const ChipDatabase::Pip& pip) {
      hops_[--starts_[wire]] = {other, static_cast<std::int16_t>(pip.delay),
                                static_cast<std::int16_t>(pip.fanout_delay), pip.needs};
    });
  }

  int wires() const { return static_cast<int>(lengths_.size()); }
  bool is_trunk(int wire) const { return trunks_[wire]; }
  int length(int wire) const { return lengths_[wire]; }
  Reach reach(int wire) const { return reaches_[wire]; }
  // Where tracks join a leaf wire.
  Tile entry(int wire) const { return entries_[wire]; }

  // Onwards from a trunk wire, and backwards from a leaf.
  std::span<const Hop> hops(int wire) const {
    return {&hops_[starts_[wire]], &hops_[starts_[wire + 1]]};
  }

 private:
  static void widen(Reach& reach, Tile tile) {
    const auto x = static_cast<std::uint8_t>(tile.x);
    const auto y = static_cast<std::uint8_t>(tile.y);
    reach = {std::min(reach.left, x), std::max(reach.right, x), std::min(reach.top, y),
             std::max(reach.bottom, y)};
  }

  std::vector<std::uint8_t> lengths_;
  std::vector<bool> trunks_;
  std::vector<Reach> reaches_;
  std::vector<Tile> entries_;
  std::vector<int> starts_;
  std::vector<Hop> hops_;
};

}  // namespace quadrille::pnr
