// A mock USB bus for an unmodified libusb program. The argument is a JSON list of boards, which get
// addresses from 2 up, each in the socket of that number unless it names a `socket`. It prints the
// folder for UMOCKDEV_DIR, then answers each line of input, a JSON object of changes to board
// number `board`, with that board's state.
#include <deque>
#include <iostream>
#include <thread>

#include "link/mock_board.hpp"

int main(int argc, char** argv) try {
  using namespace quadrille::testing;
  UMockdevTestbed* testbed = umockdev_testbed_new();
  std::deque<MockBoard> boards;
  for (const auto& spec : nlohmann::json::parse(argc > 1 ? argv[1] : "[]")) {
    const int address = 2 + static_cast<int>(boards.size());
    boards.emplace_back(testbed, spec.value("socket", std::to_string(address)), address,
                        spec.contains("chip") ? ftdi_board(spec) : high_speed_board(spec));
  }
  std::jthread simulation([&](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      bool busy = false;
      for (MockBoard& board : boards) {
        busy = board.advance() || busy;
      }
      if (!busy) {
        std::this_thread::sleep_for(std::chrono::microseconds(200));
      }
    }
  });
  std::cout << umockdev_testbed_get_root_dir(testbed) << '\n' << std::flush;
  for (std::string line; std::getline(std::cin, line);) {
    const auto changes = nlohmann::json::parse(line);
    std::cout << boards.at(changes.at("board")).update(changes) << '\n' << std::flush;
  }
  simulation = {};
  g_object_unref(testbed);
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
