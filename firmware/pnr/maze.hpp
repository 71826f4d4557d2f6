// The cheapest way from a net's tree to one more sink, by A*, at PathFinder's prices.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <stdexcept>
#include <vector>

#include "fabric.hpp"
#include "numbers.hpp"

namespace quadrille::pnr {

// A wire of a net. Its parent comes before it.
struct Branch {
  Hop hop;
  int parent;
  float delay;  // from the source, in ps
};
using Tree = std::vector<Branch>;

class Maze {
 public:
  explicit Maze(const Fabric& fabric)
      : fabric_(fabric), wires_(fabric.wires()), tails_(fabric.wires()) {
    for (int w = 0; w < fabric.wires(); ++w) {
      wires_[w].reach = fabric.reach(w);
      wires_[w].price = fabric.length(w) > 0
                            ? kWirePrice + (kTilePrice * static_cast<float>(fabric.length(w)))
                            : kLeafPrice;
    }
  }

  void take(int wire) { ++wires_[wire].users; }
  void release(int wire) { --wires_[wire].users; }
  bool is_overused(int wire) const { return wires_[wire].users > 1; }

  // Makes sharing dearer, and the wires that are shared now dearer for good. Gives their count.
  int raise_prices() {
    sharing_ = std::min(sharing_ * 1.15F, 30.0F);
    int overused = 0;
    for (Wire& wire : wires_) {
      if (wire.users > 1) {
        wire.price += kHistory * static_cast<float>(wire.users - 1);
        ++overused;
      }
    }
    return overused;
  }

  // Adds the way to `sink` to the tree, and gives its last branch. A ps of delay costs `weight`.
  int connect(Tree& tree, int sink, Freedom freedom, float weight) {
    ++search_;
    weight_ = weight;
    for (std::size_t b = 0; b < tree.size(); ++b) {
      Wire& wire = wires_[tree[b].hop.wire];
      wire.search = search_;
      wire.cost = -1;
      wire.from = static_cast<int>(b);
    }
    if (wires_[sink].search == search_) {
      return wires_[sink].from;
    }
    search_backwards(sink, freedom);
    const int meeting = search_forwards(tree);
    grow_to(tree, meeting);
    for (int wire = meeting; wire != sink; wire = tree.back().hop.wire) {
      add(tree, tails_[wire].next, wires_[wire].from);
    }
    return static_cast<int>(tree.size()) - 1;
  }

 private:
  // Prices are in ps at a weight of 1.
  static constexpr float kWirePrice = 100;
  static constexpr float kTilePrice = 50;
  static constexpr float kLeafPrice = 50;
  static constexpr float kHistory = 60;
  static constexpr float kGreed =
      1.5F;  // by which the search overestimates what is left, for speed
  static constexpr float kDelayOfATile = 45;
  static constexpr float kNever = std::numeric_limits<float>::max();

  struct Wire {
    float price = 0;
    Reach reach;
    std::uint16_t users = 0;
    std::uint32_t search = 0;  // the last that came to it; the next two are of that one
    float cost = 0;            // negative in the tree
    int from = 0;              // a wire, or in the tree its own branch
    std::uint32_t tail_search = 0;
  };
  struct Tail {
    float cost = 0;  // of the rest of the way, without this wire
    Hop next{};
  };
  struct Visit {
    float estimate;
    float cost;
    int wire;
  };

  bool in_tree(const Wire& wire) const { return wire.search == search_ && wire.cost < 0; }
  float price(const Wire& wire) const {
    return wire.price * (1 + (sharing_ * static_cast<float>(wire.users)));
  }
  float delay_cost(const Hop& hop) const {
    return weight_ * static_cast<float>(hop.delay + hop.fanout_delay);
  }

  void push(Visit visit) {
    heap_.push_back(visit);
    std::ranges::push_heap(heap_, std::greater{}, &Visit::estimate);
  }
  Visit pop() {
    std::ranges::pop_heap(heap_, std::greater{}, &Visit::estimate);
    const Visit visit = heap_.back();
    heap_.pop_back();
    return visit;
  }

  // Over the leaf wires, to each trunk that leads to the sink.
  void search_backwards(int sink, Freedom freedom) {
    heap_.clear();
    least_tail_ = kNever;
    push({0, 0, sink});
    while (!heap_.empty()) {
      const Visit visit = pop();
      if (visit.wire != sink && visit.cost > tails_[visit.wire].cost) {
        continue;
      }
      const float through = visit.cost + price(wires_[visit.wire]);
      for (const Hop& hop : fabric_.hops(visit.wire)) {
        Wire& wire = wires_[hop.wire];
        const float cost = through + delay_cost(hop);
        if (hop.needs > freedom || (wire.tail_search == search_ && tails_[hop.wire].cost <= cost)) {
          continue;
        }
        wire.tail_search = search_;
        tails_[hop.wire] = {cost, {visit.wire, hop.delay, hop.fanout_delay, hop.needs}};
        if (!fabric_.is_trunk(hop.wire)) {
          if (!in_tree(wire)) {
            push({cost, cost, hop.wire});
          }
        } else if (fabric_.length(hop.wire) > 0 && cost < least_tail_) {
          least_tail_ = cost;
          goal_ = fabric_.entry(visit.wire);
        }
      }
    }
  }

  float estimate(const Wire& wire) const {
    const int dx = std::max({wire.reach.left - goal_.x, goal_.x - wire.reach.right, 0});
    const int dy = std::max({wire.reach.top - goal_.y, goal_.y - wire.reach.bottom, 0});
    const int tiles = dx + dy + std::min(dx, 2) + std::min(dy, 2);
    return least_tail_ + (per_tile_ * static_cast<float>(tiles));
  }

  // Gives the wire at which it meets the backward search.
  int search_forwards(const Tree& tree) {
    per_tile_ = (kGreed * (kTilePrice + (kWirePrice / 6))) + (weight_ * kDelayOfATile);
    float best = kNever;
    int meeting = -1;
    const auto meet = [&](int wire, float cost) {
      if (wires_[wire].tail_search == search_ && cost + tails_[wire].cost < best) {
        best = cost + tails_[wire].cost;
        meeting = wire;
      }
    };
    for (const Branch& branch : tree) {
      const float cost = weight_ * branch.delay;
      meet(branch.hop.wire, cost);
      if (fabric_.is_trunk(branch.hop.wire)) {
        heap_.push_back({cost + estimate(wires_[branch.hop.wire]), cost, branch.hop.wire});
      }
    }
    std::ranges::make_heap(heap_, std::greater{}, &Visit::estimate);
    while (!heap_.empty() && heap_.front().estimate < best) {
      const Visit visit = pop();
      if (wires_[visit.wire].cost >= 0 && visit.cost > wires_[visit.wire].cost) {
        continue;
      }
      for (const Hop& hop : fabric_.hops(visit.wire)) {
        Wire& wire = wires_[hop.wire];
        const float cost = visit.cost + delay_cost(hop) + price(wire);
        if (wire.search == search_ && wire.cost <= cost) {
          continue;
        }
        wire.search = search_;
        wire.cost = cost;
        wire.from = visit.wire;
        meet(hop.wire, cost);
        if (const float total = cost + estimate(wire); total < best) {
          push({total, cost, hop.wire});
        }
      }
    }
    if (meeting < 0) {
      throw std::runtime_error("no route leads to a pin");
    }
    return meeting;
  }

  void grow_to(Tree& tree, int meeting) {
    std::vector<int> way;
    for (int wire = meeting; !in_tree(wires_[wire]); wire = wires_[wire].from) {
      way.push_back(wire);
    }
    for (; !way.empty(); way.pop_back()) {
      const int from = wires_[way.back()].from;
      add(tree, *std::ranges::find(fabric_.hops(from), way.back(), &Hop::wire), wires_[from].from);
    }
  }

  void add(Tree& tree, Hop hop, int parent) {
    wires_[hop.wire].from = static_cast<int>(tree.size());
    take(hop.wire);
    tree.push_back(
        {hop, parent, tree[parent].delay + static_cast<float>(hop.delay + hop.fanout_delay)});
  }

  const Fabric& fabric_;
  std::vector<Wire> wires_;
  std::vector<Tail> tails_;
  std::vector<Visit> heap_;
  std::uint32_t search_ = 0;
  float sharing_ = 0.3F;
  float weight_ = 0;
  float per_tile_ = 0;
  float least_tail_ = 0;
  Tile goal_;
};

}  // namespace quadrille::pnr
