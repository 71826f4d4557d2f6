// Detailed placement, by simulated annealing on wire, weighted delay and crowding.
#pragma once

#include <algorithm>
#include <bit>
#include <numeric>
#include <vector>

#include "design.hpp"
#include "layout.hpp"
#include "numbers.hpp"
#include "timing.hpp"
#include "wiring.hpp"

namespace quadrille::pnr {

class Annealer {
 public:
  Annealer(const Design& design, Timing& timing, Layout& layout, Random& random)
      : design_(design),
        timing_(timing),
        layout_(layout),
        random_(random),
        tolls_(design.sites.size()) {
    for (int dy = 0; dy < design.height; ++dy) {
      for (int dx = 0; dx < design.width; ++dx) {
        // Leaving a tile takes a wire at each end, and so does a corner.
        spans_.push_back({static_cast<float>(dx + dy) + (dx > 0 ? kHop : 0) + (dy > 0 ? kHop : 0),
                          design.wire_scale * wire_delay(dx, dy)});
      }
    }
  }

  void run() {
    for (int round = 0; round < kRounds; ++round) {
      temperature_ = 1.5F * exponential(-2.5F * static_cast<float>(round) / kRounds);
      timing_.estimate(layout_.tiles());
      timing_.reweigh();
      const std::vector<Wire> wires = spanning_trees(design_, layout_.tiles());
      link(wires);
      set_tolls(crowding(design_, layout_.tiles(), wires));
      sweep();
    }
  }

 private:
  // Costs are in tiles of wire, and times in ns.
  static constexpr int kRounds = 100;
  static constexpr int kTries = 8;  // for each slot, in a round
  static constexpr float kHop = 0.7F;
  static constexpr float kSafeSlack = 2;
  static constexpr float kOverLimit = 10;
  static constexpr float kNoLimit = 1000;
  static constexpr int kLongestMove = 10;
  static constexpr std::size_t kMostMoved = 40;

  struct Span {
    float wire;
    float delay;
  };
  struct Link {
    int other;
    Span weights;
    float limit;  // of delay, beyond which each ns costs kOverLimit more
  };
  struct Shift {
    int part;
    Tile from;
    Tile to;
    int from_slot;
    int to_slot;
    int sign;  // 1 with the move, and -1 for what makes way
  };

  Span span(Tile a, Tile b) const {
    return spans_[(std::abs(a.y - b.y) * design_.width) + std::abs(a.x - b.x)];
  }

  // Lists each part's neighbours: in its nets' trees, and on paths that are nearly late.
  void link(const std::vector<Wire>& wires) {
    const auto each = [&](auto add) {
      for (const Wire& wire : wires) {
        add(wire.from, wire.to, Span{1, 0}, kNoLimit);
      }
      for (std::size_t a = 0; a < design_.arcs.size(); ++a) {
        const Arc& arc = design_.arcs[a];
        const float slack = timing_.slacks()[a];
        if (arc.wired() && (timing_.weights()[a] > 0.3F || slack < kSafeSlack)) {
          const int from = design_.nodes[arc.from].part;
          const int to = design_.nodes[arc.to].part;
          // Weights follow a path's lateness only slowly, so no round may spend all of its slack.
          const float limit = span(layout_.tiles()[from], layout_.tiles()[to]).delay + 0.25F +
                              (0.4F * std::max(slack, 0.0F));
          add(from, to, Span{0, timing_.weights()[a]}, limit);
        }
      }
    };
    starts_.assign(design_.parts.size() + 1, 0);
    each([&](int a, int b, Span, float) {
      ++starts_[a];
      ++starts_[b];
    });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    links_.resize(starts_.back());
    each([&](int a, int b, Span weights, float limit) {
      links_[--starts_[a]] = {b, weights, limit};
      links_[--starts_[b]] = {a, weights, limit};
    });
  }

  // A pin pays a toll where the wires around it have been too many.
  void set_tolls(const std::vector<float>& crowds) {
    for (std::size_t i = 0; i < tolls_.size(); ++i) {
      tolls_[i] = std::max(0.0F, (0.99F * tolls_[i]) + (0.002F * (crowds[i] - kRoutableCrowd)));
    }
  }

  // Tile by tile, for the cache's sake.
  void sweep() {
    for (int y = 0; y < design_.height; ++y) {
      for (int x = 0; x < design_.width; ++x) {
        for (int left = 2 * kSlots * kTries; left > 0; --left) {
          const int p = layout_.holder(
              tile_at(x, y), design_.site(tile_at(x, y)) == Kind::Logic ? left % (2 * kSlots) : 0);
          if (p != Layout::kFree) {
            try_move(p);
          }
        }
      }
    }
  }

  void try_move(int p) {
    const Part& part = design_.parts[p];
    const Tile from = layout_.tiles()[p];
    const int links = starts_[p + 1] - starts_[p];
    const int style = random_.below(8);
    const Tile near = style == 0 && links > 0
                          ? layout_.tiles()[links_[starts_[p] + random_.below(links)].other]
                          : from;
    const int reach = part.kind != Kind::Logic ? 13 : (style < 4 ? 1 : (style < 7 ? 2 : 4));
    const int column = near.x + random_.within(reach);
    const Tile to = tile_at(column, near.y + random_.within(reach));
    const int slots = part.aligned ? 0 : random_.below(kSlots) - layout_.slot(p);
    if ((part.kind == Kind::Logic && distance(from, to) > kLongestMove) ||
        design_.site(to) != part.kind || (to == from && slots == 0) ||
        !gather(p, to.x - from.x, to.y - from.y, slots)) {
      return;
    }
    float rise = 0;
    for (const Shift& shift : shifts_) {
      rise += rise_of(shift);
      layout_.suppose(shift.part, shift.to);
    }
    for (const Shift& shift : shifts_) {
      layout_.suppose(shift.part, shift.from);
    }
    if (rise <= 0 || random_.fraction() < exponential(-rise / temperature_)) {
      apply(&Shift::to, &Shift::to_slot);
      if (!std::ranges::all_of(shifts_,
                               [&](const Shift& shift) { return layout_.agrees(shift.to); })) {
        apply(&Shift::from, &Shift::from_slot);
      }
    }
  }

  // Lists the part, whatever is in its way, which goes the other way, whatever is in the way of
  // that, and so on.
  bool gather(int first, int dx, int dy, int slots) {
    shifts_.clear();
    const auto join = [&](int p, int sign) {
      for (const Shift& shift : shifts_) {
        if (shift.part == p) {
          return shift.sign == sign;
        }
      }
      const Part& part = design_.parts[p];
      for (int q = part.head; q < part.head + part.length; ++q) {
        const Tile from = layout_.tiles()[q];
        const Tile to = tile_at(from.x + (sign * dx), from.y + (sign * dy));
        if (design_.site(to) != part.kind) {
          return false;
        }
        shifts_.push_back({q, from, to, layout_.slot(q), layout_.slot(q) + (sign * slots), sign});
      }
      return (!part.aligned || slots == 0) && shifts_.size() <= kMostMoved;
    };
    if (!join(first, 1)) {
      return false;
    }
    for (std::size_t i = 0; i < shifts_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
      const Shift shift = shifts_[i];
      for (unsigned bits = layout_.footprint(shift.part, shift.to_slot); bits != 0;
           bits &= bits - 1) {
        const int holder = layout_.holder(shift.to, std::countr_zero(bits));
        if (holder != Layout::kFree && !join(holder, -shift.sign)) {
          return false;
        }
      }
    }
    // Chains that pass each other can both land on a slot that was free.
    return dy != 0 || std::ranges::none_of(shifts_, [&](const Shift& a) {
             return std::ranges::any_of(shifts_, [&](const Shift& b) {
               return a.sign > b.sign && a.to == b.to &&
                      (layout_.footprint(a.part, a.to_slot) &
                       layout_.footprint(b.part, b.to_slot)) != 0;
             });
           });
  }

  float rise_of(const Shift& shift) const {
    float rise = static_cast<float>(design_.parts[shift.part].pins) *
                 (tolls_[design_.index(shift.to)] - tolls_[design_.index(shift.from)]);
    for (int i = starts_[shift.part]; i < starts_[shift.part + 1]; ++i) {
      const Link& link = links_[i];
      const Span before = span(shift.from, layout_.tiles()[link.other]);
      const Span after = span(shift.to, layout_.tiles()[link.other]);
      rise +=
          (link.weights.wire * (after.wire - before.wire)) +
          (link.weights.delay * (after.delay - before.delay)) +
          (kOverLimit * (std::max(after.delay, link.limit) - std::max(before.delay, link.limit)));
    }
    return rise;
  }

  void apply(Tile Shift::*tile, int Shift::*slot) {
    for (const Shift& shift : shifts_) {
      layout_.lift(shift.part);
    }
    for (const Shift& shift : shifts_) {
      layout_.put(shift.part, shift.*tile, shift.*slot);
    }
  }

  const Design& design_;
  Timing& timing_;
  Layout& layout_;
  Random& random_;
  float temperature_ = 0;
  std::vector<Span> spans_;  // by offset
  std::vector<float> tolls_;
  std::vector<int> starts_;  // of each part's links
  std::vector<Link> links_;
  std::vector<Shift> shifts_;
};

}  // namespace quadrille::pnr
