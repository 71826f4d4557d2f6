#include <utility>

#include "chess/uci_move.hpp"
#include "protocol/network_image.hpp"
#include "quadrille/fen.hpp"
#include "scoreboard/scenario.hpp"

namespace quadrille::scoreboard {
namespace {

class Script {
 public:
  std::vector<Event> write() {
    load();
    reach_the_last_ply_with_corrections();
    list_every_promotion();
    list_no_legal_move();
    fill_the_count_of_nodes();
    refuse_the_last_part();
    events_.push_back({now_++, {}});
    search(shared_job(kMiddlegame), 1000);  // refused, since a reset loses the network
    return std::move(events_);
  }

 private:
  template <typename SomeJob>
  void send(const SomeJob& job) {
    events_.push_back({now_, {wire::encode_request(job, ++tag_)}});
  }

  void search(const DeepenJob& job, int clocks, std::uint32_t added_nodes = 0) {
    send(job);
    events_.back().added_nodes = added_nodes;
    now_ += clocks;
    events_.push_back({now_, {wire::encode_abort(tag_)}});
  }

  [[nodiscard]] DeepenJob shared_job(std::string_view fen) const {
    DeepenJob job;
    job.position = parse_fen(fen).position;
    job.purpose = Purpose::Shared;
    job.contexts = DeepenJob::kMostContexts;
    job.last_depth = wire::kMaxDeepenDepth;
    job.weights_id = network_.front().weights_id;
    return job;
  }

  void load() {
    for (const NetworkJob& part : network_) {
      send(part);
    }
    now_ += 50'000;
  }

  void reach_the_last_ply_with_corrections() {
    DeepenJob job = shared_job(kMiddlegame);
    search(job, 60'000);
    job.first_depth = wire::kMaxDeepenDepth;
    job.techniques &= ~static_cast<unsigned>(Technique::Reductions);
    search(job, 20'000);
  }

  /// A move has three bits for the kind, and four of their values are legal.
  void list_every_promotion() {
    DeepenJob job = shared_job(kPromotion);
    const Move queening = parse_legal_uci(job.position, "a7a8q");
    for (int kind = 0; kind < 8; ++kind) {
      job.root_moves.emplace_back(queening.from(), queening.to(), static_cast<Kind>(kind));
    }
    search(job, 5000);
  }

  void list_no_legal_move() {
    DeepenJob job = shared_job(kMiddlegame);
    job.root_moves = {parse_legal_uci(Position(), "e2e4")};
    search(job, 5000);
  }

  /// One job's count wraps, the next stops at the largest limit, and the third counts afresh.
  void fill_the_count_of_nodes() {
    constexpr std::uint32_t kNearlyFull = UINT32_MAX - 1023;
    DeepenJob job = shared_job(kMiddlegame);
    job.purpose = Purpose::Isolated;
    job.contexts = 1;
    job.last_depth = 5;
    search(job, 60'000, kNearlyFull);
    job.node_limit = UINT32_MAX;
    search(job, 60'000, kNearlyFull);
    job.last_depth = 1;
    search(job, 30'000);
  }

  /// The network and the table must stand.
  void refuse_the_last_part() {
    NetworkJob part = network_.back();
    ++part.weights_id;
    send(part);
    search(shared_job(kMiddlegame), 5000);
  }

  std::vector<NetworkJob> network_ = shipped_network();
  std::vector<Event> events_;
  Clock now_ = 0;
  int tag_ = 0;
};

}  // namespace

std::vector<Event> directed_scenario() { return Script().write(); }

}  // namespace quadrille::scoreboard
