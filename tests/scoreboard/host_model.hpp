// The host's side of qd_core: it sends requests, stalls both streams, and checks that each request
// gets one reply of the right kind. What a deepen job's reply says is the lane model's to judge.
#pragma once

#include <deque>
#include <map>
#include <random>
#include <string>

#include "protocol/codec.hpp"
#include "scoreboard/plumbing_check.hpp"
#include "scoreboard/tally.hpp"

namespace quadrille::scoreboard {

class HostModel {
 public:
  struct Drive {
    std::optional<Beat> request{};
    bool reply_ready = false;
  };

  HostModel(int seed, Tally& tally) : random_(seed), tally_(tally) {}

  void send(const wire::Packet& request);
  /// Aborts every job that has no reply yet.
  void abort_all();
  /// After a reset.
  void forget();
  [[nodiscard]] bool waits() const { return !unanswered_.empty(); }
  [[nodiscard]] std::string describe_wait() const;
  PlumbingCheck& plumbing() { return plumbing_; }

  /// Throws Mismatch for a reply that is wrong.
  Drive clock(bool request_ready, std::optional<Beat> reply);

 private:
  struct Request {
    wire::Packet words;
    bool aborted = false;
  };

  void check(const wire::Packet& reply);

  std::mt19937 random_;
  clocked::Clock now_ = 0;
  unsigned offer_percent_ = 100;
  unsigned take_percent_ = 100;
  std::deque<Beat> outgoing_;
  wire::Packet incoming_;
  std::map<wire::Word, Request> unanswered_;
  PlumbingCheck plumbing_;
  Tally& tally_;
};

}  // namespace quadrille::scoreboard
