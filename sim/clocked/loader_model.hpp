// qd_deepen_loader, clock by clock.
#pragma once

#include <memory>
#include <vector>

#include "clocked/ports.hpp"
#include "clocked/team.hpp"
#include "protocol/codec.hpp"

namespace quadrille::clocked {

class LoaderModel {
 public:
  /// What one clock does to the rest of the lane.
  struct Effects {
    std::shared_ptr<Team> starts;  ///< in the context that is being fetched
    bool sweeps = false;
    bool forgets = false;
  };

  [[nodiscard]] bool idle() const { return request_.empty(); }
  /// The reply to a part of the network, if one is due.
  [[nodiscard]] std::optional<wire::ReplyHeader> answer() const;
  Effects clock(const Inputs& inputs, bool answered, Outputs& outputs);

 private:
  enum class State { Reading, Waiting, Sweeping, Listing, Starting, Answering };

  void read(const Inputs& inputs, Outputs& outputs);
  void load_part();
  void form_team();
  [[nodiscard]] bool has_weights() const;
  [[nodiscard]] State after_room() const { return whole_ ? State::Starting : State::Listing; }
  [[nodiscard]] wire::Word payload(int index) const { return request_[1 + index]; }

  State state_ = State::Reading;
  wire::Packet request_;
  bool whole_ = false;
  unsigned last_busy_ = 0;
  int first_context_ = 0;
  int wanted_ = 0;
  int swept_ = 0;
  std::shared_ptr<Team> team_;

  wire::Word weights_id_ = 0;
  std::vector<wire::Word> image_;
  std::optional<Evaluator> evaluator_;
  bool fits_ = false;
};

}  // namespace quadrille::clocked
