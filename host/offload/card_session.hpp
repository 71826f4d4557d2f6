#pragma once

#include <deque>
#include <functional>
#include <list>
#include <string>
#include <vector>

#include "offload/card_ledger.hpp"
#include "offload/link_budget.hpp"

namespace quadrille {

/// One card's part in one search: its network, its shared jobs, and the exchanges that keep its
/// link busy. Nothing here waits for the card. Calls may throw CardError.
class CardSession {
 public:
  struct Listener {
    std::function<void(const ExchangeJob&)> on_exchange;
    std::function<void(const Report&)> on_last_report;  ///< of a job that has ended
    std::function<void(const std::string&)> warn;
  };

  /// `senders` is as for LinkBudget.
  CardSession(Card& card, CardLedger& ledger, int senders, Listener listener);
  CardSession(const CardSession&) = delete;
  CardSession& operator=(const CardSession&) = delete;
  /// Abandons what is in flight.
  ~CardSession();

  [[nodiscard]] const Card& card() const { return card_; }
  [[nodiscard]] int entry_depth() const { return budget_.depth(); }
  [[nodiscard]] std::uint64_t jobs_sent() const { return jobs_sent_; }

  /// Replaces the job in that place, if there is one. It fills in the age and the network.
  void run(std::size_t place, const DeepenJob& job);
  /// Queues an entry for the card, and drops the oldest if the link has fallen behind.
  void send(const TableEntry& entry);
  /// Call it every few dozen nodes. It moves data if it is time to. `report_depth` is as in an
  /// exchange job.
  void poll(Seconds now, bool wants_entries, int report_depth);

 private:
  void start_loading();
  void record_loaded_parts();
  void follow_loading();
  void follow_jobs();
  [[nodiscard]] bool is_loaded() const { return record_.parts_held == wire::kNetworkParts; }

  Card& card_;
  CardLedger& ledger_;
  CardLedger::Record& record_;
  Listener listener_;
  LinkBudget budget_;
  Seconds next_poll_{};
  Seconds simulated_{};  ///< the time of a card that has no link

  struct Place {
    DeepenJob job;
    bool sent = false;  ///< and its reply is not yet seen to
    bool ended = false;
  };
  std::deque<Place> places_;
  std::list<NetworkJob> parts_;  ///< in flight, the oldest first
  std::list<ExchangeJob> exchanges_;
  std::deque<TableEntry> outbox_;
  int loads_ = 0;
  std::uint64_t jobs_sent_ = 0;
};

}  // namespace quadrille
