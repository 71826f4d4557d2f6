// For comparing many positions with python-chess. Takes a card's name and reads a FEN a line;
// prints a line for each: whether in check, then every move with its flags in hexadecimal.
#include <fmt/format.h>

#include <iostream>

#include "cards/open_card.hpp"
#include "chess/uci_move.hpp"
#include "jobs/batch.hpp"
#include "quadrille/fen.hpp"

int main(int argc, char** argv) try {
  using namespace quadrille;
  const std::vector<std::string> names(argv + 1, argv + argc);
  std::vector<Position> positions;
  for (std::string fen; std::getline(std::cin, fen);) {
    positions.push_back(parse_fen(fen).position);
  }
  const std::vector<MoveList> lists = list_moves(open_cards(names, 1), positions);
  for (std::size_t index = 0; index < lists.size(); ++index) {
    fmt::print("{:d}", lists[index].in_check);
    for (const FlaggedMove move : lists[index].moves) {
      fmt::print(" {}:{:x}", to_uci(positions[index], move.move(), CastlingStyle::Chess960),
                 move.flags() / FlaggedMove::kCapture);
    }
    fmt::print("\n");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
