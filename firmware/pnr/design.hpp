// A packed design and its chip, as design.py describes them.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <istream>
#include <stdexcept>
#include <vector>

namespace quadrille::pnr {

constexpr int kSlots = 8;  // a logic tile has that many LUTs, and as many flip-flops

struct Tile {
  std::int16_t x = 0;
  std::int16_t y = 0;
  bool operator==(const Tile&) const = default;
};

inline Tile tile_at(int x, int y) {
  return {static_cast<std::int16_t>(x), static_cast<std::int16_t>(y)};
}
inline int distance(Tile a, Tile b) { return std::abs(a.x - b.x) + std::abs(a.y - b.y); }

enum class Kind : std::uint8_t { Logic, BlockRam, Multiplier, Fixed, None };

// Which of a LUT's inputs a router may swap.
enum class Freedom : std::uint8_t { None, Pairs, Any };

// Cells that must share a tile: a LUT and its flip-flop, a LUT RAM, or a tile's worth of a carry
// chain.
struct Part {
  Kind kind = Kind::Logic;
  bool aligned = false;  // it starts at slot 0; any other has one slot, anywhere
  int head = 0;          // the first part of its chain, which runs to the right
  int length = 1;        // of its chain
  unsigned luts = 0;     // a bit for each slot
  unsigned flip_flops = 0;
  int control = 0;                    // its clock and reset, which a tile shares; 0 for none
  std::array<int, kSlots> enables{};  // by slot; two slots share one; 0 for none
  int pins = 0;
  Tile tile;  // if it is fixed
};

// A pin, or a cell's pins of one kind, in the timing graph.
struct Node {
  int part = 0;
  float launch = 0;    // in ns, if nothing drives it
  float required = 0;  // at an endpoint; else 0
};

struct Arc {
  int from = 0;
  int to = 0;
  float delay = 0;      // but for the wire's
  float loading = 0;    // what its net's other sinks are likely to add
  int connection = -1;  // its sink's number, if it is routed
  bool wired() const { return connection >= 0; }
};

struct Design {
  int width = 0;
  int height = 0;
  float period = 0;         // of the main clock, in ns
  float wire_scale = 1;     // of this speed grade's delays to grade 6's
  std::vector<Kind> sites;  // by tile
  std::vector<Part> parts;
  std::vector<std::vector<int>> nets;  // parts
  std::vector<Node> nodes;             // in topological order
  std::vector<Arc> arcs;               // by `to`

  int size() const { return static_cast<int>(parts.size()); }
  int index(Tile tile) const { return (tile.y * width) + tile.x; }
  Kind site(Tile tile) const {
    return tile.x < 0 || tile.y < 0 || tile.x >= width || tile.y >= height ? Kind::None
                                                                           : sites[index(tile)];
  }
  std::vector<Tile> sites_of(Kind kind) const {
    std::vector<Tile> tiles;
    for (int i = 0; i < width * height; ++i) {
      if (sites[i] == kind) {
        tiles.push_back(tile_at(i % width, i / width));
      }
    }
    return tiles;
  }
};

inline int read_number(std::istream& in) {
  int number = 0;
  if (!(in >> number)) {
    throw std::runtime_error("the design is cut short");
  }
  return number;
}

inline Tile read_tile(std::istream& in) {
  const int x = read_number(in);
  return tile_at(x, read_number(in));
}

inline Design read_design(std::istream& in) {
  const auto next = [&] { return read_number(in); };
  const auto nanoseconds = [&] { return static_cast<float>(next()) / 1000; };
  Design design;
  design.width = next();
  design.height = next();
  design.period = nanoseconds();
  design.wire_scale = nanoseconds();
  for (int left = design.width * design.height; left > 0; --left) {
    design.sites.push_back(static_cast<Kind>(next()));
  }
  design.parts.resize(next());
  for (Part& part : design.parts) {
    part.kind = static_cast<Kind>(next());
    part.aligned = next() != 0;
    part.head = next();
    part.length = next();
    part.luts = next();
    part.flip_flops = next();
    part.control = next();
    for (int& enable : part.enables) {
      enable = next();
    }
    part.pins = next();
    part.tile = read_tile(in);
  }
  design.nets.resize(next());
  for (std::vector<int>& net : design.nets) {
    net.resize(next());
    for (int& part : net) {
      part = next();
    }
  }
  design.nodes.resize(next());
  for (Node& node : design.nodes) {
    node = {.part = next(), .launch = nanoseconds(), .required = nanoseconds()};
  }
  design.arcs.resize(next());
  for (Arc& arc : design.arcs) {
    arc = {.from = next(),
           .to = next(),
           .delay = nanoseconds(),
           .loading = nanoseconds(),
           .connection = next()};
  }
  return design;
}

}  // namespace quadrille::pnr
