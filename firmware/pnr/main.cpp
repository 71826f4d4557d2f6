// Places and routes a packed ECP5 design, which design.py describes on the standard input.
//
//   pnr place SEED             writes a line for each part: its column, row and slot
//   pnr route DATABASE GRADE   also reads those lines and the nets' pins, and writes a line for
//   each net

#include <exception>
#include <iostream>
#include <string>
#include <vector>

#include "annealer.hpp"
#include "chip_database.hpp"
#include "design.hpp"
#include "layout.hpp"
#include "router.hpp"
#include "spreader.hpp"
#include "timing.hpp"

namespace quadrille::pnr {
namespace {

void place(const Design& design, std::uint64_t seed) {
  Random random(seed);
  Timing timing(design, 0.85F);
  Layout layout(design, Spreader(design, timing, random).run());
  Annealer(design, timing, layout, random).run();
  for (int p = 0; p < design.size(); ++p) {
    std::cout << layout.tiles()[p].x << ' ' << layout.tiles()[p].y << ' ' << layout.slot(p) << '\n';
  }
}

void route(const Design& design, const ChipDatabase& chip) {
  std::vector<Tile> tiles(design.parts.size());
  for (Tile& tile : tiles) {
    tile = read_tile(std::cin);
    read_number(std::cin);
  }
  const auto read_wire = [&] {
    const Tile tile = read_tile(std::cin);
    std::string name;
    std::cin >> name;
    return chip.wire_named(tile, name);
  };
  std::vector<Net> nets(read_number(std::cin));
  std::vector<Sink> sinks;
  for (Net& net : nets) {
    net = {.source = read_wire(),
           .first_sink = static_cast<int>(sinks.size()),
           .sinks = read_number(std::cin)};
    for (int left = net.sinks; left > 0; --left) {
      sinks.push_back(
          {.wire = read_wire(), .freedom = static_cast<Freedom>(read_number(std::cin))});
    }
  }
  const Fabric fabric(chip);
  for (const Net& net : Router(design, fabric, nets, sinks).run(tiles, std::cerr)) {
    for (const Branch& branch : net.tree) {
      const bool root = branch.parent < 0;
      std::cout << (root ? "" : ";")
                << chip.routing_of(root ? -1 : net.tree[branch.parent].hop.wire, branch.hop.wire);
    }
    std::cout << '\n';
  }
}

}  // namespace
}  // namespace quadrille::pnr

int main(int argc, char** argv) try {
  namespace pnr = quadrille::pnr;
  std::ios::sync_with_stdio(false);
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == "place") {
    pnr::place(pnr::read_design(std::cin), std::stoull(words[1]));
  } else if (words.size() == 3 && words[0] == "route") {
    pnr::route(pnr::read_design(std::cin), pnr::ChipDatabase(words[1], std::stoi(words[2])));
  } else {
    throw std::runtime_error("give `place SEED` or `route DATABASE GRADE`");
  }
  return 0;
} catch (const quadrille::pnr::Miss& miss) {
  std::cerr << "error: " << miss.what() << '\n';
  return 3;  // as flow.py expects
} catch (const std::exception& error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
