#include "os/child.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <thread>

namespace quadrille {

using namespace std::chrono_literals;

// A socket, unlike a pipe, can be written without the risk of SIGPIPE.
Child::Child(const CommandLine& command) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot run " + command[0]);
  }
  try {
    id_ = start_program(command, ends[1], ends[1]);
  } catch (...) {
    std::ranges::for_each(ends, close);
    throw;
  }
  close(ends[1]);
  socket_ = ends[0];
}

Child::~Child() {
  close(socket_);
  const auto deadline = Clock::now() + 1s;
  while (waitpid(id_, nullptr, WNOHANG) == 0) {
    if (Clock::now() > deadline) {
      kill(id_, SIGKILL);
    }
    std::this_thread::sleep_for(1ms);
  }
}

void Child::write_line(const std::string& line) const {
  const std::string text = line + '\n';
  send(socket_, text.data(), text.size(), MSG_NOSIGNAL);
}

std::optional<std::string> Child::read_line(Clock::time_point deadline) {
  constexpr std::size_t kLongestLine = 1U << 20U;
  while (Clock::now() < deadline) {
    if (const std::size_t end = std::min(unread_.find('\n'), kLongestLine); end < unread_.size()) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      return line;
    }
    if (gone_) {
      break;
    }
    pollfd watch = {.fd = socket_, .events = POLLIN, .revents = 0};
    if (poll(&watch, 1, 100) > 0) {
      std::array<char, 4096> buffer{};
      const ssize_t size = read(socket_, buffer.data(), buffer.size());
      gone_ = size == 0 || (size < 0 && errno != EINTR);
      unread_.append(buffer.data(), std::max<ssize_t>(size, 0));
    }
  }
  return std::nullopt;
}

}  // namespace quadrille
