#pragma once

#include <memory>
#include <vector>

#include "quadrille/card.hpp"
#include "quadrille/error.hpp"

namespace quadrille {

/// Records what a timed card answers to search jobs, and when. Rewound, it gives the same search
/// the same again with no simulation, so that the host's own work can be timed.
class TapedCard final : public Card, private ModelledTime {
 public:
  /// `inner` must hold the weights.
  explicit TapedCard(std::unique_ptr<Card> inner) : inner_(std::move(inner)) {}

  void rewind() {
    playing_ = true;
    next_ = 0;
    jobs_.clear();
    now_ = charged_ = {};
  }
  /// For the host's own work: the link's costs are left out.
  [[nodiscard]] Seconds charged() const { return charged_; }

  [[nodiscard]] const Identity& identity() const override { return inner_->identity(); }
  using Card::submit;
  void submit(GenerateJob& /*job*/) override { refuse(); }
  void submit(PerftJob& /*job*/) override { refuse(); }
  void submit(IdentifyJob& /*job*/) override { refuse(); }
  void submit(SearchJob& job) override {
    job.done = false;
    jobs_.push_back(&job);
    step([&] { inner_->submit(job); });
  }
  void abort(Job& job) override {
    std::erase(jobs_, &job);
    job = {.done = true, .status = Status::Aborted};
    step([&] {
      job.done = false;
      inner_->abandon(job);
    });
  }
  void poll() override {
    step([&] { inner_->poll(); });
  }
  void exchange() override {
    step([&] { inner_->exchange(); });
  }
  [[nodiscard]] std::optional<LinkPace> pace() const override { return inner_->pace(); }
  [[nodiscard]] ModelledTime* modelled_time() const override { return time_; }

 private:
  struct Step {
    Seconds took;
    std::vector<std::pair<std::size_t, SearchJob>> answers;  ///< by place in `jobs_`
  };

  [[noreturn]] static void refuse() { throw CardError("only search jobs are taped"); }

  [[nodiscard]] Seconds now() const override { return now_; }
  [[nodiscard]] Seconds busy() const override { return {}; }
  void spend(Seconds host_work) override {
    now_ += host_work;
    charged_ += host_work;
    if (!playing_) {
      inner_->modelled_time()->spend(host_work);
    }
  }

  template <typename Call>
  void step(Call call) {
    if (!playing_) {
      const Seconds before = inner_->modelled_time()->now();
      call();
      tape_.push_back({inner_->modelled_time()->now() - before, {}});
      for (std::size_t place = 0; place < jobs_.size(); ++place) {
        if (jobs_[place]->done) {
          tape_.back().answers.emplace_back(place, *jobs_[place]);
        }
      }
    }
    const Step& taped = tape_.at(next_++);
    now_ += taped.took;
    for (const auto& [place, answer] : taped.answers) {
      *jobs_.at(place) = answer;
    }
    std::erase_if(jobs_, [](const SearchJob* job) { return job->done; });
  }

  std::unique_ptr<Card> inner_;
  ModelledTime* time_ = this;
  std::vector<SearchJob*> jobs_;  ///< in flight
  std::vector<Step> tape_;
  std::size_t next_ = 0;
  bool playing_ = false;
  Seconds now_{};
  Seconds charged_{};
};

}  // namespace quadrille
