// The engine alone, as the Makefile builds it.
#include <iostream>

#include "common/text.hpp"
#include "quadrille/error.hpp"
#include "uci/server.hpp"

int main(int argc, char** argv) try {
  using namespace quadrille;
  const std::vector<std::string_view> words(argv + 1, argv + argc);
  if (words.empty()) {
    uci::serve(std::cin, std::cout, [](uci::Player::Say say) {
      return std::make_unique<uci::Player>(std::move(say), uci::Defaults());
    });
  } else if (words.front() == "bench") {
    const uci::Player player([](const std::string& line) { std::cout << line << '\n'; }, {});
    player.bench(std::span(words).subspan(1));
  } else {
    throw InputError("this build speaks UCI, or runs 'bench [DEPTH]'; for " + quote(words.front()) +
                     ", use ./run");
  }
  return 0;
} catch (const std::exception& error) {
  std::cerr << "quadrille: " << error.what() << '\n';
  return dynamic_cast<const quadrille::InputError*>(&error) != nullptr ? 2 : 1;
}
