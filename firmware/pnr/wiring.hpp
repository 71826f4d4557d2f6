// An estimate of the routing: each net as its minimum spanning tree, and how crowded those make
// each tile.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <limits>
#include <vector>

#include "design.hpp"

namespace quadrille::pnr {

struct Wire {
  int from;
  int to;
};

// By Prim's method.
inline std::vector<Wire> spanning_trees(const Design& design, const std::vector<Tile>& tiles) {
  struct Pin {
    Tile tile;
    int part;
    int gap;
    int nearest;
  };
  std::vector<Wire> wires;
  std::vector<Pin> outside;
  for (const std::vector<int>& net : design.nets) {
    for (const int p : net) {
      outside.push_back({tiles[p], p, std::numeric_limits<int>::max(), p});
    }
    for (Pin* next = outside.data();;) {
      const Pin joined = *next;
      *next = outside.back();
      outside.pop_back();
      if (joined.nearest != joined.part) {
        wires.push_back({joined.nearest, joined.part});
      }
      if (outside.empty()) {
        break;
      }
      next = outside.data();
      for (Pin& pin : outside) {
        if (const int gap = distance(pin.tile, joined.tile); gap < pin.gap) {
          pin.gap = gap;
          pin.nearest = joined.part;
        }
        next = pin.gap < next->gap ? &pin : next;
      }
    }
  }
  return wires;
}

// Tiles of wire that a tile can take each way, of the 84 or so that it has.
constexpr float kRoutableCrowd = 49;

// Tiles of wire around each tile, along the axis that has more, with each wire spread evenly over
// its box (RUDY).
inline std::vector<float> crowding(const Design& design, const std::vector<Tile>& tiles,
                                   const std::vector<Wire>& wires) {
  const auto over_box = [&](int left, int right, int top, int bottom, auto visit) {
    const float share = 1 / static_cast<float>((right - left + 1) * (bottom - top + 1));
    for (int y = top; y <= bottom; ++y) {
      for (int x = left; x <= right; ++x) {
        visit((y * design.width) + x, share);
      }
    }
  };
  std::vector<float> across(design.sites.size());
  std::vector<float> down(design.sites.size());
  for (const Wire& wire : wires) {
    const Tile a = tiles[wire.from];
    const Tile b = tiles[wire.to];
    over_box(std::min(a.x, b.x), std::max(a.x, b.x), std::min(a.y, b.y), std::max(a.y, b.y),
             [&](int at, float share) {
               across[at] += share * static_cast<float>(std::abs(a.x - b.x));
               down[at] += share * static_cast<float>(std::abs(a.y - b.y));
             });
  }
  constexpr int kAside = 3;  // a router easily moves a wire that far
  std::vector<float> crowds;
  for (int y = 0; y < design.height; ++y) {
    for (int x = 0; x < design.width; ++x) {
      float mean_across = 0;
      float mean_down = 0;
      over_box(std::max(x - kAside, 1), std::min(x + kAside, design.width - 2),
               std::max(y - kAside, 1), std::min(y + kAside, design.height - 2),
               [&](int at, float share) {
                 mean_across += share * across[at];
                 mean_down += share * down[at];
               });
      crowds.push_back(std::max(mean_across, mean_down));
    }
  }
  return crowds;
}

}  // namespace quadrille::pnr
