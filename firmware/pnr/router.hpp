// Negotiated routing (PathFinder): connections that share a wire, or are late, are routed again.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <ostream>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "design.hpp"
#include "fabric.hpp"
#include "maze.hpp"
#include "numbers.hpp"
#include "timing.hpp"

namespace quadrille::pnr {

// Another seed may do better.
struct Miss : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Sink {
  int wire = 0;
  Freedom freedom = Freedom::None;
  int branch = -1;        // in its net's tree
  float weight = 0;       // of a ps, against the wires' prices
  float routed_with = 0;  // that weight
};

struct Net {
  int source = 0;
  int first_sink = 0;  // sinks are numbered as the arcs' connections
  int sinks = 0;
  Tree tree{};
};

class Router {
 public:
  Router(const Design& design, const Fabric& fabric, std::vector<Net> nets, std::vector<Sink> sinks)
      : design_(design),
        timing_(design, kAim),
        maze_(fabric),
        nets_(std::move(nets)),
        sinks_(std::move(sinks)),
        delays_(sinks_.size()) {
    for (Net& net : nets_) {
      net.tree = {{.hop = {net.source, 0, 0, Freedom::None}, .parent = -1, .delay = 0}};
      maze_.take(net.source);
    }
  }

  // Gives the fastest routing that it finds with no wire shared.
  std::vector<Net> run(const std::vector<Tile>& tiles, std::ostream& log) {
    timing_.estimate(tiles);
    std::vector<Net> best;
    float best_worst = std::numeric_limits<float>::max();
    for (int round = 1, last = kMostRounds; round <= last; ++round) {
      reweigh();
      for (Net& net : nets_) {
        reroute(net);
      }
      const int overused = maze_.raise_prices();
      timing_.analyse([&](const Arc& arc) { return delays_[arc.connection]; });
      const float worst = timing_.worst();
      log << "round " << round << ": " << overused << " wires are shared; the latest path takes "
          << worst << " of its time\n";
      if (overused == 0 && worst < best_worst) {
        best_worst = worst;
        best = nets_;
        last = std::min(round + kPatience, kMostRounds);
      }
    }
    if (best.empty()) {
      throw Miss("the placement is too crowded to route");
    }
    if (best_worst > 1) {
      throw Miss("the latest path takes " + std::to_string(best_worst) + " of its time");
    }
    log << "routed: the latest path takes " << best_worst << " of its time\n";
    return best;
  }

 private:
  static constexpr float kAim = 0.9F;
  static constexpr int kMostRounds = 200;
  static constexpr int kPatience = 30;

  // A sink with little slack weighs more, and one that stays late gains weight with each round.
  void reweigh() {
    std::vector<float> slacks(sinks_.size(), 1);  // in periods
    for (std::size_t a = 0; a < design_.arcs.size(); ++a) {
      if (const int s = design_.arcs[a].connection; s >= 0) {
        slacks[s] = std::min(slacks[s], timing_.slacks()[a] / design_.period);
      }
    }
    for (std::size_t s = 0; s < sinks_.size(); ++s) {
      Sink& sink = sinks_[s];
      const float now = 0.03F + (2 * exponential(-std::max(slacks[s], 0.0F) / 0.07F));
      sink.weight = std::min(
          30.0F,
          std::max(now, sink.weight * exponential(std::clamp(-6 * slacks[s], -0.05F, 0.4F))));
    }
  }

  void reroute(Net& net) {
    const std::vector<int> loose = rip_up(net);
    for (const int s : loose) {
      Sink& sink = sinks_[s];
      sink.branch = maze_.connect(net.tree, sink.wire, sink.freedom, sink.weight);
      sink.routed_with = sink.weight;
    }
    if (!loose.empty()) {
      time(net);
    }
  }

  // Gives the sinks that it has cut off, the most urgent first.
  std::vector<int> rip_up(Net& net) {
    Tree& tree = net.tree;
    marks_.assign(tree.size(), 0);
    for (std::size_t b = 1; b < tree.size(); ++b) {
      marks_[b] = marks_[tree[b].parent] != 0 || maze_.is_overused(tree[b].hop.wire) ? 1 : 0;
    }
    std::vector<int> loose;
    for (int s = net.first_sink; s < net.first_sink + net.sinks; ++s) {
      Sink& sink = sinks_[s];
      if (sink.branch < 0 || marks_[sink.branch] != 0 ||
          sink.weight > (1.6F * sink.routed_with) + 0.3F) {
        sink.branch = -1;
        loose.push_back(s);
      }
    }
    if (!loose.empty()) {
      prune(net);
      std::ranges::stable_sort(loose, std::greater{}, [&](int s) { return sinks_[s].weight; });
    }
    return loose;
  }

  // Frees the branches that lead to no sink.
  void prune(Net& net) {
    Tree& tree = net.tree;
    const std::span sinks(&sinks_[net.first_sink], net.sinks);
    marks_.assign(tree.size(), 0);
    for (const Sink& sink : sinks) {
      for (int b = sink.branch; b > 0 && marks_[b] == 0; b = tree[b].parent) {
        marks_[b] = 1;
      }
    }
    int kept = 1;
    for (std::size_t b = 1; b < tree.size(); ++b) {
      if (marks_[b] == 0) {
        maze_.release(tree[b].hop.wire);
      } else {
        marks_[b] = kept;
        tree[kept++] = {tree[b].hop, marks_[tree[b].parent], tree[b].delay};
      }
    }
    tree.resize(kept);
    for (Sink& sink : sinks) {
      sink.branch = sink.branch < 0 ? -1 : marks_[sink.branch];
    }
  }

  void time(Net& net) {
    Tree& tree = net.tree;
    marks_.assign(tree.size(), 0);
    for (std::size_t b = 1; b < tree.size(); ++b) {
      ++marks_[tree[b].parent];
    }
    for (std::size_t b = 1; b < tree.size(); ++b) {
      const auto& [hop, parent, delay] = tree[b];
      tree[b].delay =
          tree[parent].delay + static_cast<float>(hop.delay + (marks_[parent] * hop.fanout_delay));
    }
    for (int s = net.first_sink; s < net.first_sink + net.sinks; ++s) {
      delays_[s] = tree[sinks_[s].branch].delay / 1000;
    }
  }

  const Design& design_;
  Timing timing_;
  Maze maze_;
  std::vector<Net> nets_;
  std::vector<Sink> sinks_;
  std::vector<float> delays_;  // by sink, in ns
  std::vector<int> marks_;     // scratch, by branch
};

}  // namespace quadrille::pnr
