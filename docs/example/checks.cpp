// Lists a position's checking moves, and counts its leaves: checks FEN [usb|pcie]

#include <iostream>
#include <quadrille/emulator.hpp>
#include <quadrille/fen.hpp>
#include <quadrille/hardware.hpp>

int main(int argc, char** argv) try {
  using namespace quadrille;
  const Position position = parse_fen(argc > 1 ? argv[1] : kStartFen).position;
  const std::string_view bus = argc > 2 ? argv[2] : "";
  const auto card = bus == "usb" ? open_usb() : bus == "pcie" ? open_pcie() : open_emulator();

  GenerateJob checks;
  checks.position = position;
  checks.mode = Mode::Checks;
  card->run(checks);
  for (const FlaggedMove check : checks.moves()) {
    std::cout << square_name(check.move().from()) << square_name(check.move().to())
              << (check.discovered_check() ? " discovered\n" : "\n");
  }

  PerftJob perft;
  perft.position = position;
  perft.depth = 3;
  card->run(perft);
  std::cout << perft.leaves << " leaves at depth 3\n";
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
