#pragma once

#include <list>
#include <string_view>

#include "protocol/codec.hpp"

namespace quadrille {

/// The requests that have no reply yet. A transport repeats them after a card reset, so that each
/// still gets exactly one.
class RequestLog {
 public:
  void add(wire::PacketView request) { unanswered_.emplace_back(request.begin(), request.end()); }

  [[nodiscard]] bool awaits_reply() const { return !unanswered_.empty(); }

  /// A request that any live card answers at once. Its reply goes no further than this.
  wire::Packet probe();
  [[nodiscard]] bool probing() const { return probing_; }

  /// Where the transport appends the card's words.
  wire::Packet& arriving() { return arriving_; }
  /// Appends the replies that are whole.
  void take_replies(std::vector<wire::Packet>& replies);

  /// Drops any part of a reply, and returns the words to send again. Throws CardError, with `cure`,
  /// if that has been tried often with no reply.
  wire::Packet restart(std::string_view cure);

 private:
  std::list<wire::Packet> unanswered_;  ///< jobs and their aborts, oldest first
  wire::Packet arriving_;
  bool probing_ = false;
  int restarts_in_a_row_ = 0;
};

}  // namespace quadrille
