// Wires the ULX3S design's UART pins to stdin and stdout, for QEMU's FTDI device.
#include <poll.h>
#include <unistd.h>

#include <array>
#include <utility>

#include "link/board_models.hpp"

int main() {
  const quadrille::testing::BoardModel board = quadrille::testing::board_model("ulx3s");
  auto& pins = *board.pins;
  pins.baud = board.fast_baud;
  while (true) {
    if (pollfd input = {STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 0) > 0) {
      std::array<std::uint8_t, 4096> bytes{};
      const ssize_t size = read(STDIN_FILENO, bytes.data(), bytes.size());
      if (size <= 0) {
        return 0;
      }
      pins.to_card.insert(pins.to_card.end(), bytes.begin(), bytes.begin() + size);
    }
    pins.run(2000);
    const quadrille::Bytes bytes = std::exchange(pins.from_card, {});
    if (write(STDOUT_FILENO, bytes.data(), bytes.size()) != std::ssize(bytes)) {
      return 1;
    }
  }
}
