#pragma once

#include <memory>

#include "eval/table_evaluator.hpp"
#include "quadrille/job.hpp"

namespace quadrille::emulator {

/// The weights that a card holds, or the parts of a set that it has had so far.
class WeightStore {
 public:
  /// A first part drops what was held. Any other is refused unless it is the next of its set.
  void load(WeightsJob& job) {
    const bool follows = job.part == 0 || (job.part == parts_ && job.weights_id == id_);
    static_cast<Job&>(job) = {.done = true, .status = follows ? Status::Ok : Status::OtherWeights};
    if (follows) {
      id_ = job.weights_id;
      parts_ = job.part + 1;
      weights_.squares[job.part] = job.squares;
      weights_.tempo = job.tempo;
      evaluator_ =
          parts_ == wire::kWeightParts ? std::make_shared<TableEvaluator>(weights_) : nullptr;
    }
  }

  /// Null unless the whole set with this id is held. A later load does not change it.
  [[nodiscard]] std::shared_ptr<const TableEvaluator> find(std::uint32_t id) const {
    return id == id_ ? evaluator_ : nullptr;
  }

 private:
  std::uint32_t id_ = 0;
  int parts_ = 0;
  Weights weights_;
  std::shared_ptr<const TableEvaluator> evaluator_;
};

}  // namespace quadrille::emulator
