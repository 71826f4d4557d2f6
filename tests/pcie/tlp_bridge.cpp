// The Verilated PCIe card behind a pipe. A line of input holds the card's id, whether it may master
// the bus, and perhaps a packet's marks and words, all in hexadecimal. The card runs a little; then
// its packets are printed in the same way, one a line, and an empty line after them.
#include <iostream>
#include <iterator>
#include <sstream>

#include "models/hard_block.hpp"

int main() try {
  using namespace quadrille::testing;
  HardBlock block(1);
  std::cout << std::hex;
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream fields(line);
    unsigned marks = 0;
    fields >> std::hex >> block.id >> block.bus_master >> marks;
    block.send(Tlp(std::istream_iterator<std::uint32_t>(fields), {}), marks);
    for (int clocks = 0; clocks < 64 || !block.has_sent_all(); ++clocks) {
      block.tick();
    }
    while (!block.received.empty()) {
      for (const std::uint32_t word : block.receive()) {
        std::cout << word << ' ';
      }
      std::cout << '\n';
    }
    std::cout << '\n' << std::flush;
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
