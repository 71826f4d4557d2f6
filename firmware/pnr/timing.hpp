// Static timing, and from it what each wire's delay costs, by Lagrangian relaxation.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "design.hpp"
#include "numbers.hpp"

namespace quadrille::pnr {

// In ns at speed grade 6, roughly as the router makes a critical wire.
inline float wire_delay(int dx, int dy) {
  const auto along = [](int d) {
    return (0.065F * static_cast<float>(d)) + (0.07F * static_cast<float>(std::min(d, 2)));
  };
  return dx + dy == 0 ? 0.4F : 0.52F + along(dx) + along(dy);
}

class Timing {
 public:
  // `aim` is the share of its time that a path should take.
  Timing(const Design& design, float aim)
      : design_(design),
        aim_(aim),
        arrivals_(design.nodes.size()),
        multipliers_(design.nodes.size(), kLeastMultiplier),
        through_(design.arcs.size()),
        slacks_(design.arcs.size()),
        weights_(design.arcs.size()) {}

  void estimate(const std::vector<Tile>& tiles) {
    analyse([&](const Arc& arc) {
      const Tile from = tiles[design_.nodes[arc.from].part];
      const Tile to = tiles[design_.nodes[arc.to].part];
      return design_.wire_scale *
             (wire_delay(std::abs(from.x - to.x), std::abs(from.y - to.y)) + arc.loading);
    });
  }

  template <typename WireDelay>
  void analyse(WireDelay wire_delay_of) {
    for (std::size_t n = 0; n < arrivals_.size(); ++n) {
      arrivals_[n] = design_.nodes[n].launch;
    }
    for (std::size_t a = 0; a < through_.size(); ++a) {
      const Arc& arc = design_.arcs[a];
      through_[a] = arrivals_[arc.from] + arc.delay + (arc.wired() ? wire_delay_of(arc) : 0);
      arrivals_[arc.to] = std::max(arrivals_[arc.to], through_[a]);
    }
    std::vector<float> deadlines;
    deadlines.reserve(design_.nodes.size());
    for (const Node& node : design_.nodes) {
      deadlines.push_back(node.required > 0 ? aim_ * node.required : kNever);
    }
    for (std::size_t a = through_.size(); a-- > 0;) {
      const Arc& arc = design_.arcs[a];
      slacks_[a] = deadlines[arc.to] - through_[a];
      deadlines[arc.from] = std::min(deadlines[arc.from], arrivals_[arc.from] + slacks_[a]);
    }
  }

  // Late endpoints gain weight, which flows back along their latest paths.
  void reweigh() {
    std::vector<float> flows = next_multipliers();
    std::vector<float> shares(through_.size());
    std::vector<float> totals(arrivals_.size());
    for (std::size_t a = 0; a < shares.size(); ++a) {
      const int to = design_.arcs[a].to;
      shares[a] = exponential((through_[a] - arrivals_[to]) / kSoftness);
      totals[to] += shares[a];
    }
    for (std::size_t a = shares.size(); a-- > 0;) {
      const Arc& arc = design_.arcs[a];
      const float flow = flows[arc.to] * shares[a] / totals[arc.to];
      flows[arc.from] += flow;
      weights_[a] += kPace * (flow - weights_[a]);
    }
  }

  // By arc, in tiles of wire for a ns.
  const std::vector<float>& weights() const { return weights_; }
  // By arc, in ns, against the aim.
  const std::vector<float>& slacks() const { return slacks_; }

  // Of the time that it has, what the latest path between registers takes.
  float worst() const {
    std::vector<float> arrivals;
    arrivals.reserve(design_.nodes.size());
    for (const Node& node : design_.nodes) {
      arrivals.push_back(is_pad(node) ? -kNever : node.launch);
    }
    float most = 0;
    for (std::size_t a = 0; a < through_.size(); ++a) {
      const Arc& arc = design_.arcs[a];
      arrivals[arc.to] =
          std::max(arrivals[arc.to], arrivals[arc.from] + through_[a] - arrivals_[arc.from]);
      if (const Node& end = design_.nodes[arc.to]; end.required > 0 && !is_pad(end)) {
        most = std::max(most, arrivals[arc.to] / end.required);
      }
    }
    return most;
  }

 private:
  static constexpr float kNever = 1000;
  static constexpr float kLeastMultiplier = 0.02F;
  static constexpr float kMostMultiplier = 300;
  static constexpr float kBudget = 0.3F;  // for each part, so that timing never swamps routability
  static constexpr float kGain = 2;
  static constexpr float kSoftness = 0.4F;  // in ns
  static constexpr float kPace = 0.1F;

  bool is_pad(const Node& node) const { return design_.parts[node.part].kind == Kind::Fixed; }

  std::vector<float> next_multipliers() {
    float total = 0;
    for (std::size_t n = 0; n < multipliers_.size(); ++n) {
      const float required = design_.nodes[n].required;
      if (required > 0) {
        const float grown =
            multipliers_[n] * exponential(kGain * ((arrivals_[n] / required) - aim_));
        multipliers_[n] = std::clamp(grown, kLeastMultiplier, kMostMultiplier);
        total += multipliers_[n];
      } else {
        multipliers_[n] = 0;
      }
    }
    const float scale = std::min(1.0F, kBudget * static_cast<float>(design_.size()) / total);
    for (float& multiplier : multipliers_) {
      multiplier *= scale;
    }
    return multipliers_;
  }

  const Design& design_;
  float aim_;
  std::vector<float> arrivals_;
  std::vector<float> multipliers_;
  std::vector<float> through_;
  std::vector<float> slacks_;
  std::vector<float> weights_;
};

}  // namespace quadrille::pnr
