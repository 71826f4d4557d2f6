#include "queue/ranks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <thread>

#include "common/text.hpp"
#include "os/module.hpp"
#include "quadrille/error.hpp"
#include "queue/bytes.hpp"

namespace quadrille::queue {
namespace {

const MpiCalls* load_mpi() {
  try {
    // The module does not name the library, so that a package need not depend on it.
    load_module("libmpi.so.40", "MPI_Init_thread", true);
    return static_cast<const MpiCalls*>(load_module(module_path("mpi"), "quadrille_mpi_calls"));
  } catch (const ModuleError& error) {
    throw InputError(fmt::format(
        "under mpirun this needs a build with Open MPI; install libopenmpi-dev and build again: {}",
        error.what()));
  }
}

}  // namespace

class Ranks::RemoteFeed final : public Feed {
 public:
  explicit RemoteFeed(Ranks& ranks) : ranks_(ranks) {}

  Task* take() override {
    std::optional<Message> message = ranks_.receive();
    ranks_.dismissed_ = ranks_.dismissed_ || (message && message->number == 0);
    if (!message || over()) {
      return nullptr;
    }
    return &held_.emplace_back(Numbered{{std::move(message->bytes)}, message->number});
  }

  void give(Task& done) override {
    ranks_.send({0, static_cast<Numbered&>(done).number, std::move(done.reply)});
    held_.remove_if([&](const Task& task) { return &task == &done; });
  }

  [[nodiscard]] bool over() const override { return ranks_.dismissed_; }

 private:
  struct Numbered : Task {
    std::uint64_t number;
  };

  Ranks& ranks_;
  std::list<Numbered> held_;
};

Ranks::Ranks() {
  const char* const size = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (size != nullptr && parse_integer<int>(size) > 1) {
    mpi_ = load_mpi();
    mpi_->start(rank_, size_);
  }
}

Ranks::~Ranks() {
  if (mpi_ == nullptr || std::uncaught_exceptions() > 0 || !(is_first() || dismissed_)) {
    return;
  }
  if (is_first()) {
    for (int rank = 1; rank < size_; ++rank) {
      send({rank, 0, {}});
    }
    // Late replies must be received before MPI can finish.
    for (int running = size_ - 1; running > 0;) {
      running -= await().number == 0 ? 1 : 0;
    }
  } else {
    send({0, 0, {}});
  }
  mpi_->finish();
}

void Ranks::send(const Message& message) const {
  mpi_->send(message.rank, to_bytes(message.number) + message.bytes);
}

std::optional<Ranks::Message> Ranks::receive() const {
  Message message{};
  if (!mpi_->receive(message.rank, message.bytes)) {
    return std::nullopt;
  }
  message.number = from_bytes<std::uint64_t>(message.bytes);
  message.bytes.erase(0, sizeof message.number);
  return message;
}

/// MPI's own wait would spin, on a core that another rank may need.
Ranks::Message Ranks::await() const {
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(1))) {
    if (std::optional<Message> message = receive()) {
      return std::move(*message);
    }
  }
}

void Ranks::meet(const std::string& settings, int seats) {
  const std::string own = fmt::format("Quadrille {}, {}", QUADRILLE_VERSION, settings);
  if (!is_first()) {
    send({0, static_cast<std::uint64_t>(seats), own});
    return;
  }
  room_.resize(size_);
  for (int met = 1; met < size_; ++met) {
    const Message greeting = await();
    if (greeting.bytes != own) {
      throw InputError(
          fmt::format("rank {} has '{}', but rank 0 has '{}'", greeting.rank, greeting.bytes, own));
    }
    // One more than it can run, so that it need not wait for the next.
    width_ += room_[greeting.rank] = static_cast<int>(greeting.number) + 1;
  }
}

int Ranks::width() const { return width_; }

bool Ranks::share_out(Feed& feed) {
  bool moved = false;
  while (std::optional<Message> reply = receive()) {
    moved = true;
    ++room_[reply->rank];
    if (const auto held = out_.extract(reply->number)) {
      held.mapped()->reply = std::move(reply->bytes);
      feed.give(*held.mapped());
    }
  }
  // The rank with the most room first, so that a few tasks are spread.
  for (auto room = std::ranges::max_element(room_); *room > 0;
       room = std::ranges::max_element(room_)) {
    Task* const task = feed.take();
    if (task == nullptr) {
      break;
    }
    moved = true;
    --*room;
    out_[++last_number_] = task;
    send({static_cast<int>(room - room_.begin()), last_number_, task->request});
  }
  return moved;
}

std::unique_ptr<Feed> Ranks::feed_from_first() { return std::make_unique<RemoteFeed>(*this); }

}  // namespace quadrille::queue
